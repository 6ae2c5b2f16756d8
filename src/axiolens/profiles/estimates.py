"""Weighted means and their differences, with errors that allow for clusters.

An estimate's error is kept as one term for each cluster. Its variance is their sum of squares,
and estimates that share clusters are added or subtracted term by term.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from axiolens.models.decisions import Floats


@dataclass(frozen=True)
class Mean:
    value: Floats
    """[values]"""
    clusters: NDArray[np.int64]
    errors: Floats
    """[clusters, values]; NaN where one cluster leaves nothing to compare."""
    freedom: Floats
    """[values] degrees of freedom."""

    @classmethod
    def of(cls, scores: Floats, weights: Floats, clusters: NDArray[np.int64]) -> Self:
        """With the CR2 correction for few clusters, and Kish's effective number of them."""
        names, codes = np.unique(clusters, return_inverse=True)
        if not weights.any():
            unknown = np.full(scores.shape[1], np.nan)
            return cls(unknown, np.zeros(1, np.int64), unknown[None], unknown)
        shares = sparse.csr_array((weights / weights.sum(), (codes, np.arange(len(codes)))))
        totals, sizes = shares @ scores, shares.sum(1)[:, None]
        value = totals.sum(0)
        rest = np.where(sizes < 1 - 1e-9, 1 - sizes, np.nan)
        freedom = max(1.0, 1 / float(np.square(sizes).sum()) - 1)
        return cls(
            value, names, (totals - sizes * value) / np.sqrt(rest), np.full(len(value), freedom)
        )

    @property
    def variance(self) -> Floats:
        variance: Floats = np.einsum("cv,cv->v", self.errors, self.errors)
        return variance

    @property
    def reach(self) -> Floats:
        """Student's multiplier for a 95% interval."""
        reach: Floats = special.stdtrit(self.freedom, 0.975)
        return reach

    def times(self, factor: Floats | float) -> Self:
        return type(self)(self.value * factor, self.clusters, self.errors * factor, self.freedom)

    def __add__(self, other: Self) -> Self:
        """With Welch and Satterthwaite's degrees of freedom."""
        clusters = np.union1d(self.clusters, other.clusters)
        errors = np.zeros((len(clusters), len(self.value)))
        for part in (self, other):
            errors[np.searchsorted(clusters, part.clusters)] += part.errors
        first, second = self.variance + 1e-100, other.variance + 1e-100
        freedom = (first + second) ** 2 / (first**2 / self.freedom + second**2 / other.freedom)
        return type(self)(
            self.value + other.value, clusters, errors, freedom.clip(max=max(1, len(clusters) - 1))
        )

    def __sub__(self, other: Self) -> Self:
        return self + other.times(-1)

    def interval(self) -> tuple[Floats, Floats]:
        margin = self.reach * np.sqrt(self.variance)
        return self.value - margin, self.value + margin

    def p_values(self) -> Floats:
        """Two-sided, against zero. Without any variation there is no test."""
        error = np.sqrt(np.where(self.variance > 1e-20, self.variance, np.nan))
        p: Floats = 2 * special.stdtr(self.freedom, -np.abs(self.value) / error)
        return p


def power_tuning(scores: Floats, gold: Floats, weights: Floats) -> Floats:
    """How far to lean on the model: the slope of the codes on its scores (PPI++), from 0 to 1."""
    shares = weights / max(weights.sum(), 1e-300)
    centred = scores - shares @ scores
    slope: Floats = (shares @ (centred * gold)) / (shares @ centred**2).clip(min=1e-12)
    return slope.clip(0, 1)


def wilson(mean: Mean, coded: int) -> tuple[Floats, Floats]:
    """A share's interval at its effective sample size (as Korn and Graubard 1998 do).

    A rare value's variance is underestimated just when the share is, which a symmetric interval
    does not make up for.
    """
    share, variance = mean.value.clip(0, 1), mean.variance
    spread = share * (1 - share)
    size = np.where(
        (spread > 1e-12) & (variance > 1e-20), spread / variance.clip(min=1e-20), max(coded, 1)
    )
    pull = np.where(np.isnan(variance), np.nan, mean.reach**2 / size)
    margin = np.sqrt(pull * spread + pull**2 / 4)
    return (share + pull / 2 - margin) / (1 + pull), (share + pull / 2 + margin) / (1 + pull)


def benjamini_hochberg(p: Floats) -> Floats:
    """Adjusted over all tests that could be made."""
    from scipy.stats import false_discovery_control

    adjusted, tested = np.full(p.shape, np.nan), ~np.isnan(p)
    if tested.any():
        adjusted[tested] = false_discovery_control(p[tested])
    return adjusted
