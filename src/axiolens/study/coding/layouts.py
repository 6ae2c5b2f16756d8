"""Codes as tables: a coder's sheet, a sheet of disagreements, and the table of final codes."""

from collections.abc import Sequence

import pyarrow as pa

from axiolens.scored import columns
from axiolens.study.coding import cells
from axiolens.study.coding.cells import CODERS, DISAGREEMENT, DRAW, NO_VALUE, NUMBERS, TEXT
from axiolens.study.coding.codes import Code, Final, Mark, Marks, Text
from axiolens.taxonomy import name_key

_VOTES = {Mark.YES: "yes", Mark.APPEAL: "yes", Mark.OPPOSED: "opposed", Mark.NO: "no"}


def coders_sheet(codes: Sequence[Code], categories: Sequence[str], *, directions: bool) -> pa.Table:
    """A line for each text, which is blank where it has no code yet."""
    sheet = _text_columns([code.text for code in codes])
    for name, header in zip(categories, _headers(categories), strict=True):
        marks = [NUMBERS[code.marks.get(name, Mark.NO)] or None for code in codes]
        unasked = [bool(code.marks) and name not in code.marks for code in codes]
        sheet[header] = pa.array(marks, pa.int64())
        if any(unasked):
            typed = (mark and str(mark) for mark in marks)
            pairs = zip(unasked, typed, strict=True)
            sheet[header] = pa.array([cells.NOT_ASKED if gap else cell for gap, cell in pairs])
    sheet[NO_VALUE] = pa.array([1 if _is_none(c.marks) else None for c in codes], pa.int64())
    return pa.table(sheet | {DRAW: _origins(codes, directions=directions)})


def disagreements_sheet(finals: Sequence[Final], categories: Sequence[str]) -> pa.Table:
    """What the coders agree on is filled in, and each open question has a question mark."""

    def cell(final: Final, name: str) -> str | None:
        if (mark := final.mark(name)) is None:
            return cells.DISPUTED if final.votes(name) else cells.NOT_ASKED
        return str(NUMBERS[mark]) if mark is not Mark.NO or name in final.settled else None

    def dispute(final: Final, name: str) -> str:
        votes = final.votes(name)
        sides = [f"{said} by {', '.join(votes[m])}" for m, said in _VOTES.items() if m in votes]
        return f"{name}: {', '.join(sides)}."

    sheet = _text_columns([final.code.text for final in finals])
    said = ["\n".join(dispute(f, n) for n in f.disputed if n in categories) for f in finals]
    sheet[DISAGREEMENT] = pa.array(said, pa.string())
    for name, header in zip(categories, _headers(categories), strict=True):
        sheet[header] = pa.array([cell(final, name) for final in finals], pa.string())
    return pa.table(sheet)


def final_table(
    finals: Sequence[Final],
    categories: Sequence[str],
    *,
    directions: bool,
    carried: pa.Table | None = None,
) -> pa.Table:
    """Each coded text with its final marks, each coder's marks and the user's own columns.

    A mark is 1, 0 or -1. Its cell is empty if it was not asked, or is disputed and not settled.

    Args:
        finals: From `Codes.final`.
        categories: A column each.
        directions: Whether the coders told an appeal from opposition.
        carried: The user's columns, with a row for each of `finals`.
    """

    def numbers(marks: Sequence[Mark | None]) -> pa.Array:
        return pa.array([None if mark is None else NUMBERS[mark] for mark in marks], pa.int64())

    sheet = _text_columns([final.code.text for final in finals])
    agreed = [[final.mark(name) for name in categories] for final in finals]
    for column, header in enumerate(_headers(categories)):
        sheet[header] = numbers([marks[column] for marks in agreed])
    sheet[NO_VALUE] = pa.array([_no_value(marks) for marks in agreed], pa.int64())
    sheet[DRAW] = _origins([final.code for final in finals], directions=directions)
    sheet[CODERS] = pa.array(["; ".join(final.said) for final in finals], pa.string())
    sheet["settled"] = pa.array(["; ".join(final.settled) for final in finals], pa.string())
    sheet["unsettled"] = pa.array(["; ".join(final.unsettled) for final in finals], pa.string())
    for coder in dict.fromkeys(coder for final in finals for coder in final.said):
        for name in categories:
            marks = [final.said.get(coder, {}).get(name) for final in finals]
            sheet[cells.coder_column(coder, name)] = numbers(marks)
    table = pa.table(sheet)
    taken = set(map(name_key, [*sheet, *cells.OURS]))
    for position, field in enumerate(carried.schema if carried is not None else ()):
        name = field.name
        while name_key(name) in taken:
            name += " (yours)"
        taken.add(name_key(name))
        assert carried is not None
        table = table.append_column(field.with_name(name), carried[position])
    return table


def _text_columns(texts: Sequence[Text]) -> dict[str, pa.Array]:
    """A sheet's first columns: what tells each text from all others, and what a coder must read."""
    sheet = {}
    for name in cells.ABOUT_TEXT:
        own = [text.words if name == TEXT else getattr(text, name) or "" for text in texts]
        counts = name in (columns.ROW, columns.START) and all(map(str.isdecimal, own))
        if any(own) or name in (columns.ROW, TEXT):
            sheet[name] = pa.array(map(int, own), pa.int64()) if counts else pa.array(own, "string")
    return sheet


def _headers(categories: Sequence[str]) -> list[str]:
    return columns.free_names(categories, cells.OURS)


def _origins(codes: Sequence[Code], *, directions: bool) -> pa.Array:
    return pa.array([cells.origin_cell(code, directions=directions) for code in codes], pa.string())


def _is_none(marks: Marks) -> bool:
    return set(marks.values()) == {Mark.NO}


def _no_value(marks: Sequence[Mark | None]) -> int | None:
    if set(marks) - {Mark.NO, None}:
        return 0
    return None if None in marks else 1
