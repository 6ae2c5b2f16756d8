"""Which group is higher on which value, by how much, and how surely."""

import numpy as np

from axiolens.reports.reliability import doubts
from axiolens.reports.sentences.answer import (
    MOST_STATEMENTS,
    Answer,
    Statement,
    Typical,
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
    group_label,
    group_phrase,
    joined,
    plain,
    points,
    quoted,
)
from axiolens.study.findings import About, Difference, Finding, Profile


def on_groups(profile: Profile, gaps: list[Difference]) -> Answer:
    """Of the crossed groups, or of one column's own effect."""
    terms, within = Terms(profile), gaps[0].within if gaps else ()
    by = joined(plain(name) for name in profile.options.by if name not in within)
    title = f"Differences by {by}"
    if within:
        title += f", within groups of {joined(map(plain, within))}"
    if not gaps:
        return Answer(title, f"Fewer than two groups have scored {terms.row}s to compare.")
    opening = tally([gap.raw for gap in gaps], "difference")
    if adjusted := [gap.adjusted for gap in gaps if gap.adjusted]:
        opening += " " + tally(adjusted, "difference", terms.held_equal, again=True)

    clear = np.array([gap.raw.significant | (gap.adjusted or gap.raw).significant for gap in gaps])
    chosen = [
        (max((gaps[g] for g in np.flatnonzero(clear[:, i])), key=lambda gap: gap.weight(i)), i)
        for i in np.flatnonzero(clear.any(0)).tolist()
    ]
    chosen.sort(key=lambda pair: pair[0].weight(pair[1]), reverse=True)
    statements = [_difference(terms, gaps, gap, i) for gap, i in chosen[:MOST_STATEMENTS]]
    rest = chosen[MOST_STATEMENTS:]
    held = [i for gap, i in rest if gap.leading(i) is gap.adjusted]
    unheld = f"without holding {terms.covariates} equal" if adjusted else ""
    closing = [
        further(profile, held, "differences", terms.held_equal),
        further(profile, [i for _, i in rest if i not in held], "differences", unheld),
        not_absent([gap.raw for gap in gaps] + adjusted, "difference", terms.points, 1),
    ]
    return Answer(title, opening, statements, " ".join(filter(None, closing)))


def _difference(terms: Terms, gaps: list[Difference], gap: Difference, i: int) -> Statement:
    profile, leading = terms.profile, gap.leading(i)
    # All figures are turned, so that they read from the higher group to the lower.
    sign = 1 if leading.effect.value[i] > 0 else -1
    higher, lower = (gap.first, gap.second)[::sign]
    claim = f"is higher for {group_phrase(higher)} than for {group_phrase(lower)}"
    size = f"by {points(sign * leading.effect.value[i], signed=False)} {terms.points}"
    detail = [how_sure(terms, leading, i, sign)]
    if leading is gap.raw:
        if higher and lower:
            first, second = (terms.level(mean[i]) for mean in gap.means[::sign])
            size += f" ({first} against {second})"
        claim += f", {size}."
        if gap.adjusted:
            detail.append(_beside(terms.held_equal, gap.adjusted, i, sign))
    else:
        claim += f", {size} {terms.held_equal}."
        detail.append(_beside(f"without holding {terms.covariates} equal", gap.raw, i, sign))
    alike = [g.raw if leading is gap.raw else g.adjusted for g in gaps]
    if others := sum(bool(finding and finding.significant[i]) for finding in alike) - 1:
        also = f"the value also differs clearly in {counted(others, 'other comparison')}"
        if leading is gap.adjusted:
            also += f" {terms.held_equal}"
        elif gap.adjusted:
            also += f" without holding {terms.covariates} equal"
        detail.append(f"{capitalised(also)}.")
    typical = []
    if about := gap.about.get(i):
        detail.append(_by_question(profile, about, i, sign))
        sides = zip((higher, lower), about.phrases[::sign], strict=True)
        typical = [Typical(group_label(group), group, own) for group, own in sides if own]
    said = " ".join(filter(None, detail))
    named = [group for group in (higher, lower) if group]
    return Statement(profile.names[i], claim, said, doubts(profile, i), named, typical)


def _by_question(profile: Profile, about: About, i: int, sign: int) -> str:
    """Which questions carry a difference: those in which its interval misses zero."""
    if not about.questions:
        return ""
    carrying = {
        name: sign * part.value
        for name, part in about.questions.items()
        if sign * part.low > 0 and sign * part.high > 0
    }
    named = [
        f"{quoted(name)} ({points(carrying[name])})"
        for name in sorted(carrying, key=carrying.__getitem__, reverse=True)
    ]
    of = counted(len(about.questions), "question")
    said = (
        f"It shows in {len(named)} of {of}: {joined(named, 4)}."
        if named
        else f"It shows in none of the {of} alone."
    )
    question, group = (f"{100 * shares[i]:.1f}%" for shares in profile.explained.values())
    return (
        f"{said} The question explains {question} of this value's variance, and the groups {group}."
    )


def _beside(condition: str, finding: Finding, i: int, sign: int) -> str:
    """The same two groups, with or without the adjustment."""
    opening, gap = capitalised(condition), sign * finding.effect.value[i]
    if np.isnan(finding.adjusted_p[i]):
        return f"{opening}, the gap could not be tested."
    if finding.significant[i] and gap < 0:
        size = f"{points(-gap, signed=False)} ({interval(finding.effect, i, -sign)})"
        return f"{opening}, the gap clearly runs the other way, by {size}."
    size = f"{points(gap, signed=False)} ({interval(finding.effect, i, sign)})"
    if finding.significant[i]:
        return f"{opening}, the gap is {size}, and also clear."
    if (levelled := finding.at_equal_length) and np.isfinite(levelled.low[i]):
        amount = points(sign * levelled.value[i], signed=False)
        size += f", or {amount} ({interval(levelled, i, sign)}) at equal length"
    return f"{opening}, the gap is not clear: it is {size}."
