"""Reading a scored table back, with or without its sidecar, and after a spreadsheet saved it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice, takewhile
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from axiolens.errors import InputError
from axiolens.tables import scored
from axiolens.tables.columns import ColumnNames, TextColumns
from axiolens.tables.reading import ReadOptions, format_of, read_table
from axiolens.tables.table import Row, Table, cell_text
from axiolens.tables.writing import unguarded
from axiolens.taxonomy import Level, Taxonomy, name_key, schwartz

_BLOCK_ROWS = 2000
_BLOCK_CHARACTERS = 8_000_000
_OURS = (scored.ROW, scored.STATUS, scored.VALUES)
_OPTIONAL = (scored.START, scored.END, scored.EVIDENCE, scored.SOURCE)


class Key(NamedTuple):
    """What tells a scored row from all others. Parts that a table lacks are empty."""

    source: str
    row: str
    start: str


@dataclass
class ScoredTable:
    table: Table
    sidecar: scored.Sidecar | None
    taxonomy: Taxonomy
    level: Level
    score_columns: list[int]
    ours: dict[str, int]
    text_columns: list[int]
    context_columns: list[int]
    statuses: Counter[str] = field(default_factory=Counter)
    """Of the rows read so far."""

    @classmethod
    def open(cls, path: Path, options: ReadOptions, text_column: str | None = None) -> Self:
        table = _read_shards(path) if path.is_dir() else read_table(path, options, expected=_OURS)
        sidecar = scored.read_sidecar(path)
        ours = {n: at for n in _OURS if (at := scored.our_column(n, table.columns)) is not None}
        if len(ours) < len(_OURS):
            raise InputError(
                f"{table.name} is not a scored table: it lacks the columns 'row', 'status' and "
                "'values'. Score it first, with `axiolens detect`."
            )
        if sidecar:
            ours = {name: table.index(column) for name, column in sidecar.columns.items()}
            taxonomy, level = sidecar.model.taxonomy, sidecar.model.taxonomy.level(sidecar.level)
            columns = list(map(table.index, sidecar.score_columns))
        else:
            for name in _OPTIONAL:
                if (at := scored.our_column(name, table.columns) or 0) > ours[scored.VALUES]:
                    ours[name] = at
            taxonomy, level, columns = _find_scores(table, ours)
        texts, context = _find_texts(table, sidecar, text_column, [*ours.values(), *columns])
        return cls(table, sidecar, taxonomy, level, columns, ours, texts, context)

    def blocks(self) -> Iterator[list[Row]]:
        """The rows that have scores, a bounded number at a time."""
        status, block, size = self.ours[scored.STATUS], [], 0
        for row in self.table.rows:
            found = row[status]
            if found != scored.OK:
                found = cell_text(found).strip()
                found = scored.OK if found.lower() == scored.OK else found or "no status"
            self.statuses[found] += 1
            if found == scored.OK:
                block.append(row)
                size += sum([len(row[c]) for c in self.text_columns if type(row[c]) is str])
                if len(block) == _BLOCK_ROWS or size > _BLOCK_CHARACTERS:
                    yield block
                    block, size = [], 0
        if block:
            yield block

    def scores(self, block: list[Row]) -> NDArray[np.float32]:
        with suppress(ValueError, TypeError):  # else a spreadsheet has respelt them, or worse
            numbers = np.array(list(map(itemgetter(*self.score_columns), block)), np.float32)
            if ((numbers >= 0) & (numbers <= 1)).all():
                return numbers.reshape(len(block), -1)
        return np.array(
            [[self._score(row, c) for c in self.score_columns] for row in block], np.float32
        )

    def keys(self, block: list[Row]) -> list[Key]:
        parts = [self.ours.get(name) for name in (scored.SOURCE, scored.ROW, scored.START)]
        columns = [[""] * len(block) if c is None else [label(r[c]) for r in block] for c in parts]
        return list(map(Key, *columns))

    def text(self, row: Row) -> str:
        return next(filter(None, (unguarded(cell_text(row[c])) for c in self.text_columns)), "")

    def found(self, row: Row, level: Level) -> list[bool]:
        """Which of the level's values the row lists, itself or by one of its members."""
        listed = set(map(name_key, unguarded(cell_text(row[self.ours[scored.VALUES]])).split(";")))
        own = level.name == self.level.name
        return [
            any(name_key(n) in listed for n in ([v.name] if own else v.members))
            for v in level.values
        ]

    def where(self, row: Row) -> str:
        return f"{self.table.name}, row {label(row[self.ours[scored.ROW]])}"

    def _score(self, row: Row, column: int) -> float:
        if not 0 <= (score := number(row[column])) <= 1:
            raise InputError(
                f"{self.where(row)}: {self.table.columns[column]!r} holds "
                f"{cell_text(row[column])[:40]!r}, not a score from 0 to 1. Score the texts again."
            )
        return score


def label(cell: Any) -> str:
    """A cell as the name of a group or row, whichever format it has been through."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    text = cell_text(cell).strip()
    return unguarded(text) if text[:1] == "'" else text


def number(cell: Any) -> float:
    """A number with a decimal point or comma, or else NaN."""
    try:
        return float(cell_text(cell).replace(",", "."))
    except ValueError:
        return float("nan")


def _read_shards(folder: Path) -> Table:
    shards = sorted(
        p for p in folder.iterdir() if format_of(p) == "parquet" and p.name[0] not in "._"
    )
    if not shards:
        raise InputError(f"The folder {folder} holds no Parquet shards. Name a scored table.")
    first = read_table(shards[0])

    def rows() -> Iterator[Row]:
        for table in map(read_table, shards):
            if table.columns != first.columns:
                raise InputError(f"{table.name} has other columns than {first.name}. Move it away.")
            yield from table.rows

    return Table(str(folder), first.columns, rows(), first.types)


def _find_scores(table: Table, ours: dict[str, int]) -> tuple[Taxonomy, Level, list[int]]:
    """A level of the built-in taxonomy, or else the run of numbers that follows `values`."""
    whole = []
    for level in schwartz().levels:
        found = [scored.our_column(name, table.columns) for name in level.names]
        if None not in found:
            whole.append((level, [column or 0 for column in found]))
    # A table that was scored twice has ours after `values`; one that was rearranged may not.
    after = [entry for entry in whole if min(entry[1]) > ours[scored.VALUES]]
    if after or (whole and scored.PREFIX not in table.columns[ours[scored.VALUES]]):
        return schwartz(), *(after or whole)[0]
    sample = list(islice(table.rows, _BLOCK_ROWS))
    table.rows = chain(sample, table.rows)

    def holds_scores(column: int) -> bool:
        cells = [row[column] for row in sample if cell_text(row[column]).strip()]
        return column not in ours.values() and all(0 <= number(cell) <= 1 for cell in cells)

    columns = list(takewhile(holds_scores, range(ours[scored.VALUES] + 1, len(table.columns))))
    if not columns:
        raise InputError(
            f"{table.name} has no score columns after 'values'. Score the texts again."
        )
    names = [unguarded(table.columns[column]).removeprefix(scored.PREFIX) for column in columns]
    try:
        taxonomy = Taxonomy.flat(names)
    except ValueError as error:
        raise InputError(f"{table.name} needs a name of its own over each score column.") from error
    return taxonomy, taxonomy.level(), columns


def _find_texts(
    table: Table, sidecar: scored.Sidecar | None, named: str | None, ours: list[int]
) -> tuple[list[int], list[int]]:
    """The text's columns and the context's. A table may have been stripped of its texts."""
    given = dict(sidecar.options.get("columns", {})) if sidecar else {}
    known = [table.find(name) for name in sidecar.text_columns] if sidecar and not named else []
    texts = [table.index(named)] if named else [column for column in known if column is not None]
    if sidecar and not texts:
        return [], []
    given["text"] = table.columns[texts[0]] if texts else None
    try:
        found = TextColumns.find(table, ColumnNames(**given), besides=ours)
    except InputError:
        return texts, []
    return texts or [found.text], [c for c in (found.stance, found.conclusion) if c is not None]
