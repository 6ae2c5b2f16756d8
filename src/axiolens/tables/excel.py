"""Excel workbooks, streamed in both directions."""

import math
import pickle
import re
import tempfile
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import date, datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from axiolens.errors import InputError, suggestion
from axiolens.files import scratch_folder
from axiolens.tables.header import header_position, title_note
from axiolens.tables.table import Row, Table, cell_text, column_types, encodable, filled
from axiolens.taxonomy import name_key

MAX_UNPACKED_BYTES = 2_000_000_000
MAX_ROWS = 1_048_575
LONG_CELLS = "axiolens long cells"
"""The sheet that holds the rest of each text that is too long for one of Excel's cells."""
_CELL_UNITS = 32_767
_EXACT_DIGITS = 15


def read_sheet(path: Path, name: str, wanted: str | None, expected: Sequence[str]) -> Table:
    """The rows wait in a temporary file, since a column's type is known only after the last."""
    import openpyxl

    spool = tempfile.TemporaryFile()  # noqa: SIM115 (closed when its rows have been read)
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{name} unpacks to more than the limit of 2 GB. Save it as CSV.")
        with (
            warnings.catch_warnings(action="ignore"),  # of styles that openpyxl does not know
            path.open("rb") as file,
            closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            return _spooled(name, _rows(book, _choose(book, name, wanted)), expected, spool)
    except InputError:
        raise
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, TypeError) as error:
        raise InputError(
            f"{name} is damaged, has a password or is not an xlsx workbook. Save it again as "
            "xlsx or CSV."
        ) from error


def _choose(book: Any, name: str, wanted: str | None) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets if sheet.title != LONG_CELLS}
    for sheet in sheets.values():
        sheet.reset_dimensions()  # some programs state them wrongly, which would hide rows
    if wanted is not None:
        for title, sheet in sheets.items():
            if name_key(title) == name_key(wanted):
                return sheet
        raise InputError(f"{name} has no sheet {wanted!r}. {suggestion(wanted, sheets)}")
    used = [
        title
        for title, sheet in sheets.items()
        if sheet.sheet_state == "visible" and any(map(filled, sheet.values))
    ]
    if len(used) > 1:
        raise InputError(
            f"{name} has several sheets. Name one with --sheet. {suggestion('', used)}"
        )
    return sheets[used[0]] if used else book.worksheets[0]


def _rows(book: Any, sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    rests = defaultdict(list)
    if LONG_CELLS in book:
        for address, beginning, part in book[LONG_CELLS].iter_rows(min_row=2, values_only=True):
            rests[address, unescape(beginning)].append(unescape(part))

    def content(cell: Any) -> Any:
        value = cell.value
        if isinstance(value, str):
            value = unescape(value)
            rest = rests.get((cell.coordinate, value[:100]), ()) if rests else ()
            return "".join([value, *rest])
        if type(value) is int and re.fullmatch("00+", cell.number_format):
            return str(value).zfill(len(cell.number_format))  # an id such as 007
        return value.date() if isinstance(value, datetime) and value.time() == time() else value

    for cells in sheet.iter_rows():
        row = list(map(content, cells))
        while row and row[-1] in (None, ""):
            row.pop()
        if filled(row):
            yield row


def _spooled(name: str, rows: Iterator[Row], expected: Sequence[str], spool: IO[bytes]) -> Table:
    first = list(islice(rows, 200))
    if not first:
        raise InputError(f"{name} is empty. It needs a header and a row for each text.")
    position = header_position(first, expected)
    columns = list(map(cell_text, first[position]))
    seen: list[set[type]] = [set() for _ in columns]
    count = 0
    for row in chain(first[position + 1 :], rows):
        seen += [set() for _ in range(len(row) - len(seen))]
        for kinds, cell in zip(seen, row, strict=False):
            kinds.add(type(cell))
        pickle.dump(row, spool)
        count += 1
    columns += [""] * (len(seen) - len(columns))

    def replayed() -> Iterator[Row]:
        with spool:
            spool.seek(0)
            for row in (pickle.load(spool) for _ in range(count)):
                yield row + [None] * (len(columns) - len(row))

    return Table(
        name, columns, replayed(), column_types(columns, seen), title_note(name, first[:position])
    )


def write_sheet(table: Table, path: Path) -> None:
    with scratch_folder() as scratch:  # the rows wait in files, which must not outlive a failure
        _write_book(table, path, scratch)


def _write_book(table: Table, path: Path, scratch: Path) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError
    from xlsxwriter.utility import xl_rowcol_to_cell

    options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
    book = xlsxwriter.Workbook(path, options)
    sheet, rests = book.add_worksheet(), None
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(table.columns) - 1, 18)
    bold = book.add_format({"bold": True})
    times = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss"}
    styles = {kind: book.add_format({"num_format": form}) for kind, form in times.items()}
    for y, row in enumerate(chain([table.columns], table.rows)):
        check_row_count(y)
        for x, cell in enumerate(row):
            if type(cell) is bool:
                sheet.write_boolean(y, x, cell)
            elif _is_exact_number(cell):
                sheet.write_number(y, x, cell)
            elif type(cell) in styles and _is_excel_time(cell):
                sheet.write_datetime(y, x, cell, styles[type(cell)])
            elif text := encodable(cell_text(cell)):
                first, *others = _parts(text)
                _write_text(sheet, y, x, first, None if y else bold)
                for part in others:
                    if rests is None:
                        rests = book.add_worksheet(LONG_CELLS)
                        rests.write_row(0, 0, ["cell", "begins with", "goes on with"], bold)
                        table.notes.append(
                            f"Texts too long for a cell go on in the sheet {LONG_CELLS!r}."
                        )
                    line = rests.dim_rowmax + 1
                    for at, entry in enumerate([xl_rowcol_to_cell(y, x), text[:100], part]):
                        _write_text(rests, line, at, entry)
    try:
        book.close()
    except FileCreateError as error:
        raise OSError(*error.args[0].args) from error


def check_row_count(rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"An Excel sheet holds {MAX_ROWS:,} rows. Write a .csv or .parquet file.")


def _write_text(sheet: Any, y: int, x: int, text: str, style: Any = None) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would pass it on as markup
        sheet.write_rich_string(y, x, text[0], text[1], text[2:])
    else:
        sheet.write_string(y, x, text, style)


def _parts(text: str) -> list[str]:
    """Excel counts a character beyond the basic plane, such as an emoji, twice."""
    size = _CELL_UNITS if max(text) <= "\uffff" else _CELL_UNITS // 2
    return [text[start : start + size] for start in range(0, len(text), size)]


def _is_exact_number(cell: Any) -> bool:
    if isinstance(cell, float):
        return math.isfinite(cell)
    return isinstance(cell, int) and abs(cell) < 10**_EXACT_DIGITS


def _is_excel_time(cell: Any) -> bool:
    """Excel knows no time zones, and no year before 1900."""
    return getattr(cell, "tzinfo", None) is None and getattr(cell, "year", 1901) > 1900
