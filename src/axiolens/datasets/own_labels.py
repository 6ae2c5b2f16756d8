"""A user's one table of texts and labels: a column for each label, or lists of labels."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axiolens.datasets.directions import direction_named, split_direction, with_directions
from axiolens.datasets.labelled import LabelledArguments, parse_chance, parse_flag
from axiolens.datasets.valueeval import topics
from axiolens.errors import InputError, Note, Setting, listing, suggestion
from axiolens.sources.arrays import unmixed
from axiolens.sources.cells import Row, cell_text
from axiolens.sources.columns import TextColumns
from axiolens.sources.dispatch import read_table
from axiolens.sources.options import ColumnNames, ReadOptions
from axiolens.sources.table import Table
from axiolens.taxonomy import Taxonomy, name_key, schwartz
from axiolens.taxonomy.directions import directed

MAX_LABELS = 1000
_LIST_COLUMNS = ("labels", "label", "values", "codes", "code", "tags", "categories")
Found = list[dict[str, float]]
"""For each row, its labels and the chance of each."""


def read_own_labels(
    path: Path,
    taxonomy: Taxonomy | None,
    *,
    text_column: str | None = None,
    label_columns: Sequence[str] = (),
    grades: Mapping[str, float] | None = None,
    options: ReadOptions | None = None,
) -> tuple[Taxonomy, LabelledArguments, list[Note]]:
    """The taxonomy (the labels themselves, if none is given), the texts, and notes for the user.

    A row with no label is a text in which no label applies. `grades` gives the chance that a word
    such as "possible" stands for, in a label's cell or as the name of a column of lists.
    """
    table = read_table(path, options, expected=[*filter(None, [text_column]), *label_columns])
    taxonomy, texts, _ = labels_in(
        table, taxonomy, text_column=text_column, label_columns=label_columns, grades=grades
    )
    return taxonomy, replace(texts, files=[path]), table.notes


def labels_in(
    table: Table,
    taxonomy: Taxonomy | None,
    *,
    text_column: str | None = None,
    label_columns: Sequence[str] = (),
    grades: Mapping[str, float] | None = None,
) -> tuple[Taxonomy, LabelledArguments, list[str]]:
    """The same of any table, with the main values that it has lists or a column for."""
    names = ColumnNames(text=text_column)
    grades = {name_key(grade): chance for grade, chance in (grades or {}).items()}
    chosen = [table.index(name) for name in label_columns]
    graded = [column for column, name in enumerate(table.columns) if name_key(name) in grades]
    listed = table.find(*_LIST_COLUMNS)
    headed = [column for column, name in enumerate(table.columns) if direction_named(name)]
    text = TextColumns.find(table, names, besides=[*chosen, *graded, *headed, listed])
    rows = list(table.rows())
    if not rows:
        raise InputError(f"{table.name} has a header but no rows.")
    # A column of flags that is called "opposed" is a label of that name.
    headed = [c for c in headed if not _holds(rows, c, lambda cell: _chance(cell, grades))]
    if not chosen:
        chosen = graded or ([listed] if listed is not None else [])
        chosen += headed if chosen or len(headed) > 1 else []
        chosen = chosen or _label_columns(table, rows, taxonomy, grades)
        table.notes.append(f"{table.name}: labels from {listing(table.columns[c] for c in chosen)}")
    if len(chosen) == 1 and chosen[0] not in graded:
        as_lists = not _holds(rows, chosen[0], lambda cell: _chance(cell, grades))
    else:
        as_lists = set(chosen) <= {*graded, *headed, listed}
    if as_lists:
        found = _from_lists(table, rows, chosen, grades, taxonomy)
    else:
        found = _from_columns(table, rows, chosen, grades)
    spellings = {name_key(name): name for labels in reversed(found) for name in labels}
    if not as_lists:
        spellings = {name_key(table.columns[c]): table.columns[c].strip() for c in chosen}
    values = [split_direction(name)[1] for name in spellings.values()]
    spellings = {name_key(name): name for name in values}
    taxonomy = taxonomy or _taxonomy_of(spellings, table.name, in_order=not as_lists)
    arguments = list(text.all_arguments())
    labels = _with_marks(found, taxonomy, table.name)
    ids = [str(number) for number in range(1, len(rows) + 1)]
    asked = [
        value.name
        for value in taxonomy.level().values
        if as_lists or spellings.keys() & set(map(name_key, (value.name, *value.members)))
    ]
    return taxonomy, LabelledArguments(ids, arguments, labels, topics(arguments), []), asked


def _chance(cell: Any, grades: Mapping[str, float]) -> float | None:
    return grades.get(name_key(cell_text(cell)), parse_chance(cell))


def _holds(rows: list[Row], column: int, parse: Callable[[Any], object]) -> bool:
    cells = [row[column] for row in rows if cell_text(row[column]).strip()]
    return bool(cells) and all(parse(cell) is not None for cell in cells)


def _label_columns(
    table: Table, rows: list[Row], taxonomy: Taxonomy | None, grades: Mapping[str, float]
) -> list[int]:
    """A survey weight also lies between 0 and 1, so a few such columns among flags are left."""
    named = [column for column, name in enumerate(table.columns) if name.strip()]
    flags = [column for column in named if _holds(rows, column, parse_flag)]
    soft = [c for c in named if c not in flags and _holds(rows, c, lambda x: _chance(x, grades))]
    if taxonomy:
        known = {name_key(name) for level in taxonomy.levels for name in level.names}
        taken = [
            column
            for column in soft
            if name_key(split_direction(table.columns[column])[1]) in known
        ]
    else:
        taken = soft if len(soft) > len(flags) else []
    if left := [table.columns[column] for column in soft if column not in taken]:
        table.notes.append(f"{table.name}: {listing(left)} could be soft labels, but are left out")
    if flags or taken:
        return sorted(flags + taken)
    raise InputError(
        f"{table.name} has no 0/1 columns and no column 'labels'. Name the labels' column with ",
        Setting("labels"),
        f": {listing(table.columns, most=30)}.",
    )


def _from_lists(
    table: Table,
    rows: list[Row],
    columns: list[int],
    grades: Mapping[str, float],
    taxonomy: Taxonomy | None,
) -> Found:
    texts = [cell_text(row[column]) for row in rows for column in columns]
    usual = ";" if taxonomy and "," in "".join(taxonomy.level().names) else ","
    separator = next((mark for mark in ";|" if any(mark in text for text in texts)), usual)
    graded = {column: grades.get(name_key(table.columns[column]), 1) for column in columns}
    rising = sorted(columns, key=graded.__getitem__)  # a label in two lists takes the higher grade
    marks = {column: direction_named(table.columns[column]) for column in columns}
    return [
        {
            directed(mark, name) if (mark := marks[column]) else name: graded[column]
            for column in rising
            for name in _split(row[column], separator)
        }
        for row in rows
    ]


def _from_columns(
    table: Table, rows: list[Row], columns: list[int], grades: Mapping[str, float]
) -> Found:
    found: Found = [{} for _ in rows]
    for number, (row, labels) in enumerate(zip(rows, found, strict=True), 1):
        for column in columns:
            typed = cell_text(row[column]).strip()
            if (chance := _chance(typed or 0, grades)) is None:
                raise InputError(
                    f"{table.name}, row {number}: column {table.columns[column]!r} holds "
                    f"{typed[:40]!r}, not 0 or 1 or a chance between them."
                )
            if chance:
                labels[table.columns[column].strip()] = chance
    return found


def _split(cell: Any, separator: str) -> list[str]:
    text = cell_text(cell).strip()
    if isinstance(cell, list):
        parts = list(map(cell_text, cell))
    elif re.fullmatch(r"\[.*\]", text, re.DOTALL):  # a list as pandas writes one
        listed = unmixed(text)  # JSON's lists arrive as their text
        parts = (
            list(map(cell_text, listed))
            if isinstance(listed, list)
            else [part.strip(" '\"") for part in text[1:-1].split(",")]
        )
    else:
        parts = text.split(separator)
    return [part.strip() for part in parts if part.strip()]


def _taxonomy_of(spellings: dict[str, str], source: str, *, in_order: bool) -> Taxonomy:
    if spellings.keys() == set(map(name_key, schwartz().level().names)):
        return schwartz()
    if not 0 < len(spellings) <= MAX_LABELS:
        raise InputError(
            f"{source} has {len(spellings):,} different labels, and a model takes 1 to "
            f"{MAX_LABELS:,}. Check the labels' column, or name it with ",
            Setting("labels"),
            ".",
        )
    if joined := [name for name in spellings.values() if ";" in name]:
        raise InputError(f"{source}: a label cannot hold ';'. Rename {listing(joined)}.")
    return Taxonomy.flat(list(spellings.values()) if in_order else sorted(spellings.values()))


def _with_marks(found: Found, taxonomy: Taxonomy, source: str) -> dict[str, NDArray[np.float32]]:
    """The labels by level, and by direction if any label has one."""
    values = {name_key(name) for level in taxonomy.levels for name in level.names}
    parts = {label: split_direction(label, values) for label in set().union(*found)}
    marked = {
        mark: _by_level(
            [{parts[k][1]: p for k, p in row.items() if parts[k][0] == mark} for row in found],
            taxonomy,
            source,
        )
        for mark in {None, *(mark for mark, _ in parts.values())}
    }
    if len(marked) == 1:
        return marked[None]
    at_main = {mark: levels[taxonomy.main] for mark, levels in marked.items()}
    return marked[None] | with_directions(taxonomy.main, at_main)


def _by_level(found: Found, taxonomy: Taxonomy, source: str) -> dict[str, NDArray[np.float32]]:
    """A label may name a main value, or a finer one, which implies its main value."""
    main, fine = taxonomy.level(), taxonomy.fine
    names = main.names + (fine.names if fine else [])
    columns = {name_key(name): column for column, name in reversed(list(enumerate(names)))}
    probabilities = np.zeros((len(found), len(names)), np.float32)
    for row, labels in enumerate(found):
        for label, chance in labels.items():
            if name_key(label) not in columns:
                raise InputError(
                    f"{source}, row {row + 1}: the taxonomy has no value {label!r}. "
                    + suggestion(label, names)
                )
            probabilities[row, columns[name_key(label)]] = chance
    at_main, at_fine = np.hsplit(probabilities, [len(main.names)])
    if fine is None or not at_fine.any():
        return {main.name: at_main}
    members = [np.isin(fine.names, value.members) for value in main.values]
    likeliest = np.stack([at_fine[:, among].max(1, initial=0) for among in members], axis=1)
    implied = {main.name: np.maximum(at_main, likeliest)}
    return implied if at_main.any() else implied | {fine.name: at_fine}
