"""Parquet files, in batches, with each column's type kept."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from axiolens.errors import InputError
from axiolens.tables.table import Row, Score, Table, cell_text, distinct, encodable

_BATCH_ROWS = 4096
_BATCH_CHARACTERS = 16_000_000
_TYPES: dict[Any, Any] = {
    bool: pa.bool_(),
    int: pa.int64(),
    float: pa.float64(),
    Score: pa.float64(),
    date: pa.date32(),
    datetime: pa.timestamp("us"),
    time: pa.time64("us"),
    timedelta: pa.duration("us"),
}


def read_parquet(path: Path, name: str) -> Table:
    with _explained(name):
        schema = pq.read_schema(path)
    types = {field.name: _plain(field.type) for field in schema}
    return Table(name, schema.names, _rows(path, name), types=types)


def write_parquet(table: Table, path: Path) -> None:
    kinds = [table.types.get(name) for name in table.columns]
    types = [k if isinstance(k, pa.DataType) else _TYPES.get(k, pa.string()) for k in kinds]
    schema = pa.schema(zip(distinct(list(map(encodable, table.columns))), types, strict=True))
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for batch in _batches(table.rows):
            columns = map(_array, zip(*batch, strict=True), types)
            writer.write_batch(pa.record_batch(list(columns), schema=schema))


def _plain(kind: Any) -> Any:
    """Python's times end at microseconds, and a category is its values."""
    if pa.types.is_timestamp(kind) and kind.unit == "ns":
        return pa.timestamp("us", kind.tz)
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _rows(path: Path, name: str) -> Iterator[Row]:
    with _explained(name), pq.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
        for batch in file.iter_batches(256, use_threads=False):
            columns = [c.cast(_plain(c.type), safe=False).to_pylist() for c in batch.columns]
            yield from map(list, zip(*columns, strict=True))


def _batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += sum(len(cell) for cell in row if type(cell) is str)
        if len(batch) >= _BATCH_ROWS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _array(cells: Sequence[Any], kind: Any) -> Any:
    if kind == pa.string():
        cells = [None if cell is None else encodable(cell_text(cell)) for cell in cells]
    elif kind == pa.float64():
        cells = [None if cell is None else float(cell) for cell in cells]
    return pa.array(cells, kind)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, OverflowError) as error:
        raise InputError(f"{name} is damaged or is not a Parquet file: {error}") from error
