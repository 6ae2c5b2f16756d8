"""Whose studies a request reaches: the user's own, or a visitor's temporary ones."""

import hashlib
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from fastapi import HTTPException

from axiolens.app.store import Store, Study
from axiolens.errors import InputError
from axiolens.server import limits
from axiolens.server.admission import busy

_STUDIES_EACH = 4
_WITH_RESULTS = 8
"""How many times larger than its files an export may be."""


class Homes(Protocol):
    lasting: bool

    def store(self, visitor: str) -> Store: ...

    def check_place(self, store: Store, spare: int = 0) -> None:
        """Refuse a further study, where `spare` of those that are there do not count."""

    def check_files(self, sizes: Sequence[int]) -> None:
        """Refuse a study with files of these sizes."""

    def check_export(self, size: int, files: int) -> None:
        """Refuse an upload of which no study could have been made, scores and codes included."""

    def expired(self) -> list[Study]:
        """The studies that are now to be deleted."""


class OwnFolder:
    """For `axiolens app`: one store, which lasts."""

    lasting = True

    def __init__(self, folder: Path) -> None:
        self._store = Store(folder)

    def store(self, visitor: str) -> Store:
        return self._store

    def check_place(self, store: Store, spare: int = 0) -> None:
        pass

    def check_files(self, sizes: Sequence[int]) -> None:
        if max(sizes, default=0) > limits.OWN_UPLOAD_BYTES:
            raise InputError(f"A file may have up to {limits.OWN_UPLOAD_BYTES / 1e9:g} GB.")

    def check_export(self, size: int, files: int) -> None:
        pass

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

    def check_place(self, store: Store, spare: int = 0) -> None:
        if len(store.studies()) - spare >= _STUDIES_EACH:
            raise InputError(
                f"On this server a visitor can have {_STUDIES_EACH} studies. Export one, and "
                "delete it."
            )
        if len(list(self._root.glob("*/*"))) - spare >= limits.STUDIES:
            raise busy("The server holds as many studies as it can. Delete one, or wait.")

    def check_files(self, sizes: Sequence[int]) -> None:
        if sum(sizes) > limits.UPLOAD_BYTES or len(sizes) > limits.STUDY_FILES:
            raise _too_large()

    def check_export(self, size: int, files: int) -> None:
        if size > _WITH_RESULTS * limits.UPLOAD_BYTES or files > _WITH_RESULTS * limits.STUDY_FILES:
            raise _too_large()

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


def _too_large() -> InputError:
    return InputError(
        f"On this server a study takes up to {limits.UPLOAD_BYTES / 1e6:g} MB, in up to "
        f"{limits.STUDY_FILES:,} files. The app on your own computer takes more."
    )
