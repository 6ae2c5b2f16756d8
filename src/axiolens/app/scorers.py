"""The models that the screens offer, each loaded when it is first needed."""

import threading
from functools import cache
from typing import Any

from axiolens.detection.loading import load_scorer
from axiolens.errors import InputError, Setting
from axiolens.models.folder import ModelFolder, shipped_models
from axiolens.models.store import bytes_to_fetch
from axiolens.server.engine import Engine


class Scorers:
    """Every model runs on an engine, so that scoring a study never holds up one text.

    Args:
        served: The server's own model.
        engine: That model's.
        others: Whether to offer the other shipped models too.
    """

    def __init__(self, served: ModelFolder, engine: Engine, *, others: bool) -> None:
        self.usual = served.path.resolve().name
        self.names = list(dict.fromkeys([self.usual, *(shipped_models() if others else ())]))
        self._served, self._engines = served, {self.usual: engine}
        self._loading = threading.Lock()

    def folder(self, name: str) -> ModelFolder:
        if name not in self.names:
            raise InputError(f"There is no model {name!r} here. Choose a ", Setting("model"), ".")
        return self._served if name == self.usual else _shipped(name)

    def engine(self, name: str) -> Engine:
        """This may download the model."""
        if name not in self._engines:
            with self._loading:
                if name not in self._engines:
                    self._engines[name] = Engine(load_scorer(self.folder(name)))
        return self._engines[name]

    def to_fetch(self, name: str) -> int:
        return 0 if name in self._engines else bytes_to_fetch(self.folder(name))

    def has_at_hand(self, name: str, model_hash: str) -> bool:
        """Whether that very model can run, without a download."""
        known = name in self.names and self.folder(name).hash == model_hash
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


@cache
def _shipped(name: str) -> ModelFolder:
    return ModelFolder.open(name)
