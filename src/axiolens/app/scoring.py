"""Scoring studies, one at a time. Saved scores let a study go on after a cancel or a kill."""

import logging
import queue
import shutil
import threading
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from typing import Any

from fastapi import HTTPException

from axiolens.app.durable import written
from axiolens.app.fetching import engine_for
from axiolens.app.importing import job_of
from axiolens.app.progress import Progress, Run, WatchedScorer
from axiolens.app.record import State
from axiolens.app.scorers import Scorers
from axiolens.app.store import CHANGING, FILES, RECORD, SCORED, Study
from axiolens.app.wording import as_control, for_screen
from axiolens.detection import remarks
from axiolens.errors import AxiolensError
from axiolens.jobs.local import write_scored
from axiolens.models.cache import CachedScorer
from axiolens.scored.sidecar import sidecar_path
from axiolens.server.engine import StoppedError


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

    def progress(self, study: Study) -> Progress:
        return (self._runs.get(study) or Run(study)).progress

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
        run.show(Progress("Reading the files"))
        study, setup = run.study, run.study.read().setup
        job = job_of(study, setup, self._scorers.folder(setup.model))
        engine = engine_for(run, self._scorers, setup.model)
        saved, scored = study.folder / f"scores-{job.folder.hash[:8]}.sqlite", study.folder / SCORED
        with closing(CachedScorer(engine, saved)) as cached, written(scored) as draft:
            watched = WatchedScorer(cached, run, job.rows)
            summary = write_scored(job, watched, draft, "parquet", watched.advance)
        sidecar = job.sidecar()
        assert sidecar
        if setup.metadata:  # an export is to name no folder of this machine
            sidecar.options["reading"]["metadata"] = f"{FILES}/{setup.metadata}"
        with written(sidecar_path(scored)) as draft:
            draft.write_bytes(sidecar.to_bytes())
        unscored = remarks.on_statuses(summary.statuses, job.folder.manifest.taxonomy)
        notes = [*job.inputs.notes, *summary.notes, *unscored]
        return {
            "state": State.SCORED,
            "texts": job.rows,
            "notes": for_screen([summary.describe(), *notes]),
        }


def _explained(error: Exception, run: Run) -> str:
    if run.progress.step.endswith("model"):  # the message would name paths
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
