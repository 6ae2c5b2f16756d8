"""Which group is higher on which value, by how much, and how surely."""

import numpy as np

from axiolens.reports.reliability import doubts
from axiolens.reports.sentences.answer import (
    MOST_STATEMENTS,
    Answer,
    Statement,
    further,
    how_sure,
    interval,
    not_absent,
    tally,
)
from axiolens.reports.wording import (
    Terms,
    capitalised,
    counted,
    group_phrase,
    joined,
    plain,
    points,
)
from axiolens.study.findings import Difference, Finding, Profile


def on_groups(profile: Profile) -> Answer:
    terms, gaps = Terms(profile), profile.differences
    title = f"Differences by {joined(map(plain, profile.question.by))}"
    if not gaps:
        return Answer(title, f"Fewer than two groups have scored {terms.row}s to compare.")
    opening = tally([gap.raw for gap in gaps], "difference")
    if adjusted := [gap.adjusted for gap in gaps if gap.adjusted]:
        opening += " " + tally(adjusted, "difference", terms.held_equal)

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
        further(profile, held, "differences", terms.held_equal),
        further(profile, [i for _, i in rest if i not in held], "differences", unheld),
        not_absent([gap.raw for gap in gaps] + adjusted, "difference", terms.points, 1),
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
    detail = [how_sure(terms, leading, i, sign)]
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


def _beside(condition: str, finding: Finding, i: int, sign: int) -> str:
    """The same two groups, with or without the adjustment."""
    opening, gap = capitalised(condition), sign * finding.effect.value[i]
    if np.isnan(finding.adjusted_p[i]):
        return f"{opening}, the gap could not be tested."
    if finding.clear[i] and gap < 0:
        size = f"{points(-gap, signed=False)} ({interval(finding.effect, i, -sign)})"
        return f"{opening}, the gap clearly runs the other way, by {size}."
    size = f"{points(gap, signed=False)} ({interval(finding.effect, i, sign)})"
    if finding.clear[i]:
        return f"{opening}, the gap is {size}, and also clear."
    if (levelled := finding.at_equal_length) and np.isfinite(levelled.low[i]):
        amount = points(sign * levelled.value[i], signed=False)
        size += f", or {amount} ({interval(levelled, i, sign)}) at equal length"
    return f"{opening}, the gap is not clear: it is {size}."
