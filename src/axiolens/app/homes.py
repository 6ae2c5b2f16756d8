"""Whose studies a request reaches: the user's own, or a visitor's temporary ones."""

import hashlib
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from fastapi import HTTPException

from axiolens.app.store import Store, Study
from axiolens.errors import InputError
from axiolens.server import limits
from axiolens.server.admission import busy


class Homes(Protocol):
    lasting: bool

    def store(self, visitor: str) -> Store: ...

    def check_room(self, study: Study | None, size: int, files: int = 1) -> None:
        """Refuse that many more bytes and files for a study, or for a new one."""

    def expired(self) -> list[Study]:
        """The studies that are now to be deleted."""


class OwnFolder:
    """For `axiolens app`: one store, which lasts."""

    lasting = True

    def __init__(self, folder: Path) -> None:
        self._store = Store(folder)

    def store(self, visitor: str) -> Store:
        return self._store

    def check_room(self, study: Study | None, size: int, files: int = 1) -> None:
        if size > limits.OWN_UPLOAD_BYTES:
            raise InputError(
                f"That is more than the limit of {limits.OWN_UPLOAD_BYTES / 1e9:g} GB."
            )

    def expired(self) -> list[Study]:
        return []


class Visitors:
    """For `axiolens serve`: a temporary store for each browser, under a secret that it chose."""

    lasting = False

    def __init__(self) -> None:
        self._root = Path(tempfile.mkdtemp(prefix="visitors-"))
        self._seen: dict[Path, float] = {}

    def store(self, visitor: str) -> Store:
        if len(visitor) < 32:
            raise HTTPException(400, "The request does not say whose it is. Reload the page.")
        folder = self._root / hashlib.sha256(visitor.encode()).hexdigest()[:32]
        if folder.exists():
            self._seen[folder] = time.monotonic()
        return Store(folder)

    def check_room(self, study: Study | None, size: int, files: int = 1) -> None:
        held = [path.stat().st_size for path in study.files().values()] if study else []
        if sum(held) + size > limits.UPLOAD_BYTES or len(held) + files > limits.STUDY_FILES:
            raise InputError(
                f"On this server a study takes up to {limits.UPLOAD_BYTES / 1e6:g} MB, in up to "
                f"{limits.STUDY_FILES:,} files. The app on your own computer takes more."
            )
        if not study and len(list(self._root.glob("*/*"))) >= limits.STUDIES:
            raise busy("The server holds as many studies as it can. Delete one, or wait.")

    def expired(self) -> list[Study]:
        now, studies = time.monotonic(), []
        for folder in self._root.iterdir():
            if now - self._seen.setdefault(folder, now) > limits.STUDY_SECONDS:
                studies += Store(folder).studies()
                with suppress(OSError):  # it is empty by the next time
                    folder.rmdir()
                    del self._seen[folder]
            else:
                for study in Store(folder).studies():
                    study.tidy()
        return studies
