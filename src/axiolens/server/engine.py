"""The threads that run the model for every request, so that the event loop never waits for it."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from axiolens.argument import Argument
from axiolens.detection.analysis import Plan, Result
from axiolens.errors import AxiolensError
from axiolens.models.scorer import Logits
from axiolens.server.batching import ROUND, Batching


class StoppedError(AxiolensError):
    """The server is shutting down."""


@dataclass(eq=False)
class _Task:
    plan: Plan[Any]
    future: Future[Any] = field(default_factory=Future)
    asked: list[Argument] = field(default_factory=list)
    order: list[int] = field(default_factory=list)
    """Their positions, longest first, so that those which wait together can share a call."""
    queued: int = 0
    """How many of those have been put in a queue, answered or not."""
    answers: dict[int, Logits] = field(default_factory=dict)

    def advance(self) -> bool:
        """Run the plan up to its next question. False means that it has ended."""
        rows = [self.answers[position] for position in range(len(self.asked))]
        try:
            self.asked = self.plan.send(np.array(rows)) if rows else next(self.plan)
        except StopIteration as end:
            self.end(end.value)
        except Exception as error:
            self.end(error)
        self.order = sorted(range(len(self.asked)), key=lambda at: -len(self.asked[at].premise))
        self.queued, self.answers = 0, {}
        return not self.future.done()

    def end(self, outcome: object) -> None:
        with suppress(InvalidStateError):  # whoever asked may cancel at any time
            if isinstance(outcome, Exception):
                self.future.set_exception(outcome)
            else:
                self.future.set_result(outcome)


class _Passage(NamedTuple):
    task: _Task
    position: int
    input: Any


class Engine:
    """Answers many plans at once, from shared calls of the model.

    Passages wait in one queue for each kind, and the oldest queue goes next. Every plan has an
    equal share of the places, so a long text never holds up a short one.
    """

    def __init__(self, batching: Batching) -> None:
        self.calls = self.passages = 0
        self._batching = batching
        self._tasks: set[_Task] = set()
        self._new: list[_Task] = []
        self._answered: list[_Task] = []
        self._due = 0  # the call after which those are to go on
        self._queues: dict[int, list[_Passage]] = {}
        self._door, self._stopped = threading.Condition(), False
        self._workers = [
            threading.Thread(target=self._work, name="engine", daemon=True)
            for _ in range(batching.workers)
        ]
        for worker in self._workers:
            worker.start()

    @property
    def alive(self) -> bool:
        return all(worker.is_alive() for worker in self._workers)

    def submit(self, plan: Plan[Result]) -> Future[Result]:
        task = _Task(plan)
        task.future.add_done_callback(lambda _: self._tasks.discard(task))
        with self._door:
            if self._stopped:
                raise StoppedError("The server is shutting down.")
            self._tasks.add(task)
            self._new.append(task)
            self._door.notify()
        return task.future

    def logits(self, arguments: Sequence[Argument]) -> Logits:
        """The engine as a Scorer, for a job on another thread."""

        def plan() -> Plan[Logits]:
            return (yield list(arguments))

        return self.submit(plan()).result()

    def stop(self) -> None:
        with self._door:
            self._stopped = True
            self._door.notify_all()
        for worker in self._workers:
            worker.join()
        for task in list(self._tasks):
            task.end(StoppedError("The server is shutting down."))

    def _work(self) -> None:
        while step := self._next_step():
            step()

    def _next_step(self) -> Callable[[], None] | None:
        """Wait for work. None means stop."""
        with self._door:
            self._door.wait_for(
                lambda: self._new or self._answered or self._queues or self._stopped
            )
            if self._stopped:
                return None
            if self._new:
                tasks, self._new = self._new, []
            elif self._answered and (self.calls >= self._due or not self._queues):
                tasks, self._answered = self._answered, []
                self._due = self.calls + self._batching.calls_in_a_row
            else:
                return partial(self._call, *self._oldest_queue())
            return partial(self._advance, tasks)

    def _oldest_queue(self) -> tuple[int, list[_Passage]]:
        kind = next(iter(self._queues))
        queue = [passage for passage in self._queues.pop(kind) if not passage.task.future.done()]
        most = self._batching.most(kind)
        if rest := queue[most:]:
            self._queues[kind] = rest
        return kind, queue[:most]

    def _advance(self, tasks: list[_Task]) -> None:
        asking = [task for task in tasks if task.advance()]
        with self._door:
            places = self._places_for(asking)
        self._enqueue(places)

    def _call(self, kind: int, passages: list[_Passage]) -> None:
        if not passages:
            return
        tasks = dict.fromkeys(passage.task for passage in passages)
        with _failing(tasks):
            logits = self._batching.run(kind, [passage.input for passage in passages])
            with self._door:
                self.calls += 1
                self.passages += len(passages)
                for passage, row in zip(passages, logits, strict=True):
                    passage.task.answers[passage.position] = row
                self._answered += [task for task in tasks if len(task.answers) == len(task.asked)]
                places = self._places_for(tasks)
            self._enqueue(places)

    def _places_for(self, tasks: Iterable[_Task]) -> list[tuple[_Task, int]]:
        """The passages that now fit in these tasks' shares. The caller holds the door."""
        share, places = max(1, ROUND * len(self._workers) // max(1, len(self._tasks))), []
        for task in tasks:
            positions = task.order[task.queued : len(task.answers) + share]
            places += [(task, position) for position in positions]
            task.queued += len(positions)
        return places

    def _enqueue(self, places: list[tuple[_Task, int]]) -> None:
        if not places:
            return
        with _failing(task for task, _ in places):
            prepared = self._batching.prepare([task.asked[position] for task, position in places])
            with self._door:
                for place, (kind, ready) in zip(places, prepared, strict=True):
                    self._queues.setdefault(kind, []).append(_Passage(*place, ready))
                self._door.notify(len(places) - 1)  # this worker takes one itself


@contextmanager
def _failing(tasks: Iterable[_Task]) -> Iterator[None]:
    """An error ends these requests, and the server goes on."""
    try:
        yield
    except Exception as error:
        for task in tasks:
            task.end(error)
