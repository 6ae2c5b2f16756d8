"""Ending the process without leaving users' texts behind."""

import os
import shutil
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import active_children
from multiprocessing.util import get_temp_dir
from pathlib import Path

from axiolens.models.downloads import abandon_downloads
from axiolens.progress import Reporter

_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # no system has all four
    if hasattr(signal, name)
]


@contextmanager
def own_temporary_folder(parent: Path | None = None) -> Iterator[None]:
    """Keep all temporary files, those of libraries too, in a folder that goes with the process.

    uvicorn takes over the signals that it knows, and raises them again after its shutdown.
    The process then ends at once, where Python would wait for a thread that reads a large table.
    """
    folder, usual = tempfile.mkdtemp(prefix="axiolens-", dir=parent), tempfile.tempdir

    def remove() -> None:
        abandon_downloads()
        shutil.rmtree(folder, ignore_errors=True)
        if Path(folder).exists():  # Windows keeps a file that is open
            Reporter().note(f"Could not remove {folder}. It may hold texts, so delete it.")

    def end(number: int, _: object) -> None:
        for reader in active_children():  # it would go on copying texts into the folder
            reader.kill()
        # Python removes the folder of the readers' socket only at a usual exit.
        shutil.rmtree(get_temp_dir(), ignore_errors=True)
        remove()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        os._exit(128 + number)  # the first process of a container outlives that signal

    heeded = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    handlers = {number: signal.signal(number, end) for number in heeded}
    tempfile.tempdir = folder
    try:
        yield
    finally:
        tempfile.tempdir = usual
        remove()
        for number, handler in handlers.items():
            signal.signal(number, handler)
