"""A table as a stream of Arrow batches, whatever file it came from."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from operator import length_hint
from pathlib import Path
from typing import Self

import pyarrow as pa

from axiolens.errors import InputError, Note, suggestion
from axiolens.sources.arrays import LABEL, CellTypes, array_of, metadata
from axiolens.sources.cells import Row, encodable
from axiolens.taxonomy import name_key

MAX_COLUMNS = 16_384
BATCH_ROWS = 1024
_BATCH_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Repeatable:
    """Batches that are read afresh by each loop over them."""

    read: Callable[[], Iterable[pa.RecordBatch]]

    def __iter__(self) -> Iterator[pa.RecordBatch]:
        return iter(self.read())


@dataclass
class Table:
    """Named columns in batches. A table that comes from a file can be read more than once."""

    name: str
    schema: pa.Schema
    batches: Iterable[pa.RecordBatch]
    notes: list[Note] = field(default_factory=list)
    """What the reader decided that the user may want to know. Reading the batches may add more."""
    unread: Mapping[int, str] | None = None
    """Only where each row is a document: the status of each row, from 1, whose file gave no text.
    A row is entered by the time that its batch comes."""
    missing_codes: dict[int, list[pa.Array]] = field(default_factory=dict)
    """By column, in chunks: the code that SPSS or Stata had in each cell that is empty here."""

    def __post_init__(self) -> None:
        check_width(self.name, len(self.schema))
        self.columns: list[str] = self.schema.names

    @classmethod
    def of(cls, table: pa.Table, name: str = "The table") -> Self:
        return cls(name, table.schema, table.to_batches(BATCH_ROWS))

    @classmethod
    def from_rows(
        cls,
        name: str,
        columns: pa.Schema | Sequence[str],
        rows: Iterable[Row] | Callable[[], Iterable[Row]],
    ) -> Self:
        """A table of Python's cells.

        Args:
            name: What messages call it.
            columns: A schema, or the names of columns of text.
            rows: The rows, or a function that reads them again at each call.
        """
        if not isinstance(columns, pa.Schema):
            columns = pa.schema([(encodable(column), pa.string()) for column in columns])
        schema: pa.Schema = columns
        batches = Repeatable(lambda: batches_of(rows() if callable(rows) else rows, schema))
        return cls(name, schema, batches)

    @classmethod
    def from_cells(cls, name: str, columns: Sequence[str], rows: Sequence[Row]) -> Self:
        """The same for a few rows, with each column's type taken from its cells."""
        fields = (CellTypes().add(row[at] for row in rows).field(c) for at, c in enumerate(columns))
        return cls.from_rows(name, pa.schema(fields), rows)

    @property
    def labels(self) -> dict[str, str]:
        return labels_of(self.schema)

    def read_all(self) -> pa.Table:
        return pa.Table.from_batches(self.batches, self.schema)

    def copied_to(self, path: Path) -> Self:
        """The same table in an Arrow file, from which any process can read it."""
        with pa.ipc.new_stream(str(path), self.schema) as writer:
            for batch in self.batches:
                writer.write_batch(batch)
        return replace(self, batches=Repeatable(partial(_stored_batches, path)))

    def rows(self) -> Iterator[Row]:
        for batch in self.batches:
            yield from map(list, zip(*(c.to_pylist() for c in batch.columns), strict=True))

    def note(self, note: Note) -> None:
        if str(note) not in map(str, self.notes):
            self.notes.append(note)

    def find(self, *names: str) -> int | None:
        """The position of the first of `names` that is a column, in any case or spacing."""
        for name in names:
            found = [i for i, column in enumerate(self.columns) if column == name] or [
                i for i, column in enumerate(self.columns) if name_key(column) == name_key(name)
            ]
            if len(found) > 1:
                raise InputError(f"{self.name} has {len(found)} columns {name!r}. Rename one.")
            if found:
                return found[0]
        return None

    def index(self, name: str) -> int:
        """The position of a column that must be there. A question's wording names it too."""
        if (found := self.find(name)) is not None:
            return found
        worded = [c for c, label in self.labels.items() if name_key(label) == name_key(name)]
        if len(worded) == 1:
            return self.index(worded[0])
        raise InputError(f"{self.name} has no column {name!r}. {suggestion(name, self.columns)}")


def _stored_batches(path: Path) -> Iterator[pa.RecordBatch]:
    with pa.OSFile(str(path)) as file:
        yield from pa.ipc.open_stream(file)


def labels_of(schema: pa.Schema) -> dict[str, str]:
    """The wording of each column that has one beside its name."""
    return {column.name: label for column in schema if (label := metadata(column, LABEL))}


def check_width(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{name} has more than the limit of {MAX_COLUMNS:,} columns.")


def batches_of(rows: Iterable[Row], schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    """Batches of bounded size, however long the texts are."""
    types = schema.types

    def batch(block: list[Row]) -> pa.RecordBatch:
        columns = zip(zip(*block, strict=True), types, strict=True)
        return pa.record_batch([array_of(cells, kind) for cells, kind in columns], schema=schema)

    block, size = [], 0
    for row in rows:
        block.append(row)
        size += sum(map(length_hint, row))
        if len(block) == BATCH_ROWS or size > _BATCH_CHARACTERS:
            yield batch(block)
            block, size = [], 0
    if block:
        yield batch(block)
