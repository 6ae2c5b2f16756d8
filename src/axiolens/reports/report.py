"""A profile as one HTML file that needs nothing else."""

import math
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from axiolens.reports import profile_charts as charts
from axiolens.study.findings import MOST_GROUPS_IN_PAIRS, Profile
from axiolens.taxonomy import schwartz

_MOST_ON_CIRCLE = 24
_PANELS, _MOST_PANELS = 3, 6
_MOST_LISTED = 200


def render_report(profile: Profile) -> str:
    names, overall = profile.names, profile.overall.prevalence
    order = np.argsort(-overall.value, stable=True).tolist()
    groups = {group.name: group.prevalence for group in profile.groups}
    drawn = groups if 1 < len(groups) <= MOST_GROUPS_IN_PAIRS else {}
    periods = {(p.start, p.name): p.prevalence for p in profile.periods if not p.group}
    axis = "Prevalence minus the text's mean" if profile.question.centre else "Prevalence"
    on_circle = profile.taxonomy.name == schwartz().name and 2 < len(names) <= _MOST_ON_CIRCLE
    # The comparisons with the clearest differences come first.
    ranked = sorted(profile.differences, key=lambda d: np.nan_to_num(d.raw.effect.p, nan=1).min())
    panels = ranked[:_MOST_PANELS]
    listed = [(gap, i) for gap in profile.differences for i in range(len(names))]
    listed.sort(key=lambda entry: np.nan_to_num(entry[0].raw.effect.p[entry[1]], nan=2))
    return (
        _environment()
        .get_template("report.html.jinja")
        .render(
            profile=profile,
            question=profile.question,
            names=names,
            order=order,
            model=profile.model,
            validation=profile.model and profile.model.validation.get(profile.level.name),
            differences=listed[:_MOST_LISTED],
            tests=sum(not math.isnan(gap.raw.effect.p[i]) for gap, i in listed),
            clear=sum(gap.raw.clear[i] for gap, i in listed),
            comparisons_drawn=len(panels),
            circle=on_circle and charts.circle_chart(names, drawn or {"All": overall}),
            overall_chart=charts.prevalence_chart(names, {"All": overall}, order, axis),
            group_chart=drawn and charts.prevalence_chart(names, drawn, order, axis),
            difference_charts=[
                charts.difference_chart(names, panels[i : i + _PANELS])
                for i in range(0, len(panels), _PANELS)
            ],
            time_chart=periods and charts.time_chart(names, periods),
            versions={name: version(name) for name in ("axiolens", "scipy")},
        )
    )


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

    def formatted(pattern: str, scale: float = 1) -> Callable[[float], str]:
        return lambda figure: "\u2013" if math.isnan(figure) else pattern.format(scale * figure)

    environment.filters |= {
        "percent": formatted("{:z.1f}%", 100),
        "points": formatted("{:+z.1f}", 100),
        "figure": formatted("{:z.2f}"),
        "whole": formatted("{:,.0f}"),
        "p": lambda p: "<0.001" if p < 0.001 else formatted("{:.3f}")(p),
    }
    return environment
