"""Splitting the lines of a CSV or TSV file into cells, whichever quoting its writer used."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from axiolens.errors import InputError
from axiolens.sources.cells import MAX_CELL_CHARACTERS
from axiolens.sources.options import Quoting

ONE_COLUMN = "\x1f"
"""A separator that no text holds."""


class Record(NamedTuple):
    above: int
    """How many rows a spreadsheet would show above it."""
    line: int
    cells: list[str]


def read_records(
    name: str, lines: Iterable[str], separator: str, quoting: Quoting, skip: int = 0, start: int = 1
) -> Iterator[Record]:
    """Each record that holds something, after `skip` rows that may hold anything.

    `start` is the number of the first line, for messages.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    consumed: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            consumed.append(line)
            yield line.replace('\\"', '""') if quoting == "backslash" else line

    source, above = remembered(), skip - 1
    quote = None if quoting == "none" else '"'
    with suppress(csv.Error):
        for _ in islice(csv.reader(source, delimiter=separator, quotechar=quote), skip):
            pass
    reader = csv.reader(source, delimiter=separator, quotechar=quote, strict=True)
    while True:
        start, above = start + len(consumed), above + 1
        consumed.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells = _unquoted(f"{name}, line {start}", consumed, separator, error)
        if len(consumed) > 1 and _look_like_rows(consumed, len(cells), separator):
            raise InputError(
                f'{name}, line {start}: a quote (") opens here and closes on line '
                f"{start + len(consumed) - 1}, which would merge rows. Save the table with quoting."
            )
        # A lone "" is how a one-column file says that a cell is blank.
        if cells == [""] or any(map(str.strip, cells)):
            yield Record(above, start, cells)


def _look_like_rows(lines: list[str], width: int, separator: str) -> bool:
    """Whether each line of one record would be a whole row, as between two stray quotes."""
    lines = [line.rstrip("\r\n") for line in lines if line.strip()]
    if width == 1 or len(lines) == 1:
        return False
    if separator == "\t":
        return all(line.count("\t") == width - 1 for line in lines)
    # In prose a comma has a space after it, or stands within a number.
    between_cells = re.compile(re.escape(separator) + r"(?! |\d{3}\b)")
    rows = [between_cells.split(line) for line in lines]
    if any(len(row) < width for row in rows):
        return False
    edge = -1 if lines[0].startswith('"') else 0
    shapes = {re.sub(r"\d+", "0", row[edge]) for row in rows}
    return len(shapes) == 1 or (len(rows) > 2 and all(len(row) == width for row in rows))


def _unquoted(where: str, lines: list[str], separator: str, error: csv.Error) -> list[str]:
    """Read a line such as `"Eye for an eye" is wrong`, from a file that uses no CSV quoting."""
    if "field limit" in str(error):
        raise InputError(
            f"{where}: a cell is longer than the limit of {MAX_CELL_CHARACTERS:,} characters. "
            "Look for a quote that is never closed, or split the text."
        )
    if len(lines) > 1 or lines[0].count('"') % 2:
        raise InputError(f'{where}: a quote (") is never closed. Close it, or write it as "".')
    if separator not in ("\t", ONE_COLUMN) or '\\"' in lines[0]:
        raise InputError(f'{where}: text follows a closing quote. Write quotes in a cell as "".')
    return lines[0].rstrip("\r\n").split(separator)
