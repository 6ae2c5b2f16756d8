"""Scoring studies, one at a time. Saved scores let a study go on after a cancel or a kill."""

import logging
import queue
import shutil
import threading
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from fastapi import HTTPException

from axiolens.app.fetching import engine_for
from axiolens.app.importing import job_of
from axiolens.app.progress import Progress, Run, WatchedScorer
from axiolens.app.record import State
from axiolens.app.scorers import Scorers
from axiolens.app.store import CHANGING, RECORD, SCORED, Study
from axiolens.app.waves import with_shared
from axiolens.app.wording import about_files
from axiolens.detection import remarks
from axiolens.errors import AxiolensError, InputError, ModelError
from axiolens.files import atomic, scratch_folder
from axiolens.jobs.local import write_scored
from axiolens.models.cache import CachedScorer
from axiolens.scored.columns import OK
from axiolens.scored.sidecar import read_sidecar, sidecar_path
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

    def go_on(self, study: Study) -> None:
        """Start what waits: the study itself or, once that is scored, its further waves."""
        parts = [(study, record := study.read())]
        for part, own in study.waves() if record.state is State.SCORED else parts:
            if own.state is State.SCORING and part not in self._runs:
                self.start(part)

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
                with scratch_folder() as scratch:
                    outcome = self._score(run, scratch)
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
                        self.go_on(run.study)
            run.study.tidy()
            for study in filter(None, [run.study, run.study.whole]):
                if not (study.folder / RECORD).exists():  # it may have written after the deletion
                    shutil.rmtree(study.folder, ignore_errors=True)

    def _score(self, run: Run, scratch: Path) -> dict[str, Any]:
        run.show(Progress("Reading the files"))
        study, record = run.study, run.study.read()
        setup = with_shared(study, record.setup)
        job = job_of(study, setup, self._scorers.folder(setup.model), scratch, as_previewed=True)
        if study.whole and not _was_scored_by(study.whole, job.folder.hash):
            raise InputError("The study's model has changed. Choose “Score again” in its menu.")
        try:
            engine = engine_for(run, self._scorers, setup.model)
        except (CancelledError, StoppedError):
            raise
        except Exception as error:
            raise ModelError(str(error)) from error
        saved, scored = study.folder / f"scores-{job.folder.hash[:8]}.sqlite", study.folder / SCORED
        with closing(CachedScorer(engine, saved)) as cached, atomic(scored, durable=True) as draft:
            watched = WatchedScorer(cached, run, job.rows)
            summary = write_scored(job, watched, draft, "parquet", watched.advance)
        sidecar = job.sidecar()
        assert sidecar
        with atomic(sidecar_path(scored), durable=True) as draft:
            draft.write_bytes(sidecar.to_bytes())
        unscored = remarks.on_statuses(summary.statuses, job.folder)
        previewed = record.notes if record.read_as else []
        notes = [summary.describe(), *previewed, *job.inputs.notes, *summary.notes, *unscored]
        return {
            "state": State.SCORED,
            "setup": setup,
            "texts": job.rows,
            "scored": summary.statuses[OK],
            "notes": about_files(notes, study.folder, scratch),
        }


def _was_scored_by(study: Study, model_hash: str) -> bool:
    sidecar = read_sidecar(study.folder / SCORED)
    return bool(sidecar and sidecar.model.hash == model_hash)


def _explained(error: Exception, run: Run) -> str:
    if isinstance(error, ModelError):  # the message would name paths
        logging.getLogger("uvicorn.error").error("%s", error)
        return (
            "The model could not be fetched or loaded. Check the network and the free disk space, "
            "or choose another model. The terminal that runs axiolens has the details."
        )
    if isinstance(error, AxiolensError):
        return about_files([error], run.study.folder)[0]
    if isinstance(error, OSError):
        return "The scores could not be saved. Is the disk full?"
    if not run.cancelled:  # the message itself might quote a text
        logging.getLogger("uvicorn.error").error("Scoring failed: %s", type(error).__name__)
    return "Scoring failed for a reason that is not in your files. Try again."
