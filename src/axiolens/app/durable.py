"""Writes that outlast a loss of power."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from axiolens.files import atomic


@contextmanager
def written(path: Path) -> Iterator[Path]:
    """Yield a draft. After the block it is on disk as `path`, and until then the old file is."""
    with atomic(path) as draft:
        yield draft
        flush(draft)
    flush_folder(path.parent)


def flush(path: Path) -> None:
    with path.open("r+b") as file:
        _sync(file.fileno())


def flush_folder(folder: Path) -> None:
    """A new name is durable only after this. Windows and some network drives cannot do it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # its fsync stops at the drive's own cache
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
