"""How well coders agree with each other, and a model with them."""

import numpy as np

from axiolens.stats.arrays import Flags, Floats, ratio


def krippendorff_alpha(codes: Floats) -> Floats:
    """Krippendorff's alpha for yes-or-no codes: 1 is full agreement, and 0 is chance.

    Krippendorff (2011), Computing Krippendorff's alpha-reliability, University of Pennsylvania.

    Args:
        codes: [coders, units, outcomes] of 0 and 1, with NaN where a coder gave none.

    Returns:
        [outcomes], NaN where no unit was coded twice or all codes are the same.
    """
    coders = (~np.isnan(codes)).sum(0)
    yes = np.where(coders > 1, np.nansum(codes, 0), 0)
    no = np.where(coders > 1, coders - yes, 0)
    observed = ratio(yes * no, coders - 1, 0).sum(0)
    expected = ratio(yes.sum(0) * no.sum(0), (yes + no).sum(0) - 1, 0)
    return 1 - ratio(observed, expected, np.nan)


def against_codes(found: Flags, codes: Floats, weights: Floats) -> dict[str, Floats]:
    """A model's precision, recall, f1, kappa and support for each outcome.

    Cohen (1960), A coefficient of agreement for nominal scales, Educational and Psychological
    Measurement 20.

    Args:
        found: [units, outcomes] decisions of the model.
        codes: [units, outcomes]: the share of a unit's coders who said yes.
        weights: [units]: how many units of the corpus each stands for.
    """
    shares = weights / weights.sum()
    hits, said, there = shares @ (found * codes), shares @ found, shares @ codes
    by_chance = said * (1 - there) + there * (1 - said)
    return {
        "precision": ratio(hits, said, 0),
        "recall": ratio(hits, there, 0),
        "f1": ratio(2 * hits, said + there, 0),
        "kappa": 1 - ratio(said + there - 2 * hits, by_chance, np.nan),
        "support": codes.sum(0),
    }
