"""One false discovery rate for all the tests of a profile."""

from dataclasses import replace

import numpy as np

from axiolens.stats.arrays import Floats
from axiolens.stats.inference import benjamini_hochberg
from axiolens.study.findings import Difference, Finding, Profile


def with_adjusted_p(profile: Profile) -> Profile:
    """Adjust the p-values over all tests and within each kind, and keep the larger.

    So asking more gives no more false discoveries, and real differences do not lower the bar for
    adjusted ones.
    """
    kinds = [[gap.raw for gap in gaps] for gaps in (profile.main_effects, profile.differences)]
    kinds += [
        [gap.adjusted for gap in gaps if gap.adjusted]
        for gaps in (profile.main_effects, profile.differences)
    ]
    kinds += [[one.finding for one in profile.interactions], [s.finding for s in profile.slopes]]
    overall = _adjusted(profile.findings)
    within = {key: p for kind in kinds for key, p in _adjusted(kind).items()}

    def judged(finding: Finding) -> Finding:
        return replace(finding, adjusted_p=np.maximum(overall[id(finding)], within[id(finding)]))

    def both(gap: Difference) -> Difference:
        return replace(gap, raw=judged(gap.raw), adjusted=gap.adjusted and judged(gap.adjusted))

    return replace(
        profile,
        main_effects=list(map(both, profile.main_effects)),
        differences=list(map(both, profile.differences)),
        interactions=[replace(one, finding=judged(one.finding)) for one in profile.interactions],
        slopes=[replace(slope, finding=judged(slope.finding)) for slope in profile.slopes],
    )


def _adjusted(findings: list[Finding]) -> dict[int, Floats]:
    """A value that is hardly found counts as a test that failed.

    A group that is high by chance is both found and different, so to count only the tests that
    were made would lower the bar just when it matters.
    """
    p = np.array([np.where(f.hardly_found, 1, f.adjusted_p) for f in findings])
    pairs = zip(findings, benjamini_hochberg(p), strict=True)
    return {id(finding): np.where(finding.hardly_found, np.nan, own) for finding, own in pairs}
