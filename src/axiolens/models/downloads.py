"""Unfinished downloads. huggingface_hub resumes none, and leaves them if the process just ends."""

import atexit
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_UNDER_WAY: dict[Path, set[Path]] = {}
"""For each folder that this process downloads into, the files there that are other processes'."""


@contextmanager
def downloading(base_model: str) -> Iterator[None]:
    """Remove what killed downloads of this model have left, and mark this one as ours."""
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = f"models--{base_model.replace('/', '--')}"
    blobs = Path(HF_HUB_CACHE, repository, "blobs")
    for file in blobs.glob("*.incomplete"):
        lock = Path(HF_HUB_CACHE, ".locks", repository, f"{file.name.partition('.')[0]}.lock")
        with suppress(OSError), FileLock(lock, timeout=0):  # a download under way holds it
            file.unlink()
    _UNDER_WAY[blobs] = set(blobs.glob("*.incomplete"))
    try:
        yield
    finally:
        _UNDER_WAY.pop(blobs, None)


@atexit.register
def abandon_downloads() -> None:
    """For a process that ends while another of its threads downloads."""
    for blobs, others in list(_UNDER_WAY.items()):
        for file in set(blobs.glob("*.incomplete")) - others:
            with suppress(OSError):  # Windows keeps an open file, until the next download
                file.unlink()
