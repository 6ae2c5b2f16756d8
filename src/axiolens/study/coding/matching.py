"""Finding coded texts among the rows of the scored table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from axiolens.errors import InputError
from axiolens.scored import columns
from axiolens.scored.factors import number, numbers
from axiolens.scored.table import ScoredTable
from axiolens.study.coding.cells import key_cell
from axiolens.study.coding.codes import Code, Coder, Codes, Text, letters
from axiolens.study.coding.sampling import document_names

_ALIKE = 0.75


def located(codes: Codes, source: ScoredTable) -> Codes:
    """The same codes with their rows, but for texts that have no mark or were filtered out."""

    def with_rows(coder: Coder) -> Coder:
        sought = [code for code in coder.done if code.at is None]
        rows = dict(zip(map(id, sought), find_rows(sought, coder.name, source), strict=True))
        return Coder(coder.name, [replace(c, at=rows.get(id(c), c.at)) for c in coder.codes])

    coders, settlements = (list(map(with_rows, part)) for part in (codes.coders, codes.settlements))
    return replace(codes, coders=coders, settlements=settlements)


def find_rows(codes: Sequence[Code], sheet: str, source: ScoredTable) -> list[int | None]:
    """Each code's row, or None if it was filtered out of the table. Messages name `sheet`."""
    if not codes:
        return []
    ours = source.layout.ours
    wanted = [number(code.text.row) for code in codes]
    rows = np.flatnonzero(np.isin(numbers(source.own(columns.ROW)), wanted))
    parts = [name for name in codes[0].text.key if name in ours]
    keys = ([key_cell(name, c) for c in source.cells(rows, ours[name])] for name in parts)
    candidates = defaultdict(list)
    for row, *key in zip(rows.tolist(), *keys, strict=True):
        candidates[tuple(key)].append(row)

    found: list[int | None] = []
    taken: set[int] = set()
    scored = source.ok.sum()
    for code in codes:
        own = candidates[tuple(code.text.key.get(name) for name in parts)]
        draw = code.ticket.draw if code.ticket else None
        if not own and (code.chosen or (draw and (draw.within or draw.pool > scored))):
            found.append(None)
        else:
            found.append(row := _choose(code.text, own, taken, sheet, source))
            taken.add(row)
    return found


def likeness(coded: str, original: str) -> float:
    """From 0 to 1, by the first letters and digits, which survive a spreadsheet.

    A text that was removed, or that an encoding turned into question marks, is like any.
    """
    first, second = letters(coded), letters(original)
    if first == second or not second or not any(map(str.isalpha, first)):
        return 1
    return SequenceMatcher(None, first, second, autojunk=False).ratio()


def _choose(text: Text, rows: list[int], taken: set[int], sheet: str, source: ScoredTable) -> int:
    alike = [row for row in rows if source.text(row).strip() == text.words.strip()]
    if not alike:
        likenesses = {row: likeness(text.words, source.text(row)) for row in rows}
        best = max([_ALIKE, *likenesses.values()])
        alike = [row for row in rows if likenesses[row] == best]
    if not alike:
        raise InputError(
            f"{sheet} has a text for row {text.row} that {source.name} does not have there. "
            "If that line's text, row or question was edited, put it back. Otherwise, use the "
            "table that the sheet was drawn from."
        )
    if len(alike) > 1 and text.document:
        names = document_names(source, np.array(alike))
        alike = [
            row for row, name in zip(alike, names, strict=True) if name == text.document
        ] or alike
    if len({source.text(row) for row in alike}) > 1:
        raise InputError(
            f"{source.name} has several texts in row {text.row}, and {sheet} does not say "
            "which it means. Put back the columns that were removed."
        )
    if not (free := [row for row in alike if row not in taken]):
        raise InputError(f"{sheet} has row {text.row} twice. Give each coder a sheet of their own.")
    return free[0]
