"""Which (text, value) pairs an NLI model meets in an epoch."""

import numpy as np
from numpy.typing import NDArray

from axiolens.training.data.targets import Targets
from axiolens.training.recipe import NliOptions

_LEAST_CHANCE = 0.02  # so that hard sampling still shows every value as a negative


class PairSampler:
    """Every present value, and all absent ones or a fresh sample of them."""

    def __init__(self, targets: Targets, options: NliOptions) -> None:
        self._present = targets[:, 0] > targets[:, 1]
        self._absent = (targets.sum(1) > 0) & ~self._present  # a held-out value is neither
        self._negatives = options.negatives or targets.shape[2]
        self._chances = np.ones(self._present.shape)
        if options.sampling == "hard":
            # An absent value is hard where it usually goes with one of the text's values.
            present = self._present.astype(float)
            given = present.T @ present / present.sum(0).clip(min=1)[:, None]
            self._chances = _LEAST_CHANCE + present @ given / present.sum(1).clip(min=1)[:, None]
        self.size = int(self._present.sum() + self._absent.sum(1).clip(max=self._negatives).sum())

    def draw(self, random: np.random.Generator) -> NDArray[np.intp]:
        """[pairs, 2]: a text's row and a value's column."""
        # The first k to arrive in a race of exponential clocks are a weighted sample of k.
        arrival = random.exponential(1 / self._chances)
        place = np.where(self._absent, arrival, np.inf).argsort(1).argsort(1)
        return np.argwhere(self._present | (self._absent & (place < self._negatives)))
