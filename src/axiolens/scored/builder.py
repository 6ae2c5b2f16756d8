"""The one builder of scored tables, for files and for frames."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from axiolens.scored import columns
from axiolens.scored.inputs import Entry, InputScan
from axiolens.sources.arrays import (
    CODES,
    DECIMALS,
    LABEL,
    MISSING,
    MIXED,
    VALUE_LABELS,
    array_of,
    as_text,
    metadata,
    with_metadata,
)
from axiolens.sources.cells import Row
from axiolens.sources.table import BATCH_ROWS, Table, labels_of
from axiolens.taxonomy import name_key

_FIRST_BATCH_ROWS = 64  # so that the first results come at once
_BATCH_CHARACTERS = 2_000_000

Key = tuple[str, int]
"""A column's name in any case or spacing, and which of the columns with that name it is."""
_QUESTION, _TEXT = ("question", 0), ("text", 0)


class ScoredRow(NamedTuple):
    entry: Entry
    text: str
    """The whole text, or this row's passage of it."""
    cells: Row
    """Under the detector's columns."""
    words: int | None


def score_field(name: str) -> pa.Field:
    return with_metadata(pa.field(name, pa.float64()), DECIMALS, str(columns.DECIMALS))


class Builder:
    """Puts the inputs' columns, joined by name, before the detector's and its own.

    Args:
        inputs: The tables that are scored together.
        found: The detector's columns, from `status` on.
        model: What the column `model` holds.
        per_passage: Whether a row's text is a passage, which takes the place of the whole.
    """

    def __init__(
        self,
        inputs: Sequence[InputScan],
        found: Sequence[pa.Field],
        model: str,
        *,
        per_passage: bool,
    ) -> None:
        self._inputs, self._model = list(inputs), model
        self._by_question = len(inputs[0].texts) > 1
        self._own_text = per_passage or self._by_question
        self._places = [self._places_in(scan) for scan in inputs]
        carried = self._carried_fields()
        self._keys = list(carried)
        ours = [pa.field(columns.ROW, pa.int64()), *found]
        if len(inputs) > 1:
            ours.append(pa.field(columns.SOURCE, pa.string()))
        ours.append(pa.field(columns.WORDS, pa.int64()))
        ours += [pa.field(name, pa.string()) for name in (columns.DOCUMENT, columns.MODEL)]
        self._own_types = [field.type for field in ours]
        theirs = [field.name for key, field in carried.items() if key not in (_QUESTION, _TEXT)]
        self.names: dict[str, str] = {}
        """What the table calls each of our columns, other than the scores."""
        if self._by_question:
            question, text = columns.free_names([columns.QUESTION, columns.TEXT], theirs)
            carried[_QUESTION] = pa.field(question, pa.string())
            carried[_TEXT] = pa.field(text, pa.string())
            self.names[columns.QUESTION] = question
        free = columns.free_names((f.name for f in ours), (f.name for f in carried.values()))
        named = list(zip(ours, free, strict=True))
        self.names |= {field.name: name for field, name in named if not metadata(field, DECIMALS)}
        self.score_columns = [name for field, name in named if metadata(field, DECIMALS)]
        texts = [key for s in range(len(inputs)) for key in self._keys if self._is_text(s, key)]
        self.text_columns = [carried[key].name for key in dict.fromkeys(texts)]
        self.labels = {n: label for s in inputs for n, label in labels_of(s.schema).items()}
        self.schema = pa.schema([*carried.values(), *(f.with_name(name) for f, name in named)])

    def origins(self) -> list[int | None]:
        """For each column, the position in the first input that it is a copy of, if any."""
        copied = [
            None if self._own_text and self._is_text(0, key) else self._places[0].get(key)
            for key in self._keys
        ]
        return [*copied, *(None for _ in self._own_types)]

    def table(self, rows: Iterable[ScoredRow]) -> Table:
        """Its batches can be read once."""
        missing: dict[int, list[pa.Array]] = {
            at: []
            for at, key in enumerate(self._keys)
            for source, scan in enumerate(self._inputs)
            if scan.missing_codes.keys() & set(self._columns_of(source, key))
        }

        def batches() -> Iterator[pa.RecordBatch]:
            for block in self._blocks(rows):
                for at, chunks in missing.items():
                    chunks.append(self._missing_codes(block, self._keys[at]))
                yield self._batch(block)

        return Table("The scored table", self.schema, batches(), missing_codes=missing)

    def _blocks(self, rows: Iterable[ScoredRow]) -> Iterator[list[ScoredRow]]:
        block: list[ScoredRow] = []
        size, limit = 0, _FIRST_BATCH_ROWS
        for row in rows:
            if block and row.entry.batch is not block[0].entry.batch:
                yield block
                block, size = [], 0
            block.append(row)
            if len(block) == limit or (size := size + len(row.text)) > _BATCH_CHARACTERS:
                yield block
                block, size, limit = [], 0, min(4 * limit, BATCH_ROWS)
        if block:
            yield block

    def _batch(self, block: list[ScoredRow]) -> pa.RecordBatch:
        """Of rows that all come from one batch of one input."""
        source, batch = block[0].entry.source, block[0].entry.batch
        scan, places = self._inputs[source], self._places[source]
        offsets = pa.array([row.entry.offset for row in block])
        arrays = []
        for key, kind in zip(self._keys, self.schema.types, strict=False):
            if key == _QUESTION:
                names = [scan.schema.field(column).name for column in scan.texts]
                arrays.append(pa.array([names[row.entry.question] for row in block], kind))
            elif self._own_text and self._is_text(source, key):
                arrays.append(pa.array([row.text for row in block], kind))
            elif (place := places.get(key)) is None:
                arrays.append(pa.nulls(len(block), kind))
            else:
                column = batch.column(place).take(offsets)
                arrays.append(column if column.type == kind else as_text(column))
        sources = [scan.name] if len(self._inputs) > 1 else []
        ours = (
            [e.row, *cells, *sources, words, f"{scan.fingerprint}-{e.row}", self._model]
            for e, _, cells, words in block
        )
        arrays += map(array_of, zip(*ours, strict=True), self._own_types)
        return pa.record_batch(arrays, schema=self.schema)

    def _columns_of(self, source: int, key: Key) -> Sequence[int | None]:
        """Where the cells come from: one column, or one for each question."""
        return self._inputs[source].texts if key == _TEXT else [self._places[source].get(key)]

    def _missing_codes(self, block: list[ScoredRow], key: Key) -> pa.Array:
        source = block[0].entry.source
        rows, known = pa.array([r.entry.row - 1 for r in block]), self._inputs[source].missing_codes
        parts = [
            known[place][0].take(rows) if place in known else pa.nulls(len(block), pa.string())
            for place in self._columns_of(source, key)
        ]
        return parts[0] if len(parts) == 1 else pc.choose([r.entry.question for r in block], *parts)

    def _is_text(self, source: int, key: Key) -> bool:
        if self._by_question:
            return key == _TEXT
        return self._places[source].get(key) == self._inputs[source].texts[0]

    def _places_in(self, scan: InputScan) -> dict[Key, int | None]:
        places: dict[Key, int | None] = {}
        seen: Counter[str] = Counter()
        for position, name in enumerate(map(name_key, scan.schema.names)):
            if self._by_question and position in scan.texts:
                places |= {_QUESTION: None, _TEXT: None}
            else:
                seen[name] += 1
                places[name, seen[name]] = position
        return places

    def _carried_fields(self) -> dict[Key, pa.Field]:
        fields: dict[Key, pa.Field] = {}
        for source, scan in enumerate(self._inputs):
            for key, place in self._places[source].items():
                field = pa.field("", pa.string()) if place is None else scan.schema.field(place)
                if self._own_text and self._is_text(source, key):
                    field = _as_plain_text(field)
                fields[key] = _joined(fields.get(key, field), field)
        return fields


def _joined(first: pa.Field, other: pa.Field) -> pa.Field:
    """Where inputs differ on a column's type, it holds text."""
    at_odds = {k: "" for k in (VALUE_LABELS, MISSING) if metadata(first, k) != metadata(other, k)}
    if at_odds:
        first = first.with_metadata((first.metadata or {}) | at_odds)
    if first.type == other.type and all(
        metadata(first, k) == metadata(other, k) for k in (MIXED, CODES)
    ):
        return first
    return _as_plain_text(first)


def _as_plain_text(field: pa.Field) -> pa.Field:
    kept = {key: fact for key in (LABEL, MISSING) if (fact := metadata(field, key))}
    return pa.field(field.name, pa.string(), metadata=kept or None)
