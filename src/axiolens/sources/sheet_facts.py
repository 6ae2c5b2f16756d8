"""What a zipped workbook says of a sheet beside its cells' values, which calamine leaves out."""

import re
import zipfile
from dataclasses import dataclass, field
from typing import IO, Any
from xml.etree import ElementTree
from xml.parsers import expat

Cell = tuple[int, int]
"""A row and a column, from 0."""

_DIGITS = "0123456789"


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


def facts_of(archive: zipfile.ZipFile, title: str) -> SheetFacts:
    if "content.xml" in archive.namelist():
        with archive.open("content.xml") as file:
            return _OpenDocument(title).scan(file)
    with archive.open(_sheet_part(archive, title)) as file:
        return _OfficeOpenXml(_padding_styles(archive)).scan(file)


class _Scan:
    def __init__(self) -> None:
        self.facts = SheetFacts()
        self.row = self.column = -1

    def scan(self, file: IO[bytes]) -> SheetFacts:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self.start
        parser.ParseFile(file)
        return self.facts

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def count(self, rows: int = 1, columns: int = 1) -> None:
        facts = self.facts
        facts.cells += rows * columns
        facts.height = max(facts.height, self.row + 1)
        facts.width = max(facts.width, self.column + 1)


class _OfficeOpenXml(_Scan):
    def __init__(self, paddings: dict[str, int]) -> None:
        super().__init__()
        self._paddings = paddings
        self._columns: dict[str, int] = {}
        self._text_cell = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            letters = attributes.get("r", "").rstrip(_DIGITS)
            self.column = self._column(letters) if letters else self.column + 1
            self._text_cell = attributes.get("t") in ("str", "e")
            if attributes.get("t") == "e":
                self.facts.errors.add((self.row, self.column))
            if digits := self._paddings.get(attributes.get("s", "")):
                self.facts.padded[self.row, self.column] = digits
        elif tag in ("v", "is"):
            self.count()
        elif tag == "f" and not self._text_cell:  # an empty text or an error is a stored value
            self.facts.formulas.add((self.row, self.column))
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 2)) - 1, -1
            if attributes.get("hidden") in ("1", "true"):
                self.facts.hidden_rows.add(self.row)

    def _column(self, letters: str) -> int:
        if letters not in self._columns:
            places = enumerate(reversed(letters.upper()))
            self._columns[letters] = sum(26**p * (ord(c) - ord("A") + 1) for p, c in places) - 1
        return self._columns[letters]


class _OpenDocument(_Scan):
    def __init__(self, title: str) -> None:
        super().__init__()
        self._title, self._inside, self._rows = title, False, 1
        self._merged: list[tuple[Cell, Cell]] = []
        self.facts.merged = self._merged

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        def number(name: str) -> int:
            return int(attributes.get(f"table:number-{name}", 1))

        if tag == "table:table":
            self._inside = attributes.get("table:name") == self._title
        elif self._inside and tag == "table:table-row":
            self._rows = number("rows-repeated")
            self.row, self.column = self.row + self._rows, -1
            if attributes.get("table:visibility") in ("filter", "collapse"):
                self.facts.hidden_rows.update(range(self.row + 1 - self._rows, self.row + 1)[:1000])
        elif self._inside and tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += number("columns-repeated")
            here = self.row, self.column
            if "office:value-type" in attributes:
                self.count(self._rows, number("columns-repeated"))
            if attributes.get("calcext:value-type") == "error":
                self.facts.errors.add(here)
            if (spanned := number("rows-spanned")) > 1:
                self._merged.append((here, (self.row + spanned - 1, self.column)))


def _sheet_part(archive: zipfile.ZipFile, title: str) -> str:
    sheets = _xml(archive, "xl/workbook.xml").iterfind(".//{*}sheet")
    sheet = {sheet.get("name"): sheet for sheet in sheets}[title]
    link = next(value for key, value in sheet.attrib.items() if key.endswith("}id"))
    links = _xml(archive, "xl/_rels/workbook.xml.rels")
    target: str = {entry.get("Id"): entry.get("Target") for entry in links}[link]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _padding_styles(archive: zipfile.ZipFile) -> dict[str, int]:
    """The number of digits of each style whose format is such as 000."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = _xml(archive, "xl/styles.xml")
    digits = {
        entry.get("numFmtId"): len(entry.get("formatCode"))
        for entry in styles.iterfind(".//{*}numFmt")
        if re.fullmatch("00+", entry.get("formatCode", ""))
    }
    formats = (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(at): digits[number] for at, number in enumerate(formats) if number in digits}


def _xml(archive: zipfile.ZipFile, part: str) -> Any:
    return ElementTree.fromstring(archive.read(part))
