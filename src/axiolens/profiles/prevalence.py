"""Each value's prevalence in some rows, from the model alone or corrected by coded rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from axiolens.models.decisions import Floats
from axiolens.profiles.corpus import Sample
from axiolens.profiles.estimates import Mean, power_tuning, wilson

LEAST_CODED = 10
"""With fewer coded texts that have a value, or that lack it, its interval may not hold."""


@dataclass(frozen=True)
class Prevalence:
    mean: Mean
    value: Floats
    low: Floats
    high: Floats
    uncorrected: Floats
    spread: Floats
    """The standard deviation of the rows' scores, or of their codes."""
    rows: int
    clusters: int
    coded: int
    too_rare: NDArray[np.bool_]

    def describe(self, column: int) -> str:
        if np.isnan(self.value[column]):
            return "unknown"
        bounds = f"{self.low[column]:.3f} to {self.high[column]:.3f}"
        bounds = "no interval" if np.isnan(self.low[column]) else bounds
        return f"{self.value[column]:.3f} ({bounds}){' too rare' * bool(self.too_rare[column])}"


class Estimator:
    def __init__(
        self,
        scores: Floats,
        weights: Floats,
        clusters: NDArray[np.int64],
        sample: Sample | None = None,
        *,
        centre: bool = False,
    ) -> None:
        self._weights, self._clusters, self._sample, self._centre = (
            weights,
            clusters,
            sample,
            centre,
        )
        self._scores = self._centred(scores)
        if sample:
            self._gold = self._centred(sample.gold.astype(float))
            self._trust = power_tuning(self._scores[sample.rows], self._gold, weights[sample.rows])

    def of(self, rows: NDArray[np.intp]) -> Prevalence:
        scores = self._scores[rows]
        mean = model = self._mean(scores, rows)
        low, high = mean.interval()
        spread, coded = _deviation(scores, self._weights[rows]), 0
        too_rare = np.zeros(scores.shape[1], bool)
        if self._sample:
            # Prediction-powered: the model's mean, plus its mean error on the coded rows.
            inside = np.isin(self._sample.rows, rows)
            known, coded = self._sample.rows[inside], int(inside.sum())
            errors = self._gold[inside] - self._trust * self._scores[known]
            mean = model.times(self._trust) + self._mean(errors, known)
            low, high = mean.interval() if self._centre else wilson(mean, coded)
            spread = _deviation(self._gold[inside], self._weights[known])
            present = self._sample.gold[inside].sum(0)
            too_rare = np.minimum(present, coded - present) < LEAST_CODED
        value, low, high = np.clip([mean.value, low, high], -1 if self._centre else 0, 1)
        clusters = len(model.clusters)
        return Prevalence(
            mean, value, low, high, model.value, spread, len(rows), clusters, coded, too_rare
        )

    def _mean(self, scores: Floats, rows: NDArray[np.intp]) -> Mean:
        return Mean.of(scores, self._weights[rows], self._clusters[rows])

    def _centred(self, scores: Floats) -> Floats:
        return scores - scores.mean(1, keepdims=True) if self._centre else scores


def _deviation(scores: Floats, weights: Floats) -> Floats:
    shares = weights / max(weights.sum(), 1e-300)
    deviation: Floats = np.sqrt(shares @ np.square(scores - shares @ scores))
    return deviation
