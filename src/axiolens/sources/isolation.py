"""Reading files in a process of their own, so that a crash or a runaway ends only that one."""

import multiprocessing
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar

import psutil

from axiolens.errors import AxiolensError
from axiolens.sources.apart import crashed
from axiolens.sources.dispatch import read_table
from axiolens.sources.limits import TooLargeError
from axiolens.sources.table import Table

Result = TypeVar("Result")

MEMORY, MEMORY_PER_BYTE = 1_000_000_000, 100
SECONDS, BYTES_PER_SECOND = 60, 50_000
"""Of a core's time, so that a busy machine refuses no more than an idle one."""
_WATCH_SECONDS = 0.02
_PLACES = threading.BoundedSemaphore(4)


@cache
def processes() -> Any:
    """How to start a reader. The first call starts the process that readers are copies of.

    That one listens on a socket in the temporary folder, whose path may have about 100 bytes.
    """
    if "forkserver" in multiprocessing.get_all_start_methods():
        from multiprocessing import forkserver

        # A copy of a process that has made the imports starts at once. pyarrow imports pandas,
        # if that is installed, with its first array.
        forkserver.set_forkserver_preload(
            ["axiolens.jobs.inputs", "axiolens.sources.workbooks", "pandas", __name__]
        )
        with suppress(OSError):
            forkserver.ensure_running()
            return multiprocessing.get_context("forkserver")
    return multiprocessing.get_context("spawn")


def isolated(function: Callable[..., Result], *arguments: Any, files: Sequence[Path]) -> Result:
    """Call a function in another process, within limits that grow with the files that it reads.

    Args:
        function: One that can be pickled, as its arguments and its result can.
        arguments: For the function.
        files: The files or folders that it reads.
    """
    size = sum(f.stat().st_size for path in files for f in (path, *path.rglob("*")) if f.is_file())
    name = files[0].name if len(files) == 1 and files[0].is_file() else "one of the files"
    memory = min(MEMORY + MEMORY_PER_BYTE * size, psutil.virtual_memory().total // 2)
    seconds = SECONDS + size / BYTES_PER_SECOND
    ours, theirs = processes().Pipe(duplex=False)
    with _PLACES, ours:
        child = processes().Process(target=_answer, args=(theirs, function, arguments), daemon=True)
        with theirs:
            child.start()
        try:
            while not ours.poll(_WATCH_SECONDS):
                _watch(child.pid, name, memory, seconds)
            result, error = ours.recv()
        except (EOFError, OSError) as ended:
            raise crashed(name) from ended
        finally:
            child.kill()
            child.join()
    if error:
        raise error if isinstance(error, BaseException) else crashed(name)
    return result  # type: ignore[no-any-return]


def read_isolated(path: Path, name: str | None = None) -> Table:
    """`read_table` in another process, for a table that may be held in memory."""
    return isolated(_read_whole, path, name, files=[path])


def _read_whole(path: Path, name: str | None) -> Table:
    table = read_table(path, name=name)
    table.batches = list(table.batches)
    return table


def _answer(pipe: Connection, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends this process
    with suppress(BrokenPipeError):  # the parent has gone
        try:
            pipe.send((function(*arguments), None))
        except (AxiolensError, OSError) as error:
            pipe.send((None, error))
        except BaseException:  # its traceback might quote a text, so it is not printed
            pipe.send((None, True))


def _watch(process: int, name: str, memory: int, seconds: float) -> None:
    with suppress(psutil.Error):  # it has just ended
        child = psutil.Process(process)
        if child.memory_info().rss > memory:
            limit = f"{memory / 1e9:.1f} GB of memory"
        elif sum(child.cpu_times()[:2]) > seconds:
            limit = f"{seconds:,.0f} seconds"
        else:
            return
        raise TooLargeError(f"Reading {name} takes more than {limit}. Split it, or save it as CSV.")
