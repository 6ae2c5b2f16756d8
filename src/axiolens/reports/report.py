"""A profile as one HTML file that needs nothing else."""

import math
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from axiolens.profiles.corpus import LONGEST_WHOLE, Example
from axiolens.profiles.profile import MOST_GROUPS_IN_PAIRS, Profile
from axiolens.reports import profile_charts as charts
from axiolens.taxonomy import schwartz

BestPassages = Callable[[str, Example], Example]
"""Given a value and a long text, the passage of it that carries the value."""

_MOST_ON_CIRCLE = 24
_PANELS, _MOST_PANELS = 3, 6
_MOST_LISTED = 200


def render_report(profile: Profile, best_passage: BestPassages | None = None) -> str:
    corpus, names = profile.corpus, profile.corpus.level.names
    order = np.argsort(-profile.overall.value, stable=True).tolist()
    drawn = profile.groups if 1 < len(profile.groups) <= MOST_GROUPS_IN_PAIRS else {}
    axis = "Prevalence minus the text's mean" if profile.question.centre else "Prevalence"
    on_circle = corpus.taxonomy.name == schwartz().name and 2 < len(names) <= _MOST_ON_CIRCLE
    # The comparisons with the clearest differences come first.
    ranked = sorted(profile.differences, key=lambda gap: np.nan_to_num(gap.p, nan=1).min())
    panels = ranked[:_MOST_PANELS]
    listed = [(gap, i) for gap in profile.differences for i in range(len(names))]
    listed.sort(key=lambda entry: np.nan_to_num(entry[0].p[entry[1]], nan=2))
    examples = {
        name: [
            best_passage(name, e) if best_passage and len(e.text) > LONGEST_WHOLE else e
            for e in corpus.examples[name]
        ]
        for name in names
    }
    examples = {name: [e for e in kept if e.found] for name, kept in examples.items()}
    model = corpus.sidecar.model if corpus.sidecar else None
    return (
        _environment()
        .get_template("report.html.jinja")
        .render(
            profile=profile,
            corpus=corpus,
            question=profile.question,
            names=names,
            order=order,
            model=model,
            validation=model and model.validation.get(corpus.level.name),
            examples=examples,
            longest_example=LONGEST_WHOLE,
            differences=listed[:_MOST_LISTED],
            tests=sum(not math.isnan(gap.p[i]) for gap, i in listed),
            clear=sum(gap.adjusted_p[i] < charts.SIGNIFICANT for gap, i in listed),
            comparisons_drawn=len(panels),
            circle=on_circle and charts.circle_chart(names, drawn or {"All": profile.overall}),
            overall_chart=charts.prevalence_chart(names, {"All": profile.overall}, order, axis),
            group_chart=drawn and charts.prevalence_chart(names, drawn, order, axis),
            difference_charts=[
                charts.difference_chart(names, panels[i : i + _PANELS])
                for i in range(0, len(panels), _PANELS)
            ],
            time_chart=profile.periods and charts.time_chart(names, profile.periods),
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
