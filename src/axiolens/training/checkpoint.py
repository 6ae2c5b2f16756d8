"""The scratch state from which a killed run goes on."""

import pickle
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

from axiolens.errors import InputError
from axiolens.files import atomic, is_draft
from axiolens.stamps import changed, stamp

_STATE = "state.pt"


class Checkpoint:
    """One file in `folder`, which belongs to one version, recipe and set of data."""

    def __init__(self, folder: Path, *, recipe: object, data: object) -> None:
        if folder.is_file():
            raise InputError(f"{folder} is in the way. Move it, or choose another output.")
        self.folder, self._file = folder, folder / _STATE
        self._stamp = stamp(
            {"version of axiolens": version("axiolens"), "recipe": recipe, "set of data": data}
        )

    def load(self) -> dict[str, Any] | None:
        if not self._file.exists():
            return None
        advice = f"Delete {self._file} to start again, or choose another output."
        try:
            state: dict[str, Any] = torch.load(self._file, map_location="cpu", weights_only=True)
        except (RuntimeError, OSError, EOFError, pickle.UnpicklingError) as error:
            raise InputError(f"The checkpoint {self._file} is damaged. {advice}") from error
        if not isinstance(state, dict) or "owner" not in state:
            raise InputError(f"{self._file} is in the way. Move it, or choose another output.")
        if parts := changed(state["owner"], self._stamp):
            raise InputError(f"The checkpoint in {self.folder} is of another {parts[0]}. {advice}")
        return state

    def save(self, state: dict[str, Any]) -> None:
        with atomic(self._file) as draft:
            torch.save({**state, "owner": self._stamp}, draft)


def remove_checkpoint(folder: Path) -> None:
    """Whatever else the folder holds is the user's, and stays."""
    for entry in folder.glob("*"):
        if entry.name == _STATE or is_draft(entry):
            entry.unlink()
    with suppress(OSError):
        folder.rmdir()
