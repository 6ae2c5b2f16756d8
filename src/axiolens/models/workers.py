"""Threads that run a network's batches while the thread that asked does something else."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from threading import local
from time import monotonic

from axiolens.models.layouts import Feeds
from axiolens.models.scorer import Logits

_PATIENCE = 2  # seconds
Network = Callable[[Feeds], Logits]


class Workers:
    """They take batches in the order in which those were begun.

    When nobody has waited for a result for a while, they skip batches until somebody does. So an
    iterator that is dropped, or Ctrl-C, does not leave every core busy for minutes.
    """

    _of_thread = local()

    def __init__(self, threads: int) -> None:
        self._pool, self._wanted_until = ThreadPoolExecutor(threads, "model"), 0.0

    @classmethod
    def own(cls, threads: int) -> "Workers":
        """The calling thread's, which never waits behind another's texts. A fork gets new ones."""
        known, key = vars(cls._of_thread), f"{os.getpid()} {threads}"
        workers: Workers = known.get(key) or known.setdefault(key, cls(threads))
        return workers

    def begin(self, network: Network, batches: Sequence[Feeds]) -> Iterator[Logits]:
        """Returns at once. Reading the iterator waits for the results."""

        def if_wanted(feeds: Feeds) -> Logits | None:
            return network(feeds) if monotonic() < self._wanted_until else None

        self._wanted_until = monotonic() + _PATIENCE
        return self._results(network, batches, [self._pool.submit(if_wanted, b) for b in batches])

    def _results(
        self, network: Network, batches: Sequence[Feeds], begun: list[Future[Logits | None]]
    ) -> Iterator[Logits]:
        self._wanted_until = math.inf
        try:
            early = [future.result() for future in begun]
            skipped = [feeds for feeds, got in zip(batches, early, strict=True) if got is None]
            late = self._pool.map(network, skipped)  # which drops its queue on an error
            results = [next(late) if got is None else got for got in early]
        except BaseException:
            self._wanted_until = 0
            raise
        self._wanted_until = monotonic() + _PATIENCE
        yield from results
