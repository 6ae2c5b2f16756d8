"""Which one category a text has, where categories exclude each other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]


def one_found(scores: Floats, thresholds: Floats, shares: Floats) -> NDArray[np.bool_]:
    """[..., categories] flags for the category that adds most to the expected mean F1.

    The likeliest would hardly ever be a rare one. A text gets none if that is the likelier.

    Args:
        scores: [..., categories] probabilities, which sum to 1 or less.
        thresholds: Where each category's F1 would peak by itself.
        shares: How common each category is.
    """
    margins = scores - thresholds
    gains = np.where(margins >= 0, margins / shares, margins)
    best = np.arange(scores.shape[-1]) == gains.argmax(-1)[..., None]
    return np.asarray(best & ((margins >= 0) | (scores > 1 - scores.sum(-1, keepdims=True))))
