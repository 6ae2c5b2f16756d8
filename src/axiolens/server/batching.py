"""Which passages may share a call of the model, and how that call is made."""

from collections.abc import Sequence
from typing import Any

from axiolens.argument import Argument
from axiolens.cores import usable_cores
from axiolens.models.onnx_scorer import OnnxScorer
from axiolens.models.scorer import Logits, Scorer

ROUND = 32
"""The most passages in one call of the model."""
_TOKENS = 256  # in one call on one core
_ANY = 0


class Batching:
    """Any passages share a call, which the scorer spreads over its cores or its GPU."""

    workers = 1
    """Calls that may be under way at a time."""
    calls_in_a_row = 1
    """Calls after which the answers go out together."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer

    def prepare(self, arguments: Sequence[Argument]) -> list[tuple[int, Any]]:
        """Each passage's kind and input. Those of one kind may share a call."""
        return [(_ANY, argument) for argument in arguments]

    def most(self, kind: int) -> int:
        return ROUND

    def run(self, kind: int, inputs: list[Any]) -> Logits:
        return self._scorer.logits(inputs)


class ByLength(Batching):
    """On onnxruntime only inputs of one length share a call, and each core makes calls of its own.

    A call costs as much as some ten tokens, so it pays to let those of one length meet.
    And it pushes Python out of the core's cache, so it pays to do Python's part for many at once.
    """

    calls_in_a_row = 4

    def __init__(self, scorer: OnnxScorer, workers: int) -> None:
        super().__init__(scorer)
        self._network, self._layout, self.workers = scorer, scorer.layout, workers

    def prepare(self, arguments: Sequence[Argument]) -> list[tuple[int, Any]]:
        prepared: list[tuple[int, Any]] = []
        for argument, windows in zip(arguments, self._layout.windows(arguments), strict=True):
            tokens = self._layout.input(windows[0])
            prepared.append((len(tokens.ids), tokens) if len(windows) == 1 else (_ANY, argument))
        return prepared

    def most(self, kind: int) -> int:
        return 1 if kind == _ANY else min(ROUND, max(1, _TOKENS // kind))

    def run(self, kind: int, inputs: list[Any]) -> Logits:
        if kind == _ANY:
            return super().run(kind, inputs)
        (logits,) = self._network.run([self._layout.feeds(inputs)])
        return logits


def batching_for(scorer: Scorer, threads: int | None = None) -> Batching:
    if isinstance(scorer, OnnxScorer) and scorer.layout.inputs_per_window == 1:
        return ByLength(scorer, threads or usable_cores())
    return Batching(scorer)
