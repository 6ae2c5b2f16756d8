"""The sheet that people code: drawing it, and reading it back."""

import heapq
import random
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from axiolens.datasets.labelled import parse_flag
from axiolens.errors import InputError, listing
from axiolens.profiles.levels import choose_level
from axiolens.tables import scored
from axiolens.tables.reading import ReadOptions, read_table
from axiolens.tables.scored_reading import Key, ScoredTable, label
from axiolens.tables.table import Row, Table, cell_text
from axiolens.taxonomy import Level

TEXT, NO_VALUE = "text", "no value"


@dataclass(frozen=True)
class Coded:
    name: str
    keys: list[Key]
    texts: list[str]
    """Empty, where the sheet's texts were removed."""
    values: list[int]
    """Which of the level's values have a column."""
    flags: NDArray[np.bool_]
    notes: list[str]


def coding_sheet(
    path: Path,
    size: int,
    seed: int,
    level: str | None,
    text_column: str | None,
    options: ReadOptions,
) -> Table:
    """A simple random sample in random order, so that its first rows are one too."""
    source = ScoredTable.open(path, options, text_column)
    names = choose_level(source, level).names
    if not source.text_columns:
        raise InputError(f"Which column of {path} holds the text? Name it with --text-column.")
    draw = random.Random(seed).random
    rows = (row for block in source.blocks() for row in block)
    chosen = heapq.nsmallest(size, rows, key=lambda _: draw())
    if len(chosen) < size:
        raise InputError(f"{path} has only {len(chosen):,} scored rows. Ask for no more than that.")
    parts = [part for part in Key._fields if part in source.ours]
    context = [source.table.columns[column] for column in source.context_columns]
    front = [*parts, TEXT, *context, NO_VALUE]
    columns = front[:-1] + scored.free_names(names, front) + [NO_VALUE]

    def line(row: Row, key: Key) -> Row:
        known = [source.text(row), *(label(row[column]) for column in source.context_columns)]
        return [getattr(key, part) for part in parts] + known + [None] * (len(names) + 1)

    return Table("The sheet", columns, map(line, chosen, source.keys(chosen)))


def read_coded(path: Path, source: ScoredTable, level: Level, options: ReadOptions) -> Coded:
    try:
        table = read_table(path, options, expected=[scored.ROW])
        rows = list(table.rows)
    except InputError as error:
        raise InputError(re.sub("--(?=encoding|sheet)", "--coded-", str(error))) from error
    parts = [table.index(part) if part in source.ours else None for part in Key._fields]
    where = {i: scored.our_column(name, table.columns) for i, name in enumerate(level.names)}
    columns = {i: column for i, column in where.items() if column is not None}
    if not columns:
        raise InputError(
            f"{path} has no column for a value such as {level.names[0]!r}. Give `profile` the "
            "--level that `sample` had."
        )
    notes = list(table.notes)
    if len(columns) < len(where):
        absent = listing(name for i, name in enumerate(level.names) if i not in columns)
        notes.append(f"{path} has no column for {absent}. The profile leaves those out.")
    marks = [*columns.values(), *filter(None, [table.find(NO_VALUE)])]
    keys = [Key(*("" if part is None else label(row[part]) for part in parts)) for row in rows]
    done = [any(cell_text(row[column]).strip() for column in marks) for row in rows]
    count = sum(done)
    if count < 2:
        raise InputError(f"{path} is not coded yet. Put 1 under each value that a text draws on.")
    if not all(done[:count]):
        raise InputError(
            f"{path}: the text of row {keys[done.index(False)].row} has no mark, though later ones "
            f"have. If it has no value, put 1 under {NO_VALUE!r}: skipping would bias the result."
        )
    if count < len(rows):
        notes.append(
            f"{path}: the last {len(rows) - count:,} texts have no mark, and count as not coded."
        )
    if len(set(keys[:count])) < count:
        twice = next(key for i, key in enumerate(keys) if key in keys[:i])
        raise InputError(f"{path} has row {twice.row} twice. Keep one agreed coding of each text.")
    flags = [
        [_flag(table, row, c, key) for c in columns.values()]
        for row, key in zip(rows, keys[:count], strict=False)
    ]
    text = table.find(TEXT)
    texts = ["" if text is None else label(row[text]) for row in rows[:count]]
    return Coded(str(path), keys[:count], texts, list(columns), np.array(flags), notes)


def same_text(coded: str, original: str) -> bool:
    """By their first plain letters, which survive a spreadsheet and a change of encoding."""
    first, second = (
        "".join(c for c in text[:400].lower() if c.isascii() and c.isalpha())[:20]
        for text in (coded, original)
    )
    return not first or not second or first == second


def _flag(table: Table, row: Row, column: int, key: Key) -> bool:
    typed = cell_text(row[column]).strip()
    if typed and parse_flag(typed) is None:
        raise InputError(
            f"{table.name}, row {key.row}: {table.columns[column]!r} holds {typed[:40]!r}. "
            "Write 1 for a value that is there, and 0 or nothing for one that is not."
        )
    return bool(parse_flag(typed))
