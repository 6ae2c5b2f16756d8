"""The clear findings of a profile, as a list."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from axiolens.study.findings import Finding, Profile


class Clear(NamedTuple):
    value: str
    comparison: str
    estimate: float
    at_equal_length: float | None
    effect_size: float | None
    adjusted_p: float


def clear_findings(profile: Profile) -> Iterator[Clear]:
    question = profile.question
    held_equal = f", adjusted for {', '.join(question.adjust)}" if question.adjust else ""

    def among(finding: Finding, comparison: str, sizes: list[float] | None) -> Iterator[Clear]:
        levelled = finding.at_equal_length
        for i in np.flatnonzero(finding.clear):
            yield Clear(
                profile.names[i],
                comparison,
                float(finding.effect.value[i]),
                at_equal_length=float(levelled.value[i]) if levelled else None,
                effect_size=sizes[i] if sizes else None,
                adjusted_p=float(finding.adjusted_p[i]),
            )

    for gap in profile.differences:
        comparison = f"{gap.first.name} minus {gap.versus}"
        yield from among(gap.raw, comparison, gap.effect_size.tolist())
        if gap.adjusted:
            yield from among(gap.adjusted, comparison + held_equal, None)
    for slope in profile.slopes:
        inside = f" in {slope.group.name}" if slope.group else ""
        yield from among(slope.finding, f"slope on {question.trend}{inside}{held_equal}", None)
