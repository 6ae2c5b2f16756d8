"""Reading CSV and TSV files as people, spreadsheets and R save them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa

from axiolens.errors import InputError, Setting, listing
from axiolens.sources.arrays import LABEL, saying
from axiolens.sources.cells import Row
from axiolens.sources.header import (
    SAMPLE_ROWS,
    find_header,
    header_position,
    names_a_column,
    names_columns,
)
from axiolens.sources.options import ReadOptions
from axiolens.sources.records import ONE_COLUMN, Record, read_records
from axiolens.sources.table import Table, check_width
from axiolens.sources.text import read_lines

_SEPARATORS = ",;\t|"
_SAMPLE_CHARACTERS = 1_000_000
_MOST_LINES = 3
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_SPACED_NAMES = re.compile(r'"[^"]*"( "[^"]*")+\s*')  # the default of R's write.table


def read_delimited(
    path: Path, name: str, options: ReadOptions, expected: Sequence[str], usual_separator: str
) -> Table:
    sample = _sample(path, name, options)
    hint = _EXCEL_HINT.fullmatch(sample[0]) if sample else None
    separator = hint[1] if hint else _find_separator(sample, usual_separator, expected)

    def records() -> Iterator[Record]:
        lines = read_lines(path, name, options.encoding)
        return read_records(name, chain("\n", islice(lines, 1, None)) if hint else lines, separator)

    first = _first_rows(records())
    check_width(name, max(map(len, first), default=0))
    _name_row_names(first, sample, separator)
    if options.header_rows is None and _lack_quotes(first):
        first = first[:1]  # so that the header is not taken for a title over wider rows
    header = find_header(name, first, expected, options.header_rows)
    width = len(header.names)
    header_rows = first[: header.end][-3:] if width > 1 else []

    def rows() -> Iterator[Row]:
        short: list[int] = []
        for line, cells in islice(records(), header.end, None):
            if cells in header_rows:
                table.note(f"{name}: passed over the header where it is repeated further down")
            elif len(cells) == width:
                yield cells
            elif not any(map(str.strip, cells[width:])):
                if len(cells) < width and len(short) < _MOST_LINES:
                    short.append(line)
                yield cells[:width] + [""] * (width - len(cells))
            else:
                raise InputError(
                    f"{name}, line {line}: {len(cells)} cells under a header of {width}. Put "
                    "quotes around text that holds the separator, or check ",
                    Setting("header_rows"),
                    ".",
                )
        if short:
            table.note(
                f"{name}: some rows have fewer cells than the header, as on line "
                f"{listing(short)}. If a text with a line break was saved without quotes, it is "
                "cut there: save the table again with quoting."
            )

    columns = zip(header.names, header.labels, strict=True)
    schema = pa.schema(saying(pa.field(n, pa.string()), LABEL, label) for n, label in columns)
    table = Table.from_rows(name, schema, rows)
    table.notes += header.notes
    return table


def holds_a_table(path: Path, name: str, options: ReadOptions, expected: Sequence[str]) -> bool:
    """Whether a `.txt` file is a table, as Excel saves one, and not prose or a transcript."""
    sample = _sample(path, name, options)
    separator = _find_separator(sample, "\t", expected)
    rows = _parsed(sample, separator)
    rows = rows[header_position(rows, expected) :] if rows else []
    if len(rows) < 2 or len(rows[0]) < 2:
        return False
    names = rows[0]
    known = any(names_a_column(cell, expected) for cell in names)
    if _share_fitting(rows) < (0.5 if known else 0.9):
        return False
    if separator != "\t" and all(cell[:1] == " " for row in rows for cell in row[1:]):
        return False  # a space after each comma tells of prose
    if separator == " " or known:
        return all(len(cell.split()) <= 3 for cell in names) or separator == "\t"
    speakers = any(row[0] == names[0] for row in rows[1:]) or names[0].endswith(":")
    short = all(0 < len(cell.split()) <= 3 for cell in names)
    indented = not any(row[0] for row in rows)
    return separator == "\t" and not (speakers or indented) and (short or len(names) > 2)


def _sample(path: Path, name: str, options: ReadOptions) -> list[str]:
    lines, size = [], 0
    for line in islice(read_lines(path, name, options.encoding), SAMPLE_ROWS):
        lines.append(line)
        if (size := size + len(line)) > _SAMPLE_CHARACTERS and len(lines) > 20:
            break
    return lines


def _first_rows(records: Iterator[Record]) -> list[list[str]]:
    rows, size = [], 0
    for _, cells in islice(records, SAMPLE_ROWS):
        rows.append(cells)
        if (size := size + sum(map(len, cells))) > _SAMPLE_CHARACTERS and len(rows) > 20:
            break
    return rows


def _parsed(sample: list[str], separator: str) -> list[list[str]]:
    rows = []
    with suppress(InputError):  # a wrong separator, or the sample ends inside a quoted cell
        for _, cells in read_records("", sample, separator):
            rows.append(cells)
    _name_row_names(rows, sample, separator)
    return rows


def _find_separator(sample: list[str], usual: str, expected: Sequence[str]) -> str:
    """The separator that gives a header of known names, and rows as wide as that header."""
    if sample and _SPACED_NAMES.fullmatch(sample[0]):
        return " "

    def fit(separator: str) -> tuple[bool, float, bool]:
        if not (rows := _parsed(sample, separator)):
            return False, -1, False
        rows = rows[header_position(rows, expected) :]
        known = any(names_a_column(cell, expected) for cell in rows[0])
        if separator == ONE_COLUMN:
            return known, 0.5, False
        # With no header to go by, a space after each comma tells of prose.
        prose = not known and all(cell[:1] == " " for row in rows for cell in row[1:])
        if len(rows[0]) == 1 or (prose and len(" ".join(rows[0]).split()) > 2 * len(rows[0])):
            return False, -1, False
        share = _share_fitting(rows)
        if separator == usual and not any(cell[:1] == " " for cell in rows[0]):
            share = max(share, 0.6)  # rows that do not fit then get their error, not one column
        return known, share, separator == usual

    return max(ONE_COLUMN + _SEPARATORS, key=fit)


def _lack_quotes(rows: list[list[str]]) -> bool:
    """Whether most rows are wider than the first only by the commas in their sentences."""
    widths = {sum(cell[:1] != " " for cell in row) for row in rows}
    wider = sum(len(row) > len(rows[0]) for row in rows)
    return 2 * wider >= len(rows) > 0 and widths == {len(rows[0])} and len(rows[0]) > 1


def _share_fitting(rows: list[list[str]]) -> float:
    width = len(rows[0])
    return sum(len(row) >= width and not any(row[width:]) for row in rows) / len(rows)


def _name_row_names(rows: list[list[str]], sample: list[str], separator: str) -> None:
    """R's write.table gives every row a name, and the header no cell above these: add that cell."""
    known = (at for at in range(min(10, len(rows))) if names_columns(rows, at))
    header, *data = rows[next(known, 0) :] or [[]]
    if (
        (separator == "\t" or any(line.startswith('"') for line in sample))
        and all(len(row) == len(header) + 1 for row in data)
        and any(row[-1] for row in data)
        and len({row[0] for row in data}) == len(data)
        and (len(header) > 1 or data[0][0].isdigit())
    ):
        header.insert(0, "")
