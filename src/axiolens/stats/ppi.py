"""Prediction-powered inference: a model's scores on all rows, corrected by codes on a few.

The estimate is θ(λ scores, all rows) + θ(codes - λ scores, coded rows), where θ is a weighted
regression. It is right however wrong the model is, and the better the model the narrower it is.

Angelopoulos, Bates, Fannjiang, Jordan and Zrnic (2023), Prediction-powered inference, Science 382.
Angelopoulos, Duchi and Zrnic (2023), PPI++: Efficient prediction-powered inference,
arXiv:2311.01453.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from axiolens.stats.arrays import Floats, Ints, ratio
from axiolens.stats.design import Design
from axiolens.stats.inference import Z_CRITICAL, Estimate
from axiolens.stats.regression import Skew


def power_tuning(scores: Floats, codes: Floats, weights: Floats) -> Floats:
    """λ, how far to lean on the model: the slope of the codes on its scores, from 0 to 1.

    Args:
        scores: [coded rows, outcomes]
        codes: [coded rows, outcomes]
        weights: [coded rows]
    """
    shares = weights / weights.sum()
    centred = scores - shares @ scores
    lam: Floats = (shares @ (centred * codes)) / (shares @ centred**2).clip(min=1e-12)
    return lam.clip(0, 1)


@dataclass(frozen=True)
class Rectifier:
    """What the coded rows say about the model."""

    lam: Floats
    """[outcomes]"""
    errors: Floats
    """[coded rows, outcomes]: the codes minus λ times the scores."""
    marks: Floats
    """[coded rows, outcomes]: the codes from 0 to 1, before any centring."""
    skew: Skew

    @classmethod
    def of(
        cls, scores: Floats, codes: Floats, marks: Floats, weights: Floats, clusters: Ints
    ) -> Self:
        """Compare scores and codes. Every argument has a row for each coded row."""
        lam = power_tuning(scores, codes, weights)
        errors = codes - lam * scores
        return cls(lam, errors, marks, Skew.of(errors, clusters))

    def take(self, rows: Ints) -> Self:
        """The same for some of the coded rows."""
        return type(self)(self.lam, self.errors[rows], self.marks[rows], self.skew)


def regress_corrected(
    design: Design,
    scores: Floats,
    coded: Design,
    rectifier: Rectifier,
    combinations: Floats,
    skew: Skew,
) -> list[Estimate]:
    """Estimate what the coefficients would be if every row were coded.

    The coded rows are among all rows, so the two parts' errors are added cluster by cluster.

    Args:
        design: Of all rows.
        scores: [rows, outcomes]
        coded: The design of the coded rows, weighted also by how many rows each stands for.
        rectifier: Of those coded rows.
        combinations: [estimates, columns of the designs]
        skew: Of the scores in the whole corpus.
    """
    residuals = rectifier.lam * (scores - design.fitted(scores))
    coded_residuals = rectifier.errors - coded.fitted(rectifier.errors)
    shared = np.searchsorted(design.clusters, coded.clusters)
    # A share's variance p(1 - p) has a known slope, even where no row has the code.
    binomial_slopes = 1 - 2 * coded.fitted(rectifier.marks).clip(0, 1)
    estimates = []
    for combination in combinations:
        whole, part = design.contrast(combination), coded.contrast(combination)
        errors = design.totals(whole.adjusted, residuals)
        errors[shared] += coded.totals(part.adjusted, coded_residuals)
        binomial = ratio(part.loads**3 @ binomial_slopes, part.loads @ part.loads, 0)
        measured = rectifier.skew.variance_slopes(coded, part.loads)
        of_scores = rectifier.lam * skew.variance_slopes(design, whole.loads)
        estimates.append(
            Estimate(
                value=rectifier.lam * whole.apply(scores) + part.apply(rectifier.errors),
                se=part.standard_error(errors),
                df=float(np.minimum(whole.df, part.df)),
                variance_slopes=np.vstack([binomial, measured, of_scores]),
            )
        )
    return estimates


def codes_needed(se: Floats, least_se: Floats, coded: int, rows: int, margin: float) -> Floats:
    """How many rows must be coded in all for a 95% interval of ± `margin`.

    The variance is that with every row coded, plus a part proportional to 1/coded - 1/rows.
    Cochran (1977), Sampling Techniques, chapter 12, on double sampling.

    Args:
        se: [outcomes] standard errors now.
        least_se: [outcomes] standard errors if every row were coded.
        coded: How many rows are coded now.
        rows: How many there are.
        margin: The half-width that is wanted.

    Returns:
        [outcomes], infinite where coding every row would not be enough.
    """
    wanted = (margin / Z_CRITICAL) ** 2
    per_code = ratio((se**2 - least_se**2).clip(min=0), 1 / coded - 1 / rows, 0)
    room = wanted - least_se**2
    needed = np.ceil(ratio(per_code, room + per_code / rows, np.inf)).clip(min=coded)
    return np.where(se**2 <= wanted, coded, np.where(room > 0, needed, np.inf))
