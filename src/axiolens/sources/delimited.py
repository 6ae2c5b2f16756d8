"""Reading CSV and TSV files as people, spreadsheets and R save them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path

import pyarrow as pa

from axiolens.errors import InputError, Note, Setting, listing
from axiolens.sources.arrays import LABEL, with_metadata
from axiolens.sources.cells import Row
from axiolens.sources.header import (
    SAMPLE_ROWS,
    find_header,
    header_of,
    header_position,
    names_a_column,
    names_columns,
)
from axiolens.sources.options import Description, Quoting
from axiolens.sources.records import ONE_COLUMN, Record, read_records
from axiolens.sources.table import Table, check_width
from axiolens.sources.text import read_lines, read_pieces

_SEPARATORS = ",;\t|"
_QUOTINGS: tuple[Quoting, ...] = ("doubled", "backslash", "none")
_SAMPLE_CHARACTERS = 1_000_000
_MOST_LINES = 3
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_SPACED_NAMES = re.compile(r'"[^"]*"( "[^"]*")+\s*')  # the default of R's write.table


def describe_delimited(
    path: Path, name: str, given: Description, expected: Sequence[str]
) -> tuple[Description, list[Note]]:
    sample = _sample(path, name, given)
    hint = _EXCEL_HINT.fullmatch(next(read_lines(path, name, given.encoding), ""))
    usual = "," if given.kind == "csv" else "\t"
    found = replace(given, separator=hint[1] if hint else _find_separator(sample, usual, expected))
    found = replace(found, quoting=_find_quoting(path, name, found))
    first = _first(_records(path, name, found))
    rows = [record.cells for record in first]
    check_width(name, max(map(len, rows), default=0))
    found = replace(found, row_names=_name_row_names(rows, sample, found.separator))
    if given.header_rows is None and _lack_quotes(rows):
        first = first[:1]  # so that the header is not taken for a title over wider rows
    return find_header(name, [(record.above, record.cells) for record in first], expected, found)


def read_delimited(path: Path, name: str, description: Description) -> Table:
    count = description.header_rows or 0
    first = [record.cells for record in _first(_records(path, name, description))]
    if description.row_names and count and first:
        first[0].insert(0, "")
    names, labels = header_of(first, count)
    width = len(names)
    header_rows = first[:count][-3:] if width > 1 else []

    def rows() -> Iterator[Row]:
        short: list[int] = []
        for _, line, cells in islice(_records(path, name, description), count, None):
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
                    " and ",
                    Setting("skip_rows"),
                    ".",
                )
        if short:
            table.note(
                f"{name}: some rows have fewer cells than the header, as on line "
                f"{listing(short)}. If a text with a line break was saved without quotes, it is "
                "cut there: save the table again with quoting."
            )

    columns = zip(names, labels, strict=True)
    schema = pa.schema(with_metadata(pa.field(n, pa.string()), LABEL, q) for n, q in columns)
    table = Table.from_rows(name, schema, rows)
    return table


def holds_a_table(path: Path, name: str, given: Description, expected: Sequence[str]) -> bool:
    """Whether a `.txt` file is a table, as Excel saves one, and not prose or a transcript."""
    sample = _sample(path, name, given)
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


def _records(path: Path, name: str, how: Description) -> Iterator[Record]:
    hinted = bool(_EXCEL_HINT.fullmatch(next(read_lines(path, name, how.encoding), "")))
    lines = islice(read_lines(path, name, how.encoding), hinted, None)
    return read_records(name, lines, how.separator, how.quoting, how.skip_rows or 0, 1 + hinted)


def _sample(path: Path, name: str, given: Description) -> list[str]:
    lines, size, skip = [], 0, given.skip_rows or 0
    for line in islice(read_lines(path, name, given.encoding), skip, skip + SAMPLE_ROWS):
        lines.append(line)
        if (size := size + len(line)) > _SAMPLE_CHARACTERS and len(lines) > 20:
            break
    return lines


def _first(records: Iterator[Record]) -> list[Record]:
    first, size = [], 0
    for record in islice(records, SAMPLE_ROWS):
        first.append(record)
        if (size := size + sum(map(len, record.cells))) > _SAMPLE_CHARACTERS and len(first) > 20:
            break
    return first


def _find_quoting(path: Path, name: str, how: Description) -> Quoting:
    """The usual quoting, unless the file breaks its rules anywhere and keeps another's."""
    others: set[Quoting] = set()
    last = ""
    for piece in read_pieces(path, name, how.encoding):
        if '\\"' in last + piece:
            others.add("backslash")  # as R's write.table has it
        if how.separator == "\t" and '"' in piece:
            others.add("none")
        last = piece[-1:]
    for quoting in (how.quoting, *sorted(others)) if others else ():
        with suppress(InputError):
            records = _records(path, name, replace(how, quoting=quoting))
            widths = [width for width, _ in groupby(len(record.cells) for record in records)]
            # Without quotes a line is a row, so only a title may be narrower than what follows.
            if quoting != "none" or widths == sorted(widths):
                return quoting
    return how.quoting  # reading it tells where it breaks


def _parsed(sample: list[str], separator: str) -> list[list[str]]:
    """Up to where a wrong separator shows, or the sample ends inside a quoted cell."""
    tries: list[list[list[str]]] = []
    for quoting in _QUOTINGS[: 3 if separator == "\t" else 2]:
        rows: list[list[str]] = []
        tries.append(rows)
        with suppress(InputError):
            rows.extend(record.cells for record in read_records("", sample, separator, quoting))
            break
    _name_row_names(rows := max(tries, key=len), sample, separator)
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


def _name_row_names(rows: list[list[str]], sample: list[str], separator: str) -> bool:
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
        return True
    return False
