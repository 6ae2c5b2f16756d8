"""Reading CSV and TSV files as people and spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from axiolens.errors import InputError
from axiolens.tables.header import header_position, names_a_column, title_note
from axiolens.tables.table import MAX_CELL_CHARACTERS, Row, Table

_SEPARATORS = ",;\t|"
_ONE_COLUMN = "\x1f"  # a separator that no text holds
_SAMPLE_LINES = 200
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)

Record = tuple[int, list[str]]


def read_delimited(
    name: str, lines: Iterator[str], *, usual_separator: str, expected: Sequence[str] = ()
) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])):
        separator, sample[0] = hint[1], "\n"
    else:
        separator = _find_separator(sample, usual_separator, expected)
    records = _records(name, chain(sample, lines), separator)
    first = list(islice(records, _SAMPLE_LINES))
    if not first:
        raise InputError(f"{name} is empty. It needs a header line and a row for each text.")
    position = header_position([cells for _, cells in first], expected)
    columns = first[position][1]
    rows = _rows(name, chain(first[position + 1 :], records), len(columns))
    return Table(name, columns, rows, notes=title_note(name, [c for _, c in first[:position]]))


def _find_separator(sample: list[str], usual: str, expected: Sequence[str]) -> str:
    """The separator that gives a header of known names, and rows as wide as that header."""

    def fit(separator: str) -> tuple[bool, float, bool]:
        rows = []
        with suppress(InputError):  # a wrong separator, or the sample ends inside a quoted cell
            for _, cells in _records("", sample, separator):
                rows.append(cells)
        if not rows:
            return False, -1, False
        rows = rows[header_position(rows, expected) :]
        known = any(names_a_column(cell, expected) for cell in rows[0])
        if separator == _ONE_COLUMN:
            return known, 0.5, False
        if len(rows[0]) == 1:
            return False, -1, False
        width = len(rows[0])
        fitting = sum(len(row) >= width and not any(row[width:]) for row in rows)
        return known, fitting / len(rows), separator == usual

    return max(_ONE_COLUMN + _SEPARATORS, key=fit)


def _records(name: str, lines: Iterable[str], separator: str) -> Iterator[Record]:
    """Each non-empty record, with the line that it starts on."""
    consumed: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            consumed.append(line)
            yield line

    reader = csv.reader(remembered(), delimiter=separator, strict=True)
    while True:
        start = reader.line_num + 1
        consumed.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells = _unquoted(f"{name}, line {start}", consumed, separator, error)
        if separator == "\t" and _look_like_rows(consumed, len(cells)):
            raise InputError(
                f'{name}, line {start}: a quote (") opens here and closes on line '
                f"{reader.line_num}, which would merge rows. Save the table with quoting."
            )
        # A lone "" is how a one-column file says that a cell is blank.
        if cells == [""] or any(cell.strip() for cell in cells):
            yield start, cells


def _look_like_rows(lines: list[str], width: int) -> bool:
    """Each line of one record has all its tabs, as where a quotation runs over several rows."""
    return len(lines) > 1 and width > 1 and all(line.count("\t") == width - 1 for line in lines)


def _unquoted(where: str, lines: list[str], separator: str, error: csv.Error) -> list[str]:
    """Read a line such as `"Eye for an eye" is wrong`, from a file that uses no CSV quoting."""
    if "field limit" in str(error):
        raise InputError(
            f"{where}: a cell is longer than the limit of {MAX_CELL_CHARACTERS:,} characters. "
            "Look for a quote that is never closed, or split the text."
        )
    if len(lines) > 1 or lines[0].count('"') % 2:
        raise InputError(f'{where}: a quote (") is never closed. Close it, or write it as "".')
    if separator not in ("\t", _ONE_COLUMN):
        raise InputError(f'{where}: text follows a closing quote. Write quotes in a cell as "".')
    return lines[0].rstrip("\r\n").split(separator)


def _rows(name: str, records: Iterable[Record], width: int) -> Iterator[Row]:
    for line, cells in records:
        if any(cell.strip() for cell in cells[width:]):
            raise InputError(
                f"{name}, line {line}: {len(cells)} cells under a header of {width}. "
                "Put quotes around text that holds the separator."
            )
        yield cells[:width] + [""] * (width - len(cells))
