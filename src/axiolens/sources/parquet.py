"""Parquet files, in batches, with each column's type kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from axiolens.sources.arrays import plain, plain_type
from axiolens.sources.cells import distinct
from axiolens.sources.formats import unreadable
from axiolens.sources.limits import Budget
from axiolens.sources.table import BATCH_ROWS, Repeatable, Table

_GROUP_ROWS = 8192
_GROUP_BYTES = 16_000_000
_SMALL_CHUNK_BYTES = 2**17


def read_parquet(path: Path, name: str) -> Table:
    with _explained(path, name):
        stored = pq.read_schema(path)
    schema = pa.schema(c.with_type(plain_type(c.type)).with_nullable(True) for c in stored)

    def batches() -> Iterator[pa.RecordBatch]:
        budget = Budget(path, name)
        with _explained(path, name), _open(path) as file:
            groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
            chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
            budget.check(sum(max(c.total_uncompressed_size, c.num_values) for c in chunks))
            for at in range(len(groups)):
                budget.check(row_bytes := _largest_row(path, file.metadata, at, budget))
                rows = max(1, min(BATCH_ROWS // 4, 4 * _GROUP_BYTES // max(row_bytes, 1)))
                for batch in file.iter_batches(rows, [at], use_threads=False):
                    batch.validate(full=True)
                    columns = list(map(cleaned, schema.names, batch.columns))
                    budget.spend(sum(column.nbytes for column in columns))
                    yield pa.record_batch(columns, schema=schema)

    def cleaned(column: str, cells: pa.Array) -> pa.Array:
        cells = plain(cells)
        if not pa.types.is_temporal(cells.type) or all(map(_fits_python, _extremes(cells))):
            return cells
        table.note(f"{name}: some dates of {column!r} are out of range, and count as empty")
        return pc.if_else(pa.array(map(_fits_python, cells), pa.bool_()), cells, None)

    table = Table(name, schema, Repeatable(batches))
    return table


def _open(path: Path, **options: Any) -> pq.ParquetFile:
    return pq.ParquetFile(path, buffer_size=2**20, pre_buffer=False, **options)


def _largest_row(path: Path, about: pq.FileMetaData, at: int, budget: Budget) -> int:
    """How many bytes a row of this group may take from dictionaries, which store a text once."""
    group, size = about.row_group(at), 0
    for chunk in map(group.column, range(group.num_columns)):
        if chunk.physical_type == "BYTE_ARRAY" and chunk.has_dictionary_page:
            longest = chunk.total_uncompressed_size
            in_a_row = -(-chunk.num_values // max(group.num_rows, 1))
            if longest * in_a_row > _SMALL_CHUNK_BYTES:
                inner = [chunk.path_in_schema]
                with _open(path, metadata=about, read_dictionary=inner) as file:
                    rows = max(1, BATCH_ROWS // in_a_row)
                    first = next(file.iter_batches(rows, [at], inner, use_threads=False), None)
                columns = first.columns if first else []
                longest = max((_longest_entry(cells, budget) for cells in columns), default=0)
            size += longest * in_a_row
    return size


def _longest_entry(cells: pa.Array, budget: Budget) -> int:
    if pa.types.is_dictionary(cells.type):
        lengths = pc.binary_length(cells.dictionary)
        budget.check(pc.sum(lengths.take(cells.indices)).as_py() or 0)
        return int(pc.max(lengths).as_py() or 0)
    inner = cells.flatten() if pa.types.is_struct(cells.type) else []
    inner += [cells.values] if hasattr(cells, "values") else []
    return max((_longest_entry(part, budget) for part in inner), default=0)


def _extremes(cells: pa.Array) -> list[pa.Scalar]:
    counts = cells.view(pa.int32() if cells.type.bit_width == 32 else pa.int64())
    return list(pa.array(pc.min_max(counts).as_py().values(), counts.type).view(cells.type))


def _fits_python(cell: pa.Scalar) -> bool:
    try:
        cell.as_py()
    except OverflowError:
        return False
    return True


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
    except (pa.ArrowException, OSError, OverflowError, UnicodeError) as error:
        raise unreadable(path, name, "a Parquet file") from error
