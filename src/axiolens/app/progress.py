"""How far a study's scoring has come, and how long it has to go."""

import time
from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Literal

import numpy as np

from axiolens.app.store import Study
from axiolens.argument import Argument
from axiolens.models.cache import CachedScorer
from axiolens.models.scorer import Logits
from axiolens.server.batching import ROUND

_LEAST_STEP = 2 * ROUND  # passages
_STEP_SECONDS = 1


@dataclass(frozen=True)
class Progress:
    step: str
    done: int = 0
    total: int = 0
    unit: Literal["text", "byte"] = "text"
    seconds_left: float | None = None


@dataclass
class Run:
    """What the screens can see of one study's scoring, and do to it."""

    study: Study
    progress: Progress = Progress("Waiting for another study")
    cancelled: bool = False

    def show(self, progress: Progress) -> None:
        """This is also where a cancel takes effect."""
        if self.cancelled:
            raise CancelledError
        self.progress = progress


class WatchedScorer:
    """Stands between a job and its model, to save scores and show progress in small steps.

    A job finishes its texts a chunk at a time, which can take minutes. In between, they are
    estimated from the passages that have been read.
    """

    def __init__(self, scorer: CachedScorer, run: Run, texts: int) -> None:
        self._scorer, self._run, self._texts = scorer, run, texts
        self._done = self._passages = 0
        self._at_chunk = (0, 0)  # both of these, when the present chunk began
        self._seconds = 0.0
        run.show(Progress("Scoring", 0, texts))

    def logits(self, arguments: Sequence[Argument]) -> Logits:
        if self._done > self._at_chunk[0]:
            self._at_chunk = (self._done, self._passages)
        parts, start = [], 0
        while start < len(arguments):
            began, fresh = time.monotonic(), self._scorer.scored
            parts.append(self._scorer.logits(arguments[start : start + self._step()]))
            start += len(parts[-1])
            self._passages += len(parts[-1])
            if self._scorer.scored > fresh:  # saved scores say nothing of the model's speed
                self._seconds += time.monotonic() - began
            self._show()
        return np.vstack(parts)

    def advance(self, texts: int) -> None:
        self._done += texts
        self._show()

    def _step(self) -> int:
        """The more passages the model gets at once, the fuller its batches are."""
        rate = self._scorer.scored / self._seconds if self._seconds else 0
        return max(_LEAST_STEP, round(rate * _STEP_SECONDS))

    def _show(self) -> None:
        done, left = max(self._done, self._run.progress.done), None
        texts, passages = self._at_chunk
        if passages:
            done = max(done, min(self._passages * texts // passages, self._texts - 1))
        if passages and self._scorer.scored:
            left = (self._texts - done) * passages / texts * self._seconds / self._scorer.scored
        self._run.show(Progress("Scoring", done, self._texts, seconds_left=left))
