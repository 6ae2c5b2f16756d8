"""A folder of studies, each in a folder of its own."""

import re
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from fastapi import HTTPException

from axiolens.app.durable import flush, flush_folder
from axiolens.app.record import Record, State, load, save
from axiolens.errors import InputError
from axiolens.files import is_draft, remove

RECORD, FILES, SCORED = "study.json", "files", "scored.parquet"
HISTORY = "history.jsonl"

_ID = re.compile(r"[0-9a-f]{12}")
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\ud800-\udfff/\\:*?"<>|]|[. ]$')  # by Windows' rules
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LONGEST_NAME, _DEEPEST = 200, 8

CHANGING = threading.RLock()
"""Held while a study's small files are read or written. One process has a store to itself."""


@dataclass(frozen=True)
class Study:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    def read(self) -> Record:
        with CHANGING:
            if (self.folder / RECORD).is_file():
                record = load(Record, self.folder / RECORD)
                if record.state is not State.DELETED:
                    return record
        raise no_such_study()

    def change(self, **fields: Any) -> None:
        with CHANGING:
            save(self.read().model_copy(update=fields), self.folder / RECORD)

    @contextmanager
    def as_draft(self) -> Iterator[Record]:
        """Hold the study for a change that only a draft may have."""
        with CHANGING:
            if (record := self.read()).state is not State.DRAFT:
                raise HTTPException(409, "This study has gone on to scoring. Reload the page.")
            yield record

    def files(self) -> dict[str, Path]:
        root = self.folder / FILES
        found = sorted(path for path in root.rglob("*") if path.is_file())
        return {path.relative_to(root).as_posix(): path for path in found}

    def add_file(self, name: str, arrived: Path) -> None:
        """Move a file in. A name may have folders in it, as those of a dropped folder do."""
        parts = [part for part in PurePosixPath(name).parts if part not in ("/", "..")]
        if not 0 < len(parts) <= _DEEPEST:
            raise InputError(f"A file needs a name, and may lie {_DEEPEST - 1} folders deep.")
        target = self.folder.joinpath(FILES, *map(file_name, parts))
        flush(arrived)
        with self.as_draft():
            if target.exists():
                raise InputError(f"This study has a file {parts[-1]!r} already. Remove it first.")
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(arrived, target)
            flush_folder(target.parent)

    def delete(self) -> None:
        with CHANGING:
            save(Record(name="Deleted", state=State.DELETED), self.folder / RECORD)
        self.tidy()

    def tidy(self) -> None:
        """Finish a deletion. Windows keeps a file that is open, so the mark goes last."""
        with CHANGING, suppress(OSError, InputError):
            if load(Record, self.folder / RECORD).state is State.DELETED:
                for entry in sorted(self.folder.iterdir(), key=lambda path: path.name == RECORD):
                    remove(entry)
                self.folder.rmdir()


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def studies(self) -> list[Study]:
        """With those that are damaged or half deleted."""
        records = self.folder.glob(f"*/{RECORD}")
        return [Study(path.parent) for path in records if _ID.fullmatch(path.parent.name)]

    def get(self, key: str) -> Study:
        if not (_ID.fullmatch(key) and (self.folder / key / RECORD).is_file()):
            raise no_such_study()
        return Study(self.folder / key)

    def create(self, record: Record) -> Study:
        study = Study(self.folder / secrets.token_hex(6))
        study.folder.mkdir(0o700, parents=True)
        save(record, study.folder / RECORD)
        flush_folder(self.folder)
        return study

    def recover(self) -> None:
        """Remove what a process that was killed has left half written or half deleted."""
        for study in self.studies():
            for draft in filter(is_draft, list(study.folder.iterdir())):
                remove(draft)
            study.tidy()


def file_name(wanted: str) -> str:
    """A name that every system takes for one plain file."""
    name = _NOT_IN_A_NAME.sub("_", wanted)
    if len(name.encode()) > _LONGEST_NAME:
        raise InputError(f"The name {name[:40]!r}… is too long. Shorten it.")
    return f"_{name}" if _DEVICE.match(name) else name


def no_such_study() -> HTTPException:
    return HTTPException(404, "There is no such study. It may have been deleted.")
