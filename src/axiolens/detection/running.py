"""Answering plans from a scorer, so that the model need not wait for Python."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

import numpy as np

from axiolens.argument import Argument
from axiolens.detection.analysis import Plan, Result
from axiolens.models.scorer import EagerScorer, Logits, Scorer, begin

Item = TypeVar("Item")

CHUNK = 1024  # passages in one call of the model: enough for batches of one length to fill
_FIRST_CHUNK = 64  # so that the first results come at once
CHARACTERS_PER_PASSAGE = 150
# A plan's second request waits behind the next plan's first, so it takes a third to keep the
# model busy while the results are used.
_PLANS_AT_ONCE = 3


class _Run(Generic[Result]):
    """A plan whose latest request has been begun, until it is done."""

    result: Result

    def __init__(self, plan: Plan[Result], scorer: Scorer) -> None:
        self._plan, self._scorer, self.done = plan, scorer, False
        self.asked: list[Argument] = []
        self.advance()

    def advance(self) -> None:
        try:
            self.asked = self._plan.send(self._answer()) if self.asked else next(self._plan)
        except StopIteration as end:
            self.result, self.asked, self.done = end.value, [], True
        else:
            self._first = begin(self._scorer, self.asked[:CHUNK])

    def _answer(self) -> Logits:
        parts, finish = [], self._first
        for start in range(CHUNK, len(self.asked), CHUNK):
            following = begin(self._scorer, self.asked[start : start + CHUNK])
            parts.append(finish())
            finish = following
        return np.vstack([*parts, finish()])


def carry_out(plan: Plan[Result], scorer: Scorer) -> Result:
    run = _Run(plan, scorer)
    while not run.done:
        run.advance()
    return run.result


def carry_out_each(plans: Iterable[Plan[Result]], scorer: Scorer) -> Iterator[Result]:
    """In order. The model goes on with the next plans while a result is being used.

    If a plan cannot be made, the results of those before it come first.
    """
    coming: Iterator[Plan[Result]] | None = iter(plans)
    runs: deque[_Run[Result]] = deque()
    waiting: deque[_Run[Result]] = deque()  # in the order in which the model will answer them
    failure, most = None, 1  # the first result waits for no further input
    while coming or runs:
        if runs and runs[0].done:
            yield runs.popleft().result
            most = _PLANS_AT_ONCE if isinstance(scorer, EagerScorer) else 1
        elif coming and len(runs) < most and sum(len(r.asked) for r in runs) < most * CHUNK:
            try:
                runs.append(_Run(next(coming), scorer))
                waiting += [] if runs[-1].done else [runs[-1]]
            except StopIteration:
                coming = None
            except Exception as error:
                coming, failure = None, error
        else:
            (run := waiting.popleft()).advance()
            waiting += [] if run.done else [run]
    if failure:
        raise failure


def in_chunks(
    items: Iterable[tuple[Argument, Item]], most: int = CHUNK
) -> Iterator[list[tuple[Argument, Item]]]:
    """Runs of texts that hold about `most` passages, whatever the length of each."""
    chunk, size, limit = [], 0, _FIRST_CHUNK
    for item in items:
        chunk.append(item)
        if (size := size + 1 + len(item[0].premise) // CHARACTERS_PER_PASSAGE) >= limit:
            yield chunk
            chunk, size, limit = [], 0, min(4 * limit, most)
    if chunk:
        yield chunk
