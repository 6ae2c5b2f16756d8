"""Finding the lines of a coded sheet among the rows of the scored table."""

from collections import defaultdict
from difflib import SequenceMatcher

import numpy as np

from axiolens.errors import InputError
from axiolens.scored import columns
from axiolens.scored.factors import number, numbers
from axiolens.scored.table import ScoredTable
from axiolens.study.coding.sampling import document_names
from axiolens.study.coding.sheets import Line, Sheet, key_cell

ABSENT = -1
_COMPARED = 200  # characters
_ALIKE = 0.75


def find_rows(sheet: Sheet, source: ScoredTable) -> list[int]:
    """Each line's row, or `ABSENT` if it has no mark or was filtered out of the table."""
    ours = source.layout.ours
    marked = [line for line in sheet.lines if line.marks is not None]
    parts = [name for name in marked[0].key if name in ours] if marked else [columns.ROW]
    wanted = [number(line.row) for line in marked]
    rows = np.flatnonzero(np.isin(numbers(source.own(columns.ROW)), wanted))
    keys = ([key_cell(name, c) for c in source.cells(rows, ours[name])] for name in parts)
    candidates = defaultdict(list)
    for row, *key in zip(rows.tolist(), *keys, strict=True):
        candidates[tuple(key)].append(row)

    found: list[int] = []
    taken: set[int] = set()
    for line in sheet.lines:
        row = ABSENT
        if line.marks is not None:
            row = _choose(line, candidates[tuple(line.key[n] for n in parts)], taken, sheet, source)
        found.append(row)
        taken.add(row)
    return found


def likeness(coded: str, original: str) -> float:
    """From 0 to 1, by the first letters and digits, which survive a spreadsheet.

    A text that was removed, or that an encoding turned into question marks, is like any.
    """
    first, second = (
        "".join(filter(str.isalnum, t[:_COMPARED].casefold())) for t in (coded, original)
    )
    if first == second or not second or not any(map(str.isalpha, first)):
        return 1
    return SequenceMatcher(None, first, second, autojunk=False).ratio()


def _choose(line: Line, rows: list[int], taken: set[int], sheet: Sheet, source: ScoredTable) -> int:
    if not rows and line.draw and line.draw.pool > source.ok.sum():
        return ABSENT
    alike = [row for row in rows if source.text(row).strip() == line.text]
    if not alike:
        likenesses = {row: likeness(line.text, source.text(row)) for row in rows}
        best = max([_ALIKE, *likenesses.values()])
        alike = [row for row in rows if likenesses[row] == best]
    if not alike:
        raise InputError(
            f"{sheet.name} has a text for row {line.row} that {source.name} does not have there. "
            "If that line's text, row or question was edited, put it back. Otherwise, use the "
            "table that the sheet was drawn from."
        )
    if len(alike) > 1 and line.document:
        names = document_names(source, np.array(alike))
        alike = [
            row for row, name in zip(alike, names, strict=True) if name == line.document
        ] or alike
    if len({source.text(row) for row in alike}) > 1:
        raise InputError(
            f"{source.name} has several texts in row {line.row}, and {sheet.name} does not say "
            "which it means. Put back the columns that were removed."
        )
    if not (free := [row for row in alike if row not in taken]):
        raise InputError(
            f"{sheet.name} has row {line.row} twice. Give each coder a sheet of their own."
        )
    return free[0]
