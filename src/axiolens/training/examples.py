"""What the network sees in each epoch, and what it should answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axiolens.argument import Argument
from axiolens.models.layouts import Layout, Tokens
from axiolens.training.recipe import Loss

Weights = NDArray[np.float32]
_BATCHES_PER_POOL = 50


class Example(NamedTuple):
    tokens: Tokens
    targets: Weights
    """[2, outputs]: how hard each logit is pulled up, and how hard down."""


@dataclass(frozen=True)
class View:
    """Arguments in one form, with or without their context, and their targets."""

    arguments: Sequence[Argument]
    targets: Weights


def views_of(arguments: Sequence[Argument], kind: str) -> dict[str, list[Argument]]:
    """The forms in which a recipe's `input` shows the arguments, the fullest first."""
    views = {}
    if kind != "premise" and any(argument.conclusion for argument in arguments):
        views["argument"] = list(arguments)
    if kind != "argument" or not views:
        views["premise"] = [Argument(argument.premise) for argument in arguments]
    return views


def output_weights(sizes: Sequence[int], loss: Loss) -> Weights:
    """Each output's share of the loss: the main level's mean, plus a part of the finer level's."""
    shares = zip(sizes, (1, loss.fine_weight), strict=False)
    return np.concatenate([np.full(size, share / size, np.float32) for size, share in shares])


def gold_targets(gold: NDArray[np.bool_], loss: Loss) -> Weights:
    """[arguments, 2, outputs] targets, in which a rare value's positives count for more."""
    odds = (~gold).sum(0).clip(min=1) / gold.sum(0).clip(min=1)
    power = {"none": 0, "sqrt": 0.5, "odds": 1}[loss.positive_weight]
    weights = np.minimum(odds**power, loss.max_positive_weight)
    return np.stack([gold * weights, ~gold], axis=1).astype(np.float32)


class Epochs:
    """Each epoch's batches, as a function of the seed alone, so that a run can resume."""

    def __init__(self, layout: Layout, views: Sequence[View], batch_size: int, seed: int) -> None:
        self.layout, self.batch_size, self.seed = layout, batch_size, seed
        # Training reads the first window of a long text; only detection reads them all.
        self._views = [
            [
                Example(layout.inputs(windows[0])[0], targets)
                for windows, targets in zip(layout.windows(v.arguments), v.targets, strict=True)
            ]
            for v in views
        ]
        self.size = len(self._views[0])
        self.steps = -(-self.size // batch_size)

    def batches(self, epoch: int) -> list[list[Example]]:
        """Shuffled batches of similar length. Each argument takes its views in turn."""
        first_view = np.random.default_rng(self.seed).integers(len(self._views), size=self.size)
        view = (first_view + epoch) % len(self._views)
        random = np.random.default_rng([self.seed, epoch])
        examples = [self._views[view[row]][row] for row in random.permutation(self.size)]
        size, pool_size = self.batch_size, self.batch_size * _BATCHES_PER_POOL
        batches = []
        for start in range(0, self.size, pool_size):
            pool = sorted(examples[start : start + pool_size], key=lambda e: len(e.tokens.ids))
            batches += [pool[i : i + size] for i in range(0, len(pool), size)]
        return [batches[i] for i in random.permutation(len(batches))]
