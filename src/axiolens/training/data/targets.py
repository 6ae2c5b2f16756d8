"""What the network should answer: for each output, how hard to pull its logit up and down."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axiolens.methods.base import Targets
from axiolens.taxonomy import Level
from axiolens.taxonomy.directions import DIRECTIONS, OPPOSED, THREATENED
from axiolens.training.recipe import Loss

Probabilities = Mapping[str, NDArray[Any]]
"""For each level or direction that is known, [texts, values]."""
_BALANCE = 0.999  # Cui et al. 2019: n examples count as (1 - b^n) / (1 - b)


def positive_weights(ones: NDArray[Any], zeros: NDArray[Any], loss: Loss) -> NDArray[np.float64]:
    """How many negatives one positive of each value counts for, given how many there are."""
    ones, zeros = ones.clip(min=1), zeros.clip(min=1)
    weights = {
        "none": np.ones(len(ones)),
        "sqrt": np.sqrt(zeros / ones),
        "odds": zeros / ones,
        "balanced": (1 - _BALANCE**zeros) / (1 - _BALANCE**ones),
    }
    capped: NDArray[np.float64] = weights[loss.positive_weight].clip(max=loss.max_positive_weight)
    return capped


class TargetMaker:
    """A soft label pulls as a gold one would on average, if it were 1 with that probability.

    Args:
        levels: Those that have outputs, the main one first.
        loss: The recipe's weights.
        sources: Labels. A level's positive weights follow from the first that has that level.
    """

    def __init__(self, levels: Sequence[Level], loss: Loss, sources: Sequence[Probabilities]):
        self._levels, self._loss = levels, loss
        self._weights = {}
        for level in levels:
            source = next((s for s in sources if level.name in s), sources[0])
            up, down = self._pulls(source, level)
            self._weights[level.name] = positive_weights(up.sum(0), down.sum(0), loss)

    def __call__(self, labels: Probabilities) -> Targets:
        parts = []
        for level in self._levels:
            up, down = self._pulls(labels, level)
            weights = self._weights[level.name]
            if level is self._levels[0] and OPPOSED in labels:
                # Opposition is a hard and rare negative, so it counts as a positive does.
                down = down + labels[OPPOSED] * weights
            parts.append(np.stack([up * weights, down], axis=1))
        return np.concatenate(parts, axis=2, dtype=np.float32)

    def shares(self) -> NDArray[np.float32]:
        """Each output's share of the loss: the main level's mean, plus parts of the others'."""
        weights = dict.fromkeys(DIRECTIONS, self._loss.direction_weight) | {self._levels[0].name: 1}
        sizes = [len(level.values) for level in self._levels]
        shares = [weights.get(level.name, self._loss.fine_weight) for level in self._levels]
        return np.repeat(np.divide(shares, sizes), sizes).astype(np.float32)

    def _pulls(self, labels: Probabilities, level: Level) -> tuple[NDArray[Any], NDArray[Any]]:
        appeals = labels[self._levels[0].name]
        if level.name not in labels:
            nothing = np.zeros((len(appeals), len(level.values)))
            return nothing, nothing
        up = labels[level.name].astype(float)
        return up, (appeals - up).clip(min=0) if level.name == THREATENED else 1 - up


def with_gold(taught: Targets, gold: Targets, gold_share: float) -> Targets:
    """The first texts have gold labels too. Either counts alone where the other says nothing."""
    both = taught[: len(gold)].any(1, keepdims=True) & gold.any(1, keepdims=True)
    mixed = np.where(
        both, gold_share * gold + (1 - gold_share) * taught[: len(gold)], gold + taught[: len(gold)]
    )
    return np.vstack([mixed, taught[len(gold) :]], dtype=np.float32)
