"""Reading one sheet of an xlsx, xls or ods workbook."""

import errno
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any
from xml.parsers import expat

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter.utility import xl_rowcol_to_cell

from axiolens.errors import InputError, Note, Setting, listing, suggestion
from axiolens.sources import long_cells
from axiolens.sources.archives import ZIP_DAMAGE
from axiolens.sources.arrays import LABEL, CellTypes, with_metadata
from axiolens.sources.cells import Row, filled
from axiolens.sources.formats import CODEBOOK_SHEET, unreadable
from axiolens.sources.header import SAMPLE_ROWS, Numbered, find_header, header_of
from axiolens.sources.limits import MAX_CELLS, Budget, TooLargeError
from axiolens.sources.options import Description
from axiolens.sources.sheet_facts import SheetFacts, facts_of_ods, facts_of_xls, facts_of_xlsx
from axiolens.sources.table import BATCH_ROWS, Table, batches_of
from axiolens.taxonomy import name_key

MAX_UNPACKED_BYTES = 2_000_000_000
_SPARSE_CELLS = 10_000_000  # calamine keeps the empty cells between filled ones in memory too
_ODS = "content.xml"
_ERROR = "#N/A"  # calamine does not say which error a cell holds
_DAMAGE = (
    *(CalamineError, expat.ExpatError, *ZIP_DAMAGE),
    *(LookupError, ValueError, SyntaxError, OverflowError, RuntimeError, StopIteration),
)


def describe_workbook(
    path: Path, name: str, given: Description, expected: Sequence[str]
) -> tuple[Description, list[Note]]:
    with _opened(path, name) as book:
        title = _choose(path, name, book, given.sheet)
        first = list(islice(_Sheet(path, name, book, title).rows(given.skip_rows), SAMPLE_ROWS))
    return find_header(name, first, expected, replace(given, sheet=title))


def read_workbook(path: Path, name: str, description: Description) -> Table:
    count = description.header_rows or 0

    def rows(start: int, stop: int | None = None) -> Iterator[Row]:
        return (row for _, row in islice(sheet.rows(description.skip_rows), start, stop))

    with _opened(path, name) as book:
        sheet = _Sheet(path, name, book, _choose(path, name, book, description.sheet))
        names, labels = header_of(list(rows(0, SAMPLE_ROWS)), count)
        types, data = [CellTypes() for _ in names], rows(count)
        while block := list(islice(data, BATCH_ROWS)):
            width = max(map(len, block))
            types += [CellTypes() for _ in range(width - len(types))]
            for found, cells in zip(types, zip(*_padded(block, width), strict=True), strict=False):
                found.add(cells)
    blanks = [""] * (len(types) - len(names))
    columns = zip(types, names + blanks, labels + blanks, strict=True)
    schema = pa.schema(with_metadata(found.field(n), LABEL, label) for found, n, label in columns)
    budget, batches = Budget(path, name), []
    for batch in batches_of(_padded(rows(count), len(types)), schema):
        budget.spend(batch.nbytes)  # a merged cell is there once for each of its rows
        batches.append(batch)
    return Table(name, schema, batches, sheet.notes())


@contextmanager
def _opened(path: Path, name: str) -> Iterator[CalamineWorkbook]:
    try:
        _check_size(path, name)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            yield book
    except InputError:
        raise
    except BaseException as error:  # a panic in calamine is no Exception, and cannot be imported
        bad_offset = isinstance(error, OSError) and error.errno in (None, errno.EINVAL)
        if isinstance(error, _DAMAGE) or bad_offset or type(error).__name__ == "PanicException":
            raise unreadable(path, name, "an xlsx, xls or ods workbook") from error
        raise


class _Sheet:
    def __init__(self, path: Path, name: str, book: CalamineWorkbook, title: str) -> None:
        self._name, self._facts = name, _checked_facts(path, name, title)
        if self._facts.bad_dates:
            book = CalamineWorkbook.from_filelike(_without_bad_dates(path, self._facts))
        self._sheet = book.get_sheet_by_name(title, load_merged_cells=self._facts.merged is None)
        sequels = []
        if long_cells.SHEET in book.sheet_names:
            _checked_facts(path, name, long_cells.SHEET)
            sequels = _cells_of(book, long_cells.SHEET)[1:]
        self._sequels = long_cells.Sequels(sequels)
        self._hidden: set[int] = set()
        self._uncalculated = set(self._facts.formulas)

    def rows(self, skip: int | None) -> Iterator[Numbered]:
        """The rows that hold something, each up to its last filled cell."""
        if self._sheet.start is None:
            return
        left = self._sheet.start[1]
        merges: dict[int, list[tuple[int, int]]] = {}
        if (merged := self._facts.merged) is None:  # calamine refuses to be asked about ods
            merged = self._sheet.merged_cell_ranges or []
        for (top, x), (bottom, _) in merged:
            merges.setdefault(top, []).append((x - left, bottom))
        spreading: list[tuple[int, int, Any]] = []
        # calamine gives the empty rows above the first cell, but not the columns to its left.
        for y, cells in enumerate(self._sheet.iter_rows()):
            row = [self._content(cell, y, x) for x, cell in enumerate(cells, left)]
            spreading = [entry for entry in spreading if entry[1] >= y]
            spreading += [(x, end, row[x]) for x, end in merges.get(y, ()) if 0 <= x < len(row)]
            if y >= (skip or 0) and filled(row):
                for x, _, cell in spreading:
                    row[x] = cell
                while row and row[-1] is None:
                    row.pop()
                if y in self._facts.hidden_rows:
                    self._hidden.add(y)
                yield y, row

    def notes(self) -> list[Note]:
        """Known once the rows have been read."""
        notes: list[Note] = []
        if self._hidden:
            notes.append(
                f"{self._name}: {len(self._hidden):,} hidden rows count too, since a filter only "
                "hides them. To leave them out, delete them."
            )
        if self._uncalculated:
            cells = listing((xl_rowcol_to_cell(*cell) for cell in sorted(self._uncalculated)), 3)
            notes.append(
                f"{self._name}: the formulas in {cells} have no stored value, and count as empty. "
                "Open the workbook in a spreadsheet program and save it again."
            )
        if self._facts.bad_dates:
            cells = listing((xl_rowcol_to_cell(*cell) for cell in self._facts.bad_dates), 3)
            notes.append(f"{self._name}: the dates in {cells} are out of range, and count as empty")
        if self._sequels.doubtful:
            notes.append(
                f"{self._name}: some long texts begin alike, so their rest was found by their "
                "cells' addresses. If the rows were sorted, those texts may be cut or mixed up."
            )
        return notes

    def _content(self, cell: Any, y: int, x: int) -> Any:
        if self._uncalculated and cell != "":
            self._uncalculated.discard((y, x))
        if self._facts.bad_dates and (y, x) in self._facts.bad_dates:
            return None
        if type(cell) is str:
            if len(cell) >= long_cells.SHORTEST_PART:
                return self._sequels.whole(cell, xl_rowcol_to_cell(y, x))
            if (y, x) in self._facts.errors:
                return _ERROR
            return cell or None
        if type(cell) is float and cell.is_integer() and abs(cell) < 2**63:
            cell = int(cell)
        if type(cell) is int and (digits := self._facts.padded.get((y, x))):
            return str(cell).zfill(digits)
        return cell


def _padded(rows: Iterable[Row], width: int) -> Iterator[Row]:
    return (row + [None] * (width - len(row)) for row in rows)


def sheet_names(path: Path) -> list[str]:
    """The sheets to choose from. A file that cannot be read has none."""
    try:
        with _opened(path, path.name) as book:
            return list(_sheets(book))
    except InputError:
        return []


def _sheets(book: CalamineWorkbook) -> dict[str, bool]:
    """Whether each is visible."""
    return {
        sheet.name: sheet.visible == SheetVisibleEnum.Visible
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
        and sheet.name not in (long_cells.SHEET, CODEBOOK_SHEET)
    }


def _choose(path: Path, name: str, book: CalamineWorkbook, wanted: str | None) -> str:
    sheets = _sheets(book)
    if wanted is not None:
        for title in sorted(sheets, key=lambda title: title != wanted):
            if name_key(title) == name_key(wanted):
                return title
        raise InputError(f"{name} has no sheet {wanted!r}. {suggestion(wanted, sheets)}")
    used = [title for title, visible in sheets.items() if visible]
    if len(used) > 1:
        used = [title for title in used if _is_used(path, name, book, title)]
    if len(used) > 1:
        advice = f": {listing(used, 25)}."
        raise InputError(f"{name} has several sheets. Name one with ", Setting("sheet"), advice)
    if not sheets:
        raise InputError(f"{name} has no sheet with cells.")
    return (used or list(sheets))[0]


def _is_used(path: Path, name: str, book: CalamineWorkbook, title: str) -> bool:
    try:
        facts = _checked_facts(path, name, title)
    except TooLargeError:
        return True
    if facts.height * facts.width > SAMPLE_ROWS * 100 or facts.bad_dates:
        return True
    return any(map(filled, _cells_of(book, title)))


def _check_size(path: Path, name: str) -> None:
    """Before calamine opens it, and so loads all of an ods or xls file."""
    parts = _parts(path)
    size = sum(parts.values()) or path.stat().st_size
    if size > MAX_UNPACKED_BYTES:
        raise TooLargeError(f"{name} unpacks to more than the limit of 2 GB. Save it as CSV.")
    Budget(path, name).check(size)
    sheets = _scanned(path, name, None) if _ODS in parts or not parts else {}
    facts = [_checked_facts(path, name, title) for title in sheets]
    Budget(path, name).check(10 * sum(one.height * one.width - one.cells for one in facts))


def _without_bad_dates(path: Path, facts: SheetFacts) -> io.BytesIO:
    """A copy in which zeros stand for them."""
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(copy := io.BytesIO(), "w") as new:
        for part in old.namelist():
            content = bytearray(old.read(part))
            for where in facts.bad_dates.values() if part == facts.part else ():
                content[where.start : where.stop] = b"0" * len(where)
            new.writestr(part, content)
    copy.seek(0)
    return copy


def _cells_of(book: CalamineWorkbook, title: str) -> list[list[Any]]:
    return book.get_sheet_by_name(title, load_merged_cells=False).to_python()


def _checked_facts(path: Path, name: str, title: str) -> SheetFacts:
    facts = _scanned(path, name, title).get(title, SheetFacts())
    area = facts.height * facts.width
    if area > MAX_CELLS or area > max(_SPARSE_CELLS, 100 * facts.cells):
        raise TooLargeError(
            f"The sheet {title!r} of {name} reaches to cell "
            f"{xl_rowcol_to_cell(facts.height - 1, facts.width - 1)}, which is past the limit of "
            f"{MAX_CELLS:,} cells, or {_SPARSE_CELLS:,} if nearly all are empty. Delete any stray "
            "cells, or save it as CSV."
        )
    return facts


def _scanned(path: Path, name: str, title: str | None) -> dict[str, SheetFacts]:
    """One sheet of an xlsx file, or all of an ods or xls file."""
    parts, state = _parts(path), path.stat()
    title = title if parts and _ODS not in parts else None
    return _scan(path, name, title, (state.st_mtime_ns, state.st_size))


@lru_cache(maxsize=4)  # a job opens its input again, and the scan costs more than the cells do
def _scan(path: Path, name: str, title: str | None, _: object) -> dict[str, SheetFacts]:
    if not _parts(path):
        return facts_of_xls(path, Budget(path, name))
    with zipfile.ZipFile(path) as archive:
        if title is None:
            return facts_of_ods(archive, Budget(path, name))
        return {title: facts_of_xlsx(archive, title, Budget(path, name))}


def _parts(path: Path) -> dict[str, int]:
    """With their sizes. An xls file has none, though it may hold a zipped theme."""
    with path.open("rb") as file:
        parts = zipfile.ZipFile(file).infolist() if file.read(2) == b"PK" else []
    return {part.filename: part.file_size for part in parts}
