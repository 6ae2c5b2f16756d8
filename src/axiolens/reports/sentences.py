"""A profile's findings in sentences, as plain text.

`Finding.clear` is the only verdict. What is not clear is never called absent.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from axiolens.reports.reliability import doubts, is_weak
from axiolens.reports.wording import (
    Terms,
    capitalised,
    counted,
    group_phrase,
    joined,
    number,
    p_value,
    plain,
    points,
    quoted,
)
from axiolens.study.findings import (
    FALSE_DISCOVERY_RATE,
    Difference,
    Effect,
    Finding,
    Group,
    Profile,
    Slope,
)

MOST_STATEMENTS = 6


@dataclass(frozen=True)
class Statement:
    """One clear finding. `claim` follows the value's name, and the rest are whole sentences."""

    value: str
    claim: str
    detail: str
    doubts: str
    groups: list[Group]
    """Those that the claim names, the higher one first."""


@dataclass(frozen=True)
class Answer:
    """To one part of the question."""

    title: str
    opening: str
    statements: list[Statement] = field(default_factory=list)
    closing: str = ""


def answers(profile: Profile) -> list[Answer]:
    """What the profile found, from the comparisons that were asked for to the overall picture."""
    found = []
    if profile.question.by:
        found.append(_on_groups(profile))
    if profile.slopes:
        found.append(_on_slopes(profile))
    return [*found, _on_values(profile)]


def basis(profile: Profile) -> str:
    """What was studied."""
    question, rests_on = profile.question, profile.overall.prevalence.basis
    said = f"The figures rest on {counted(rests_on.rows, f'scored {Terms(profile).row}')}"
    if question.cluster:
        said += f" in {counted(rests_on.clusters, 'cluster')} by {plain(question.cluster)}"
    elif rests_on.clusters != rests_on.rows:
        source = "document" if profile.per_passage else "respondent"
        said += f" from {counted(rests_on.clusters, source)}"
    if question.where:
        said += f", where {joined(map(quoted, question.where))}"
    if question.weights:
        said += f", weighted by {plain(question.weights)}"
    skipped = [(status, n) for status, n in profile.statuses.most_common() if status != "ok"]
    if not skipped:
        return f"{said}."
    reasons = joined((f"{n:,} marked {quoted(status)}" for status, n in skipped), 6)
    return (
        f"{said}. They leave out {counted(sum(n for _, n in skipped), 'unscored row')}: {reasons}."
    )


def meaning(profile: Profile) -> str:
    """What a figure is, and is not."""
    terms = Terms(profile)
    if terms.centred:
        what = (
            f"A centred score says how many points of 100 a value stands above a {terms.row}'s "
            "mean over all values, so it shows relative priority."
        )
    elif terms.is_share:
        what = f"Prevalence is the estimated share of {terms.share_of} that draw on a value."
    else:
        what = "A mean score runs from 0 to 100, and rises as more texts draw on a value."
    return (
        f"{what} Attacking a value also counts as drawing on it, so a high figure shows that a "
        "value is at issue, and not that people hold it."
    )


def _on_values(profile: Profile) -> Answer:
    terms, overall = Terms(profile), profile.overall.prevalence
    order = np.argsort(-overall.value, stable=True).tolist()

    def named(i: int) -> str:
        rare = ", on few coded texts" if overall.too_rare[i] else ""
        return f"{plain(profile.names[i])} ({terms.level(overall.value[i])}{rare})"

    top = order[: max(1, min(3, len(order) - 1))]
    said = f"The {terms.measure} is highest for {joined(map(named, top))}"
    said += f", and lowest for {named(order[-1])}"
    if len(order) == 1:
        said = f"The {terms.measure} was estimated for one value: {named(0)}"
    said += "." + _weak_among(profile, [*top, order[-1]])
    closing = ""
    if profile.periods:
        closing = (
            f"Change over {plain(profile.question.over or '')} is drawn in a chart, but not tested."
        )
    return Answer("Overall", said, closing=closing)


def _on_groups(profile: Profile) -> Answer:
    terms, gaps = Terms(profile), profile.differences
    title = f"Differences by {joined(map(plain, profile.question.by))}"
    if not gaps:
        return Answer(title, f"Fewer than two groups have scored {terms.row}s to compare.")
    opening = _tally([gap.raw for gap in gaps], "difference")
    if adjusted := [gap.adjusted for gap in gaps if gap.adjusted]:
        opening += " " + _tally(adjusted, "difference", terms.held_equal)

    def weight(gap: Difference, i: int) -> tuple[bool, float]:
        """What holds after the adjustment that was asked for comes first."""
        leading = _leading(gap, i)
        return leading is gap.adjusted, abs(leading.effect.value[i])

    clear = np.array([gap.raw.clear | (gap.adjusted or gap.raw).clear for gap in gaps])
    chosen = [
        (max((gaps[g] for g in np.flatnonzero(clear[:, i])), key=lambda gap: weight(gap, i)), i)
        for i in np.flatnonzero(clear.any(0)).tolist()
    ]
    chosen.sort(key=lambda pair: weight(*pair), reverse=True)
    statements = [_difference(terms, gap, i) for gap, i in chosen[:MOST_STATEMENTS]]
    rest = chosen[MOST_STATEMENTS:]
    held = [i for gap, i in rest if _leading(gap, i) is gap.adjusted]
    unheld = f"without holding {terms.covariates} equal" if adjusted else ""
    closing = [
        _further(profile, held, "differences", terms.held_equal),
        _further(profile, [i for _, i in rest if i not in held], "differences", unheld),
        _not_absent([gap.raw for gap in gaps] + adjusted, "difference", terms.points, 1),
    ]
    return Answer(title, opening, statements, " ".join(filter(None, closing)))


def _leading(gap: Difference, i: int) -> Finding:
    return gap.adjusted if gap.adjusted and gap.adjusted.clear[i] else gap.raw


def _difference(terms: Terms, gap: Difference, i: int) -> Statement:
    profile, leading = terms.profile, _leading(gap, i)
    # All figures are turned, so that they read from the higher group to the lower.
    sign = 1 if leading.effect.value[i] > 0 else -1
    higher, lower = (gap.first, gap.second)[::sign]
    claim = f"is higher for {group_phrase(higher)} than for {group_phrase(lower)}"
    size = f"by {points(sign * leading.effect.value[i], signed=False)} {terms.points}"
    detail = [_how_sure(terms, leading, i, sign)]
    if leading is gap.raw:
        if higher and lower:
            first, second = (terms.level(group.prevalence.value[i]) for group in (higher, lower))
            size += f" ({first} against {second})"
        claim += f", {size}."
        if gap.adjusted:
            detail.append(_beside(terms.held_equal, gap.adjusted, i, sign))
    else:
        claim += f", {size} {terms.held_equal}."
        detail.append(_beside(f"without holding {terms.covariates} equal", gap.raw, i, sign))
    alike = [g.raw if leading is gap.raw else g.adjusted for g in profile.differences]
    if others := sum(bool(finding and finding.clear[i]) for finding in alike) - 1:
        also = f"the value also differs clearly in {counted(others, 'other comparison')}"
        if leading is gap.adjusted:
            also += f" {terms.held_equal}"
        elif gap.adjusted:
            also += f" without holding {terms.covariates} equal"
        detail.append(f"{capitalised(also)}.")
    said = " ".join(filter(None, detail))
    named = [group for group in (higher, lower) if group]
    return Statement(profile.names[i], claim, said, doubts(profile, i), named)


def _on_slopes(profile: Profile) -> Answer:
    terms, slopes = Terms(profile), profile.slopes
    findings = [slope.finding for slope in slopes]

    def weight(slope: Slope, i: int) -> tuple[bool, float]:
        return slope.group is None, abs(slope.finding.effect.value[i])

    clear = {
        i: [slope for slope in slopes if slope.finding.clear[i]] for i in range(len(profile.names))
    }
    chosen = [(max(own, key=lambda s: weight(s, i)), i) for i, own in clear.items() if own]
    chosen.sort(key=lambda pair: weight(*pair), reverse=True)
    closing = [
        _further(profile, [i for _, i in chosen[MOST_STATEMENTS:]], "slopes"),
        _not_absent(findings, "slope", f"{terms.points} {terms.per_step}", terms.step),
        "The groups' slopes are not tested against each other." if len(slopes) > 1 else "",
    ]
    return Answer(
        f"Slopes on {terms.trend}",
        _tally(findings, "slope", terms.held_equal),
        [_slope(terms, slope, i, clear[i]) for slope, i in chosen[:MOST_STATEMENTS]],
        " ".join(filter(None, closing)),
    )


def _slope(terms: Terms, slope: Slope, i: int, clear: Sequence[Slope]) -> Statement:
    def way(one: Slope) -> str:
        return "rises" if one.finding.effect.value[i] > 0 else "falls"

    scale = terms.step if way(slope) == "rises" else -terms.step
    within = f" within {group_phrase(slope.group)}" if slope.group else ""
    held = f", {terms.held_equal}" if terms.held_equal else ""
    amount = f"{points(scale * slope.finding.effect.value[i], signed=False)} {terms.points}"
    detail = [_how_sure(terms, slope.finding, i, scale)]
    for direction in ("rises", "falls"):
        groups = [s.group for s in clear if s is not slope and way(s) == direction]
        if groups:
            detail.append(
                f"The value clearly {direction} within {joined(map(group_phrase, groups))}."
            )
    return Statement(
        terms.profile.names[i],
        f"{way(slope)} with {terms.trend}{within}, by {amount} {terms.per_step}{held}.",
        " ".join(filter(None, detail)),
        doubts(terms.profile, i),
        [slope.group] if slope.group else [],
    )


def _interval(effect: Effect, i: int, scale: float) -> str:
    ends = sorted([scale * effect.low[i], scale * effect.high[i]])
    return " to ".join(points(end, signed=False) for end in ends)


def _how_sure(terms: Terms, finding: Finding, i: int, scale: float) -> str:
    """For a clear finding, which has the same direction at equal length."""
    p = p_value(finding.adjusted_p[i])
    said = f"The 95% interval is {_interval(finding.effect, i, scale)} (adjusted {p})."
    if not (effect := finding.at_equal_length):
        return said
    amount = points(scale * effect.value[i], signed=False)
    interval = _interval(effect, i, scale)
    return f"{said} Among {terms.row}s of equal length, the figure is {amount} ({interval})."


def _beside(condition: str, finding: Finding, i: int, sign: int) -> str:
    """The same two groups, with or without the adjustment."""
    opening, gap = capitalised(condition), sign * finding.effect.value[i]
    if np.isnan(finding.adjusted_p[i]):
        return f"{opening}, the gap could not be tested."
    if finding.clear[i] and gap < 0:
        size = f"{points(-gap, signed=False)} ({_interval(finding.effect, i, -sign)})"
        return f"{opening}, the gap clearly runs the other way, by {size}."
    size = f"{points(gap, signed=False)} ({_interval(finding.effect, i, sign)})"
    if finding.clear[i]:
        return f"{opening}, the gap is {size}, and also clear."
    if (levelled := finding.at_equal_length) and np.isfinite(levelled.low[i]):
        amount = points(sign * levelled.value[i], signed=False)
        size += f", or {amount} ({_interval(levelled, i, sign)}) at equal length"
    return f"{opening}, the gap is not clear: it is {size}."


def _tally(findings: Sequence[Finding], noun: str, condition: str = "") -> str:
    p = np.array([finding.adjusted_p for finding in findings])
    tested, clear = int((~np.isnan(p)).sum()), int(sum(f.clear.sum() for f in findings))
    verb = "are" if clear > 1 else "is"
    said = (
        f"{f'{clear:,}' if clear else 'none'} of {counted(tested, f'tested {noun}')} {verb} clear"
    )
    if not tested:
        said = f"no {noun} could be tested"
    if 0 < tested < p.size:
        said += f" ({p.size - tested:,} more could not be tested)"
    return _given(condition, said)


def _further(profile: Profile, values: list[int], nouns: str, condition: str = "") -> str:
    if not values:
        return ""
    names = joined((plain(profile.names[i]) for i in values), 20)
    return _given(condition, f"there are also clear {nouns} in {names}") + _weak_among(
        profile, values
    )


def _weak_among(profile: Profile, values: list[int]) -> str:
    """A sentence to append, if there is a need."""
    weak = [plain(profile.names[i]) for i in dict.fromkeys(values) if is_weak(profile, i)]
    return f" The model is weak on {joined(weak)}." if weak else ""


def _given(condition: str, clause: str) -> str:
    return capitalised(f"{condition}, {clause}." if condition else f"{clause}.")


def _not_absent(findings: Sequence[Finding], noun: str, unit: str, scale: float) -> str:
    if all(finding.clear.all() for finding in findings):
        return ""
    said = f"A {noun} that is not clear may still exist"
    reach = np.concatenate(
        [
            np.fmax(-f.effect.low, f.effect.high)[~f.clear & ~np.isnan(f.adjusted_p)]
            for f in findings
        ]
    )
    if not len(reach):
        return f"{said}."
    most = points(scale * reach.max(), signed=False)
    return f"{said}: the intervals of those tested reach up to {most} {unit}."


def what_clear_means(profile: Profile) -> str:
    """Empty if nothing was compared."""
    if not profile.findings:
        return ""
    rate = number(100 * FALSE_DISCOVERY_RATE, ".0f", "%")
    said = f"“Clear” means that a finding passes its test at a false discovery rate of {rate}"
    if any(finding.at_equal_length for finding in profile.findings):
        rows = f"{Terms(profile).row}s"
        said += f", and where lengths may differ, that it also holds among {rows} of equal length"
    return f"{said}. It does not show a cause."
