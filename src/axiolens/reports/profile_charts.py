"""The charts of a profile, each of which can be drawn at any width."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from axiolens.reports.drawing import Drawing
from axiolens.reports.plot_parts import NO_GROUP, Series
from axiolens.reports.plots import Panel, circle_plot, dot_plot, line_plot
from axiolens.reports.sentences import basis
from axiolens.reports.standalone import with_notes
from axiolens.reports.wording import (
    Terms,
    by_prevalence,
    capitalised,
    comparison_label,
    group_label,
    joined,
    plain,
)
from axiolens.stats.arrays import Floats, Ints
from axiolens.study.findings import (
    MOST_GROUPS_IN_PAIRS,
    Difference,
    Finding,
    Group,
    Meaning,
    Prevalence,
    Profile,
    Slope,
)
from axiolens.taxonomy import schwartz

WIDE, NARROW = 720, 350
"""Widths in pixels for a page and for a phone."""
_MOST_ON_CIRCLE, _MOST_GROUPS_ON_CIRCLE = 24, 3
_MOST_PANELS = 3
_MOST_INTERVALS = 150
_HOLLOW = "A hollow mark is a value that is hardly found here."
_FILLED = (
    "A solid mark is a clear finding, and a hollow one is not. Lines are 95% intervals, each "
    "taken alone, so one can miss zero without being clear."
)


@dataclass(frozen=True)
class Chart:
    name: str
    """For a file or an anchor."""
    title: str
    caption: str
    draw: Callable[[float], Drawing]
    """Takes a width in pixels."""
    comparisons: dict[str, tuple[Group, ...]] = field(default_factory=dict)
    """For a series of differences, its two groups. Against the rest, it is about all groups."""

    def to_save(self, profile: Profile) -> Drawing:
        """With its title, its caption and what it rests on."""
        corrected = "They are corrected by a coded sample." if profile.coding else ""
        notes = [self.caption, f"{basis(profile)} {corrected}".strip()]
        return with_notes(self.draw(WIDE), self.title, notes)


def charts(profile: Profile) -> dict[str, Chart]:
    """Every chart that this profile calls for, by name."""
    made = [
        *(make(profile) for make in (_overall, _circle, _groups)),
        _differences(profile, profile.main_effects, "effects", "Each column's own effect"),
        _differences(profile, profile.differences, "differences", "Differences between groups"),
        _slopes(profile, profile.trend_slopes, "slopes"),
        over_time(profile),
        _slopes(profile, profile.time_slopes, "change"),
        _directions(profile),
    ]
    return {chart.name: chart for chart in made if chart}


def _overall(profile: Profile) -> Chart | None:
    if profile.ranks is not None:
        return None
    terms, overall, order = Terms(profile), profile.overall.prevalence, by_prevalence(profile)
    series = [_levels(profile, "Corrected" if profile.coding else "", NO_GROUP, overall, order)]
    if profile.coding:
        series.append(Series("The model alone", NO_GROUP + 1, 100 * overall.uncorrected[order]))
    return Chart(
        "values",
        capitalised(terms.measure_of("each value")),
        _with_hollow("Lines are 95% intervals.", profile),
        partial(dot_plot, _rows(profile, order), [Panel("", series)], terms.axis, terms.unit),
    )


def _circle(profile: Profile) -> Chart | None:
    terms, names = Terms(profile), profile.names
    known = schwartz()
    whole = any(level.names == names for level in known.levels)
    if profile.taxonomy.name != known.name or not whole or not 2 < len(names) <= _MOST_ON_CIRCLE:
        return None
    if terms.ranked:
        return None
    groups = _scored_groups(profile)
    if not 1 < len(groups) <= _MOST_GROUPS_ON_CIRCLE:
        groups = [profile.overall]
    series = [
        _of_group(Series("", style, 100 * group.prevalence.value), group)
        for style, group in enumerate(groups, NO_GROUP if len(groups) == 1 else 0)
    ]
    return Chart(
        "circle",
        "The values on Schwartz's circle",
        "In Schwartz's theory, neighbouring values go together and opposite ones pull against "
        "each other. The circle shows no uncertainty.",
        partial(circle_plot, names, series, terms.axis, terms.unit),
    )


def _groups(profile: Profile) -> Chart | None:
    terms, groups, order = Terms(profile), _scored_groups(profile), by_prevalence(profile)
    if len(groups) < 2:
        return None
    if len(groups) <= MOST_GROUPS_IN_PAIRS:
        series = [
            _of_group(_levels(profile, "", i, g.prevalence, order), g) for i, g in enumerate(groups)
        ]
        panel = Panel("", series)
        caption = _with_hollow("Lines are 95% intervals.", profile)
    else:
        rug = 100 * np.array([group.prevalence.value[order] for group in groups])
        overall = Series("All", NO_GROUP, 100 * profile.overall.prevalence.value[order])
        panel = Panel("", [overall], rug)
        caption = f"Each stroke is one of {len(groups)} groups. Small groups stray by chance alone."
    return Chart(
        "groups",
        f"{terms.measure.capitalize()} by {joined(map(plain, profile.options.by))}",
        caption,
        partial(dot_plot, _rows(profile, order), [panel], terms.axis, terms.unit),
    )


def _differences(profile: Profile, gaps: list[Difference], name: str, title: str) -> Chart | None:
    terms, drawn = Terms(profile), _surest([gap.findings for gap in gaps])
    if not drawn:
        return None
    order = _tested_order([gaps[position].raw for position in drawn])
    panels = []
    comparisons: dict[str, tuple[Group, ...]] = {}
    for gap in (gaps[position] for position in drawn):
        series = _effects("Difference", "At equal length", 0, gap.raw, order, 100)
        if gap.adjusted:
            held = capitalised(terms.held_equal)
            series += _effects(held, f"{held}, at equal length", 2, gap.adjusted, order, 100)
        label = comparison_label(gap)
        comparisons[label] = (gap.first, gap.second) if gap.second else ()
        panels.append(Panel(label, [replace(one, group=label) for one in series]))
    axis = f"Difference in {terms.measure}, in {terms.points}"
    return Chart(
        name,
        title,
        _FILLED + _chosen(len(drawn), len(gaps), "comparisons") + _left_out(profile, order),
        partial(dot_plot, _rows(profile, order), panels, axis, ""),
        comparisons,
    )


def _slopes(profile: Profile, slopes: list[Slope], name: str) -> Chart | None:
    terms = Terms(profile)
    if not (drawn := _surest([[slope.finding] for slope in slopes])):
        return None
    order = _tested_order([slopes[position].finding for position in drawn])
    scale, on = 100 * terms.step(slopes), "over" if slopes[0].step else "on"
    panels = [
        Panel(
            group_label(slope.group or profile.overall) if len(slopes) > 1 else "",
            [
                replace(one, group=slope.group.name if slope.group else None)
                for one in _effects("Slope", "At equal length", 0, slope.finding, order, scale)
            ],
        )
        for slope in (slopes[position] for position in drawn)
    ]
    axis = f"{terms.points.capitalize()} {terms.per_step(slopes)}"
    return Chart(
        name,
        f"Slopes {on} {plain(slopes[0].column)} {terms.held_equal}".strip(),
        _FILLED + _chosen(len(drawn), len(slopes), "sets of slopes") + _left_out(profile, order),
        partial(dot_plot, _rows(profile, order), panels, axis, ""),
    )


def over_time(profile: Profile, value: str | None = None) -> Chart | None:
    """A small panel for each value, or a large one for the one that is named."""
    terms, order = Terms(profile), by_prevalence(profile)
    periods = [period for period in profile.periods if period.group is None]
    if not periods:
        return None
    order = order if profile.hardly_found.all() else order[~profile.hardly_found[order]]
    order = np.array([profile.names.index(value)]) if value else order
    column = {period.start: position for position, period in enumerate(periods)}
    groups = _scored_groups(profile)
    apart = 1 < len(groups) <= MOST_GROUPS_IN_PAIRS
    drawn = [period for period in profile.periods if (period.group is not None) == apart]
    with_intervals = len(drawn) <= _MOST_INTERVALS or bool(value)

    def line(style: int, group: Group | None) -> Series:
        table = np.full((3, len(order), len(periods)), np.nan)
        for period in (period for period in drawn if period.group is group):
            part = period.prevalence
            figures = np.array([part.value, part.low, part.high])
            table[:, :, column[period.start]] = figures[:, order]
        value, low, high = 100 * table
        interval = (low, high) if with_intervals else None
        return _of_group(Series("", style, value, interval), group)

    series = [line(i, group) for i, group in enumerate(groups)] if apart else [line(NO_GROUP, None)]
    caption = "" if value else "Each panel has its own scale. "
    if with_intervals:
        caption += "Pale bars are 95% intervals, where a period has any."
    else:
        caption += "With so many points, the intervals are left out."
    if len(groups) > MOST_GROUPS_IN_PAIRS:
        caption += f" With more than {MOST_GROUPS_IN_PAIRS} groups, all are drawn as one line."
    days: Floats = np.array([period.start.toordinal() for period in periods], float)
    labels = [period.name for period in periods]
    what = terms.measure_of(plain(value)) if value else terms.measure
    return Chart(
        "time",
        f"{capitalised(what)} over {plain(profile.options.over or '')}",
        caption + (_alone(profile, order) if value else _left_out(profile, order)),
        partial(line_plot, _rows(profile, order), series, days, labels, terms.axis, terms.unit),
    )


def _alone(profile: Profile, order: Ints) -> str:
    noise = " This value is hardly found here, so the line may be the model's noise."
    return noise if profile.hardly_found[order].all() else ""


def _directions(profile: Profile) -> Chart | None:
    if not (found := profile.directions):
        return None
    order = np.argsort(-sum(part.value for part in found.values()), stable=True)
    panels = [
        Panel(way.capitalize(), [Series("", NO_GROUP, *_in_points(found[way], order), group=way)])
        for way in (Meaning.UPHELD, Meaning.THREATENED, Meaning.OPPOSED)
        if way in found
    ]
    axis = f"In % of {Terms(profile).share_of}"
    return Chart(
        "directions",
        "How the texts stand to each value",
        "Upheld and threatened add up to a value's appeals. Opposing it is not an appeal. Lines "
        "are 95% intervals. A small share may be no more than the model's noise.",
        partial(dot_plot, _rows(profile, order), panels, axis, "%"),
    )


def _scored_groups(profile: Profile) -> list[Group]:
    return [group for group in profile.groups if group.prevalence.basis.rows]


def _rows(profile: Profile, order: Ints) -> list[str]:
    return [profile.names[i] for i in order]


def _of_group(series: Series, group: Group | None) -> Series:
    if group is None or not group.labels:
        return series
    return replace(series, label=group_label(group), group=group.name)


def _in_points(part: Prevalence, order: Ints) -> tuple[Floats, tuple[Floats, Floats]]:
    return 100 * part.value[order], (100 * part.low[order], 100 * part.high[order])


def _levels(profile: Profile, label: str, style: int, part: Prevalence, order: Ints) -> Series:
    return Series(label, style, *_in_points(part, order), ~profile.hardly_found[order])


def _tested_order(findings: list[Finding]) -> Ints:
    """By the first effect. A gap in the model's noise is not drawn, since it would look real."""
    order = np.argsort(-findings[0].effect.value, stable=True)
    return np.array([i for i in order if not all(f.hardly_found[i] for f in findings)], np.intp)


def _effects(
    label: str, levelled_label: str, style: int, finding: Finding, order: Ints, scale: float
) -> list[Series]:
    """An effect and, beside it, the same at equal length. They share one verdict."""
    effects = [(label, finding.effect), (levelled_label, finding.at_equal_length)]
    return [
        Series(
            name,
            NO_GROUP + style + offset,
            scale * effect.value[order],
            (scale * effect.low[order], scale * effect.high[order]),
            finding.significant[order],
        )
        for offset, (name, effect) in enumerate(effects)
        if effect
    ]


def _surest(candidates: list[list[Finding]]) -> list[int]:
    """The few with the most clear findings, and then the smallest p-values, in their own order."""

    def rank(position: int) -> tuple[int, float, float]:
        findings = candidates[position]
        p = np.nan_to_num([finding.adjusted_p for finding in findings], nan=2)
        alone = np.nan_to_num(findings[0].effect.p, nan=2)  # adjusted p-values often tie
        return -sum(finding.significant.sum() for finding in findings), p.min(), alone.min()

    known = [
        i
        for i, (first, *_) in enumerate(candidates)
        if np.isfinite(first.effect.value[~first.hardly_found]).any()
    ]
    return sorted(sorted(known, key=rank)[:_MOST_PANELS])


def _chosen(drawn: int, of: int, nouns: str) -> str:
    if drawn == of:
        return ""
    return f" Of {of} {nouns}, the chart shows the {drawn} with the strongest evidence."


def _with_hollow(caption: str, profile: Profile) -> str:
    return f"{caption} {_HOLLOW}" if profile.hardly_found.any() else caption


def _left_out(profile: Profile, order: Ints) -> str:
    return " Values that are hardly found here are left out." * (len(order) < len(profile.names))
