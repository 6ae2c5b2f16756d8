"""A profile's figures as tables of plain text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from axiolens.reports.reliability import is_weak, validated, validation, validation_texts
from axiolens.reports.wording import (
    UNKNOWN,
    Terms,
    by_prevalence,
    capitalised,
    comparison_label,
    corners,
    group_label,
    number,
    p_value,
    plain,
    points,
)
from axiolens.study.findings import (
    HARDLY_FOUND,
    MODEL,
    Difference,
    Effect,
    Finding,
    Mean,
    Prevalence,
    Profile,
    Slope,
)

MOST_COLUMNS = 6
"""Of figures side by side, so that a table fits on paper."""
MOST_TESTS, MOST_PERIODS = 600, 240
_LEAST_OPEN, _MOST_OPEN = 8, 20


@dataclass(frozen=True)
class Cell:
    text: str
    note: str = ""
    """In smaller type, such as an interval."""
    strong: bool = False


@dataclass(frozen=True)
class Table:
    """The first cell of each row is its heading."""

    title: str
    header: list[str]
    rows: list[list[Cell]]
    note: str = ""


def group_sizes(profile: Profile) -> Table:
    """How much each group said, and how often it said anything."""
    terms, options = Terms(profile), profile.options

    def mean(figure: Mean | None, scale: float, unit: str) -> Cell:
        if figure is None:
            return Cell(UNKNOWN)
        value, low, high = (scale * x for x in (figure.value, figure.low, figure.high))
        return Cell(number(value, ",.1f", unit), _span(number(low, ",.1f"), number(high, ",.1f")))

    groups = [*profile.groups, profile.overall]
    bases = [group.prevalence.basis for group in groups]
    columns = {
        "Group": [Cell(group_label(group)) for group in groups],
        f"Scored {terms.row}s": [Cell(f"{basis.rows:,}") for basis in bases],
    }
    if profile.clustered_by or bases[-1].clusters != bases[-1].rows:
        columns["Clusters"] = [Cell(f"{basis.clusters:,}") for basis in bases]
    if options.weights:
        columns["Effective size"] = [Cell(f"{group.effective_size:,.0f}") for group in groups]
    if profile.coding:
        columns["Coded"] = [Cell(f"{basis.coded:,}") for basis in bases]
    columns[f"Words per {terms.row}"] = [mean(group.words, 1, "") for group in groups]
    columns["Response rate"] = [mean(group.response_rate, 100, "%") for group in groups]
    return replace(
        _of_columns("Size, length and response rate, with 95% intervals", columns),
        note="The response rate is the share of texts that could be scored.",
    )


def levels(profile: Profile) -> list[Table]:
    """Each value in all rows and in every group."""
    parts = [(group_label(group), group.prevalence) for group in [profile.overall, *profile.groups]]
    if profile.ranks is None:
        return _levels(profile, parts)
    ranks = [Cell(f"{rank}") for rank in np.sort(profile.ranks)]
    title = "The values in the order of their mean scores"
    return _levels(profile, parts[1:]) + _in_blocks(title, profile, [("Rank", ranks)])


def directions(profile: Profile) -> list[Table]:
    def cell(part: Prevalence, i: int) -> Cell:
        low, high = (number(100 * end[i], ".1f") for end in (part.low, part.high))
        return Cell(number(100 * part.value[i], ".1f", "%"), _span(low, high))

    order = by_prevalence(profile).tolist()
    columns = [
        (way.capitalize(), [cell(part, i) for i in order])
        for way, part in profile.directions.items()
    ]
    return _in_blocks("Each direction's share, with 95% intervals", profile, columns)


def explained(profile: Profile) -> list[Table]:
    """How much of each value's variance lies between questions, and between groups."""
    order = by_prevalence(profile)
    columns = [
        (f"By the {name}", [Cell(number(100 * share, ".1f", "%")) for share in shares[order]])
        for name, shares in profile.explained.items()
    ]
    return _in_blocks("How much of each value's variance is explained", profile, columns)


def periods(profile: Profile) -> list[Table]:
    """Each value in every period. Empty if there are too many."""
    parts = [
        (f"{p.name}, {group_label(p.group)}" if p.group else p.name, p.prevalence)
        for p in profile.periods
    ]
    return _levels(profile, parts) if len(parts) <= MOST_PERIODS else []


def differences(profile: Profile, gaps: list[Difference]) -> list[Table]:
    """The surest differences, and then further ones."""
    if not gaps:
        return []
    terms = Terms(profile)
    tests = _surest_first([[gap.raw, gap.adjusted or gap.raw] for gap in gaps])
    labels = [comparison_label(gap) for gap in gaps]
    heads = [Cell(plain(profile.names[i]), labels[g] if len(gaps) > 1 else "") for g, i in tests]
    columns = [("Value", heads)]
    columns += _tested("Difference", [(gaps[g].raw, i) for g, i in tests], 1)
    sizes = [Cell(number(gaps[g].effect_size[i])) for g, i in tests]
    columns.insert(2, (profile.effect_measure, sizes))
    if adjusted := [(finding, i) for g, i in tests if (finding := gaps[g].adjusted)]:
        columns += _tested(capitalised(terms.held_equal), adjusted, 1, "And at equal length")
    what = labels[0] if len(gaps) == 1 else "Differences"
    what = "Each column's own effect" if gaps[0].within else what
    return _split(f"{what}, in {terms.points}", columns, len(gaps) * len(profile.names))


def interactions(profile: Profile) -> list[Table]:
    """For each value, the surest difference of differences, with the test of them all."""
    terms, tables = Terms(profile), []
    for both in profile.interactions:
        order = [i for _, i in _surest_first([[both.finding]])]
        labels = ["{} minus {}, for {} against {}".format(*corners(both, i)) for i in order]
        alike = len(set(labels)) == 1
        heads = [
            Cell(plain(profile.names[i]), "" if alike else label)
            for i, label in zip(order, labels, strict=True)
        ]
        columns = _tested("Difference of differences", [(both.finding, i) for i in order], 1)
        what = labels[0] if alike else " and ".join(map(plain, both.columns))
        title = f"Interaction: {what}, in {terms.points}"
        tables += _split(title, [("Value", heads), *columns], len(order))
    return tables


def slopes(profile: Profile, found: list[Slope]) -> list[Table]:
    """The surest slopes, and then further ones."""
    if not found:
        return []
    terms = Terms(profile)
    tests = _surest_first([[slope.finding] for slope in found])
    labels = [group_label(s.group or profile.overall) if len(found) > 1 else "" for s in found]
    columns = [("Value", [Cell(plain(profile.names[i]), labels[s]) for s, i in tests])]
    columns += _tested("Slope", [(found[s].finding, i) for s, i in tests], terms.step(found))
    title = f"Slopes, in {terms.points} {terms.per_step(found)}, {terms.held_equal}"
    return _split(title.removesuffix(", "), columns, len(found) * len(profile.names))


def comparisons(profile: Profile) -> list[Table]:
    """Each column's own effect and the interactions, ahead of the crossed groups."""
    return [
        *differences(profile, profile.main_effects),
        *interactions(profile),
        *differences(profile, profile.differences),
    ]


def accuracy(profile: Profile) -> Table | None:
    """The model against this corpus's coders or, without any, on its own validation data."""
    terms, order, coding = Terms(profile), by_prevalence(profile).tolist(), profile.coding
    measures = {"Precision": "precision", "Recall": "recall", "F1": "f1"}
    if coding:
        title = "The model against the coders, on this corpus"
        measures["Cohen's kappa"] = "kappa"
        known = [{name: figures[i] for name, figures in coding.model.items()} for i in order]
    elif validation(profile):
        title = f"The model on {validation_texts(profile)}, not on this corpus"
        known = [validated(profile, profile.names[i]) or {"support": 0} for i in order]
    else:
        return None
    columns = {
        "Value": [
            Cell(plain(profile.names[i]), "weak" if is_weak(profile, i) else "") for i in order
        ],
        "Coded as present" if coding else "Texts with the value": [
            Cell(number(round(figures["support"], 1), ",g")) for figures in known
        ],
    }
    for heading, name in measures.items():
        columns[heading] = [Cell(number(f[name]) if f["support"] else UNKNOWN) for f in known]
    if coding:
        uncorrected = profile.overall.prevalence.uncorrected
        columns["Before correction"] = [Cell(terms.level(uncorrected[i])) for i in order]
        columns[f"More to code for ±{coding.precision:g} points"] = [
            Cell(UNKNOWN if rare else f"{more:,.0f}" if np.isfinite(more) else "out of reach")
            for more, rare in zip(
                coding.more_to_code[order], profile.hardly_found[order], strict=True
            )
        ]
    return replace(
        _of_columns(title, columns),
        note="Precision is the share of the model's finds that people confirm, and recall the "
        "share of people's finds that the model makes. F1 combines the two, from 0 to 1.",
    )


def agreement(profile: Profile) -> list[Table]:
    """Krippendorff's alpha among the people, and for each coder, of whom the model is one."""
    if not (coding := profile.coding):
        return []
    order = by_prevalence(profile)
    alphas = [] if coding.alpha is None else [("Among the people", coding.alpha)]
    alphas += [
        ("The model" if coder == MODEL else plain(coder), alpha)
        for coder, alpha in coding.alpha_of.items()
    ]
    columns = [(name, [Cell(number(x)) for x in alpha[order]]) for name, alpha in alphas]
    return _in_blocks("Krippendorff's alpha", profile, columns)


def _levels(profile: Profile, parts: Sequence[tuple[str, Prevalence]]) -> list[Table]:
    terms, order = Terms(profile), by_prevalence(profile).tolist()

    def cell(part: Prevalence, i: int) -> Cell:
        ends = (terms.level(end[i]).strip("+%") for end in (part.low, part.high))
        return Cell(terms.level(part.value[i]), _span(*ends))

    columns = [(label, [cell(part, i) for i in order]) for label, part in parts]
    return _in_blocks(f"{terms.measure.capitalize()} with 95% intervals", profile, columns)


def _in_blocks(
    title: str, profile: Profile, columns: Sequence[tuple[str, list[Cell]]]
) -> list[Table]:
    """A row for each value, in as many tables as the columns need."""
    heads = [
        Cell(plain(profile.names[i]), HARDLY_FOUND if profile.hardly_found[i] else "")
        for i in by_prevalence(profile)
    ]
    tables = []
    for first in range(0, len(columns), MOST_COLUMNS):
        block = columns[first : first + MOST_COLUMNS]
        ends = " to ".join(dict.fromkeys([f"“{block[0][0]}”", f"“{block[-1][0]}”"]))
        named = title if len(columns) <= MOST_COLUMNS else f"{title}, for {ends}"
        tables.append(_of_columns(named, [("Value", heads), *block]))
    return tables


def _surest_first(candidates: list[list[Finding]]) -> list[tuple[int, int]]:
    """Which candidate and which value, for as many tests as are listed."""
    p = np.nan_to_num([[f.adjusted_p for f in findings] for findings in candidates], nan=2).min(1)
    alone = np.array([findings[0].effect.p for findings in candidates])  # to break ties
    order = np.lexsort([alone.ravel(), p.ravel()])[:MOST_TESTS]
    return [divmod(position, p.shape[1]) for position in order.tolist()]


def _tested(
    heading: str, tests: list[tuple[Finding, int]], scale: float, levelled: str = "At equal length"
) -> list[tuple[str, list[Cell]]]:
    def amount(effect: Effect | None, i: int) -> Cell:
        if effect is None:
            return Cell(UNKNOWN, "not adjusted")
        ends = (points(scale * end[i], signed=False) for end in (effect.low, effect.high))
        return Cell(points(scale * effect.value[i]), _span(*ends))

    def verdict(finding: Finding, i: int) -> Cell:
        if np.isnan(finding.adjusted_p[i]):
            return Cell("not tested", HARDLY_FOUND if finding.hardly_found[i] else "")
        clear = bool(finding.significant[i])
        said = "clear, or due to length" if finding.tied_to_length[i] else "clear"
        return Cell(said if clear else "not clear", p_value(finding.adjusted_p[i]), clear)

    columns = [(heading, [amount(finding.effect, i) for finding, i in tests])]
    if any(finding.at_equal_length for finding, _ in tests):
        columns.append((levelled, [amount(f.at_equal_length, i) for f, i in tests]))
    return [*columns, ("Verdict, adjusted p", [verdict(*test) for test in tests])]


def _split(title: str, columns: list[tuple[str, list[Cell]]], tests: int) -> list[Table]:
    whole = _of_columns(f"{title}, with 95% intervals", columns)
    if tests <= _MOST_OPEN:
        return [whole]
    clear = sum(any(cell.strong for cell in row) for row in whole.rows)
    count = min(max(clear, _LEAST_OPEN), _MOST_OPEN)
    first, rest = whole.rows[:count], whole.rows[count:]
    further = "The other" if len(whole.rows) == tests else "The next"
    return [
        Table(f"{whole.title}: the surest {len(first)} of {tests:,}", whole.header, first),
        Table(f"{further} {len(rest):,} of {tests:,}", whole.header, rest),
    ]


def _of_columns(
    title: str, columns: dict[str, list[Cell]] | Iterable[tuple[str, list[Cell]]]
) -> Table:
    header, cells = zip(*(columns.items() if isinstance(columns, dict) else columns), strict=True)
    return Table(title, list(header), [list(row) for row in zip(*cells, strict=True)])


def _span(low: str, high: str) -> str:
    return "" if UNKNOWN in (low, high) else f"{low} to {high}"
