"""Parquet files, in batches, with each column's type kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from axiolens.sources.arrays import plain, plain_type
from axiolens.sources.cells import distinct
from axiolens.sources.formats import unreadable
from axiolens.sources.table import BATCH_ROWS, Repeatable, Table

_GROUP_ROWS = 8192
_GROUP_BYTES = 16_000_000


def read_parquet(path: Path, name: str) -> Table:
    with _explained(path, name):
        stored = pq.read_schema(path)
    schema = pa.schema(c.with_type(plain_type(c.type)).with_nullable(True) for c in stored)

    def batches() -> Iterator[pa.RecordBatch]:
        with (
            _explained(path, name),
            pq.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file,
        ):
            for batch in file.iter_batches(BATCH_ROWS // 4, use_threads=False):
                batch.validate(full=True)
                yield pa.record_batch(list(map(plain, batch.columns)), schema=schema)

    return Table(name, schema, Repeatable(batches))


def write_parquet(table: Table, path: Path) -> None:
    names = distinct(table.columns)
    schema = pa.schema(c.with_name(name) for c, name in zip(table.schema, names, strict=True))
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        group, rows, size = [], 0, 0
        for batch in table.batches:
            group.append(pa.record_batch(batch.columns, schema=schema))
            rows, size = rows + len(batch), size + batch.nbytes
            if rows >= _GROUP_ROWS or size >= _GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, rows, size = [], 0, 0
        if group:
            writer.write_table(pa.Table.from_batches(group))


@contextmanager
def _explained(path: Path, name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, OverflowError) as error:
        raise unreadable(path, name, "a Parquet file") from error
