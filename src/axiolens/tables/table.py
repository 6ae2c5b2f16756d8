"""A table as a stream of rows, whatever file it came from."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, time
from typing import Any

from axiolens.errors import InputError, suggestion
from axiolens.taxonomy import name_key

MAX_CELL_CHARACTERS = 10_000_000
MAX_COLUMNS = 16_384

Row = list[Any]


class Score(float):
    """The type of a column of scores, which text formats write with a fixed number of decimals."""


@dataclass
class Table:
    """Named columns, and rows of that width that can be read once."""

    name: str
    columns: list[str]
    rows: Iterator[Row]
    types: dict[str, Any] = field(default_factory=dict)
    """The Python or Arrow type of each column that does not hold text."""
    notes: list[str] = field(default_factory=list)
    """What the reader decided that the user may want to know."""

    def __post_init__(self) -> None:
        if len(self.columns) > MAX_COLUMNS:
            raise InputError(f"{self.name} has more than the limit of {MAX_COLUMNS:,} columns.")

    def find(self, *names: str) -> int | None:
        """The position of the first of `names` that is a column, in any case or spacing."""
        for name in names:
            found = [i for i, column in enumerate(self.columns) if column == name] or [
                i for i, column in enumerate(self.columns) if name_key(column) == name_key(name)
            ]
            if len(found) > 1:
                raise InputError(f"{self.name} has {len(found)} columns {name!r}. Rename one.")
            if found:
                return found[0]
        return None

    def index(self, name: str) -> int:
        """The position of a column that must be there."""
        if (found := self.find(name)) is None:
            hint = suggestion(name, self.columns)
            raise InputError(f"{self.name} has no column {name!r}. {hint}")
        return found


def cell_text(cell: Any) -> str:
    """A cell as a person would type it."""
    if isinstance(cell, str):
        return cell
    if cell is None or (isinstance(cell, float) and cell != cell):
        return ""
    if isinstance(cell, bytes):  # some programs write Parquet text without saying that it is text
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return str(cell)


def encodable(text: str) -> str:
    """Half a surrogate pair, from a cut emoji, has no UTF-8 form and is spelt out."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def distinct(names: Sequence[str]) -> list[str]:
    """Column names for formats in which a repeated one would hide its twin."""
    taken = set(names)
    result: dict[str, str] = {}
    for name in names:
        free, copy = name, 1
        while free in result or (copy > 1 and free in taken):
            free = f"{name} ({(copy := copy + 1)})"
        result[free] = name
    return list(result)


def filled(row: Sequence[Any]) -> int:
    """How many of a row's cells hold something."""
    return sum(1 for cell in row if cell_text(cell).strip())


def column_types(columns: Sequence[str], seen: Iterable[set[type]]) -> dict[str, Any]:
    """The type of each column whose cells all have the same one."""
    types: dict[str, Any] = {}
    for name, kinds in zip(columns, seen, strict=True):
        kinds = kinds - {type(None)}
        if kinds == {int, float}:
            types[name] = float
        elif len(kinds) == 1 and not kinds & {str, list, dict}:
            types[name] = kinds.pop()
    return types
