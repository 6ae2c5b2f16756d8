"""Which columns of a scored table are ours, with or without its sidecar."""

from dataclasses import dataclass
from itertools import chain, takewhile
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from axiolens.errors import InputError
from axiolens.scored import columns
from axiolens.scored.factors import numbers
from axiolens.scored.sidecar import Sidecar
from axiolens.sources.arrays import as_text
from axiolens.sources.columns import ColumnNames, TextColumns
from axiolens.sources.table import Table
from axiolens.sources.writing import unguarded
from axiolens.taxonomy import Level, Taxonomy, schwartz
from axiolens.taxonomy.directions import DIRECTIONS, directed

REQUIRED = (columns.ROW, columns.STATUS, columns.VALUES)
PATTERNS = {columns.DOCUMENT: r"^ *[0-9a-f]{12}-\d+ *$", columns.MODEL: r"@[0-9a-f]{8} *$"}
"""What tells these columns from a user's own of the same name."""


@dataclass(frozen=True)
class Layout:
    """Positions of columns."""

    taxonomy: Taxonomy
    level: Level
    ours: dict[str, int]
    scores: list[int]
    texts: list[int]
    """Empty if the table was stripped of its texts."""
    context: list[int]
    """The stance and the conclusion that were read with the text."""
    directions: dict[str, list[int]]
    """The scores of each direction, where the table has them for every value."""

    @classmethod
    def find(cls, data: pa.Table, name: str, sidecar: Sidecar | None, text: str | None) -> Self:
        table = Table.of(data, name)
        ours = _our_columns(data, table, sidecar)
        if sidecar:
            taxonomy, level = sidecar.model.taxonomy, sidecar.model.taxonomy.level(sidecar.level)
            scores = list(map(table.index, sidecar.score_columns[: len(level.values)]))
        else:
            taxonomy, level, scores = _find_scores(data, name, ours)
        directions = _find_directions(data.column_names, level)
        taken = [*ours.values(), *scores, *chain(*directions.values())]
        return cls(
            taxonomy, level, ours, scores, *_find_texts(table, sidecar, text, taken), directions
        )

    def theirs(self, width: int) -> list[int]:
        """The user's own columns, without the texts."""
        taken = {*self.ours.values(), *self.scores, *self.texts, *chain(*self.directions.values())}
        return [position for position in range(width) if position not in taken]


def _our_columns(data: pa.Table, table: Table, sidecar: Sidecar | None) -> dict[str, int]:
    named = {
        name: at
        for name in (*REQUIRED, *columns.LATER_COLUMNS, columns.QUESTION)
        if (at := columns.our_column(name, table.columns)) is not None
    }
    if not set(REQUIRED) <= set(named):
        raise InputError(
            f"{table.name} is not a scored table: it lacks the columns 'row', 'status' and "
            "'values'. Score it first, with `axiolens detect` or `Detector.detect_frame`."
        )
    if sidecar:
        found = {name: table.find(column) for name, column in sidecar.columns.items()}
        ours = {name: at for name, at in found.items() if at is not None}
        return {name: named[name] for name in REQUIRED} | ours
    ours = {}
    for name, at in named.items():
        if name in PATTERNS:
            is_ours = pc.any(pc.match_substring_regex(as_text(data[at]), PATTERNS[name])).as_py()
        elif name in (
            columns.LANGUAGE,
            columns.OPPOSED,
        ):  # a user may well have added one, at the end
            is_ours = named[columns.VALUES] < at < named.get(columns.WORDS, 0)
        else:
            is_ours = name in (*REQUIRED, columns.QUESTION) or at > named[columns.VALUES]
        if is_ours:
            ours[name] = at
    if columns.DOCUMENT in ours and columns.WORDS in named:  # they were written together
        ours[columns.WORDS] = named[columns.WORDS]
    return ours


def _find_scores(
    data: pa.Table, name: str, ours: dict[str, int]
) -> tuple[Taxonomy, Level, list[int]]:
    """A level of the built-in taxonomy, or else the run of numbers that follows `values`."""
    names, whole = data.column_names, []
    for level in schwartz().levels:
        positions = (columns.our_column(value, names) for value in level.names)
        found = list(takewhile(lambda position: position is not None, positions))
        if len(found) == len(level.values):
            whole.append((level, [column or 0 for column in found]))
    # A table that was scored twice has ours after `values`; one that was rearranged may not.
    after = [entry for entry in whole if min(entry[1]) > ours[columns.VALUES]]
    if after or (whole and columns.PREFIX not in names[ours[columns.VALUES]]):
        return schwartz(), *(after or whole)[0]

    def holds_scores(column: int) -> bool:
        cells = numbers(data[column])
        known = cells[~np.isnan(cells)]
        return column not in ours.values() and len(known) > 0 and 0 <= min(known) <= max(known) <= 1

    scores = list(takewhile(holds_scores, range(ours[columns.VALUES] + 1, len(names))))
    if not scores:
        raise InputError(f"{name} has no scores after the column 'values'. Score the texts again.")
    try:
        taxonomy = Taxonomy.flat([unguarded(names[c]).removeprefix(columns.PREFIX) for c in scores])
    except ValueError as error:
        raise InputError(f"{name} needs a name of its own over each score column.") from error
    return taxonomy, taxonomy.level(), scores


def _find_directions(names: list[str], level: Level) -> dict[str, list[int]]:
    found = {}
    for direction in DIRECTIONS:
        named = [name for name in names if direction in name.casefold()]
        at = [columns.our_column(directed(direction, value), named) for value in level.names]
        if None not in at:
            found[direction] = [names.index(named[position or 0]) for position in at]
    return found


def _find_texts(
    table: Table, sidecar: Sidecar | None, named: str | None, ours: list[int]
) -> tuple[list[int], list[int]]:
    given = dict(sidecar.options.get("columns", {})) if sidecar else {}
    known = [table.find(name) for name in sidecar.text_columns] if sidecar and not named else []
    texts = [table.index(named)] if named else [column for column in known if column is not None]
    if sidecar and not texts:
        return [], []
    given["text"] = table.columns[texts[0]] if texts else None
    try:
        found = TextColumns.find(table, ColumnNames(**given), besides=ours)
    except InputError:  # short or repeated texts were scored all the same
        by_name = table.find(columns.TEXT, "premise")
        return texts or ([] if by_name is None else [by_name]), []
    return texts or [c for c in found.texts if c < len(table.columns)], [
        c for c in (found.stance, found.conclusion) if c is not None
    ]
