"""Waiting for a model, whose download goes on in another thread."""

import time
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path

from axiolens.app.progress import Progress, Run
from axiolens.app.scorers import Scorers
from axiolens.models.folder import ModelFolder
from axiolens.server.engine import Engine

_GLANCE_SECONDS = 0.25


def engine_for(run: Run, scorers: Scorers, name: str) -> Engine:
    """A run that is cancelled stops waiting, so that a download holds up no other study."""
    if name == scorers.usual:
        return scorers.engine(name)
    run.show(Progress("Loading the model"))
    folder, total = scorers.folder(name), scorers.to_fetch(name)
    loading, first = scorers.load(name), None
    while not wait([loading], _GLANCE_SECONDS).done:
        if not (missing := scorers.to_fetch(name)):
            run.show(Progress("Preparing the model" if total else "Loading the model"))
            continue
        done, left = min(total, total - missing + _arrived(folder, loading.began)), None
        if first and done > first[1]:
            left = (total - done) * (time.monotonic() - first[0]) / (done - first[1])
        first = first or (time.monotonic(), done)
        run.show(Progress("Downloading the model", done, total, "byte", left))
    return loading.result()


def _arrived(folder: ModelFolder, since: float) -> int:
    """The size of the hub's unfinished file. One from a download that was killed is older."""
    from huggingface_hub.constants import HF_HUB_CACHE

    size = 0
    for member in folder.members():
        blobs = Path(HF_HUB_CACHE, f"models--{member.network.base_model.replace('/', '--')}/blobs")
        for file in blobs.glob("*.incomplete"):
            with suppress(OSError):  # it has just been finished
                if (about := file.stat()).st_mtime >= since:
                    size = max(size, about.st_size)
    return size
