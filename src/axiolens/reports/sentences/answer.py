"""An answer to one part of a question, and the phrases that all answers share."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from axiolens.reports.reliability import is_weak
from axiolens.reports.wording import Terms, capitalised, counted, joined, p_value, plain, points
from axiolens.study.findings import Effect, Finding, Group, Phrase, Profile

MOST_STATEMENTS = 6


@dataclass(frozen=True)
class Typical:
    """The phrases that set one group's texts with a value apart."""

    label: str
    group: Group | None
    phrases: list[Phrase]


@dataclass(frozen=True)
class Statement:
    """One clear finding. `claim` follows the value's name, and the rest are whole sentences."""

    value: str
    claim: str
    detail: str
    doubts: str
    groups: list[Group]
    """Those that the claim names, the higher one first."""
    typical: list[Typical] = field(default_factory=list)


@dataclass(frozen=True)
class Answer:
    """To one part of the question."""

    title: str
    opening: str
    statements: list[Statement] = field(default_factory=list)
    closing: str = ""


def interval(effect: Effect, i: int, scale: float) -> str:
    ends = sorted([scale * effect.low[i], scale * effect.high[i]])
    return " to ".join(points(end, signed=False) for end in ends)


def how_sure(terms: Terms, finding: Finding, i: int, scale: float) -> str:
    p = p_value(finding.adjusted_p[i])
    said = f"The 95% interval is {interval(finding.effect, i, scale)} (adjusted {p})."
    if finding.tied_to_length[i]:
        return f"{said} It cannot be told apart from length, in which these {terms.row}s differ."
    if not (effect := finding.at_equal_length):
        return said
    amount = points(scale * effect.value[i], signed=False)
    ends = interval(effect, i, scale)
    return f"{said} Among {terms.row}s of equal length, the figure is {amount} ({ends})."


def tally(
    findings: Sequence[Finding], noun: str, condition: str = "", *, again: bool = False
) -> str:
    """`again` leaves out what was not tested, which has just been said."""
    p = np.array([finding.adjusted_p for finding in findings])
    tested, clear = int((~np.isnan(p)).sum()), int(sum(f.significant.sum() for f in findings))
    verb = "are" if clear > 1 else "is"
    said = (
        f"{f'{clear:,}' if clear else 'none'} of {counted(tested, f'tested {noun}')} {verb} clear"
    )
    if tested == 1:
        said = f"the one tested {noun} is {'clear' if clear else 'not clear'}"
    if not tested:
        said = f"no {noun} could be tested"
    absent = int(sum(finding.hardly_found.sum() for finding in findings))
    untested = [f"{absent:,} where the value is hardly found"] if absent else []
    if tested and (others := p.size - tested - absent):
        untested.append(f"{others:,} with too few clusters or texts")
    if untested and not again:
        said += f" (not tested: {', and '.join(untested)})"
    return _given(condition, said)


def further(profile: Profile, values: list[int], nouns: str, condition: str = "") -> str:
    if not values:
        return ""
    names = joined((plain(profile.names[i]) for i in values), 20)
    return _given(condition, f"there are also clear {nouns} in {names}") + weak_among(
        profile, values
    )


def weak_among(profile: Profile, values: list[int]) -> str:
    """A sentence to append, if there is a need."""
    weak = [plain(profile.names[i]) for i in dict.fromkeys(values) if is_weak(profile, i)]
    return f" The model is weak on {joined(weak)}." if weak else ""


def not_absent(findings: Sequence[Finding], noun: str, unit: str, scale: float) -> str:
    if all((finding.significant | finding.hardly_found).all() for finding in findings):
        return ""
    said = f"A {noun} that is not clear may still exist"
    reach = np.concatenate(
        [
            np.fmax(-f.effect.low, f.effect.high)[~f.significant & ~np.isnan(f.adjusted_p)]
            for f in findings
        ]
    )
    if not len(reach):
        return f"{said}."
    most = points(scale * reach.max(), signed=False)
    return f"{said}: the intervals of those tested reach up to {most} {unit}."


def _given(condition: str, clause: str) -> str:
    return capitalised(f"{condition}, {clause}." if condition else f"{clause}.")
