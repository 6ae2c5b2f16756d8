"""Writing a sheet for coders: as a workbook that is pleasant to code in, or as a plain table."""

import math
import unicodedata
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import pyarrow as pa

from axiolens.errors import InputError, Setting
from axiolens.files import atomic
from axiolens.scored import columns
from axiolens.sources.cells import cell_text
from axiolens.sources.formats import CODEBOOK_SHEET, output_format
from axiolens.sources.sheet_writing import write_text
from axiolens.sources.table import Table
from axiolens.sources.writing import save_table
from axiolens.study.coding.cells import (
    DISAGREEMENT,
    DISPUTED,
    DRAW,
    HOW_TO_MARK,
    HOW_TO_MARK_DIRECTIONS,
    NO_VALUE,
    NOT_ASKED,
    TEXT,
    asks_directions,
)
from axiolens.study.coding.codebook import codebook, instructions
from axiolens.study.findings import Profile
from axiolens.taxonomy import Level, Taxonomy, schwartz

_LONGEST_CELL = 16_000
"""Excel's limit is 32,767 units, of which an emoji takes two."""
_LONGEST_HINT, _LONGEST_HINT_TITLE = 255, 32
_WIDTHS = {TEXT: 60, DISAGREEMENT: 44, columns.ROW: 7, columns.START: 8, columns.QUESTION: 12}
_CODEBOOK_WIDTHS = (28, 44, 44, 64)
_LINE_POINTS, _MOST_POINTS = 15, 409
_PROSE = {"text_wrap": True, "valign": "top", "align": "left"}
_FROM_THE_RIGHT = {"align": "right", "reading_order": 2}
_HEADER = {"bold": True, "bg_color": "#eef1f5", "bottom": 1, "text_wrap": True}


def save_sheet(sheet: pa.Table, taxonomy: Taxonomy, level: Level, path: Path) -> None:
    """Write a sample or its disagreements in the format that the extension asks for."""
    if output_format(path) != "xlsx":
        save_table(Table.of(sheet, "The sheet"), path)
        return
    content = workbook(sheet, taxonomy, level)
    with atomic(path) as draft:
        draft.write_bytes(content)


def save_disagreements(profile: Profile, path: Path) -> None:
    save_sheet(disagreements_of(profile), profile.taxonomy, profile.level, path)


def disagreements_of(profile: Profile) -> pa.Table:
    if not profile.coding or not profile.coding.coded_twice:
        raise InputError(
            Setting("disagreements"),
            " needs two coders' sheets of the same texts in ",
            Setting("coded"),
            ".",
        )
    return profile.coding.disagreements


def workbook(sheet: pa.Table, taxonomy: Taxonomy, level: Level) -> bytes:
    """An xlsx file with the texts on one sheet and the codebook on another."""
    import xlsxwriter

    book = xlsxwriter.Workbook(content := BytesIO(), {"in_memory": True})
    directions = has_directions(sheet)
    _write_texts(book, _with_long_texts_parted(sheet), level, directions)
    page = book.add_worksheet(CODEBOOK_SHEET)
    prose, header = book.add_format(_PROSE), book.add_format(_HEADER)
    for x, width in enumerate(_CODEBOOK_WIDTHS):
        page.set_column(x, x, width)
    told = instructions(directions=directions, own=taxonomy.name != schwartz().name)
    top = len(told) + 1
    for y, instruction in enumerate(told):
        page.write_string(y, 0, instruction)
    guide = codebook(taxonomy, level)
    for y, line in enumerate([list(guide), *zip(*guide.values(), strict=True)]):
        page.set_row(top + y, _height(line, _CODEBOOK_WIDTHS))
        for x, cell in enumerate(line):
            write_text(page, top + y, x, cell, prose if y else header)
    for printed in book.worksheets():
        printed.set_landscape()
        printed.fit_to_pages(1, 0)
    book.close()
    return content.getvalue()


def has_directions(sheet: pa.Table) -> bool:
    if DRAW in sheet.column_names:
        return any(map(asks_directions, sheet[DRAW].to_pylist()))
    return any("opposed by" in said for said in sheet[DISAGREEMENT].to_pylist())


def _write_texts(book: Any, sheet: pa.Table, level: Level, directions: bool) -> None:
    names, last = sheet.column_names, max(len(sheet), 1)
    page = book.add_worksheet("texts")
    hints = {columns.our_column(value.name, names): value.description for value in level.values}
    if NO_VALUE in names:
        hints[names.index(NO_VALUE)] = "The text draws on none of the values."
    prose, header = book.add_format(_PROSE | {"bottom": 4}), book.add_format(_HEADER)
    mirrored = book.add_format(_PROSE | {"bottom": 4} | _FROM_THE_RIGHT)
    box = book.add_format({"align": "center", "valign": "top", "border": 4})
    upright = book.add_format(_HEADER | {"rotation": 90, "align": "center", "border": 1})
    quiet = book.add_format({"font_color": "#767676", "valign": "top"})
    widths = [4 if x in hints else _WIDTHS.get(name, 28) for x, name in enumerate(names)]
    page.set_row(0, 180)
    for y, line in enumerate(Table.of(sheet).rows(), 1):
        page.set_row(y, _height(list(map(cell_text, line)), widths))
    page.freeze_panes(1, names.index(TEXT) + 1)
    for x, (name, cells) in enumerate(zip(names, sheet.columns, strict=True)):
        is_mark = x in hints
        page.set_column(x, x, widths[x])
        write_text(page, 0, x, name, upright if is_mark else header)
        style = box if is_mark else quiet if name == DRAW else prose
        for y, cell in enumerate(cells.to_pylist(), 1):
            if not cell and cell != 0:
                page.write_blank(y, x, None, style)
            elif isinstance(cell, int) or (is_mark and cell not in (DISPUTED, NOT_ASKED)):
                page.write_number(y, x, int(cell), style)
            else:
                write_text(page, y, x, cell, mirrored if _is_right_to_left(cell) else style)
        if is_mark:
            page.data_validation(
                1, x, last, x, _check(name, hints[x], directions and name != NO_VALUE)
            )
    if DISAGREEMENT in names:
        open_question = {"type": "cell", "criteria": "==", "value": f'"{DISPUTED}"'}
        yellow = book.add_format({"bg_color": "#ffe699"})
        page.conditional_format(1, 0, last, len(names) - 1, open_question | {"format": yellow})


def _height(cells: Sequence[str], widths: Sequence[int]) -> int:
    """LibreOffice does not fit a row to its wrapped text when it opens the file."""
    lines = max(
        sum(math.ceil(1.1 * _width(line) / width) or 1 for line in cell.split("\n"))
        for cell, width in zip(cells, widths, strict=False)
    )
    return min(_LINE_POINTS * lines + 4, _MOST_POINTS)


def _width(line: str) -> int:
    """A Chinese, Japanese or Korean character takes the room of two."""
    return len(line) + sum(unicodedata.east_asian_width(c) in ("W", "F") for c in line)


def _is_right_to_left(text: str) -> bool:
    """By its first letter, as a browser decides."""
    directions = map(unicodedata.bidirectional, text)
    return next((d for d in directions if d in ("L", "R", "AL")), "L") != "L"


def _check(name: str, hint: str, directions: bool) -> dict[str, Any]:
    return {
        **{"validate": "integer", "criteria": "between", "minimum": -int(directions), "maximum": 1},
        "input_title": name[:_LONGEST_HINT_TITLE],
        "input_message": hint[:_LONGEST_HINT] or "1 if the text draws on this value.",
        "error_message": HOW_TO_MARK_DIRECTIONS if directions else HOW_TO_MARK,
    }


def _with_long_texts_parted(sheet: pa.Table) -> pa.Table:
    """A text that is too long for a cell goes on in further columns."""
    for position, field in reversed(list(enumerate(sheet.schema))):
        cells = [c or "" for c in sheet[position].to_pylist()] if field.type == pa.string() else []
        starts = range(0, max(map(len, cells), default=0), _LONGEST_CELL)
        for part, start in enumerate(starts if len(starts) > 1 else ()):
            piece = pa.array([cell[start : start + _LONGEST_CELL] for cell in cells])
            if part:
                sheet = sheet.add_column(position + part, f"{field.name}, part {part + 1}", piece)
            else:
                sheet = sheet.set_column(position, field.name, piece)
    return sheet
