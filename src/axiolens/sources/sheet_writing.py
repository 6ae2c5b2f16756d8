"""Writing an xlsx workbook, row by row."""

import math
from datetime import date, datetime, time, timedelta
from itertools import chain
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell

from axiolens.sources import long_cells
from axiolens.sources.arrays import cells_of
from axiolens.sources.cells import cell_text
from axiolens.sources.limits import check_size
from axiolens.sources.table import Table

_EXACT_DIGITS = 15
_CONTINUED = f"Texts too long for a cell go on in the sheet {long_cells.SHEET!r}."


def write_sheet(table: Table, path: Path, scratch: Path) -> None:
    """The rows wait in files in `scratch`, which must not outlive a failure."""
    options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
    book = xlsxwriter.Workbook(path, options)
    sheet, rests, splitter = book.add_worksheet(), None, long_cells.Splitter()
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(table.columns) - 1, 18)
    bold = book.add_format({"bold": True})
    times: dict[type, str] = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss"}
    times[timedelta] = "[h]:mm:ss"
    styles = {kind: book.add_format({"num_format": form}) for kind, form in times.items()}
    batches = (map(cells_of, table.schema, batch.columns) for batch in table.batches)
    rows = (row for columns in batches for row in zip(*columns, strict=True))
    for y, row in enumerate(chain([table.columns], rows)):
        check_size("xlsx", y, len(row))
        for x, cell in enumerate(row):
            if _is_exact_number(cell):
                sheet.write_number(y, x, cell)
            elif type(cell) is bool:
                sheet.write_boolean(y, x, cell)
            elif type(cell) in styles and _is_excel_time(cell):
                sheet.write_datetime(y, x, cell, styles[type(cell)])
            elif text := cell_text(cell):
                first, *others = splitter.parts(text)
                write_text(sheet, y, x, first, None if y else bold)
                for part in others:
                    if rests is None:
                        rests = book.add_worksheet(long_cells.SHEET)
                        rests.write_row(0, 0, long_cells.HEADER, bold)
                        table.note(_CONTINUED)
                    line = rests.dim_rowmax + 1
                    where = [xl_rowcol_to_cell(y, x), text[: long_cells.BEGINNING]]
                    for at, entry in enumerate([*where, part, long_cells.check(first)]):
                        write_text(rests, line, at, entry)
    try:
        book.close()
    except FileCreateError as error:
        raise OSError(*error.args[0].args) from error


def write_text(sheet: Any, y: int, x: int, text: str, style: Any = None) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would pass it on as markup
        sheet.write_rich_string(y, x, text[0], text[1], text[2:], *filter(None, [style]))
    else:
        sheet.write_string(y, x, text, style)


def _is_exact_number(cell: Any) -> bool:
    if isinstance(cell, float):
        return math.isfinite(cell)
    return type(cell) is int and abs(cell) < 10**_EXACT_DIGITS


def _is_excel_time(cell: Any) -> bool:
    """Excel knows no time zones, and no year before 1900 or time below zero."""
    if isinstance(cell, timedelta):
        return 0 <= cell.days < 10**6
    return getattr(cell, "tzinfo", None) is None and getattr(cell, "year", 1901) > 1900
