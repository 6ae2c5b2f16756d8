"""Refusing work that would only wait."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from fastapi import HTTPException

from axiolens.argument import Argument
from axiolens.detection.analysis import Evidence
from axiolens.detection.running import CHARACTERS_PER_PASSAGE
from axiolens.server import limits
from axiolens.server.batching import ROUND

_RUNS_FOR_WORDS = 25  # one for each word of a passage
_LARGE_QUEUE = 32  # times the small one: who sends much expects to wait


def busy(cause: str = "The server is busy.") -> HTTPException:
    retry = {"Retry-After": str(limits.RETRY_SECONDS)}
    return HTTPException(503, f"{cause} Try again in a moment.", retry)


def gone() -> HTTPException:
    """Nobody reads this reply. It ends the request, and is counted in the metrics."""
    return HTTPException(499, "The client has gone.")


class Admission:
    """Small and large requests have a queue each, so that large ones never shut small ones out."""

    def __init__(self, passages: int) -> None:
        self.waiting = {"small": 0, "large": 0}
        self._room = {"small": passages, "large": passages * _LARGE_QUEUE}

    def is_full(self, size: str) -> bool:
        return self.waiting[size] >= self._room[size]

    @contextmanager
    def place(self, arguments: Sequence[Argument], evidence: Evidence | None) -> Iterator[str]:
        cost = sum(map(_passages, arguments)) * (_RUNS_FOR_WORDS if evidence == "words" else 1)
        size = "small" if cost <= ROUND else "large"
        if self.is_full(size):
            raise busy()
        cost = min(cost, self._room["large"] // 2)  # no one request fills that queue
        self.waiting[size] += cost
        try:
            yield size
        finally:
            self.waiting[size] -= cost


def _passages(argument: Argument) -> int:
    return max(1, len(argument.premise) // CHARACTERS_PER_PASSAGE)
