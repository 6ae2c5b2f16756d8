"""Prediction-powered inference: a model's scores on all rows, corrected by codes on a few.

The estimate is θ(λ scores, all rows) + θ(codes - λ scores, coded rows), where θ is a weighted
regression. It is right however wrong the model is, and the better the model the narrower it is.

Angelopoulos, Bates, Fannjiang, Jordan and Zrnic (2023), Prediction-powered inference, Science 382.
Angelopoulos, Duchi and Zrnic (2023), PPI++: Efficient prediction-powered inference,
arXiv:2311.01453.
"""

import numpy as np

from axiolens.stats.arrays import Floats, Ints, centred, ratio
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


def ppi_regress(
    predictors: Floats,
    predictions: Floats,
    coded: Ints,
    codes: Floats,
    combinations: Floats,
    *,
    weights: Floats | None = None,
    clusters: Ints | None = None,
    sampling_weights: Floats | None = None,
    lam: Floats | None = None,
    centre: bool = False,
) -> list[Estimate]:
    """Estimate what a regression's coefficients would be if every row were coded.

    The coded rows are among all rows, so the two parts' errors are added cluster by cluster.

    Args:
        predictors: [rows, columns]
        predictions: [rows, outcomes] from a model that has not learnt a row's own code.
        coded: [coded rows] positions among the rows, drawn at random.
        codes: [coded rows, outcomes] from 0 to 1.
        combinations: [estimates, columns], such as [[1, -1]] for a difference of two means.
        weights: [rows] survey weights.
        clusters: [rows] numbers from 0. Rows that share one may depend on each other.
        sampling_weights: [coded rows]: how many rows each stands for, if not equally many.
        lam: [outcomes]: how far to lean on the model. The default is `power_tuning`.
        centre: Subtract each row's mean over the outcomes from its predictions and its codes.

    Returns:
        An estimate for each combination, whose `interval(alpha)` and `p_values()` hold.
    """
    weights = np.ones(len(predictors)) if weights is None else weights
    clusters = np.arange(len(predictors)) if clusters is None else clusters
    coded_weights = weights[coded] * (1 if sampling_weights is None else sampling_weights)
    design = Design(predictors, weights, clusters)
    of_coded = Design(predictors[coded], coded_weights, clusters[coded])
    # A share's variance p(1 - p) has a known slope, even where no row has the code.
    binomial_slopes = 1 - 2 * of_coded.fitted(codes).clip(0, 1)
    if centre:
        predictions, codes = centred(predictions), centred(codes)
    if lam is None:
        lam = power_tuning(predictions[coded], codes, coded_weights)
    rectifier = codes - lam * predictions[coded]

    residuals = lam * design.residuals(predictions)
    coded_residuals = of_coded.residuals(rectifier)
    shared = np.searchsorted(design.clusters, of_coded.clusters)
    skew = Skew.of(rectifier, clusters[coded])
    estimates = []
    for combination in combinations:
        whole, part = design.contrast(combination), of_coded.contrast(combination)
        errors = design.totals(whole.adjusted, residuals)
        errors[shared] += of_coded.totals(part.adjusted, coded_residuals)
        binomial = ratio(part.loads**3 @ binomial_slopes, part.loads @ part.loads, 0)
        estimates.append(
            Estimate(
                value=lam * whole.apply(predictions) + part.apply(rectifier),
                se=part.standard_error(errors),
                df=float(np.minimum(whole.df, part.df)),
                variance_slopes=np.vstack([binomial, skew.variance_slopes(of_coded, part.loads)]),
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
