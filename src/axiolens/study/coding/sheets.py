"""The sheets that people code: their columns, and what a coder has put in them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from axiolens.datasets.labelled import parse_flag
from axiolens.errors import InputError, Setting
from axiolens.scored import columns
from axiolens.scored.factors import number
from axiolens.sources.cells import cell_text
from axiolens.sources.dispatch import ReadOptions, read_table
from axiolens.sources.table import Table
from axiolens.sources.writing import unguarded
from axiolens.stats.arrays import Floats
from axiolens.taxonomy import Level

TEXT, WORDING, NO_VALUE, DRAW, DISAGREEMENT = "text", "wording", "no value", "draw", "disagreement"
KEY_COLUMNS = (columns.SOURCE, columns.ROW, columns.QUESTION, columns.START)
DISPUTED = "?"
HOW_TO_MARK = "Write 1 for a value that is there, and 0 or nothing for one that is not."

_AND = " & "
_TICKET = re.compile(r"(\d+), seed (\d+), from (\d+)(?:, by (.+))?", re.DOTALL)


class Draw(NamedTuple):
    """A random order of a table's scored rows."""

    seed: int
    pool: int
    """How many rows were ordered."""
    by: tuple[str, ...]

    def ticket(self, position: int) -> str:
        """A line's place in the draw, by which a gap shows however the sheet is sorted."""
        by = f", by {_AND.join(self.by)}" if self.by else ""
        return f"{position}, seed {self.seed}, from {self.pool}{by}"


@dataclass(frozen=True)
class Line:
    key: dict[str, str]
    """Its cells in those of `KEY_COLUMNS` that the sheet has."""
    document: str
    text: str
    """Empty, where the sheet's texts were removed."""
    draw: Draw | None
    position: int
    """In the draw, from 1."""
    marks: Floats | None
    """[values] of 0 and 1, with NaN where the sheet does not say. None if it has no mark."""

    @property
    def row(self) -> str:
        return self.key[columns.ROW]


@dataclass(frozen=True)
class Sheet:
    name: str
    settles: bool
    """Whether it is a sheet of disagreements, and not one coder's."""
    values: set[int]
    """Which of the level's values have a column."""
    lines: list[Line]

    @classmethod
    def read(cls, table: Table, level: Level) -> Self:
        found = {i: columns.our_column(name, table.columns) for i, name in enumerate(level.names)}
        values = {i: column for i, column in found.items() if column is not None}
        if not values:
            raise InputError(
                f"{table.name} has no column for a value such as {level.names[0]!r}. Use the ",
                Setting("level"),
                " that the sample was drawn with.",
            )
        table.index(columns.ROW)
        named = (*KEY_COLUMNS, columns.DOCUMENT, TEXT, DRAW, NO_VALUE, DISAGREEMENT)
        others = {
            n: c for n in named if (c := table.find(n)) is not None and c not in found.values()
        }
        settles = DISAGREEMENT in others and DRAW not in others
        lines = []
        for row in table.rows():
            cells = {name: unguarded(cell_text(row[c])).strip() for name, c in others.items()}
            key = {name: key_cell(name, cells[name]) for name in KEY_COLUMNS if name in cells}
            typed = {value: cell_text(row[column]).strip() for value, column in values.items()}
            marks = None
            if settles or cells.get(NO_VALUE) or any(typed.values()):
                marks = np.full(len(level.values), np.nan)
                for value, cell in typed.items():
                    if (mark := _mark(cell, settles)) is None:
                        raise InputError(
                            f"{table.name}, row {key[columns.ROW]}: {level.names[value]!r} holds "
                            f"{cell[:40]!r}. {HOW_TO_MARK}"
                        )
                    marks[value] = mark
                # Neither a value nor "no value": a blank line that was filled up with zeros.
                denied = cells.get(DRAW) and parse_flag(cells.get(NO_VALUE, "")) is False
                if denied and not np.nansum(marks):
                    marks = None
            about = cells.get(columns.DOCUMENT, ""), cells.get(TEXT, "")
            if key[columns.ROW] or cells.get(TEXT):  # a line of totals has neither
                lines.append(Line(key, *about, *_read_ticket(cells.get(DRAW, "")), marks))
        return cls(table.name, settles, set(values), lines)


def open_sheet(
    path: Path, encoding: str | None = None, sheet: str | None = None, *, name: str | None = None
) -> Table:
    """Read a coded file. Errors name the settings for coded files, not for the scored table."""
    try:
        table = read_table(
            path, ReadOptions(encoding=encoding, sheet=sheet), expected=[columns.ROW], name=name
        )
        whole = Table.of(table.read_all(), table.name)
    except InputError as error:
        if error.setting == "header_rows":
            raise InputError(
                f"{name or path} seems to have a second row of headings. Delete it."
            ) from error
        raise error.renamed(encoding="coded_encoding", sheet="coded_sheet") from error
    whole.notes.extend(table.notes)
    return whole


def key_cell(column: str, cell: str) -> str:
    """A number is the same whether it was saved as 1, 1.0 or 1,00."""
    if column in (columns.ROW, columns.START) and (whole := number(cell)).is_integer():
        return str(int(whole))
    return cell


def _read_ticket(cell: str) -> tuple[Draw | None, int]:
    if not (ticket := _TICKET.fullmatch(cell)):
        return None, 0
    by = tuple(ticket[4].split(_AND)) if ticket[4] else ()
    return Draw(int(ticket[2]), int(ticket[3]), by), int(ticket[1])


@lru_cache
def _mark(cell: str, settles: bool) -> float | None:
    if settles and cell == DISPUTED:
        return np.nan
    flag = parse_flag(cell or "0")
    return None if flag is None else float(flag)
