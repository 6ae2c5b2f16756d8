"""A folder of studies, each in a folder of its own. A further wave is a study within its study."""

import re
import secrets
import shutil
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from fastapi import HTTPException

from axiolens.app.record import Record, State, load, save
from axiolens.errors import InputError
from axiolens.files import is_draft, remove, sync

RECORD, FILES, SCORED = "study.json", "files", "scored.parquet"
HISTORY, WAVES = "history.jsonl", "waves"

_ID = re.compile(r"[0-9a-f]{12}")
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\ud800-\udfff/\\:*?"<>|]|[. ]$')  # by Windows' rules
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LONGEST_NAME, _DEEPEST = 200, 12

CHANGING = threading.RLock()
"""Held while a study's small files are read or written. One process has a store to itself."""


@dataclass(frozen=True)
class Study:
    folder: Path
    whole: "Study | None" = None
    """The study of which this is a further wave."""

    @property
    def id(self) -> str:
        return f"{self.whole.id}-{self.folder.name}" if self.whole else self.folder.name

    @property
    def further(self) -> "Store":
        """Where its further waves are kept."""
        return Store(self.folder / WAVES, self)

    def waves(self) -> list[tuple["Study", Record]]:
        """The further ones, in the order in which they were added."""
        found = []
        for wave in self.further.studies():
            with suppress(HTTPException):  # it is being deleted
                found.append((wave, wave.read()))
        return sorted(found, key=lambda pair: pair[1].created)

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
            if (record := self.read()).state not in (State.DRAFT, State.ARRIVING):
                raise HTTPException(409, "This study has gone on to scoring. Reload the page.")
            yield record

    def files(self) -> dict[str, Path]:
        root = self.folder / FILES
        found = sorted(path for path in root.rglob("*") if path.is_file())
        return {path.relative_to(root).as_posix(): path for path in found}

    def place_for(self, name: str) -> Path:
        """A name may have folders in it, as those of a dropped folder do."""
        parts = [part for part in PurePosixPath(name).parts if part not in ("/", "..")]
        if not 0 < len(parts) <= _DEEPEST:
            raise InputError(f"A file needs a name, and may lie {_DEEPEST - 1} folders deep.")
        return self.folder.joinpath(FILES, *map(file_name, parts))

    def add_files(self, arrived: Mapping[str, Path]) -> None:
        """Move all of them in, or none."""
        targets = {self.place_for(name): file for name, file in arrived.items()}
        for file in arrived.values():
            sync(file)
        with self.as_draft():
            for target in targets:
                if target.exists() or any(map(Path.is_file, target.parents)):
                    raise InputError(
                        f"This study has a file {target.name!r} already, so nothing was added. "
                        "Remove that one first."
                    )
            try:
                for target, file in targets.items():
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(file, target)
            except OSError:
                for target in targets:
                    target.unlink(missing_ok=True)
                raise
            for folder in {self.folder, *(target.parent for target in targets)}:
                sync(folder)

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


@dataclass(frozen=True)
class Store:
    folder: Path
    whole: Study | None = None

    def studies(self) -> list[Study]:
        """With those that are damaged or half deleted."""
        folders = (path.parent for path in self.folder.glob(f"*/{RECORD}"))
        return [Study(folder, self.whole) for folder in folders if _ID.fullmatch(folder.name)]

    def get(self, key: str) -> Study:
        own, _, wave = key.partition("-")
        if not (_ID.fullmatch(own) and (self.folder / own / RECORD).is_file()):
            raise no_such_study()
        study = Study(self.folder / own, self.whole)
        return study.further.get(wave) if wave else study

    def create(self, record: Record, key: str | None = None) -> Study:
        study = Study(self.folder / (key or secrets.token_hex(6)), self.whole)
        study.folder.mkdir(0o700, parents=True)
        save(record, study.folder / RECORD)
        sync(self.folder)
        return study

    def recover(self) -> None:
        """Remove what a process that was killed has left half written, uploaded or deleted."""
        for study in self.studies():
            for draft in filter(is_draft, list(study.folder.iterdir())):
                remove(draft)
            study.further.recover()
            with suppress(HTTPException, InputError):
                if study.read().is_stray:
                    study.delete()
            study.tidy()


def file_name(wanted: str) -> str:
    """A name that every system takes for one plain file."""
    name = _NOT_IN_A_NAME.sub("_", wanted)
    if len(name.encode()) > _LONGEST_NAME:
        raise InputError(f"The name {name[:40]!r}… is too long. Shorten it.")
    return f"_{name}" if _DEVICE.match(name) else name


def no_such_study() -> HTTPException:
    return HTTPException(404, "There is no such study. It may have been deleted.")
