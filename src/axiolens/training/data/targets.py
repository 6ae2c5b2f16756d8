"""What the network should answer: for each output, how hard to pull its logit up and down."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axiolens.methods.base import Targets
from axiolens.models.decisions import sigmoid
from axiolens.models.scorer import Logits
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


def gold_targets(gold: NDArray[Any], weights: NDArray[np.float64]) -> Targets:
    """A soft label pulls as a gold one would on average, if it were 1 with that chance."""
    return np.stack([gold * weights, 1 - gold], axis=1).astype(np.float32)


def soft_targets(logits: Logits, outputs: int) -> Targets:
    """A teacher's scores carry its own positive weights. Outputs that it lacks get no pull."""
    targets = np.zeros((len(logits), 2, outputs), np.float32)
    scores = sigmoid(logits[:, :outputs])
    targets[:, :, : scores.shape[1]] = np.stack([scores, 1 - scores], axis=1)
    return targets


def output_weights(sizes: Sequence[int], loss: Loss) -> NDArray[np.float32]:
    """Each output's share of the loss: the main level's mean, plus a part of the finer level's."""
    shares = zip(sizes, (1, loss.fine_weight), strict=False)
    return np.concatenate([np.full(size, share / size, np.float32) for size, share in shares])
