"""Scorers turn arguments into logits, whatever runs the network."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from axiolens.argument import Argument
from axiolens.models.layouts import Feeds, Layout

Logits = NDArray[np.float32]
Pending = Callable[[], Logits]
"""Waits for logits that have been asked for. It is called once."""


class Scorer(Protocol):
    def logits(self, arguments: Sequence[Argument]) -> Logits:
        """[arguments, outputs]: the main values, then any finer ones, then any directions."""
        ...


@runtime_checkable
class EagerScorer(Scorer, Protocol):
    def begin(self, arguments: Sequence[Argument]) -> Pending:
        """The same logits, on which other threads may work until they are needed."""
        ...


def begin(scorer: Scorer, arguments: Sequence[Argument]) -> Pending:
    if isinstance(scorer, EagerScorer):
        return scorer.begin(arguments)
    return partial(scorer.logits, arguments)


class NetworkScorer(ABC):
    """Windows, batches and puts back in order; a subclass runs the network."""

    def __init__(self, layout: Layout, outputs: int) -> None:
        self.layout, self.outputs = layout, outputs * layout.inputs_per_window

    @abstractmethod
    def batches(self, lengths: Sequence[int]) -> Iterable[list[int]]:
        """Group inputs of these lengths, by position."""

    @abstractmethod
    def run(self, batches: Sequence[Feeds]) -> Iterable[Logits]:
        """The network's output for each batch, in order. It need not be there until read."""

    def logits(self, arguments: Sequence[Argument]) -> Logits:
        return self.begin(arguments)()

    def begin(self, arguments: Sequence[Argument]) -> Pending:
        windows = self.layout.windows(arguments)
        columns = range(self.layout.inputs_per_window)
        inputs = [self.layout.input(w, c) for parts in windows for w in parts for c in columns]
        owners = [owner for owner, parts in enumerate(windows) for _ in parts for _ in columns]
        batches = list(self.batches([len(tokens.ids) for tokens in inputs]))
        results = self.run([self.layout.feeds([inputs[i] for i in batch]) for batch in batches])
        places = [(owners[i], inputs[i].column) for batch in batches for i in batch]
        counts = np.array([len(parts) for parts in windows], dtype=np.float32)

        def finish() -> Logits:
            total = np.zeros((len(counts), self.outputs), dtype=np.float32)
            for (owner, column), row in zip(places, chain.from_iterable(results), strict=True):
                total[owner, column : column + len(row)] += row
            return self.layout.contrast(total / counts[:, None])

        return finish


class MeanScorer:
    """An ensemble: the mean of its members' logits."""

    def __init__(self, members: Sequence[Scorer]) -> None:
        self.members = members

    def logits(self, arguments: Sequence[Argument]) -> Logits:
        each = [member.logits(arguments) for member in self.members]
        shared = min(logits.shape[1] for logits in each)  # one may lack the finer level
        mean: Logits = np.mean([logits[:, :shared] for logits in each], axis=0)
        return mean


def token_batches(lengths: Sequence[int], budget: int, *, pad: bool) -> Iterator[list[int]]:
    """Positions, longest first, in batches of at most `budget` tokens (or of one input).

    Without `pad`, only inputs of the same length share a batch.
    """
    batch: list[int] = []
    for position in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        if batch:
            width = lengths[batch[0]]
            if (len(batch) + 1) * width > budget or (not pad and lengths[position] != width):
                yield batch
                batch = []
        batch.append(position)
    if batch:
        yield batch
