"""Notes and progress bars, on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from axiolens.errors import Note, as_flag, worded

_LOG_SECONDS = 60


class Reporter:
    """Draws bars on a terminal, and writes a line a minute to a log."""

    def __init__(self, *, quiet: bool = False) -> None:
        from rich.console import Console

        self._console = Console(stderr=True, quiet=quiet, markup=False, highlight=False)

    def note(self, message: Note) -> None:
        self._console.print(worded(message, as_flag), soft_wrap=True, emoji=False)

    @contextmanager
    def bar(
        self, title: str, *, total: int | None = None, done: int = 0
    ) -> Iterator[Callable[[int], None]]:
        """Yield the function that moves the bar on."""
        if not self._console.is_terminal:
            yield self._logger(title, total, done)
            return
        from rich import progress

        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn(),
        )
        with progress.Progress(
            *columns, console=self._console, transient=True, redirect_stdout=False
        ) as bars:
            task = bars.add_task(title, total=total, completed=done)
            yield lambda amount: bars.advance(task, amount)

    def _logger(self, title: str, total: int | None, first: int) -> Callable[[int], None]:
        started = logged = time.monotonic()
        done = first

        def advance(amount: int) -> None:
            nonlocal done, logged
            done += amount
            if time.monotonic() - logged >= _LOG_SECONDS and done > first:
                logged = time.monotonic()
                line = f"{title}: {done:,}"
                if total:
                    left = (logged - started) / (done - first) * (total - done)
                    line += f" of {total:,}, {timedelta(seconds=round(left))} left"
                self.note(line)

        return advance
