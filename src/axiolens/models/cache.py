"""Logits kept on disk, so that no text is scored twice."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from axiolens.argument import Argument
from axiolens.errors import InputError
from axiolens.models.scorer import Logits, Scorer


class CachedScorer:
    """Looks each argument up by its hash, and scores and commits the ones that are new.

    The file must belong to one model. Without a file, the cache is a temporary one.
    """

    def __init__(self, scorer: Scorer, path: Path | None) -> None:
        self._scorer, self._path = scorer, path
        self.scored = 0
        with self._explained():
            self._database = sqlite3.connect(path or "", timeout=1)
            self._database.executescript(
                """
                PRAGMA locking_mode = EXCLUSIVE;
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = NORMAL;
                CREATE TABLE IF NOT EXISTS scores (argument BLOB UNIQUE, logits BLOB);
                """
            )

    def logits(self, arguments: Sequence[Argument]) -> Logits:
        keys = [_key(argument) for argument in arguments]
        known: dict[bytes, bytes] = {}
        with self._explained():
            for key in keys:
                known.update(
                    self._database.execute("SELECT * FROM scores WHERE argument = ?", [key])
                )
        if new := {k: a for k, a in zip(keys, arguments, strict=True) if k not in known}:
            rows = self._scorer.logits(list(new.values())).astype(np.float32)
            fresh = dict(zip(new, (row.tobytes() for row in rows), strict=True))
            with self._explained(), self._database:
                self._database.executemany("INSERT INTO scores VALUES (?, ?)", fresh.items())
            known |= fresh
            self.scored += len(new)
        return np.stack([np.frombuffer(known[key], np.float32) for key in keys])

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            where = self._path or "the temporary folder"
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InputError(f"Another run is using {where}. Wait for it to end.") from error
            raise OSError(f"Cannot keep scores in {where}: {error}") from error
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"The saved scores in {self._path} are damaged. Delete them."
            ) from error


def _key(argument: Argument) -> bytes:
    parts = ascii((argument.premise, argument.conclusion, argument.stance))
    return hashlib.blake2b(parts.encode(), digest_size=16).digest()
