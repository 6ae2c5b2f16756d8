"""How each command knows its own earlier output, from this version or an older one."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa

_FIGURES = {"measure", "value", "group", "versus", "period", "estimate", "low", "high", "p"}
_REPORT_HEAD = re.compile(
    rb"<meta name=\"generator\" content=\"axiolens|'unsafe-inline'\">\s*<title>Values in "
)


def is_from_profile(path: Path) -> bool:
    """A report, or a table of figures to which nobody has added a column."""
    from axiolens.sources.dispatch import read_table
    from axiolens.study.figures import SCHEMA

    if path.suffix.lower() == ".html":
        with path.open("rb") as file:
            return bool(_REPORT_HEAD.search(file.read(1000)))
    return _FIGURES <= set(read_table(path).columns) <= set(SCHEMA.names)


def is_from_aggregate(path: Path, fresh: "pa.Table") -> bool:
    """A table to which nobody has added a column. SPSS and Stata respell the names."""
    from axiolens.sources.dispatch import read_table

    def letters(name: str) -> str:
        return re.sub(r"[\W_]", "", name)[:20]

    return list(map(letters, read_table(path).columns)) == list(map(letters, fresh.column_names))


def is_from_sample(path: Path, fresh: "pa.Table") -> bool:
    """A sheet in which nobody has coded: only what a fresh one fills is filled."""
    from axiolens.study.coding.cells import NO_VALUE
    from axiolens.study.coding.sheets import open_sheet

    old = open_sheet(path).read_all()
    return NO_VALUE in old.column_names and set(_filled(old)) <= set(_filled(fresh))


def is_same_sheet(path: Path, fresh: "pa.Table") -> bool:
    """A sheet of disagreements in which nobody has settled anything."""
    from axiolens.study.coding.sheets import open_sheet

    return _filled(open_sheet(path).read_all()) == _filled(fresh)


def _filled(sheet: "pa.Table") -> dict[str, list[str]]:
    """The columns that hold anything. The parts of a text that was too long for a cell are one."""
    from axiolens.sources.arrays import texts_of
    from axiolens.sources.writing import unguarded

    filled: dict[str, list[str]] = {}
    for name, column in zip(sheet.column_names, sheet.columns, strict=True):
        cells = ["".join(unguarded(cell).split()) for cell in texts_of(column)]
        if any(cells):
            whole = re.sub(r", part \d+$", "", name)
            before = filled.get(whole, [""] * len(cells))
            filled[whole] = [first + rest for first, rest in zip(before, cells, strict=True)]
    return filled
