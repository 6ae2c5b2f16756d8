"""A user's one table of texts and labels: 0/1 columns, or a list in one column."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axiolens.errors import InputError, listing, suggestion
from axiolens.tables.columns import ColumnNames, TextColumns
from axiolens.tables.labelled import LabelledArguments, parse_flag
from axiolens.tables.reading import ReadOptions, read_table
from axiolens.tables.table import Row, Table, cell_text
from axiolens.tables.valueeval import topics
from axiolens.taxonomy import Taxonomy, name_key, schwartz

MAX_LABELS = 1000
_LIST_COLUMNS = ("labels", "label", "values", "codes", "code", "tags", "categories")


def read_own_labels(
    path: Path,
    taxonomy: Taxonomy | None,
    *,
    text_column: str | None = None,
    label_columns: Sequence[str] = (),
    options: ReadOptions | None = None,
) -> tuple[Taxonomy, LabelledArguments, list[str]]:
    """The taxonomy (the labels themselves, if none is given), the texts, and notes for the user.

    A row with no label is a text in which no label applies.
    """
    names = ColumnNames(text=text_column)
    table = read_table(path, options, expected=[*names.given, *label_columns])
    chosen = [table.index(name) for name in label_columns]
    listed = table.find(*_LIST_COLUMNS)
    text = TextColumns.find(table, names, besides=[*chosen, listed])
    rows = list(table.rows)
    if not rows:
        raise InputError(f"{table.name} has a header but no rows.")
    if not chosen:
        chosen = [listed] if listed is not None else _flag_columns(table, rows)
        table.notes.append(f"{table.name}: labels from {listing(table.columns[c] for c in chosen)}")
    found = _labels_by_row(table, rows, chosen)
    spellings = {name_key(name): name for labels in reversed(found) for name in labels}
    if len(chosen) > 1:
        spellings = {name_key(table.columns[c]): table.columns[c].strip() for c in chosen}
    taxonomy = taxonomy or _taxonomy_of(spellings, table.name, in_order=len(chosen) > 1)
    arguments = [text.argument(row, number) for number, row in enumerate(rows, 1)]
    labels = _flags(found, taxonomy, table.name)
    ids = [str(number) for number in range(1, len(rows) + 1)]
    return (
        taxonomy,
        LabelledArguments(ids, arguments, labels, topics(arguments), [path]),
        table.notes,
    )


def _holds_flags(rows: list[Row], column: int) -> bool:
    cells = [row[column] for row in rows if cell_text(row[column]).strip()]
    return bool(cells) and all(parse_flag(cell) is not None for cell in cells)


def _flag_columns(table: Table, rows: list[Row]) -> list[int]:
    named = [column for column, name in enumerate(table.columns) if name.strip()]
    if columns := [column for column in named if _holds_flags(rows, column)]:
        return columns
    raise InputError(
        f"{table.name} has no 0/1 columns and no column 'labels'. Name the labels' column with "
        f"--labels: {listing(table.columns, most=30)}."
    )


def _labels_by_row(table: Table, rows: list[Row], columns: list[int]) -> list[list[str]]:
    if len(columns) == 1 and not _holds_flags(rows, columns[0]):
        cells = [row[columns[0]] for row in rows]
        texts = [cell_text(cell) for cell in cells]
        separator = next((mark for mark in ";|" if any(mark in text for text in texts)), ",")
        return [_split(cell, separator) for cell in cells]
    for number, row in enumerate(rows, 1):
        for column in columns:
            if (typed := cell_text(row[column]).strip()) and parse_flag(typed) is None:
                raise InputError(
                    f"{table.name}, row {number}: column {table.columns[column]!r} holds "
                    f"{typed[:40]!r}, not 0 or 1."
                )
    return [[table.columns[c].strip() for c in columns if parse_flag(row[c])] for row in rows]


def _split(cell: Any, separator: str) -> list[str]:
    text = cell_text(cell).strip()
    if isinstance(cell, list):
        parts = list(map(cell_text, cell))
    elif re.fullmatch(r"\[.*\]", text, re.DOTALL):  # a list as pandas writes one
        parts = [part.strip(" '\"") for part in text[1:-1].split(",")]
    else:
        parts = text.split(separator)
    return [part.strip() for part in parts if part.strip()]


def _taxonomy_of(spellings: dict[str, str], source: str, *, in_order: bool) -> Taxonomy:
    if spellings.keys() == set(map(name_key, schwartz().level().names)):
        return schwartz()
    if not 0 < len(spellings) <= MAX_LABELS:
        raise InputError(
            f"{source} has {len(spellings):,} different labels, and a model takes 1 to "
            f"{MAX_LABELS:,}. Check the labels' column, or name it with --labels."
        )
    if joined := [name for name in spellings.values() if ";" in name]:
        raise InputError(f"{source}: a label cannot hold ';'. Rename {listing(joined)}.")
    return Taxonomy.flat(list(spellings.values()) if in_order else sorted(spellings.values()))


def _flags(found: list[list[str]], taxonomy: Taxonomy, source: str) -> dict[str, NDArray[np.bool_]]:
    """A label may name a main value, or a finer one, which implies its main value."""
    main, fine = taxonomy.level(), taxonomy.fine
    names = main.names + (fine.names if fine else [])
    columns = {name_key(name): column for column, name in reversed(list(enumerate(names)))}
    flags = np.zeros((len(found), len(names)), dtype=bool)
    for row, labels in enumerate(found):
        for label in labels:
            if name_key(label) not in columns:
                raise InputError(
                    f"{source}, row {row + 1}: the taxonomy has no value {label!r}. "
                    + suggestion(label, names)
                )
            flags[row, columns[name_key(label)]] = True
    at_main, at_fine = np.hsplit(flags, [len(main.names)])
    if fine is None or not at_fine.any():
        return {main.name: at_main}
    parents = np.array([[name in value.members for value in main.values] for name in fine.names])
    implied = {main.name: at_main | at_fine @ parents}
    return implied if at_main.any() else implied | {fine.name: at_fine}
