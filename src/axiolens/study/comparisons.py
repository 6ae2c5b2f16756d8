"""Differences and slopes, each also among texts of equal length where lengths may differ."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, zip_longest

import numpy as np

from axiolens.stats.arrays import Flags, Floats, Ints
from axiolens.stats.design import Design
from axiolens.stats.inference import Estimate, benjamini_hochberg, p_of_both
from axiolens.stats.regression import Skew, natural_spline, regress
from axiolens.study.estimator import Estimator
from axiolens.study.findings import (
    MOST_GROUPS_IN_PAIRS,
    Basis,
    Difference,
    Effect,
    Finding,
    Group,
    Slope,
)

LENGTHS_MAY_DIFFER = 0.2
"""The p-value under which length is adjusted for. At .05, real differences in length would slip
through. Mickey and Greenland (1989), The impact of confounder selection criteria on effect
estimation, American Journal of Epidemiology 129."""
_ROWS_FOR_A_CURVE = 100

Members = list[tuple[Group, Ints]]


@dataclass(frozen=True)
class Comparer:
    """Arrays have an entry for each scored row. A finding's `adjusted_p` is not adjusted yet."""

    estimator: Estimator
    words: Floats | None
    covariates: Floats
    """With no columns if there are none, and NaN where a cell is missing."""

    def differences(self, members: Members) -> list[Difference]:
        """Of every pair of groups or, if they are many, of each group from all others."""
        members = [(group, rows) for group, rows in members if len(rows)]
        if len(members) < 2:
            return []
        if len(members) <= MOST_GROUPS_IN_PAIRS:
            return list(self._pairs([group for group, _ in members], [rows for _, rows in members]))
        differences: list[Difference] = []
        for group, rows in members:
            others = np.concatenate([part for other, part in members if other is not group])
            differences += self._pairs([group, None], [rows, others])
        return differences

    def slope(self, trend: Floats, group: Group | None, rows: Ints) -> Slope:
        rows = self._complete(rows[~np.isnan(trend[rows])])
        numbers = _centred(np.column_stack([trend[rows], self.covariates[rows]]))
        predictors = np.column_stack([numbers, np.ones(len(rows))])
        (finding,) = self._findings(rows, predictors, np.eye(predictors.shape[1])[:1], [[rows]])
        span = (trend[rows].min(), trend[rows].max()) if len(rows) else (np.nan, np.nan)
        return Slope(group, finding, span)

    def _pairs(self, groups: list[Group | None], parts: list[Ints]) -> Iterator[Difference]:
        pairs = list(combinations(range(len(parts)), 2))
        raw = self._contrasts(parts, pairs, self.covariates[:, :0])
        adjusted = None
        if self.covariates.shape[1]:
            adjusted = self._contrasts(list(map(self._complete, parts)), pairs, self.covariates)
        for position, (a, b) in enumerate(pairs):
            first, second, finding = groups[a], groups[b], raw[position]
            assert first is not None
            own = first.prevalence.value
            other = second.prevalence.value if second else own - finding.effect.value
            size = self.estimator.effect_size(parts[a], parts[b], (own, other))
            yield Difference(first, second, finding, adjusted[position] if adjusted else None, size)

    def _contrasts(
        self, parts: list[Ints], pairs: list[tuple[int, int]], covariates: Floats
    ) -> list[Finding]:
        """One regression with a mean for each group."""
        rows = np.concatenate(parts)
        indicators = np.repeat(np.eye(len(parts)), [len(part) for part in parts], axis=0)
        predictors = np.hstack([indicators, _centred(covariates[rows])])
        unit = np.eye(predictors.shape[1])
        contrasts = np.array([unit[a] - unit[b] for a, b in pairs])
        compared = [[parts[a], parts[b]] for a, b in pairs]
        findings = self._findings(rows, predictors, contrasts, compared)
        return [_within_bounds(finding) for finding in findings]

    def _findings(
        self, rows: Ints, predictors: Floats, contrasts: Floats, compared: list[list[Ints]]
    ) -> list[Finding]:
        design = self.estimator.design(rows, predictors)
        estimates = self.estimator.regress(rows, design, contrasts)
        levelled = self._at_equal_length(rows, design, contrasts)
        findings = []
        for position, (estimate, parts) in enumerate(zip(estimates, compared, strict=True)):
            basis, rare = self.estimator.basis(*parts), self.estimator.too_rare(*parts)
            other = levelled[position] if levelled else None
            p = p_of_both(estimate, other) if other else estimate.p_values()
            effect = _effect(estimate, basis, rare)
            at_equal_length = _effect(other, basis, rare) if other else None
            findings.append(Finding(effect, at_equal_length, np.where(rare, np.nan, p), rare))
        return findings

    def _at_equal_length(self, rows: Ints, design: Design, contrasts: Floats) -> list[Estimate]:
        """The same contrasts with a curve in the logarithm of length, unless lengths are alike."""
        if self.words is None or not len(rows):
            return []
        lengths = np.log(self.words[rows].clip(min=1))
        gaps = regress(design, lengths[:, None], contrasts, Skew(np.zeros(1), np.zeros(1)))
        if not any(map(_may_differ, gaps)):
            return []
        basis = self.estimator.basis(rows)
        curve = natural_spline(lengths)
        if (basis.coded or basis.rows) < _ROWS_FOR_A_CURVE:
            curve = curve[:, :1]
        design = self.estimator.design(rows, np.hstack([design.predictors, curve]))
        return self.estimator.regress(
            rows, design, np.pad(contrasts, [(0, 0), (0, curve.shape[1])])
        )

    def _complete(self, rows: Ints) -> Ints:
        complete: Ints = rows[~np.isnan(self.covariates[rows]).any(1)]
        return complete


def adjusted_together(
    differences: list[Difference], slopes: list[Slope]
) -> tuple[list[Difference], list[Slope]]:
    """Adjust the p-values over all tests and within each kind, and keep the larger.

    So asking more gives no more false discoveries, and real differences do not lower the bar for
    adjusted ones.
    """
    kinds = [
        [gap.raw for gap in differences],
        [gap.adjusted for gap in differences if gap.adjusted],
        [slope.finding for slope in slopes],
    ]
    overall = iter(benjamini_hochberg(np.array([f.adjusted_p for kind in kinds for f in kind])))

    def adjust(kind: list[Finding]) -> list[Finding]:
        within = benjamini_hochberg(np.array([finding.adjusted_p for finding in kind]))
        pairs = zip(kind, within, strict=True)
        return [replace(finding, adjusted_p=np.maximum(p, next(overall))) for finding, p in pairs]

    raw, adjusted, trends = map(adjust, kinds)
    return (
        [replace(d, raw=r, adjusted=a) for d, r, a in zip_longest(differences, raw, adjusted)],
        [replace(slope, finding=finding) for slope, finding in zip(slopes, trends, strict=True)],
    )


def _may_differ(gap: Estimate) -> bool:
    """Lengths that are fixed within each group leave no test, and differ all the same."""
    return bool(abs(gap.value[0]) > 1e-9 and not gap.p_values()[0] >= LENGTHS_MAY_DIFFER)


def _centred(columns: Floats) -> Floats:
    """Numbers far from 0, such as Unix times, would look like the constant."""
    return columns - columns.mean(0) if len(columns) else columns


def _effect(estimate: Estimate, basis: Basis, too_rare: Flags) -> Effect:
    p = np.where(too_rare, np.nan, estimate.p_values())
    return Effect(estimate.value, *estimate.interval(), estimate.se, estimate.df, basis, p)


def _within_bounds(finding: Finding) -> Finding:
    def clipped(effect: Effect) -> Effect:
        value, low, high = np.clip([effect.value, effect.low, effect.high], -1, 1)
        return replace(effect, value=value, low=low, high=high)

    levelled = finding.at_equal_length and clipped(finding.at_equal_length)
    return replace(finding, effect=clipped(finding.effect), at_equal_length=levelled)
