"""Which texts teach most: uncertainty sampling (Lewis and Gale 1994) for rare categories."""

import numpy as np

from axiolens.learning.classifier import Floats


def worth_coding(scores: Floats, codes: Floats, count: int) -> list[int]:
    """The best of some uncoded texts, each for other categories than those before it.

    Args:
        scores: [uncoded texts, categories] probabilities.
        codes: [coded texts, categories] from 0 to 1, or NaN.
        count: How many to choose.
    """
    gains = scores * (1 - scores) / (np.nansum(codes, 0) + 2)
    weights, chosen = np.ones(scores.shape[1]), list[int]()
    for _ in range(min(count, len(scores))):
        totals = gains @ weights
        totals[chosen] = -1
        chosen.append(best := int(totals.argmax()))
        weights *= 1 - gains[best] / max(2 * gains[best].max(), 1e-300)
    return chosen
