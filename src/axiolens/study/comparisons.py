"""Differences and slopes, each also among texts of equal length where lengths may differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from axiolens.stats.arrays import Flags, Floats, Ints
from axiolens.stats.inference import Estimate
from axiolens.stats.regression import Skew, natural_spline
from axiolens.study import length
from axiolens.study.corpus import Corpus
from axiolens.study.estimator import Estimator, Fit
from axiolens.study.findings import (
    MOST_GROUPS_IN_PAIRS,
    Basis,
    Difference,
    Effect,
    Finding,
    Group,
    Slope,
)
from axiolens.study.noise import Presence
from axiolens.study.options import Step

SHARED_ERRORS = 0.05
"""The p-value of the lack of fit under which rows with one number or date are a cluster."""
_ROWS_FOR_A_CURVE = 100

Members = list[tuple[Group, Ints]]


@dataclass(frozen=True)
class Comparer:
    """Rows are positions among the scored ones. A finding's `adjusted_p` is not adjusted yet."""

    corpus: Corpus
    estimator: Estimator
    presence: Presence

    def complete(self, members: Members) -> Members:
        """The groups with their rows that have every covariate, if there are any."""
        complete = self.corpus.complete
        return [(group, kept) for group, rows in members if len(kept := rows[complete[rows]])]

    def differences(self, members: Members) -> list[Difference]:
        """Of every pair of groups or, if they are many, of each group from all others."""
        if len(members := self.complete(members)) < 2:
            return []
        if len(members) <= MOST_GROUPS_IN_PAIRS:
            return list(self._pairs([group for group, _ in members], [rows for _, rows in members]))
        differences: list[Difference] = []
        for group, rows in members:
            others = np.concatenate([part for other, part in members if other is not group])
            differences += self._pairs([group, None], [rows, others])
        return differences

    def contrasts(self, parts: list[Ints], contrasts: Floats, *, adjust: bool) -> list[Finding]:
        """One regression with a mean for each part, of which [contrasts, parts] are tested."""
        rows = np.concatenate(parts)
        predictors = np.repeat(np.eye(len(parts)), [len(part) for part in parts], axis=0)
        if adjust:
            predictors = np.hstack([predictors, _centred(self.corpus.covariates[rows])])
        present = np.array([self.presence.among(part) for part in parts])
        compared = [np.flatnonzero(contrast) for contrast in contrasts]
        return self._findings(
            rows,
            predictors,
            np.pad(contrasts, [(0, 0), (0, predictors.shape[1] - len(parts))]),
            [self.estimator.basis(*(parts[i] for i in used)) for used in compared],
            [np.logical_or.reduce(present[used]) for used in compared],
        )

    def mean(self, group: Group | None, rows: Ints) -> Floats:
        if group and group.prevalence.basis.rows == len(rows):
            return group.prevalence.value
        return self.estimator.prevalence(rows).value

    def slopes(self, column: str, step: Step | None, x: Floats, members: Members) -> list[Slope]:
        """In all rows, and in each of a few groups."""
        usable = self.corpus.complete & ~np.isnan(x)
        every = np.flatnonzero(usable)
        levels = np.unique(x, return_inverse=True)[1]
        clustered = (
            self.corpus.dependence.automatic
            and len(every) > 0
            and self.estimator.lack_of_fit(every, x[every], levels[every]) < SHARED_ERRORS
        )
        comparer = (
            replace(self, estimator=self.estimator.also_clustered(levels)) if clustered else self
        )
        parts: list[tuple[Group | None, Ints]] = [(None, every)]
        if 1 < len(members) <= MOST_GROUPS_IN_PAIRS:
            parts += [(group, rows[usable[rows]]) for group, rows in members if len(rows)]
        slopes = []
        for group, rows in parts:
            span = (x[rows].min(), x[rows].max()) if len(rows) else (np.nan, np.nan)
            slopes.append(Slope(column, step, group, comparer._slope(x, rows), span, clustered))
        return slopes

    def _slope(self, x: Floats, rows: Ints) -> Finding:
        numbers = _centred(np.column_stack([x[rows], self.corpus.covariates[rows]]))
        predictors = np.column_stack([numbers, np.ones(len(rows))])
        thirds = np.array_split(rows[np.argsort(x[rows], stable=True)], 3)
        present = np.any([self.presence.among(part) for part in [rows, *thirds]], axis=0)
        contrast = np.eye(predictors.shape[1])[:1]
        return self._findings(rows, predictors, contrast, [self.estimator.basis(rows)], [present])[
            0
        ]

    def _pairs(self, groups: list[Group | None], parts: list[Ints]) -> Iterator[Difference]:
        pairs, unit = list(combinations(range(len(parts)), 2)), np.eye(len(parts))
        contrasts = np.array([unit[a] - unit[b] for a, b in pairs])
        means = [self.mean(g, part) for g, part in zip(groups, parts, strict=True) if g]
        for (a, b), (raw, adjusted) in zip(pairs, self.both_ways(parts, contrasts), strict=True):
            first, second = groups[a], groups[b]
            assert first is not None
            sides = means[a], means[b] if second else means[a] - raw.effect.value
            size = self.estimator.effect_size(parts[a], parts[b], sides)
            yield Difference(first, second, raw, adjusted, size, sides)

    def both_ways(
        self, parts: list[Ints], contrasts: Floats
    ) -> list[tuple[Finding, Finding | None]]:
        """Each difference raw and, if there are covariates, adjusted."""
        raw = map(_within_bounds, self.contrasts(parts, contrasts, adjust=False))
        if not self.corpus.covariates.shape[1]:
            return [(finding, None) for finding in raw]
        adjusted = map(_within_bounds, self.contrasts(parts, contrasts, adjust=True))
        return list(zip(raw, adjusted, strict=True))

    def _findings(
        self,
        rows: Ints,
        predictors: Floats,
        contrasts: Floats,
        bases: Sequence[Basis],
        present: Sequence[Flags],
    ) -> list[Finding]:
        fit = self.estimator.fit(rows, predictors)
        estimates = self.estimator.regress(rows, predictors, contrasts, fit)
        levelled = self._at_equal_length(rows, predictors, fit, contrasts)
        findings = []
        for i, (estimate, basis, found) in enumerate(zip(estimates, bases, present, strict=True)):
            p, tied, other = estimate.p_values(), np.zeros(len(found), bool), None
            if levelled:
                p, tied = length.verdict(estimate, levelled[i])
                other = _effect(levelled[i], basis, found)
            p = np.where(found, p, np.nan)
            findings.append(Finding(_effect(estimate, basis, found), other, p, ~found, tied))
        return findings

    def _at_equal_length(
        self, rows: Ints, predictors: Floats, fit: Fit, contrasts: Floats
    ) -> list[Estimate]:
        """The same contrasts with a curve in the logarithm of length, unless lengths are alike."""
        if self.corpus.words is None or not len(rows):
            return []
        lengths = np.log(self.corpus.words[rows].clip(min=1))[:, None]
        if not any(map(length.may_differ, fit.regress(lengths, contrasts, Skew.none()))):
            return []
        curve = natural_spline(fit.observed(lengths)[:, 0])
        if (self.estimator.basis(rows).coded or len(curve)) < _ROWS_FOR_A_CURVE:
            curve = curve[:, :1]
        return self.estimator.regress(
            rows,
            np.hstack([predictors, curve[fit.observations]]),
            np.pad(contrasts, [(0, 0), (0, curve.shape[1])]),
        )


def _centred(columns: Floats) -> Floats:
    """Numbers far from 0, such as Unix times, would look like the constant."""
    return columns - columns.mean(0) if len(columns) else columns


def _effect(estimate: Estimate, basis: Basis, present: Flags) -> Effect:
    p = np.where(present, estimate.p_values(), np.nan)
    return Effect(estimate.value, *estimate.interval(), estimate.se, estimate.df, basis, p)


def _within_bounds(finding: Finding) -> Finding:
    def clipped(effect: Effect) -> Effect:
        value, low, high = np.clip([effect.value, effect.low, effect.high], -1, 1)
        return replace(effect, value=value, low=low, high=high)

    levelled = finding.at_equal_length and clipped(finding.at_equal_length)
    return replace(finding, effect=clipped(finding.effect), at_equal_length=levelled)
