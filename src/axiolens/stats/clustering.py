"""Rows that depend on each other in more than one way, such as by author and by year.

The variance is that of the finest cells, plus whatever each way adds to it. No way may lower it.

Cameron, Gelbach and Miller (2011), Robust inference with multiway clustering, Journal of Business &
Economic Statistics 29.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from scipy import sparse, special

from axiolens.stats.arrays import Floats, Ints, ratio
from axiolens.stats.inference import Estimate

_NEARLY_NESTED = 0.9


@dataclass(frozen=True)
class Clustering:
    ways: tuple[Ints, ...]
    """[rows] numbers from 0 for each way. Rows that share one may depend on each other."""

    def also(self, clusters: Ints) -> "Clustering":
        """With one more way. Two that are nearly nested become one, which is exact and quicker."""
        for position, way in enumerate(self.ways):
            linked = _linked(way, clusters)
            if _count(linked) >= _NEARLY_NESTED * min(_count(way), _count(clusters)):
                return Clustering((*self.ways[:position], linked, *self.ways[position + 1 :]))
        return Clustering((*self.ways, clusters))

    def take(self, rows: Ints) -> "Clustering":
        return Clustering(tuple(way[rows] for way in self.ways))

    def count(self) -> int:
        """The number of clusters, in the way that has the fewest."""
        return min(map(_count, self.ways))

    def cells(self) -> Ints:
        """[rows] numbers for the combinations of all ways."""
        return reduce(crossed, self.ways)

    def partitions(self) -> list[Ints]:
        """Estimate with the clusters of each of these, and give the results to `multiway`."""
        return [*self.ways, self.cells()] if len(self.ways) > 1 else [*self.ways]


def multiway(estimates: Sequence[Estimate]) -> Estimate:
    """One estimate from those for `Clustering.partitions`, with the fewest degrees of freedom."""
    *ways, finest = estimates
    if not ways:
        return finest
    added = sum((way.se**2 - finest.se**2).clip(min=0) for way in ways)
    return replace(
        finest,
        se=np.sqrt(finest.se**2 + added),
        df=float(np.min([way.df for way in ways])),
        variance_slopes=np.vstack([way.variance_slopes for way in ways]),
    )


def crossed(first: Ints, second: Ints) -> Ints:
    return np.unique(first * (second.max(initial=0) + 1) + second, return_inverse=True)[1]


def lack_of_fit(residuals: Floats, levels: Ints, coefficients: int) -> float:
    """The p-value for the claim that rows at one level of a predictor share their errors.

    It is the F test against pure error (Draper and Smith 1998, Applied Regression Analysis,
    chapter 2), averaged over the outcomes, of which correlated ones count as fewer.

    Args:
        residuals: [rows, outcomes] of a regression on the predictor.
        levels: [rows] numbers from 0 for its different values.
        coefficients: How many the regression spent on the predictor, with the constant.
    """
    rows, sizes = len(levels), np.bincount(levels)
    between_df, within_df = _count(levels) - coefficients, rows - _count(levels)
    if between_df < 1 or within_df < 1:
        return 1.0
    totals = sparse.csr_array((np.ones(rows), (levels, np.arange(rows)))) @ residuals
    products = residuals.T @ residuals
    between = ratio(totals**2, sizes[:, None].astype(float), 0).sum(0)
    f = ratio(between / between_df, (products.diagonal() - between) / within_df, 1).mean()
    squared = ratio(products**2, np.outer(products.diagonal(), products.diagonal()), 0)
    outcomes = float(ratio(len(products) ** 2, squared.sum(), 1))
    return float(special.fdtrc(outcomes * between_df, outcomes * within_df, f))


def _count(clusters: Ints) -> int:
    return int(np.count_nonzero(np.bincount(clusters)))


def _linked(first: Ints, second: Ints) -> Ints:
    """The finest clusters that split neither."""
    from scipy.sparse.csgraph import connected_components

    offset = first.max(initial=0) + 1
    size = offset + second.max(initial=0) + 1
    links = sparse.coo_array((np.ones(len(first)), (first, offset + second)), (size, size))
    components: Ints = connected_components(links, directed=False)[1].astype(np.intp)
    return components[first]
