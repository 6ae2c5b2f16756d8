"""What the network sees in each epoch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axiolens.argument import Argument
from axiolens.models.layouts import Layout, Tokens
from axiolens.training.data.pairs import PairSampler
from axiolens.training.data.targets import Targets

_BATCHES_PER_POOL = 50


class Example(NamedTuple):
    tokens: Tokens
    targets: NDArray[np.float32]
    """[2, outputs of one input]"""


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
        targets: Targets,
        *,
        batch_size: int,
        seed: int,
        pairs: PairSampler | None = None,
    ) -> None:
        self.layout, self._targets, self._pairs = layout, targets, pairs
        self._batch_size, self._seed = batch_size, seed
        # Training reads the first window of a long text; only detection reads them all.
        windows = [layout.windows(view) for view in views]
        self._views = [[parts[0] for parts in view] for view in windows]
        self.truncated = sum(len(parts) > 1 for parts in windows[0])
        self.steps = -(-(pairs.size if pairs else len(targets)) // batch_size)

    def batches(self, epoch: int) -> list[list[Example]]:
        """Shuffled batches of similar length. Each argument takes its views in turn."""
        texts = len(self._targets)
        first_view = np.random.default_rng(self._seed).integers(len(self._views), size=texts)
        windows = [
            self._views[v][row] for row, v in enumerate((first_view + epoch) % len(self._views))
        ]
        random = np.random.default_rng([self._seed, epoch])
        if self._pairs:
            # A text's output weights sum to about 1, and here a pair stands for all of them.
            scaled = self._targets * np.float32(self.layout.inputs_per_window)
            examples = [
                Example(self.layout.input(windows[row], column), scaled[row, :, column, None])
                for row, column in random.permutation(self._pairs.draw(random)).tolist()
            ]
        else:
            order = random.permutation(texts)
            examples = [Example(self.layout.input(windows[r]), self._targets[r]) for r in order]
        size, pool_size = self._batch_size, self._batch_size * _BATCHES_PER_POOL
        batches = []
        for start in range(0, len(examples), pool_size):
            pool = sorted(examples[start : start + pool_size], key=lambda e: len(e.tokens.ids))
            batches += [pool[i : i + size] for i in range(0, len(pool), size)]
        return [batches[i] for i in random.permutation(len(batches))]
