"""Regressions of the values on any of a corpus's rows, corrected by the coded ones if any."""

from dataclasses import dataclass

import numpy as np

from axiolens.stats.arrays import Flags, Floats, Ints
from axiolens.stats.design import Design
from axiolens.stats.inference import Estimate, cohens_d, cohens_h
from axiolens.stats.ppi import Rectifier, codes_needed, regress_corrected
from axiolens.stats.regression import Skew, regress
from axiolens.study.findings import Basis, Prevalence

LEAST_CODED = 10
"""A figure is too rare with fewer coded texts that have the value, or that lack it."""
LEAST_EXPECTED = 5
"""A comparison is also too rare if a group would have fewer of them, were the groups alike."""
MEAN = np.ones((1, 1))


@dataclass(frozen=True)
class Sample:
    """The coded rows."""

    rows: Ints
    codes: Floats
    """[rows, values]: the share of a row's coders who marked the value."""
    sampling_weights: Floats


class Estimator:
    """Arrays have an entry for each scored row, and `rows` are positions in them."""

    def __init__(
        self,
        scores: Floats,
        weights: Floats,
        clusters: Ints,
        sample: Sample | None = None,
        *,
        centre: bool = False,
    ) -> None:
        self._weights, self._clusters = weights, clusters
        self._sample, self._centre = sample, centre
        self._scores = self._centred(scores)
        self._skew = Skew.of(self._scores, clusters)
        self._lines = np.full(len(scores), -1)
        if sample:
            self._lines[sample.rows] = np.arange(len(sample.rows))
            self._codes = self._centred(sample.codes)
            self._coded_weights: Floats = weights[sample.rows] * sample.sampling_weights
            self._rectifier = Rectifier.of(
                self._scores[sample.rows],
                self._codes,
                sample.codes,
                self._coded_weights,
                clusters[sample.rows],
            )

    def design(self, rows: Ints, predictors: Floats) -> Design:
        return Design(predictors, self._weights[rows], self._clusters[rows])

    def regress(
        self, rows: Ints, design: Design, combinations: Floats, skew: Skew | None = None
    ) -> list[Estimate]:
        """Estimate combinations of the coefficients, for each value."""
        skew = skew or self._skew
        if not self._sample:
            return regress(design, self._scores[rows], combinations, skew)
        rectifier = self._rectifier.take(self._coded(rows))
        coded = self._coded_design(rows, design)
        return regress_corrected(design, self._scores[rows], coded, rectifier, combinations, skew)

    def prevalence(self, rows: Ints, design: Design | None = None) -> Prevalence:
        design = design or self.design(rows, np.ones((len(rows), 1)))
        (mean,) = self.regress(rows, design, MEAN, self._skew.with_unseen_clusters())
        uncorrected = design.contrast(MEAN[0]).apply(self._scores[rows]) if self._sample else None
        value, low, high = np.clip([mean.value, *mean.interval()], -1 if self._centre else 0, 1)
        return Prevalence(
            value,
            low,
            high,
            mean.se,
            mean.df,
            self.basis(rows),
            uncorrected=value if uncorrected is None else uncorrected,
            too_rare=self.too_rare(rows),
        )

    def basis(self, *parts: Ints) -> Basis:
        rows = np.concatenate(parts)
        clusters = int(np.count_nonzero(np.bincount(self._clusters[rows])))
        return Basis(len(rows), clusters, len(self._coded(rows)))

    def too_rare(self, *parts: Ints) -> Flags:
        """For one set of rows, or for a comparison of several.

        A comparison goes by expected counts (Cochran's rule). To go by each group's own count
        would test a small group only when it is high by chance.
        """
        if not self._sample:
            return np.zeros(self._scores.shape[1], bool)
        lines = [self._coded(rows) for rows in parts]
        codes = self._sample.codes[np.concatenate(lines)]
        rarer = np.minimum(codes.sum(0), (1 - codes).sum(0))
        expected = rarer * min(map(len, lines)) / max(len(codes), 1)
        rare: Flags = (rarer < LEAST_CODED) | (expected < LEAST_EXPECTED)
        return rare

    def effect_size(self, first: Ints, second: Ints, means: tuple[Floats, Floats]) -> Floats:
        """Cohen's h between two groups' means, or Cohen's d if they are centred."""
        if not self._centre:
            return cohens_h(means[0].clip(0, 1), means[1].clip(0, 1))
        if self._sample:
            coded = map(self._coded, (first, second))
            groups = [(self._codes[lines], self._coded_weights[lines]) for lines in coded]
        else:
            groups = [(self._scores[rows], self._weights[rows]) for rows in (first, second)]
        return cohens_d(means[0] - means[1], groups)

    def more_to_code(self, overall: Prevalence, margin: float) -> Floats:
        """How many more rows would need coding for overall intervals of ± `margin`."""
        rows = np.arange(len(self._scores))
        design = self.design(rows, np.ones((len(rows), 1)))
        coded, rectifier = self._coded_design(rows, design), self._rectifier
        (model,) = regress(design, self._scores, MEAN, self._skew)
        (error,) = regress(coded, rectifier.errors[self._coded(rows)], MEAN, rectifier.skew)
        count = overall.basis.coded
        least_se = np.hypot(rectifier.lam * model.se, error.se * np.sqrt(count / len(rows)))
        return codes_needed(overall.se, least_se, count, len(rows), margin) - count

    def _coded(self, rows: Ints) -> Ints:
        lines = self._lines[rows]
        return lines[lines >= 0]

    def _coded_design(self, rows: Ints, design: Design) -> Design:
        inside = self._lines[rows] >= 0
        weights = self._coded_weights[self._coded(rows)]
        return Design(design.predictors[inside], weights, self._clusters[rows[inside]])

    def _centred(self, scores: Floats) -> Floats:
        return scores - scores.mean(1, keepdims=True) if self._centre else scores
