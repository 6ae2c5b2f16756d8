"""The shipped models of earlier releases, for their tables that have come without a sidecar."""

import json
from functools import cache
from importlib.resources import files

from axiolens.scored.sidecar import ModelNote
from axiolens.taxonomy import schwartz


def released_model(name: str, short_hash: str = "") -> ModelNote | None:
    return next((m for m in _models() if m.name == name and m.hash.startswith(short_hash)), None)


@cache
def _models() -> list[ModelNote]:
    stored = json.loads(files(__package__).joinpath("released.json").read_bytes())
    return [ModelNote.model_validate(note | {"taxonomy": schwartz()}) for note in stored]
