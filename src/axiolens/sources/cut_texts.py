"""Posts whose text is cut short, while another field holds all of it, as in Twitter's exports."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from axiolens.sources.arrays import as_text, texts_of
from axiolens.sources.cells import encodable
from axiolens.sources.nested import leaves
from axiolens.sources.table import Repeatable, Table

_CUT = r"(…|\.\.\.) ?(https?://\S+)?$"
_RETWEET = re.compile(r"^RT @\w+: ")
_SHORTEST = 20
_WHOLE = "whole text"


def with_whole_texts(table: Table, column: int) -> tuple[Table, int]:
    """The table and its text column or, if texts are cut, a new column in which none is."""
    fields = Counter(field for b in table.batches for _, field, _ in _sequels(table, b, column))
    if not fields:
        return table, column
    name = _WHOLE if table.find(_WHOLE) is None else f"axiolens {_WHOLE}"

    def batches() -> Iterator[pa.RecordBatch]:
        for batch in table.batches:
            texts = texts_of(batch.column(column))
            for row, _, whole in _sequels(table, batch, column):
                texts[row] = whole
            yield batch.append_column(name, pa.array(texts, pa.string()))

    table.note(
        f"{table.name}: {fields.total():,} texts in {table.columns[column]!r} are cut short, and "
        f"were read whole from {', '.join(map(repr, fields))} into the column {name!r}"
    )
    schema = table.schema.append(pa.field(name, pa.string()))
    return replace(table, schema=schema, batches=Repeatable(batches)), len(table.columns)


def _sequels(table: Table, batch: pa.RecordBatch, column: int) -> Iterator[tuple[int, str, str]]:
    """The row, the field and the whole text, wherever a field goes on where the text ends."""
    texts = as_text(batch.column(column))
    for row in pc.indices_nonzero(pc.match_substring_regex(texts, _CUT)).to_pylist():
        text = _RETWEET.sub("", texts[row].as_py())
        start = text[: max(text.rfind("…"), text.rfind("..."))].rstrip(". ")
        found = [
            (field, whole)
            for at, name in enumerate(table.columns)
            if at != column and len(start) >= _SHORTEST
            for field, whole in leaves(name, batch.column(at)[row].as_py())
            if whole.startswith(start) and not whole[len(start) :].lstrip().startswith(("…", "..."))
        ]
        if found:
            field, whole = max(found, key=lambda entry: len(entry[1]))
            if len(whole.rstrip(". ")) > len(start):
                yield row, field, encodable(whole)
