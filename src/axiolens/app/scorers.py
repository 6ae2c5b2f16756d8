"""The models that the screens offer, each loaded when it is first needed."""

import math
import re
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from axiolens.argument import Argument
from axiolens.errors import InputError, ModelError, Setting
from axiolens.models.folder import ModelFolder, shipped_models
from axiolens.models.store import bytes_to_fetch
from axiolens.server.engine import Engine
from axiolens.server.run import warm_engine
from axiolens.texts.words import count_words

_TIMED_PASSAGES, _TIMING_KEEPS = 8, 60
LEARNT = "codebook"
"""The folder, within a study, of the model that was learnt for its codebook."""
_LEARNT_NAME = re.compile(rf"[0-9a-f]{{12}}/{LEARNT}")


class Loading(Future[Engine]):
    """A model on its way. The thread does not keep the app from ending."""

    def __init__(self, folder: ModelFolder) -> None:
        super().__init__()
        self.began, self.hash = time.time(), folder.hash
        threading.Thread(target=self._load, args=[folder], name="loading", daemon=True).start()

    def _load(self, folder: ModelFolder) -> None:
        try:
            self.set_result(warm_engine(folder))
        except Exception as error:
            self.set_exception(error)


class Scorers:
    """Every model runs on an engine, so that scoring a study never holds up one text.

    Args:
        served: The server's own model.
        engine: That model's.
        studies: The user's own folder of studies. With it, the other shipped models are offered
            too, and a study's learnt model goes by its path in there.
    """

    def __init__(self, served: ModelFolder, engine: Engine, studies: Path | None) -> None:
        self.usual = served.path.resolve().name
        self.names = list(dict.fromkeys([self.usual, *(shipped_models() if studies else ())]))
        self._served, self._engine, self._studies = served, engine, studies
        self._others: dict[str, Loading] = {}
        self._lock = threading.Lock()
        self._per_word, self._timed_at = 0.0, -math.inf

    def has(self, name: str) -> bool:
        return name in self.names or self._learnt(name) is not None

    def folder(self, name: str) -> ModelFolder:
        if learnt := self._learnt(name):
            return learnt
        if name not in self.names:
            raise InputError(f"There is no model {name!r} here. Choose a ", Setting("model"), ".")
        return self._served if name == self.usual else _shipped(name)

    def engine(self, name: str) -> Engine:
        """This may download the model."""
        return self._engine if name == self.usual else self.load(name).result()

    def load(self, name: str) -> Loading:
        """Start to load one of the other models, unless that is under way or done."""
        with self._lock:
            loading, folder = self._others.get(name), self.folder(name)
            if loading and loading.hash != folder.hash:  # it has been learnt again
                loading.add_done_callback(_stop)
                loading = None
            if not loading or (loading.done() and loading.exception()):
                loading = self._others[name] = Loading(folder)
        return loading

    def seconds_per_word(self, passages: Sequence[Argument]) -> float:
        """How fast this computer runs the usual model, as tried on a few of these just now."""
        if passages and time.monotonic() - self._timed_at > _TIMING_KEEPS:
            trial, began = passages[:_TIMED_PASSAGES], time.monotonic()
            self._engine.logits(trial)
            self._timed_at = time.monotonic()
            words = sum(count_words(passage.premise) for passage in trial)
            self._per_word = (self._timed_at - began) / max(words, 1)
        return self._per_word

    def to_fetch(self, name: str) -> int:
        return 0 if name == self.usual else bytes_to_fetch(self.folder(name))

    def has_at_hand(self, name: str, model_hash: str) -> bool:
        """Whether that very model can run, without a download."""
        known = self.has(name) and self.folder(name).hash == model_hash
        return known and not self.to_fetch(name)

    def describe(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "download": self.to_fetch(name),
                "main": (manifest := self.folder(name).manifest).taxonomy.main,
                "levels": [
                    {"name": level, "size": len(manifest.taxonomy.level(level).values)}
                    for level in manifest.levels
                ],
            }
            for name in self.names
        ]

    def _learnt(self, name: str) -> ModelFolder | None:
        if self._studies and _LEARNT_NAME.fullmatch(name):
            with suppress(ModelError):
                return ModelFolder.open(self._studies / name)
        return None


def _stop(loading: Future[Engine]) -> None:
    if not loading.exception():
        loading.result().stop()


@cache
def _shipped(name: str) -> ModelFolder:
    return ModelFolder.open(name)
