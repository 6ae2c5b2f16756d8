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
    translations: tuple[Tokens, ...] = ()
    """They have the same targets, and are read side by side with their original."""

    @property
    def texts(self) -> tuple[Tokens, ...]:
        return self.tokens, *self.translations

    @property
    def length(self) -> int:
        return max(len(text.ids) for text in self.texts)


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
        translations: Mapping[int, Sequence[Argument]] | None = None,
    ) -> None:
        """`translations` has those of some rows, which have no conclusion."""
        self.layout, self.sampler = layout, sampler
        self._batch_size, self._seed = batch_size, seed
        # Training reads the first window of a long text; only detection reads them all.
        windows = [layout.windows(view) for view in views]
        self._views = [[parts[0] for parts in view] for view in windows]
        self._translations = {
            row: [parts[0] for parts in layout.windows(texts)]
            for row, texts in (translations or {}).items()
        }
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
            Example(self.layout.input(windows[row], column), targets, self._beside(row, column))
            for row, column, targets in self.sampler.draw(random)
        ]
        size, pool_size = self._batch_size, self._batch_size * _BATCHES_PER_POOL
        batches = []
        for start in range(0, len(examples), pool_size):
            pool = sorted(examples[start : start + pool_size], key=lambda e: e.length)
            batches += [pool[i : i + size] for i in range(0, len(pool), size)]
        return [batches[i] for i in random.permutation(len(batches))]

    def _beside(self, row: int, column: int) -> tuple[Tokens, ...]:
        return tuple(self.layout.input(text, column) for text in self._translations.get(row, ()))
