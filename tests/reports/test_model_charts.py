from xml.etree import ElementTree

from axiolens.reports.model_charts import reliability_chart, trials_chart


def texts(chart):
    return [text.text for text in ElementTree.fromstring(chart).findall("{*}text")]


def test_each_varied_setting_gets_an_axis_of_its_kind():
    settings = [(5e-6, "own", 16), (5e-4, "paper", 32), (1e-4, "own", 64)]
    trials = [
        (1, 0.4 + size / 1000, size > 50, {"rate": rate, "words": words, "size": size, "seed": 1})
        for rate, words, size in settings
    ]
    shown = texts(trials_chart(trials, "map"))
    assert {"rate", "1e-05", "1e-04", "words", "own", "paper", "size", "40"} < set(shown)
    assert "seed" not in shown and "pruned" in shown[-1]


def test_bins_with_few_texts_are_not_drawn():
    def bins(*counts):
        return {"premise": [{"score": n / 99, "observed": 0.5, "count": n} for n in counts]}

    assert reliability_chart(bins(2, 50, 80)) == reliability_chart(bins(50, 80))
    assert reliability_chart(bins(20, 50, 80)) != reliability_chart(bins(50, 80))
    assert "premise" in texts(reliability_chart(bins(2)))
