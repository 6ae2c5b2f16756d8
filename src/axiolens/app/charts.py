"""A profile's charts, with a way from each row and mark to its texts."""

import json
from typing import Any
from urllib.parse import urlencode

from axiolens.errors import InputError
from axiolens.reports.profile_charts import Chart, charts, over_time
from axiolens.study.findings import Profile

_OVERALL = ("values", "circle", "directions")  # these follow those that answer the question


def on_screen(profile: Profile, width: int) -> list[dict[str, Any]]:
    ordered = sorted(charts(profile).values(), key=lambda chart: chart.name in _OVERALL)
    return [linked(profile, chart, width) for chart in ordered]


def named(profile: Profile, name: str, value: str | None) -> Chart:
    """With a value, the chart over time has that one alone."""
    alone = name == "time" and value in profile.names
    if not (chart := over_time(profile, value) if alone else charts(profile).get(name)):
        raise InputError("These findings have no such chart.")
    return chart


def linked(profile: Profile, chart: Chart, width: int) -> dict[str, Any]:
    """A figure is a mean of all its texts, so a link leads to all, the highest scores first."""
    groups = {group.name: group for group in profile.groups}

    def link(value: str, series: str | None, period: str | None) -> str:
        parts = {"value": value, "all": "true", "period": period}
        if series in chart.comparisons:
            pair = chart.comparisons[series]
            parts["among"] = (pair and json.dumps([group.labels for group in pair])) or None
        elif series in groups:
            parts["groups"] = json.dumps(groups[series].labels)
        elif series:
            parts["direction"] = series
        return "?" + urlencode({name: part for name, part in parts.items() if part})

    return {
        "name": chart.name,
        "title": chart.title,
        "caption": chart.caption,
        "svg": chart.draw(width).to_svg(chart.title, link),
        "values": profile.names if chart.name == "time" else None,
    }
