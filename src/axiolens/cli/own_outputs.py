"""How each command knows its own earlier output, from this version or an older one."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from axiolens.files import sha256
from axiolens.models.folder import ModelFolder
from axiolens.scored import columns as scored
from axiolens.scored.sidecar import read_sidecar
from axiolens.taxonomy import schwartz

if TYPE_CHECKING:
    import pyarrow as pa

_FIGURES = {"measure", "value", "group", "versus", "period", "estimate", "low", "high", "p"}
_RUN_IDS = (["Argument ID"], ["Text-ID", "Sentence-ID"])
_GOLD_LABELS = re.compile(r"(level1-)?labels\b|.*gold", re.IGNORECASE)
_REPORT_HEAD = re.compile(
    rb"<meta name=\"generator\" content=\"axiolens|'unsafe-inline'\">\s*<title>Values in "
)


def is_from_detect(path: Path, model: str) -> bool:
    """A scored table that still has its sidecar's hash or, with no hash to go by, our layout."""
    from axiolens.sources.dispatch import read_table

    sidecar = read_sidecar(path)
    if sidecar and sidecar.table_hash:
        return sidecar.table_hash == sha256(path)
    taxonomy = (sidecar.model if sidecar else ModelFolder.open(model).manifest).taxonomy
    values = {name for level in (*taxonomy.levels, *schwartz().levels) for name in level.names}
    columns = read_table(path).columns
    if [column for column in columns if column not in values] in _RUN_IDS:
        return not _GOLD_LABELS.match(path.name)  # gold labels have a run's very layout
    bare = [re.sub(f"^({scored.PREFIX})+", "", column) for column in columns]
    if bare[-1:] == [scored.LANGUAGE]:  # ours is never the last
        return False
    while bare and bare[-1] in (*values, *scored.LATER_COLUMNS):
        bare.pop()
    return bare[-3:] == [scored.ROW, scored.STATUS, scored.VALUES]


def is_from_profile(path: Path) -> bool:
    """A report, or a table of figures to which nobody has added a column."""
    from axiolens.sources.dispatch import read_table
    from axiolens.study.figures import SCHEMA

    if path.suffix.lower() == ".html":
        with path.open("rb") as file:
            return bool(_REPORT_HEAD.search(file.read(1000)))
    return _FIGURES <= set(read_table(path).columns) <= set(SCHEMA.names)


def is_from_sample(path: Path, fresh: "pa.Table") -> bool:
    """A sheet in which nobody has coded: only what a fresh one fills is filled."""
    from axiolens.study.coding.sheets import NO_VALUE, open_sheet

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
