"""What the network sees in each epoch."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axiolens.argument import Argument
from axiolens.methods.base import Sampler
from axiolens.models.layouts import Layout, Tokens

_BATCHES_PER_POOL = 50


class Example(NamedTuple):
    tokens: Tokens
    targets: NDArray[np.float32]
    """[2, outputs of one input]"""
    original: Tokens | None = None
    """Of a translation that is to be read side by side with it."""

    @property
    def length(self) -> int:
        return max(len(side.ids) for side in (self.tokens, self.original) if side)


def views_of(arguments: Sequence[Argument], kind: str) -> dict[str, list[Argument]]:
    """The forms in which a recipe's `input` shows the arguments, the fullest first."""
    views = {}
    if kind != "premise" and any(argument.conclusion for argument in arguments):
        views["argument"] = list(arguments)
    if kind != "argument" or not views:
        views["premise"] = [Argument(argument.premise) for argument in arguments]
    return views


class Epochs:
    """Each epoch's batches, as a function of the seed alone, so that a run can resume."""

    def __init__(
        self,
        layout: Layout,
        views: Sequence[Sequence[Argument]],
        sampler: Sampler,
        *,
        batch_size: int,
        seed: int,
        originals: Mapping[int, int] | None = None,
    ) -> None:
        """`originals` leads from a translation's row to its original's."""
        self.layout, self.sampler = layout, sampler
        self._batch_size, self._seed = batch_size, seed
        self._originals = originals or {}
        # Training reads the first window of a long text; only detection reads them all.
        windows = [layout.windows(view) for view in views]
        self._views = [[parts[0] for parts in view] for view in windows]
        self.truncated = sum(len(parts) > 1 for parts in windows[0])
        self.steps = math.ceil(sampler.size / batch_size)

    def batches(self, epoch: int) -> list[list[Example]]:
        """Shuffled batches of similar length. Each argument takes its views in turn."""
        texts = len(self.sampler.targets)
        first_view = np.random.default_rng(self._seed).integers(len(self._views), size=texts)
        windows = [
            self._views[v][row] for row, v in enumerate((first_view + epoch) % len(self._views))
        ]
        random = np.random.default_rng([self._seed, epoch])
        examples = [
            Example(self.layout.input(windows[row], column), targets, self._original(row, column))
            for row, column, targets in self.sampler.draw(random)
        ]
        size, pool_size = self._batch_size, self._batch_size * _BATCHES_PER_POOL
        batches = []
        for start in range(0, len(examples), pool_size):
            pool = sorted(examples[start : start + pool_size], key=lambda e: e.length)
            batches += [pool[i : i + size] for i in range(0, len(pool), size)]
        return [batches[i] for i in random.permutation(len(batches))]

    def _original(self, row: int, column: int) -> Tokens | None:
        if row not in self._originals:
            return None
        # The last view is the barest, and a translation has no conclusion either.
        return self.layout.input(self._views[-1][self._originals[row]], column)
