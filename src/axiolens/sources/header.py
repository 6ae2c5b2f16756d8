"""Which of a table's first rows are its title, its header and its data."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any

from axiolens.errors import InputError, Message, Note, Setting
from axiolens.sources.cells import Row, cell_text, filled, is_gap
from axiolens.sources.exports import QUALTRICS_IDS, SURVEYMONKEY_LABELS, Export, export_of
from axiolens.sources.options import Description
from axiolens.taxonomy import name_key
from axiolens.texts.non_answers import is_non_answer

SAMPLE_ROWS = 200
PLAIN_TEXT_COLUMNS = ("text", "premise")
_TEXT_KEYS = frozenset(
    (
        *PLAIN_TEXT_COLUMNS,
        *("commentbody", "comment", "body", "content", "response", "answer", "message"),
        *("sentence", "statement", "speech", "post", "tweet", "review"),
    )
)
_OTHER_KEYS = frozenset(("id", "name", "timestamp", "date", "age", "gender", "email", "respondent"))
_MOST_TITLE_ROWS = 10
_MOST_NOTE_ROWS = 40
_FIGURE = re.compile(r"[-+]?\.?\d[\d\s.,:/TZ+-]*(%| ?[AP]M)?")  # a number, a date or a time
_QUESTION = re.compile(
    r".*\?|.*(:|…|\.\.\.)$|(please|describe|write|tell us|explain|in your|q\d+)\b", re.IGNORECASE
)

_NOTE = re.compile(r"#+ ?\w|[^:?]{1,30}:$")  # the first cell of "Exported:", "2024-03-01"

_rows_setting = partial(Setting, "header_rows")

Grid = list[list[str]]
Numbered = tuple[int, Row]
"""A row that holds something, and how many rows of any kind stand above it."""


def names_a_column(cell: Any, expected: Sequence[str] = ()) -> bool:
    """Whether a cell is a column name that the caller expects, or a usual one for text."""
    key = name_key(cell_text(cell))
    return key in _TEXT_KEYS or key in map(name_key, expected)


def names_columns(rows: Sequence[Sequence[Any]], at: int, expected: Sequence[str] = ()) -> bool:
    """Whether a row names such a column. Data may say "text" too, as a kind of post."""
    known = [column for column, cell in enumerate(rows[at]) if names_a_column(cell, expected)]
    if not known:
        return False
    cells = [cell_text(cell).strip() for cell in rows[at]]
    if any(map(_FIGURE.fullmatch, cells)) and any(len(cell.split()) >= 4 for cell in cells):
        return False
    below = [row for row in rows[at + 1 :] if row != rows[at]]
    return not at or not all(any(r[c : c + 1] == rows[at][c : c + 1] for r in below) for c in known)


def find_header(
    name: str, first: Sequence[Numbered], expected: Sequence[str], given: Description
) -> tuple[Description, list[Note]]:
    """Settle where the header starts and how many rows it has, as far as the user has not.

    Args:
        name: What messages call the table.
        first: Up to `SAMPLE_ROWS` rows, from under those that the user skips.
        expected: Names of columns that the table should have.
        given: What is settled so far.
    """
    count, skipped = given.header_rows, given.skip_rows is not None
    if not first and given.skip_rows:
        raise InputError(f"{name} has no rows left. Check ", Setting("skip_rows"), ".")
    if not first:
        raise InputError(f"{name} is empty. It needs a header and a row for each text.")
    if count is not None and not 0 <= count <= len(first):
        raise InputError(f"{name} cannot have {count} header rows. Check ", _rows_setting(), ".")
    numbers, grid = [number for number, _ in first], _grid([row for _, row in first])
    notes: list[Note] = []
    start = 0
    if count is None and (known := _exported_header(grid, 0 if skipped else _MOST_TITLE_ROWS)):
        start, count = known
    elif not skipped and count in (None, 1):
        start = _under_notes(grid, numbers, header_position(grid, expected))
    if count is None:
        start, count = _plain_header(name, grid, start, expected, notes)
    if given.header_rows is None and count == 0:
        said = f"{name}: found no header, and read every row. If the first is the header, add "
        notes.append(Message(said, _rows_setting(1), "."))
    elif given.header_rows is None and count > 1:
        said = f"{name}: read {count} rows as the header. "
        notes.append(Message(said, _rows_setting(), " changes that."))
    if start:
        title = " ".join(grid[0]).strip()[:60]
        advice: list[str | Setting] = [". ", Setting("skip_rows"), " changes that."]
        said = f"{name}: read {start} line(s) above the header as a title: {title!r}"
        notes.insert(0, Message(said, *(advice if start > 1 else ())))
    return replace(given, skip_rows=numbers[start], header_rows=count), notes


def header_of(first: Sequence[Row], count: int) -> tuple[list[str], list[str]]:
    """The columns' names, and the wording of each one's question or nothing.

    Args:
        first: The rows from the header on.
        count: How many rows the header has.
    """
    if count > 1:
        return _joined(_grid(first[:count]))
    if count == 1:
        names = list(map(cell_text, first[0])) if first else []
    else:
        width = max((at + 1 for row in _grid(first) for at, c in enumerate(row) if c), default=1)
        names = [f"column {at + 1}" for at in range(width)] if width > 1 else ["text"]
    return names, [""] * len(names)


def header_position(rows: Sequence[Sequence[Any]], expected: Sequence[str] = ()) -> int:
    """Which row is the header, if it has one row.

    A title fills fewer cells than the rows below it. A row that names a known column is never
    taken for one, since a header may leave names blank.
    """
    counts = [filled(row) for row in rows]
    usual = sorted(counts)[len(counts) // 2]
    for position, row in enumerate(rows[: _MOST_TITLE_ROWS + 1]):
        if names_columns(rows, position, expected):
            plain = any(name_key(cell_text(cell)) in PLAIN_TEXT_COLUMNS for cell in row)
            above = max(counts[:position], default=0)
            if plain and (max(counts) == 1 or above < counts[position]):
                return position
            break
    for position, row in enumerate(rows[: _MOST_TITLE_ROWS + 1]):
        if names_columns(rows, position, expected):
            return position
        # pandas and R write a blank name over the row index.
        count = counts[position] + (len(row) == usual and not cell_text(row[0]).strip())
        if count >= usual or count > max(2, usual // 2):
            return position
    return 0


def _grid(rows: Sequence[Row]) -> Grid:
    return [[cell_text(cell).strip() for cell in row] for row in rows]


def _exported_header(grid: Grid, latest: int) -> tuple[int, int] | None:
    """The start and height of a survey program's header."""
    for at, row in enumerate(grid[: latest + 3]):
        if at and any(map(QUALTRICS_IDS.match, row)):
            count = 3 if at > 1 and filled(grid[at - 2]) >= filled(row) - 1 else 2
            return at + 1 - count, count
    for at, row in enumerate(grid[: latest + 1]):
        under = grid[at + 1] if at + 1 < len(grid) else []
        if export := export_of(row):
            if _respells(grid[at:]) or _goes_on(export, dict(zip(row, under, strict=False))):
                return at, 2
            above = grid[at - 1] if at else []  # other names may stand above the program's own
            if filled(above) >= filled(row) and not any(map(_FIGURE.fullmatch, above)):
                return at - 1, 2
            return at, 1
        # Without its own columns, SurveyMonkey is known by what it puts under a question.
        opening = filled(row) > 1 and not any(map(_FIGURE.fullmatch, row))
        closed = SURVEYMONKEY_LABELS[1] in under and row[0] and not under[0]
        if opening and (closed or SURVEYMONKEY_LABELS[0] in under):
            return at, 2
        if filled(row) >= min(3, max(map(filled, grid))) and names_columns(grid, at):
            break  # further down, those words would be data
    return None


def _respells(rows: Grid) -> bool:
    """Whether a second row has labels, such as `Response ID` under the name `ResponseId`."""
    second, others = rows[1] if rows[1:] else [], rows[2:]
    pairs = enumerate(zip(rows[0], second, strict=False))
    same = [
        at
        for at, (top, under) in pairs
        if top.casefold() != under.casefold() and name_key(top) == name_key(under)
    ]
    return any(all(row[at : at + 1] != [second[at]] for row in others) for at in same)


def _goes_on(export: Export, under: dict[str, str]) -> bool:
    """Whether the row under the names has words or nothing where a respondent's has digits."""
    dated = [cell for n, cell in under.items() if name_key(n) in map(name_key, export.dated)]
    if not dated or re.search(r"\d", "".join(dated)):
        return False
    return not all(map(is_gap, dated)) or not any(c for n, c in under.items() if export.adds(n))


def _under_notes(grid: Grid, numbers: list[int], start: int) -> int:
    """Notes may be as wide as the table. Their form or a blank row gives them away."""
    for at in range(start + 1, min(len(grid) - 1, _MOST_NOTE_ROWS)):
        above, row, below = grid[start:at], grid[at], grid[at + 1 :]
        set_off = numbers[at] - numbers[at - 1] > numbers[at + 1] - numbers[at]
        noted = all(_NOTE.match(note[0]) for note in above) and not _NOTE.match(row[0])
        wide = filled(row) >= max(2, sorted(map(filled, below))[len(below) // 2])
        if (
            not ((set_off or noted) and wide)
            or any(map(_is_datum, row))
            or names_columns(grid, start)
        ):
            continue
        figures = _columns_of_figures(below)
        if figures and any(set(figures) <= set(_columns_of_figures([note])) for note in above):
            break  # they are data
        words = [row[c] for c in figures if c < len(row) and not is_gap(row[c])]
        named = len(words) == len(figures) and not all(map(is_non_answer, words))
        plainly = set_off and noted and len(above) > 1
        if names_columns(grid, at) or (named and len(below) > 1) or plainly:
            return at
    return start


def _is_datum(cell: str) -> bool:
    """A figure, or a sentence that asks for nothing."""
    sentence = len(cell.split()) >= 3 and cell[-1] in ".!" and not _QUESTION.match(cell)
    return sentence or bool(_FIGURE.fullmatch(cell))


def _plain_header(
    name: str, grid: Grid, start: int, expected: Sequence[str], notes: list[Note]
) -> tuple[int, int]:
    """The start and height of a header whose fullest row is at `start`."""
    head, below = grid[start], grid[start + 1 :]
    known = names_columns(grid, start, expected)
    if start and not known and _spans(grid[start - 1], head):
        return start - 1, 2
    if _respells(grid[start:]) and not any(map(_FIGURE.fullmatch, below[0])):
        return start, 2
    if not known and _is_data(head, below):
        return start, 0
    if not known and len(head) == 1 and not _QUESTION.match(head[0]):
        said = f"{name}: read {head[0][:60]!r} as the header. If it is a text, add "
        notes.append(Message(said, _rows_setting(0), "."))
    if len(below) < 3 or any(map(_FIGURE.fullmatch, below[0])):
        return start, 1
    second, figures = below[0], _columns_of_figures(below[1:])
    if figures and _spans(head, second) and not all(head[1 : len(second)] or [""]):
        return start, 2
    above_figures = [second[c] for c in figures if c < len(second)]
    words = sum(not (is_gap(cell) or is_non_answer(cell)) for cell in above_figures)
    questions = [sum(cell.endswith("?") for cell in row) for row in below]
    asks = questions[0] > 0 and sum(map(bool, questions[1:])) < len(below) / 4
    if asks and (words or questions[0] > 1) and not _shares_a_label(second, below[1:]):
        return start, 2
    shown = ", ".join(filter(None, second))[:80]
    doubt = f"{name}: the row under the header, {shown!r}, may be a part of it. If so, add "
    if words > 1:
        skipping = (". If notes stand above the header, add ", Setting("skip_rows"), ".")
        raise InputError(doubt, _rows_setting(2), ", and if not, ", _rows_setting(1), *skipping)
    if words or asks:
        notes.append(Message(doubt, _rows_setting(2), "."))
    return start, 1


def _spans(upper: list[str], lower: list[str]) -> bool:
    """Each row names columns that the other leaves blank, as under a merged heading."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    alone = any(top and sub in ("", top) for top, sub in pairs)
    return filled(upper) > 1 and alone and any(sub and not top for top, sub in pairs)


def _is_data(row: list[str], below: Grid) -> bool:
    """Whether a first row is of a kind with those below it, and unlike a row of names."""
    figures = [column for column in _columns_of_figures(below) if column < len(row)]
    if not all(_FIGURE.fullmatch(row[c]) or (c and is_gap(row[c])) for c in figures):
        return False
    sentence = any(len(cell.split()) >= 4 for cell in row)
    numbered = any(_FIGURE.fullmatch(row[column]) for column in figures)
    if numbered:  # pandas names its columns 0, 1, 2, and a header may name years
        return sentence or (figures[0] == 0 and not all(map(_FIGURE.fullmatch, row)))
    firsts = [other[0] for other in below if other != row and other[0]]
    alike = 2 * list(map(_shape, firsts)).count(_shape(row[0])) > len(below)
    if len(set(firsts)) > 1 and (row[0] in firsts or alike):  # one value alone is a ticked box
        return True  # as where each row begins with its speaker
    if any(map(_QUESTION.match, row)) or _OTHER_KEYS & set(map(name_key, row)):
        return False
    if any(len(cell.split()) >= 3 and cell[-1] in ".!" for cell in row):
        return True
    if any(map(_heads_labels, row, zip(*below, strict=False))):
        return False
    return (sentence and _shares_a_label(row, below)) or any(len(c.split()) >= 7 for c in row)


def _shape(cell: str) -> str:
    """The same for `Parent 1` and `Parent 2`, and for all speakers' names that end in a colon."""
    return ":" if re.fullmatch(r"[^:]{1,30}:", cell) else re.sub(r"(?<=\w )\d+$", "0", cell)


def _shares_a_label(row: list[str], below: Grid) -> bool:
    others = [other for other in below if other != row]
    return any(a and a == b for other in others for a, b in zip(row, other, strict=False))


def _heads_labels(cell: str, column: Sequence[str]) -> bool:
    """Whether a column's cells repeat each other, and never the one above them."""
    return not is_gap(cell) and cell not in column and 2 * len(set(column)) <= len(column)


def _columns_of_figures(rows: Grid) -> list[int]:
    columns = ([c for c in cells if not is_gap(c)] for cells in zip_longest(*rows, fillvalue=""))
    return [at for at, cells in enumerate(columns) if cells and all(map(_FIGURE.fullmatch, cells))]


def _joined(rows: Grid) -> tuple[list[str], list[str]]:
    """Names and labels. A heading over several columns is a part of the name of each."""
    rows = [row for row in rows if not any(map(QUALTRICS_IDS.match, row))] or rows
    while len(rows) > 1 and filled(rows[0]) == 1 and all(rows[1][1:] or [""]) and rows[1][0]:
        rows = rows[1:]  # a title
    columns = list(zip_longest(*rows, fillvalue=""))
    names, labels, heading = [], [], ""
    for at, (top, *under) in enumerate(columns):
        words = [w for w in dict.fromkeys(under) if w not in ("", top, *SURVEYMONKEY_LABELS)]
        following = columns[at + 1] if at + 1 < len(columns) else ("",)
        heading = top or heading
        if words and (not top or (not following[0] and any(following))):
            names.append(" - ".join(filter(None, [heading, *words])))
            labels.append("")
        else:
            names.append(top)
            labels.append(" - ".join(words))
    return names, labels
