"""Logits kept in memory or on disk, so that no text is scored twice."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from axiolens.argument import Argument
from axiolens.errors import InputError
from axiolens.models.scorer import Logits, Pending, Scorer, begin

_MOST_BYTES = 16_000_000  # in memory: the logits of some 30,000 passages
_KEYS_A_QUERY = 500  # an old SQLite takes no more than 999


class RememberingScorer:
    """Looks each argument up by its hash, and scores the ones that are new. For one thread."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer, self.scored = scorer, 0
        self._begun: set[bytes] = set()
        self._recent: dict[bytes, bytes] = {}

    def logits(self, arguments: Sequence[Argument]) -> Logits:
        return self.begin(arguments)()

    def begin(self, arguments: Sequence[Argument]) -> Pending:
        keys = list(map(_key, arguments))
        asked = dict(zip(keys, arguments, strict=True))
        known = self._look_up(list(asked))
        new = [key for key in asked if key not in known and key not in self._begun]
        pending = begin(self._scorer, [asked[key] for key in new]) if new else None
        self._begun.update(new)

        def finish() -> Logits:
            self._begun.difference_update(new)
            known.update(self._kept(new, pending()) if pending else {})
            # An earlier call had begun the others. It has as a rule been finished by now.
            known.update(self._look_up([key for key in asked if key not in known]))
            if rest := [key for key in asked if key not in known]:
                known.update(self._kept(rest, self._scorer.logits([asked[key] for key in rest])))
            joined = bytearray().join(map(known.__getitem__, keys))
            return np.frombuffer(joined, np.float32).reshape(len(keys), -1)

        return finish

    def _kept(self, keys: list[bytes], logits: Logits) -> dict[bytes, bytes]:
        fresh = dict(zip(keys, (row.tobytes() for row in logits.astype(np.float32)), strict=True))
        self._keep(fresh)
        self.scored += len(fresh)
        return fresh

    def _look_up(self, keys: list[bytes]) -> dict[bytes, bytes]:
        return {key: self._recent[key] for key in keys if key in self._recent}

    def _keep(self, fresh: dict[bytes, bytes]) -> None:
        if len(self._recent) * (100 + len(next(iter(fresh.values())))) > _MOST_BYTES:
            self._recent.clear()
        self._recent |= fresh


class CachedScorer(RememberingScorer):
    """Commits all new logits to a file.

    The file must belong to one model. Without a file, the cache is a temporary one.
    """

    def __init__(self, scorer: Scorer, path: Path | None) -> None:
        super().__init__(scorer)
        self._path = path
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

    def _look_up(self, keys: list[bytes]) -> dict[bytes, bytes]:
        known: dict[bytes, bytes] = {}
        with self._explained():
            for start in range(0, len(keys), _KEYS_A_QUERY):
                some = keys[start : start + _KEYS_A_QUERY]
                query = f"SELECT * FROM scores WHERE argument IN ({','.join('?' * len(some))})"
                known.update(self._database.execute(query, some))
        return known

    def _keep(self, fresh: dict[bytes, bytes]) -> None:
        with self._explained(), self._database:
            self._database.executemany("INSERT OR IGNORE INTO scores VALUES (?, ?)", fresh.items())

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
