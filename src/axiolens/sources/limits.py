"""How much a file may unpack to, whether by compression, repeated cells or shared strings."""

from pathlib import Path

from axiolens.errors import InputError

ALLOWANCE = 100_000_000
"""Bytes that a file may unpack to, however small it is."""
MAX_RATIO = 500
MAX_CELLS = 100_000_000
"""In a format that is held in memory."""
MAX_SHEET_ROWS = 1_048_575


class TooLargeError(InputError):
    """A file is past a limit."""


class Budget:
    """Counts what a file has unpacked to so far, and refuses it as soon as that is too much."""

    def __init__(self, path: Path, name: str, advice: str = "Save it as CSV.") -> None:
        self._name, self._advice = name, advice
        self.left = ALLOWANCE + MAX_RATIO * path.stat().st_size

    def check(self, size: int) -> None:
        if size > self.left:
            raise TooLargeError(
                f"{self._name} unpacks to more than the limit of {ALLOWANCE // 10**6} MB plus "
                f"{MAX_RATIO} times its size. {self._advice}"
            )

    def spend(self, size: int) -> None:
        self.check(size)
        self.left -= size


def check_size(kind: str, rows: int, columns: int) -> None:
    """Refuse an output that its format cannot hold."""
    if kind == "xlsx" and rows > MAX_SHEET_ROWS:
        limit = f"An Excel sheet holds {MAX_SHEET_ROWS:,} rows"
    elif kind in ("sav", "dta") and rows * columns > MAX_CELLS:
        limit = f"SPSS and Stata files are written up to {MAX_CELLS:,} cells"
    else:
        return
    raise InputError(f"{limit}. Write a .csv or .parquet file.")
