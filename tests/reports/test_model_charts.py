from axiolens.reports.model_charts import trials_chart


def test_a_log_axis_has_readable_ticks():
    chart = trials_chart([(1, 0.5, False, {"rate": rate}) for rate in (5e-6, 5e-4)], "map")
    assert ">1e\N{MINUS SIGN}04<" in chart and "mathdefault" not in chart
