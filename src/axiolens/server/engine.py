"""One thread that runs the model for every request, so that the event loop never waits for it."""

import queue
import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from axiolens.argument import Argument
from axiolens.detection.analysis import Plan, Result
from axiolens.errors import AxiolensError
from axiolens.models.scorer import Logits, Scorer

ROUND = 32
"""Passages in one call of the model. A new request waits for at most one such call."""


class StoppedError(AxiolensError):
    """The server is shutting down."""


@dataclass
class _Task:
    plan: Plan[Any]
    future: Future[Any] = field(default_factory=Future)
    asked: list[Argument] = field(default_factory=list)
    answers: list[Logits] = field(default_factory=list)
    answered: int = 0

    def end(self, outcome: object) -> None:
        with suppress(InvalidStateError):  # whoever asked may cancel at any time
            if isinstance(outcome, Exception):
                self.future.set_exception(outcome)
            else:
                self.future.set_result(outcome)


class Engine:
    """Answers many plans in turn, from shared batches. Each gets an equal part of every round."""

    def __init__(self, scorer: Scorer) -> None:
        self.rounds = self.passages = 0
        self._scorer = scorer
        self._arrivals: queue.SimpleQueue[_Task | None] = queue.SimpleQueue()
        self._tasks: deque[_Task] = deque()
        self._door, self._open = threading.Lock(), True
        self._thread = threading.Thread(target=self._work, name="engine", daemon=True)
        self._thread.start()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def submit(self, plan: Plan[Result]) -> Future[Result]:
        task = _Task(plan)
        with self._door:
            if not self._open:
                raise StoppedError("The server is shutting down.")
            self._arrivals.put(task)
        return task.future

    def logits(self, arguments: Sequence[Argument]) -> Logits:
        """The engine as a Scorer, for a job on another thread."""

        def plan() -> Plan[Logits]:
            return (yield list(arguments))

        return self.submit(plan()).result()

    def stop(self) -> None:
        with self._door:
            self._open = False
            self._arrivals.put(None)
        self._thread.join()

    def _work(self) -> None:
        while self._admit():
            self._round()
        for task in self._tasks:
            task.end(StoppedError("The server is shutting down."))

    def _admit(self) -> bool:
        """Start the plans that have arrived, waiting for one if idle. False means stop."""
        while not (self._tasks and self._arrivals.empty()):
            if (task := self._arrivals.get()) is None:
                return False
            self._advance(task, None)
            if len(self._tasks) >= ROUND:
                break
        return True

    def _round(self) -> None:
        tasks = [self._tasks.popleft() for _ in range(min(ROUND, len(self._tasks)))]
        share = ROUND // len(tasks)
        parts = [task.asked[task.answered : task.answered + share] for task in tasks]
        try:
            logits = self._scorer.logits([argument for part in parts for argument in part])
        except Exception as error:  # these requests fail, and the server goes on
            for task in tasks:
                task.end(error)
            return
        self.rounds += 1
        self.passages += len(logits)
        start = 0
        for task, part in zip(tasks, parts, strict=True):
            task.answers.append(logits[start : (start := start + len(part))])
            task.answered += len(part)
            if task.future.cancelled():
                continue
            if task.answered < len(task.asked):
                self._tasks.append(task)
            else:
                self._advance(task, np.vstack(task.answers))

    def _advance(self, task: _Task, logits: Logits | None) -> None:
        try:
            task.asked = next(task.plan) if logits is None else task.plan.send(logits)
        except StopIteration as end:
            task.end(end.value)
        except Exception as error:
            task.end(error)
        else:
            task.answers, task.answered = [], 0
            self._tasks.append(task)
