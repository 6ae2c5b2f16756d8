"""Finding the header of a table that may have a title above it."""

from collections.abc import Sequence
from typing import Any

from axiolens.tables.table import cell_text, filled
from axiolens.taxonomy import name_key

TEXT_COLUMNS = (
    *("premise", "text", "comment-body", "comment", "body", "content", "response", "answer"),
    *("message", "sentence", "statement", "speech", "post", "tweet", "review"),
)
_TEXT_KEYS = frozenset(map(name_key, TEXT_COLUMNS))
_MOST_TITLE_ROWS = 10


def names_a_column(cell: Any, expected: Sequence[str]) -> bool:
    """Whether a cell is a column name that the caller expects, or a usual one for text."""
    key = name_key(cell_text(cell))
    return key in _TEXT_KEYS or key in map(name_key, expected)


def header_position(rows: Sequence[Sequence[Any]], expected: Sequence[str] = ()) -> int:
    """Which of a table's first non-empty rows is its header.

    A title fills fewer cells than the rows below it. A row that names a known column is never
    taken for one, since a header may leave names blank.
    """
    counts = [filled(row) for row in rows]
    usual = sorted(counts)[len(counts) // 2]
    for position, row in enumerate(rows[: _MOST_TITLE_ROWS + 1]):
        if any(names_a_column(cell, expected) for cell in row):
            plain = any(cell_text(cell).strip().lower() in ("text", "premise") for cell in row)
            above = max(counts[:position], default=0)
            if plain and (max(counts) == 1 or above < counts[position]):
                return position
            break
    for position, row in enumerate(rows[: _MOST_TITLE_ROWS + 1]):
        if any(names_a_column(cell, expected) for cell in row):
            return position
        # pandas and R write a blank name over the row index.
        count = counts[position] + (len(row) == usual and not cell_text(row[0]).strip())
        if count >= usual or count > max(2, usual // 2):
            return position
    return 0


def title_note(name: str, title_rows: Sequence[Sequence[Any]]) -> list[str]:
    """Tell the user what was passed over, so that a wrong guess is never silent."""
    if not title_rows:
        return []
    start = " ".join(map(cell_text, title_rows[0])).strip()[:60]
    return [f"{name}: read {len(title_rows)} line(s) above the header as a title: {start!r}"]
