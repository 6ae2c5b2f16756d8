"""Scoring studies, one at a time. Saved scores let a study go on after a cancel or a kill."""

import logging
import queue
import shutil
import threading
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from fastapi import HTTPException

from axiolens.app.importing import job_of
from axiolens.app.record import State, flush
from axiolens.app.scorers import Scorers
from axiolens.app.store import CHANGING, FILES, RECORD, SCORED, Study
from axiolens.app.wording import as_control, for_screen
from axiolens.argument import Argument
from axiolens.detection import remarks
from axiolens.errors import AxiolensError
from axiolens.files import atomic
from axiolens.jobs.local import write_scored
from axiolens.models.scorer import Logits, Scorer
from axiolens.scored.sidecar import sidecar_path
from axiolens.server.engine import ROUND, StoppedError

_BETWEEN_CHECKS = 2 * ROUND  # passages


@dataclass
class Run:
    """One study's scoring, which stands between its job and the model to see it move."""

    study: Study
    step: str = "Waiting for another study"
    done: int = 0
    total: int = 0
    cancelled: bool = False
    scorer: Scorer | None = None
    _began: tuple[float, int] | None = None
    """When the model first ran and how many texts were done by then, from saved scores."""
    _advanced: float = 0

    def logits(self, arguments: Sequence[Argument]) -> Logits:
        assert self.scorer
        self._began = self._began or (time.monotonic(), self.done)
        parts = []
        for start in range(0, len(arguments), _BETWEEN_CHECKS):
            self.check()
            parts.append(self.scorer.logits(arguments[start : start + _BETWEEN_CHECKS]))
        return np.vstack(parts)

    def advance(self, texts: int) -> None:
        self.check()
        self.done += texts
        self._advanced = time.monotonic()

    def check(self) -> None:
        if self.cancelled:
            raise CancelledError

    def progress(self) -> dict[str, Any]:
        left = None
        if self._began and self.done > self._began[1]:
            each = (self._advanced - self._began[0]) / (self.done - self._began[1])
            left = max(0, each * (self.total - self.done) - (time.monotonic() - self._advanced))
        return {"step": self.step, "done": self.done, "total": self.total, "seconds_left": left}


class Scoring:
    def __init__(self, scorers: Scorers) -> None:
        self._scorers = scorers
        self._runs: dict[Study, Run] = {}
        self._waiting: queue.SimpleQueue[Run] = queue.SimpleQueue()
        threading.Thread(target=self._work, name="studies", daemon=True).start()

    def start(self, study: Study) -> None:
        with CHANGING:
            study.change(state=State.SCORING, error=None)
            self._runs[study] = run = Run(study)
        self._waiting.put(run)

    def cancel(self, study: Study) -> None:
        with CHANGING:
            if run := self._runs.pop(study, None):
                run.cancelled = True
                study.change(state=State.DRAFT)

    def progress(self, study: Study) -> dict[str, Any]:
        return (self._runs.get(study) or Run(study)).progress()

    def _work(self) -> None:
        while True:
            run = self._waiting.get()
            try:
                outcome = self._score(run)
            except (CancelledError, StoppedError):  # a server that stops leaves it to the next
                outcome = {}
            except Exception as error:
                outcome = {"state": State.DRAFT, "error": _explained(error, run)}
            with CHANGING, suppress(HTTPException, AxiolensError, OSError):
                if outcome and not run.cancelled:
                    del self._runs[run.study]
                    run.study.change(**outcome)
                    if outcome["state"] is State.SCORED:
                        for saved in run.study.folder.glob("scores-*"):
                            saved.unlink()
            run.study.tidy()
            if not (run.study.folder / RECORD).exists():  # it may have written after the deletion
                shutil.rmtree(run.study.folder, ignore_errors=True)

    def _score(self, run: Run) -> dict[str, Any]:
        run.check()
        study, run.step = run.study, "Reading the files"
        setup = study.read().setup
        job = job_of(study, setup, self._scorers.folder(setup.model))
        fetches = self._scorers.to_fetch(setup.model)
        run.step = "Downloading the model" if fetches else "Loading the model"
        run.scorer = self._scorers.engine(setup.model)
        run.step, run.total = "Scoring", job.rows
        run.check()
        saved, scored = study.folder / f"scores-{job.folder.hash[:8]}.sqlite", study.folder / SCORED
        with atomic(scored) as draft:
            summary = write_scored(job, run, draft, "parquet", run.advance, saved)
            flush(draft)
        sidecar = job.sidecar()
        assert sidecar
        if setup.metadata:  # an export is to name no folder of this machine
            sidecar.options["reading"]["metadata"] = f"{FILES}/{setup.metadata}"
        with atomic(sidecar_path(scored)) as draft:
            draft.write_bytes(sidecar.to_bytes())
            flush(draft)
        notes = [*job.inputs.notes, *summary.notes, *remarks.on_statuses(summary.statuses)]
        return {
            "state": State.SCORED,
            "texts": job.rows,
            "notes": for_screen([summary.describe(), *notes]),
        }


def _explained(error: Exception, run: Run) -> str:
    if isinstance(error, AxiolensError) and run.step.endswith("model"):  # it would name paths
        logging.getLogger("uvicorn.error").error("%s", error)
        return (
            "The model could not be fetched or loaded. Check the network and the free disk space, "
            "or choose another model. The terminal that runs axiolens has the details."
        )
    if isinstance(error, AxiolensError):
        return error.worded(as_control)
    if isinstance(error, OSError):
        return "The scores could not be saved. Is the disk full?"
    if not run.cancelled:  # the message itself might quote a text
        logging.getLogger("uvicorn.error").error("Scoring failed: %s", type(error).__name__)
    return "Scoring failed for a reason that is not in your files. Try again."
