"""Finding a user's model again by the stamp in a scored frame, which has no sidecar."""

import os
from contextlib import suppress
from pathlib import Path

from axiolens.errors import ModelError
from axiolens.files import atomic, cache_folder
from axiolens.models.folder import SHIPPED, ModelFolder, shipped_models

_PLACES = "model-places"
STAMPED = 8  # digits of a model's hash


def remember(folder: ModelFolder) -> None:
    """Note in the cache where the folder lies. That helps, but scoring does not need it."""
    if folder.path.parent != SHIPPED:
        with suppress(OSError), atomic(cache_folder() / _PLACES / folder.hash[:STAMPED]) as draft:
            draft.write_bytes(os.fsencode(folder.path))


def recall(name: str, short_hash: str) -> ModelFolder | None:
    """The shipped or remembered model with this stamp, if it is still there and unchanged."""
    places = [SHIPPED / name] if name in shipped_models() else []
    if len(short_hash) == STAMPED and short_hash.isalnum():
        with suppress(OSError):
            places.append(Path(os.fsdecode((cache_folder() / _PLACES / short_hash).read_bytes())))
    for place in places:
        with suppress(ModelError):
            if (folder := ModelFolder.open(place)).hash.startswith(short_hash):
                return folder
    return None
