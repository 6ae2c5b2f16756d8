"""What the network should answer: for each output, how hard to pull its logit up and down."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axiolens.methods.base import Targets
from axiolens.training.recipe import Loss

_BALANCE = 0.999  # Cui et al. 2019: n examples count as (1 - b^n) / (1 - b)


def positive_weights(gold: NDArray[Any], loss: Loss) -> NDArray[np.float64]:
    """How many negatives one positive of each value counts for."""
    ones, zeros = gold.sum(0).clip(min=1), (1 - gold).sum(0).clip(min=1)
    weights = {
        "none": np.ones(len(ones)),
        "sqrt": np.sqrt(zeros / ones),
        "odds": zeros / ones,
        "balanced": (1 - _BALANCE**zeros) / (1 - _BALANCE**ones),
    }
    capped: NDArray[np.float64] = weights[loss.positive_weight].clip(max=loss.max_positive_weight)
    return capped


def targets_of(probabilities: NDArray[Any], weights: NDArray[np.float64]) -> Targets:
    """A soft label pulls as a gold one would on average, if it were 1 with that chance.

    `weights` has an entry for each output. Outputs that `probabilities` lacks get no pull.
    """
    known = probabilities[:, : len(weights)]
    pulls = np.stack([known * weights[: known.shape[1]], 1 - known], axis=1).astype(np.float32)
    return np.pad(pulls, [(0, 0), (0, 0), (0, len(weights) - known.shape[1])])


def with_gold(taught: Targets, gold: Targets, gold_share: float) -> Targets:
    """The first texts have gold labels too, which count alone where the teachers have no output."""
    share = np.where(taught[: len(gold)].sum(1, keepdims=True) > 0, gold_share, 1)
    mixed = share * gold + (1 - share) * taught[: len(gold)]
    return np.vstack([mixed, taught[len(gold) :]], dtype=np.float32)


def output_weights(sizes: Sequence[int], loss: Loss) -> NDArray[np.float32]:
    """Each output's share of the loss: the main level's mean, plus a part of the finer level's."""
    shares = zip(sizes, (1, loss.fine_weight), strict=False)
    return np.concatenate([np.full(size, share / size, np.float32) for size, share in shares])
