"""The significant findings of a profile, as a list."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from axiolens.study.findings import Difference, Finding, Profile


class Significant(NamedTuple):
    value: str
    comparison: str
    estimate: float
    at_equal_length: float | None
    effect_size: float | None
    adjusted_p: float


def significant_findings(profile: Profile) -> Iterator[Significant]:
    adjust = profile.options.adjust

    def held(*names: str) -> str:
        return f", adjusted for {', '.join(names)}" if names else ""

    def one(finding: Finding, i: int, comparison: str, size: float | None = None) -> Significant:
        levelled = finding.at_equal_length
        return Significant(
            profile.names[i],
            comparison + (" (or length)" if finding.tied_to_length[i] else ""),
            float(finding.effect.value[i]),
            at_equal_length=float(levelled.value[i]) if levelled else None,
            effect_size=size,
            adjusted_p=float(finding.adjusted_p[i]),
        )

    def differences(gaps: list[Difference]) -> Iterator[Significant]:
        for gap in gaps:
            comparison = f"{gap.first.name} minus {gap.versus}"
            for i in _values(gap.raw):
                yield one(gap.raw, i, comparison + held(*gap.within), float(gap.effect_size[i]))
            for finding in gap.findings[1:]:
                for i in _values(finding):
                    yield one(finding, i, comparison + held(*gap.within, *adjust))

    yield from differences(profile.main_effects)
    for both in profile.interactions:
        for i in _values(both.finding):
            (a, b), (x, y) = both.sides[i]
            yield one(
                both.finding, i, f"interaction: {a} minus {b}, in {x} minus in {y}{held(*adjust)}"
            )
    yield from differences(profile.differences)
    for slope in profile.slopes:
        on = f"change per {slope.step}" if slope.step else f"slope on {slope.column}"
        inside = f" in {slope.group.name}" if slope.group else ""
        for i in _values(slope.finding):
            yield one(slope.finding, i, on + inside + held(*adjust))


def _values(finding: Finding) -> list[int]:
    positions: list[int] = np.flatnonzero(finding.significant).tolist()
    return positions
