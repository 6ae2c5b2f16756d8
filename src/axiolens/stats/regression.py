"""Means, differences and slopes of several outcomes, as contrasts of a regression."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from axiolens.stats.arrays import Floats, Ints, ratio
from axiolens.stats.design import Design
from axiolens.stats.inference import Estimate

_KNOT_QUANTILES = (0.05, 0.275, 0.5, 0.725, 0.95)


@dataclass(frozen=True)
class Skew:
    """The third moment over the second, which is how fast a variance rises with its mean.

    It is measured on all rows, since a small group is misled about it just when it matters.
    """

    of_rows: Floats
    """[outcomes]"""
    of_clusters: Floats
    """[outcomes], for the clusters' means."""

    @classmethod
    def of(cls, outcomes: Floats, clusters: Ints) -> Self:
        """Measure [rows, outcomes], whose clusters are numbered from 0."""
        if not (rows := len(clusters)):
            return cls(*np.zeros((2, outcomes.shape[1])))
        members = sparse.csr_array((np.ones(rows), (clusters, np.arange(rows))))
        deviations = outcomes - outcomes.mean(0)
        of_totals = third_over_second(members @ deviations)
        return cls(third_over_second(deviations), of_totals / third_over_second(members.sum(1)))

    @classmethod
    def none(cls) -> Self:
        """For one outcome that is taken to be symmetric."""
        return cls(np.zeros(1), np.zeros(1))

    def variance_slopes(self, design: Design, loads: Floats) -> Floats:
        """[2, outcomes] for the estimate `loads @ outcomes`: if rows vary, and if clusters do."""
        of_clusters = third_over_second(design.totals(loads, np.ones(len(loads))))
        return np.array([third_over_second(loads) * self.of_rows, of_clusters * self.of_clusters])


def third_over_second(terms: Floats) -> Floats:
    """The sum of cubes over the sum of squares, down the first axis."""
    squares = terms * terms
    return ratio(np.einsum("r...,r...->...", squares, terms), squares.sum(0), 0)


def regress(design: Design, outcomes: Floats, combinations: Floats, skew: Skew) -> list[Estimate]:
    """Estimate combinations of a regression's coefficients, with CR2 errors.

    Args:
        design: The predictors, weights and clusters.
        outcomes: [rows, outcomes], each regressed on its own.
        combinations: [estimates, columns of the design]
        skew: Of the whole corpus that these rows belong to.
    """
    residuals = design.residuals(outcomes)
    estimates = []
    for contrast in map(design.contrast, combinations):
        errors = design.totals(contrast.adjusted, residuals)
        estimates.append(
            Estimate(
                value=contrast.apply(outcomes),
                se=contrast.standard_error(errors),
                df=contrast.df,
                variance_slopes=skew.variance_slopes(design, contrast.loads),
            )
        )
    return estimates


def natural_spline(x: Floats) -> Floats:
    """[rows, up to 4] columns that let a regression follow a smooth curve in `x`.

    The first is `x`, centred. Harrell (2015), Regression Modeling Strategies, section 2.4.5.
    """
    knots = np.unique(np.quantile(x, _KNOT_QUANTILES))
    columns = [x - x.mean()]
    if len(knots) > 2:
        beyond = (x[:, None] - knots).clip(min=0)
        cubes = beyond * beyond * beyond
        bends = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
        columns += list((bends[:, :-1] - bends[:, -1:]).T)
    return np.column_stack(columns)
