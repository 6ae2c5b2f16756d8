"""Tables from the page: kept in a temporary folder, and scored one at a time."""

import logging
import secrets
import shutil
import tempfile
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from fastapi import HTTPException

from axiolens.detection import remarks
from axiolens.errors import AxiolensError, InputError, worded
from axiolens.jobs.job import Job, Settings
from axiolens.jobs.local import write_scored
from axiolens.models.folder import ModelFolder
from axiolens.scored.sidecar import sidecar_path
from axiolens.server import limits
from axiolens.server.admission import busy
from axiolens.server.engine import Engine
from axiolens.server.wording import as_field
from axiolens.sources.columns import TextColumns
from axiolens.sources.formats import READABLE, format_of
from axiolens.sources.options import ColumnNames, ReadOptions
from axiolens.sources.reading import read_table

_KEPT_FORMATS = ("csv", "tsv", "jsonl", "xlsx", "parquet")  # others come back as CSV


@dataclass
class Upload:
    name: str
    folder: Path
    options: ReadOptions
    touched: float = field(default_factory=time.monotonic)
    state: Literal["new", "running", "done", "failed", "dropped"] = "new"
    runs: int = 0
    done: int = 0
    total: int = 0
    notes: list[str] = field(default_factory=list)
    error: str = ""

    @property
    def source(self) -> Path:
        return self.folder / "source"

    @property
    def kind(self) -> str:
        return self.options.format if self.options.format in _KEPT_FORMATS else "csv"

    @property
    def results(self) -> Path:
        """A new folder for each run, since Windows cannot replace a file that is being fetched."""
        return self.folder / f"run-{self.runs}"

    @property
    def scored(self) -> Path:
        return self.results / f"scored.{self.kind}"

    @property
    def report(self) -> Path:
        return self.results / "report.html"

    def touch(self) -> None:
        self.touched = time.monotonic()

    def survey(self) -> dict[str, Any]:
        """The columns to choose from, and the text's if that is plain."""
        table, text = read_table(self.source, self.options, name=self.name), None
        with suppress(InputError):
            found = TextColumns.find(table)
            text = table.columns[found.text] if found.table is table else None
        return {"columns": [name for name in table.columns if name.strip()], "text_column": text}

    def advance(self, rows: int) -> None:
        if self.state == "dropped":
            raise CancelledError
        self.done += rows


class Uploads:
    def __init__(self, model: ModelFolder, engine: Engine) -> None:
        self._model, self._engine = model, engine
        self._root = tempfile.TemporaryDirectory(prefix="axiolens-", ignore_cleanup_errors=True)
        self._worker = ThreadPoolExecutor(1, "tables")
        self._uploads: dict[str, Upload] = {}

    def add(self, name: str, encoding: str | None, sheet: str | None) -> tuple[str, Upload]:
        if (kind := format_of(Path(name))) not in READABLE:
            raise InputError(f"{name} is not one of these formats: {', '.join(READABLE)}.")
        self.drop_old()
        if len(self._uploads) >= limits.TABLES:
            raise busy()
        key = secrets.token_urlsafe(16)
        options = ReadOptions(format=kind, encoding=encoding, sheet=sheet)
        upload = self._uploads[key] = Upload(name, Path(self._root.name, key), options)
        upload.folder.mkdir()
        return key, upload

    def get(self, key: str) -> Upload:
        if key not in self._uploads:
            raise HTTPException(404, "The server no longer has this table. Choose the file again.")
        self._uploads[key].touch()
        return self._uploads[key]

    def start(self, upload: Upload, text_column: str, group_column: str | None) -> None:
        if upload.state == "running":
            raise HTTPException(409, "This table is being scored. Wait for that to end.")
        _remove(upload.results)
        upload.runs += 1
        upload.results.mkdir()
        upload.state, upload.done, upload.notes, upload.error = "running", 0, [], ""
        self._worker.submit(self._run, upload, text_column, group_column)

    def drop(self, key: str) -> None:
        if upload := self._uploads.pop(key, None):
            upload.state = "dropped"
            _remove(upload.folder)

    def drop_old(self) -> None:
        for key, upload in list(self._uploads.items()):
            if time.monotonic() - upload.touched > limits.TABLE_SECONDS:
                self.drop(key)
        for folder in Path(self._root.name).glob("*"):
            if folder.name not in self._uploads:
                _remove(folder)

    def close(self) -> None:
        for key in list(self._uploads):
            self.drop(key)
        last_in_line = self._worker.submit(lambda: None)
        wait([last_in_line], limits.SHUTDOWN_STALL_SECONDS)
        self._worker.shutdown(wait=False, cancel_futures=True)
        self._root.cleanup()

    def _run(self, upload: Upload, text_column: str, group_column: str | None) -> None:
        try:
            self._score(upload, text_column)
            self._report(upload, group_column)
        except AxiolensError as error:
            upload.error = error.worded(as_field).replace(str(upload.scored), upload.name)
        except Exception as error:
            upload.error = "The server could not finish this table."
            if upload.state != "dropped":  # the message itself might quote a text
                logging.getLogger("uvicorn.error").error("A table failed: %s", type(error).__name__)
        if upload.state == "dropped":
            _remove(upload.folder)
        else:
            upload.state = "failed" if upload.error else "done"

    def _score(self, upload: Upload, text_column: str) -> None:
        settings = Settings(
            model=str(self._model.path),
            columns=ColumnNames(text=text_column),
            reading=upload.options,
        )
        job = Job([upload.source], settings, upload.name, self._model)
        upload.total, draft = job.rows, upload.results / "draft"
        summary = write_scored(job, self._engine, draft, upload.kind, upload.advance)
        if sidecar := job.sidecar():
            sidecar_path(upload.scored).write_bytes(sidecar.to_bytes())
        draft.replace(upload.scored)
        notes = [*job.inputs.notes, *summary.notes, *remarks.on_statuses(summary.statuses)]
        upload.notes += [summary.describe(), *(worded(note, as_field) for note in notes)]

    def _report(self, upload: Upload, group_column: str | None) -> None:
        from axiolens import study
        from axiolens.reports.report import render_report
        from axiolens.scored.reading import open_scored

        source = replace(open_scored(upload.scored), name=upload.name)
        profile = study.profile(source, study.Question(by=(group_column,) if group_column else ()))
        report = render_report(profile)
        upload.report.write_bytes(report.encode(errors="backslashreplace"))
        upload.notes += (worded(note, as_field) for note in profile.warnings)


def _remove(folder: Path) -> None:
    """Windows keeps a file that is open, so the end of a job and `drop_old` try again."""
    shutil.rmtree(folder, ignore_errors=True)
