"""Regressions of the values on any of a corpus's rows, corrected by the coded ones if any."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from axiolens.stats.arrays import Floats, Ints, centred
from axiolens.stats.clustering import Clustering, crossed, lack_of_fit, multiway
from axiolens.stats.design import Design
from axiolens.stats.inference import Estimate, cohens_d, cohens_h, share_interval
from axiolens.stats.ppi import codes_needed, power_tuning, ppi_regress
from axiolens.stats.regression import Skew, regress
from axiolens.study.findings import Basis, Prevalence

MEAN = np.ones((1, 1))


@dataclass(frozen=True)
class Sample:
    """The coded rows."""

    rows: Ints
    codes: Floats
    """[rows, values]: the share of a row's coders who marked the value."""
    sampling_weights: Floats
    predictions: Floats | None = None
    """[all rows, values] to correct in place of the scores, each made without its row's code."""


class Fit:
    """One regression's design, for any outcomes. Arrays have an entry for each of its rows.

    Args:
        predictors: [rows, columns]
        weights: [rows]
        clustering: Of the rows.
        texts: [rows] numbers, if rows are passages. Those of one text that the regression cannot
            tell apart become one observation, so splitting a text changes no interval.
    """

    def __init__(
        self, predictors: Floats, weights: Floats, clustering: Clustering, texts: Ints | None = None
    ) -> None:
        self._means: sparse.csr_array | None = None
        self.observations = self.firsts = np.arange(len(weights))
        """Each row's observation, and each observation's first row."""
        if texts is not None and len(texts):
            mixed = (predictors * np.random.default_rng(0).random(predictors.shape[1])).sum(1)
            kinds = np.unique(mixed, return_inverse=True)[1]
            self.observations = cells = crossed(crossed(texts, kinds), clustering.cells())
            self.firsts, totals = (
                np.unique(cells, return_index=True)[1],
                np.bincount(cells, weights),
            )
            self._means = sparse.csr_array(
                (weights / totals[cells], (cells, np.arange(len(cells))))
            )
            predictors, weights = predictors[self.firsts], totals.astype(float)
            clustering = clustering.take(self.firsts)
        self._arrays, self.clustering = (predictors, weights), clustering

    @cached_property
    def designs(self) -> list[Design]:
        return [Design(*self._arrays, clusters) for clusters in self.clustering.partitions()]

    def observed(self, outcomes: Floats) -> Floats:
        """[observations, outcomes]"""
        return outcomes if self._means is None else self._means @ outcomes

    def regress(self, outcomes: Floats, combinations: Floats, skew: Skew) -> list[Estimate]:
        observed = self.observed(outcomes)
        return _combined(regress(design, observed, combinations, skew) for design in self.designs)


class Estimator:
    """Arrays have an entry for each scored row, and `rows` are positions in them.

    Args:
        scores: [rows, values]. A sample corrects them, unless it has predictions of its own.
        weights: [rows]
        clustering: Of the rows.
        sample: The coded ones among them.
        texts: [rows] numbers, if rows are passages.
        centre: Subtract each row's mean over the values.
    """

    def __init__(
        self,
        scores: Floats,
        weights: Floats,
        clustering: Clustering,
        sample: Sample | None = None,
        *,
        texts: Ints | None = None,
        centre: bool = False,
    ) -> None:
        self.weights, self.clustering = weights, clustering
        self._sample, self._centre = sample, centre
        self._texts = None if sample else texts  # coders judge each passage by itself
        self._predictions = (
            scores if not sample or sample.predictions is None else sample.predictions
        )
        self.scores = centred(scores) if centre else scores
        self._lines = np.full(len(scores), -1)
        whole = self.fit(np.arange(len(scores)))
        self._skew = Skew.of(whole.observed(self.scores), whole.clustering.ways[0])
        if sample:
            self._lines[sample.rows] = np.arange(len(sample.rows))
            self._codes = centred(sample.codes) if centre else sample.codes
            self._coded_weights: Floats = weights[sample.rows] * sample.sampling_weights
            self._leaned_on = centred(self._predictions) if centre else self._predictions
            self._lam = power_tuning(self._leaned_on[sample.rows], self._codes, self._coded_weights)

    def also_clustered(self, clusters: Ints) -> Self:
        other = copy(self)
        other.clustering = self.clustering.also(clusters)
        return other

    def fit(self, rows: Ints, predictors: Floats | None = None) -> Fit:
        """The default is a mean."""
        predictors = np.ones((len(rows), 1)) if predictors is None else predictors
        texts = None if self._texts is None else self._texts[rows]
        return Fit(predictors, self.weights[rows], self.clustering.take(rows), texts)

    def regress(
        self, rows: Ints, predictors: Floats, combinations: Floats, fit: Fit | None = None
    ) -> list[Estimate]:
        """Estimate combinations of the coefficients, for each value.

        Args:
            rows: To regress.
            predictors: [rows, columns]
            combinations: [estimates, columns]
            fit: Of those rows and predictors, if the caller has it already.
        """
        if not (sample := self._sample):
            fit = fit or self.fit(rows, predictors)
            return fit.regress(self.scores.take(rows, 0), combinations, self._skew)
        lines = self._coded(rows)
        return _combined(
            ppi_regress(
                predictors,
                self._predictions[rows],
                np.flatnonzero(self._lines[rows] >= 0),
                sample.codes[lines],
                combinations,
                weights=self.weights[rows],
                clusters=clusters,
                sampling_weights=sample.sampling_weights[lines],
                lam=self._lam,
                centre=self._centre,
            )
            for clusters in self.clustering.take(rows).partitions()
        )

    def prevalence(self, rows: Ints, fit: Fit | None = None) -> Prevalence:
        fit = fit or self.fit(rows)
        (mean,) = self.regress(rows, np.ones((len(rows), 1)), MEAN, fit)
        is_share = not self._centre and not self._sample
        ends = share_interval(mean, len(fit.firsts)) if is_share else mean.interval()
        value, low, high = np.clip([mean.value, *ends], -1 if self._centre else 0, 1)
        uncorrected = value
        if self._sample and len(rows):
            uncorrected = np.average(self.scores[rows], 0, self.weights[rows])
        return Prevalence(value, low, high, mean.se, mean.df, self.basis(rows), uncorrected)

    def basis(self, *parts: Ints) -> Basis:
        rows = np.concatenate(parts)
        return Basis(len(rows), self.clustering.take(rows).count(), len(self._coded(rows)))

    def lack_of_fit(self, rows: Ints, x: Floats, levels: Ints) -> float:
        """The p-value for the claim that rows with one `x` stray from a line together."""
        clustering = self.clustering.take(rows)
        fit = Fit(x[:, None], self.weights[rows], clustering, texts=clustering.ways[0])
        scores, x = fit.observed(self.scores[rows]), x[fit.firsts] - x[fit.firsts].mean()
        residuals = scores - scores.mean(0) - np.outer(x, x @ scores / max(x @ x, 1e-300))
        return lack_of_fit(residuals, levels[fit.firsts], 2)

    def effect_size(self, first: Ints, second: Ints, means: tuple[Floats, Floats]) -> Floats:
        """Cohen's h between two groups' means, or Cohen's d if they are centred."""
        if not self._centre:
            return cohens_h(means[0].clip(0, 1), means[1].clip(0, 1))
        if self._sample:
            coded = map(self._coded, (first, second))
            groups = [(self._codes[lines], self._coded_weights[lines]) for lines in coded]
        else:
            groups = [(self.scores[rows], self.weights[rows]) for rows in (first, second)]
        return cohens_d(means[0] - means[1], groups)

    def more_to_code(self, overall: Prevalence, margin: float) -> Floats:
        """How many more rows would need coding for overall intervals of ± `margin`."""
        assert self._sample
        rows, coded = np.arange(len(self.scores)), self._sample.rows
        (model,) = self.fit(rows).regress(self._leaned_on, MEAN, self._skew)
        of_coded = Fit(np.ones((len(coded), 1)), self._coded_weights, self.clustering.take(coded))
        (error,) = of_coded.regress(
            self._codes - self._lam * self._leaned_on[coded], MEAN, self._skew
        )
        least_se = np.hypot(self._lam * model.se, error.se * np.sqrt(len(coded) / len(rows)))
        return codes_needed(overall.se, least_se, len(coded), len(rows), margin) - len(coded)

    def _coded(self, rows: Ints) -> Ints:
        lines = self._lines[rows]
        return lines[lines >= 0]


def _combined(by_partition: Iterable[list[Estimate]]) -> list[Estimate]:
    return [multiway(estimates) for estimates in zip(*by_partition, strict=True)]
