"""The scratch state from which a killed run goes on."""

import hashlib
import json
import pickle
import shutil
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

from axiolens.errors import InputError
from axiolens.files import atomic


class Checkpoint:
    """One file in `folder`, which belongs to one version, recipe and set of data."""

    def __init__(self, folder: Path, *, recipe: object, data: object) -> None:
        self.folder, self._file = folder, folder / "state.pt"
        self._owner = {
            "version of axiolens": version("axiolens"),
            "recipe": _digest(recipe),
            "set of data": _digest(data),
        }

    def load(self) -> dict[str, Any] | None:
        if not self._file.exists():
            return None
        advice = f"Delete {self.folder} to start again, or choose another output."
        try:
            state: dict[str, Any] = torch.load(self._file, map_location="cpu", weights_only=True)
        except (RuntimeError, OSError, EOFError, pickle.UnpicklingError) as error:
            raise InputError(f"The checkpoint {self._file} is damaged. {advice}") from error
        for part, expected in self._owner.items():
            if state.get("owner", {}).get(part) != expected:
                raise InputError(f"The checkpoint in {self.folder} is of another {part}. {advice}")
        return state

    def save(self, state: dict[str, Any]) -> None:
        with atomic(self._file) as draft:
            torch.save({**state, "owner": self._owner}, draft)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _digest(settings: object) -> str:
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()
