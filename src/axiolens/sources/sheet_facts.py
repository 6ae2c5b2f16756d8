"""What a workbook says of a sheet beside its cells' values, which calamine leaves out."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

from axiolens.sources.limits import Budget, TooLargeError

Cell = tuple[int, int]
"""A row and a column, from 0."""

_DIGITS = "0123456789"
_CELL_BYTES = 32  # what calamine takes for a cell, beside its text
# A smaller xls file cannot share enough strings, and xlrd may never get through a damaged one.
_SMALL_XLS_BYTES = 50_000
_HOLDING = ("value", "value-type", "formula")
_LAST_DAY = 2_958_466  # the end of the year 9999
_BUILT_IN = {**{str(number): "dmy" for number in (*range(14, 23), 45, 47)}, "46": "[h]"}
_NOT_A_CODE = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^]]*\]', re.IGNORECASE)


@dataclass
class SheetFacts:
    height: int = 0
    width: int = 0
    cells: int = 0
    """How many cells hold a value."""
    hidden_rows: set[int] = field(default_factory=set)
    errors: set[Cell] = field(default_factory=set)
    formulas: set[Cell] = field(default_factory=set)
    """Those that have no stored value if their cell is empty."""
    padded: dict[Cell, int] = field(default_factory=dict)
    """The digits of each cell that is shown with leading zeros, as the id 007 is."""
    merged: list[tuple[Cell, Cell]] | None = None
    """Only for ods: calamine knows those of the other formats."""
    part: str = ""
    """Its file in the archive."""
    bad_dates: dict[Cell, range] = field(default_factory=dict)
    """Dates that no calendar has, on which calamine may fail, and their bytes in that file."""


def facts_of_ods(archive: zipfile.ZipFile, budget: Budget) -> dict[str, SheetFacts]:
    """Of all sheets, since calamine loads them all."""
    scan = _OpenDocument(budget)
    scan.scan(archive, "content.xml")
    return scan.sheets


def facts_of_xls(path: Path, budget: Budget) -> dict[str, SheetFacts]:
    """Of all sheets. xlrd holds a shared string once, where calamine copies it to each cell."""
    if path.stat().st_size < _SMALL_XLS_BYTES:
        return {}
    import xlrd

    sheets = {}
    options = {"on_demand": True, "ragged_rows": True, "logfile": io.StringIO()}
    try:
        with xlrd.open_workbook(path, **options) as book:
            for sheet in book:
                facts = sheets[sheet.name] = SheetFacts(sheet.nrows, sheet.ncols)
                for y in range(sheet.nrows):
                    kinds, cells = sheet.row_types(y), sheet.row_values(y)
                    budget.spend(sum(len(cell) for cell in cells if isinstance(cell, str)))
                    facts.cells += len(kinds) - kinds.count(xlrd.XL_CELL_EMPTY)
                book.unload_sheet(sheet.name)
    except TooLargeError:
        raise
    except Exception:  # xlrd meets oddities with errors of any kind, and calamine may cope
        return {}
    return sheets


def facts_of_xlsx(archive: zipfile.ZipFile, title: str, budget: Budget) -> SheetFacts:
    strings = _SharedStrings(budget)
    for part in archive.namelist():
        if part.lower() == "xl/sharedstrings.xml":
            strings.scan(archive, part)
    scan = _OfficeOpenXml(budget, _number_formats(archive), strings.lengths)
    scan.scan(archive, _sheet_part(archive, title))
    return scan.facts


class _Scan:
    def __init__(self, budget: Budget) -> None:
        self.facts, self.budget = SheetFacts(), budget
        self.row = self.column = -1
        self.parser = expat.ParserCreate()

    def scan(self, archive: zipfile.ZipFile, part: str) -> None:
        self.facts.part, self.parser.StartElementHandler = part, self.start
        with archive.open(part) as file:
            self.parser.ParseFile(file)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def count(self, rows: int = 1, columns: int = 1) -> None:
        facts = self.facts
        facts.cells += rows * columns
        facts.height = max(facts.height, self.row + 1)
        facts.width = max(facts.width, self.column + 1)


class _SharedStrings(_Scan):
    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self.lengths = [0]
        """From 1."""
        self.parser.CharacterDataHandler = self._text

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag.rpartition(":")[2] == "si":
            self.lengths.append(0)

    def _text(self, text: str) -> None:
        self.lengths[-1] += len(text)


class _OfficeOpenXml(_Scan):
    def __init__(self, budget: Budget, formats: dict[str, str], lengths: list[int]) -> None:
        super().__init__(budget)
        self._lengths = lengths
        self._paddings = {s: len(code) for s, code in formats.items() if re.fullmatch("00+", code)}
        codes = {style: _NOT_A_CODE.sub("", code).lower() for style, code in formats.items()}
        times = {style: code for style, code in codes.items() if re.search("[dmyhs]", code)}
        self._earliest = {style: -_LAST_DAY if "[" in code else 0 for style, code in times.items()}
        """Only a duration may be negative."""
        self._columns: dict[str, int] = {}
        self._type = self._style = self._value = ""
        self._from = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            letters = attributes.get("r", "").rstrip(_DIGITS)
            self.column = self._column(letters) if letters else self.column + 1
            self._type, self._style = attributes.get("t", "n"), attributes.get("s", "")
            if self._type == "e":
                self.facts.errors.add((self.row, self.column))
            if digits := self._paddings.get(self._style):
                self.facts.padded[self.row, self.column] = digits
        elif tag in ("v", "is"):
            self.count()
            if self._type == "s" or (self._type == "n" and self._style in self._earliest):
                self._value, self._from = "", 0
                self.parser.CharacterDataHandler = self._text
                self.parser.EndElementHandler = self._end_of_value
        elif tag == "f" and self._type not in ("str", "e"):  # an empty text is a stored value
            self.facts.formulas.add((self.row, self.column))
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 2)) - 1, -1
            if attributes.get("hidden") in ("1", "true"):
                self.facts.hidden_rows.add(self.row)

    def _text(self, text: str) -> None:
        self._value += text
        self._from = self._from or self.parser.CurrentByteIndex

    def _end_of_value(self, _: str) -> None:
        self.parser.CharacterDataHandler = self.parser.EndElementHandler = None
        if not self._value.strip():
            return
        if self._type == "s":
            self.budget.spend(self._lengths[int(self._value) + 1])
        elif not self._earliest[self._style] <= float(self._value) < _LAST_DAY:
            where = range(self._from, self.parser.CurrentByteIndex)
            self.facts.bad_dates[self.row, self.column] = where

    def _column(self, letters: str) -> int:
        if letters not in self._columns:
            places = enumerate(reversed(letters.upper()))
            self._columns[letters] = sum(26**p * (ord(c) - ord("A") + 1) for p, c in places) - 1
        return self._columns[letters]


class _OpenDocument(_Scan):
    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self.sheets: dict[str, SheetFacts] = {}
        self._rows = self._copies = 1
        self.parser.CharacterDataHandler = lambda text: budget.spend(len(text) * self._copies)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        def number(name: str) -> int:
            return max(1, int(attributes.get(f"table:number-{name}", 1)))

        if tag == "table:table":
            self.facts = self.sheets[attributes.get("table:name", "")] = SheetFacts(merged=[])
            self.row = -1
        elif tag == "table:table-row":
            self._rows = number("rows-repeated")
            self.row, self.column, self._copies = self.row + self._rows, -1, 1
            if attributes.get("table:visibility") in ("filter", "collapse"):
                hidden = range(self.row + 1 - self._rows, self.row + 1)[:1000]
                self.budget.spend(_CELL_BYTES * len(hidden))
                self.facts.hidden_rows.update(hidden)
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += number("columns-repeated")
            here, self._copies = (self.row, self.column), 1
            if held := [value for key, value in attributes.items() if key.endswith(_HOLDING)]:
                self._copies = self._rows * number("columns-repeated")
                self.count(self._rows, number("columns-repeated"))
                self.budget.spend((_CELL_BYTES + max(map(len, held))) * self._copies)
            if attributes.get("calcext:value-type") == "error":
                self.facts.errors.add(here)
            if (spanned := number("rows-spanned")) > 1 and self.facts.merged is not None:
                self.facts.merged.append((here, (self.row + spanned - 1, self.column)))
        elif tag == "text:s":  # a run of spaces
            self.budget.spend(abs(int(attributes.get("text:c", 1))) * self._copies)


def _sheet_part(archive: zipfile.ZipFile, title: str) -> str:
    sheets = _xml(archive, "xl/workbook.xml").iterfind(".//{*}sheet")
    sheet = {sheet.get("name"): sheet for sheet in sheets}[title]
    link = next(value for key, value in sheet.attrib.items() if key.endswith("}id"))
    links = _xml(archive, "xl/_rels/workbook.xml.rels")
    target: str = {entry.get("Id"): entry.get("Target") for entry in links}[link]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _number_formats(archive: zipfile.ZipFile) -> dict[str, str]:
    """The code of each style's format, such as 000 or yyyy-mm-dd."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = _xml(archive, "xl/styles.xml")
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = _BUILT_IN | {entry.get("numFmtId"): entry.get("formatCode", "") for entry in own}
    formats = (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(at): codes[number] for at, number in enumerate(formats) if number in codes}


def _xml(archive: zipfile.ZipFile, part: str) -> Any:
    return ElementTree.fromstring(archive.read(part))
