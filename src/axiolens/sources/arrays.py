"""Between Python's cells and Arrow's columns."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any

import pyarrow as pa

from axiolens.sources.cells import cell_text, encodable

# What a field's metadata may say of its column.
LABEL = b"label"
"""The wording of a survey's question."""
DECIMALS = b"decimals"
"""How many decimals text formats write."""
MIXED = b"mixed"
"""Its strings stand for cells of several types: one that reads as JSON was that value."""
CODES = b"codes"
"""JSON, from each of its labels to the number that SPSS or Stata had for it."""
VALUE_LABELS = b"value labels"
"""JSON, with each code and its label as such a file had them, even if the cells do not show it."""
MISSING = b"missing"
"""JSON, with what such a file declared as missing: SPSS's ranges, or Stata's letters and labels."""
DISPLAY = b"display"
"""The display format that it had in such a file."""

_TYPES: dict[frozenset[type], Any] = {
    frozenset({bool}): pa.bool_(),
    frozenset({int}): pa.int64(),
    frozenset({float}): pa.float64(),
    frozenset({int, float}): pa.float64(),
    frozenset({date}): pa.date32(),
    frozenset({datetime}): pa.timestamp("us"),
    frozenset({date, datetime}): pa.timestamp("us"),
    frozenset({time}): pa.time64("us"),
    frozenset({timedelta}): pa.duration("us"),
}
_JSON_STARTS = frozenset("-0123456789[{tf")


@dataclass
class CellTypes:
    """Finds the type of a column whose format gives each cell a type of its own."""

    _seen: set[type] = field(default_factory=set)
    _largest: int = 0
    _text_like_json: bool = False

    def add(self, cells: Iterable[Any]) -> "CellTypes":
        for cell in cells:
            kind = type(cell)
            self._seen.add(kind)
            if kind is int:
                self._largest = max(self._largest, abs(cell))
            elif kind is str and not self._text_like_json:
                self._text_like_json = unmixed(cell) is not cell
        return self

    def field(self, name: str) -> pa.Field:
        seen = frozenset(self._seen - {type(None)})
        exact = self._largest < 2 ** (53 if float in seen else 63)
        if exact and seen in _TYPES:
            return pa.field(name, _TYPES[seen])
        mixed = bool(seen - {str}) and not self._text_like_json
        return pa.field(name, pa.string(), metadata={MIXED: b"true"} if mixed else None)


def unmixed(text: str | None) -> Any:
    """The number, truth value, list or object that a string of a mixed column stands for."""
    if text and text[0] in _JSON_STARTS:
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            pass
    return text


def metadata(column: pa.Field, key: bytes) -> str:
    """What a field's metadata holds under a key, or nothing."""
    value: bytes = (column.metadata or {}).get(key, b"")
    return value.decode()


def with_metadata(column: pa.Field, key: bytes, value: str) -> pa.Field:
    return column.with_metadata({**(column.metadata or {}), key: value}) if value else column


def array_of(cells: Sequence[Any], kind: pa.DataType) -> pa.Array:
    if kind == pa.string():
        with suppress(UnicodeError, pa.ArrowTypeError, pa.ArrowInvalid):  # not all are valid text
            return pa.array(cells, kind)
        cells = [None if cell is None else encodable(cell_text(cell)) for cell in cells]
    elif pa.types.is_timestamp(kind):
        cells = [datetime.combine(c, time()) if type(c) is date else c for c in cells]
    return pa.array(cells, kind)


def as_text(column: pa.Array | pa.ChunkedArray) -> Any:
    """A column as `cell_text` spells its cells."""
    kind = column.type
    if plain_type(kind) == pa.string() or pa.types.is_integer(kind) or pa.types.is_null(kind):
        return column.cast(pa.string()).fill_null("")
    texts = pa.array(texts_of(column), pa.string())
    return pa.chunked_array([texts]) if isinstance(column, pa.ChunkedArray) else texts


def texts_of(column: pa.Array | pa.ChunkedArray) -> list[str]:
    return list(map(cell_text, column.to_pylist()))


def cells_of(about: pa.Field, column: pa.Array) -> list[Any]:
    """For formats in which each cell has a type of its own."""
    cells: list[Any] = column.to_pylist()
    return list(map(unmixed, cells)) if metadata(about, MIXED) else cells


def plain_type(kind: pa.DataType) -> pa.DataType:
    """One type for text, a category as its values, and times no finer than Python's."""
    if pa.types.is_dictionary(kind):
        return plain_type(kind.value_type)
    if pa.types.is_large_string(kind) or pa.types.is_string_view(kind):
        return pa.string()
    if getattr(kind, "unit", None) != "ns":
        return kind
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz)
    return pa.duration("us") if pa.types.is_duration(kind) else pa.time64("us")


def plain(column: Any) -> Any:
    return column.cast(plain_type(column.type), safe=False)
