"""Data frames of any library that narwhals knows, to Arrow and back."""

import json
from collections.abc import Sequence
from typing import Any

import narwhals.stable.v2 as nw
import pyarrow as pa

from axiolens.errors import InputError
from axiolens.sources.arrays import CODES, CellTypes, array_of, plain, with_metadata
from axiolens.sources.cells import cell_text, encodable


def from_frame(frame: Any) -> pa.Table:
    """A frame's columns, without its index. Names may repeat, and a column may mix types."""
    numbered, names = _numbered(frame)
    columns = list(map(_column, numbered.iter_columns()))
    fields = [
        with_metadata(pa.field(encodable(str(name)), column.type), CODES, _ranks(kind))
        for name, column, kind in zip(names, columns, numbered.schema.dtypes(), strict=True)
    ]
    return pa.table(columns, pa.schema(fields))


def to_frame(table: pa.Table, like: Any) -> Any:
    """A table as a frame of the same kind as `like`."""
    return nw.from_arrow(table, backend=_numbered(like)[0].implementation).to_native()


def rebuilt(frame: Any, rows: Sequence[int], table: pa.Table, origins: Sequence[int | None]) -> Any:
    """`table` as a frame, in which the columns that came from `frame` are its own, untouched.

    Args:
        frame: The user's frame. If it has an index, the result has it too.
        rows: For each row of `table`, the position of the row of `frame` that it came from.
        table: The result, as Arrow.
        origins: For each column of `table`, its position in `frame`, or None for a new one.
    """
    numbered, names = _numbered(frame)
    keys = [f"new {at}" if origin is None else str(origin) for at, origin in enumerate(origins)]
    new = pa.table(
        {k: c for k, c, o in zip(keys, table.columns, origins, strict=True) if o is None}
    )
    final = [n if o is None else names[o] for n, o in zip(table.column_names, origins, strict=True)]
    if not numbered.implementation.is_pandas():
        kept = numbered[list(rows)] if rows else numbered.head(0)
        added = nw.from_arrow(new, backend=numbered.implementation)
        joined = kept.with_columns(added.iter_columns()).select(keys)
        return joined.rename(dict(zip(keys, final, strict=True))).to_native()
    pandas = nw.get_native_namespace(numbered)
    taken = numbered.to_native().iloc[list(rows)]
    ours = new.to_pandas(types_mapper={pa.int64(): pandas.Int64Dtype()}.get).set_axis(taken.index)
    return pandas.concat([taken, ours], axis=1)[keys].set_axis(final, axis=1)


def _numbered(frame: Any) -> tuple[nw.DataFrame[Any], list[Any]]:
    """With its columns named by position, since pandas allows names that narwhals does not."""
    if nw.dependencies.is_pandas_dataframe(frame):
        positions = list(map(str, range(len(frame.columns))))
        return nw.from_native(frame.set_axis(positions, axis=1)), list(frame.columns)
    try:
        wrapped = nw.from_native(frame, eager_only=True)
    except TypeError as error:
        raise InputError(
            f"Expected a pandas or polars DataFrame, not {type(frame).__name__}."
        ) from error
    names = wrapped.columns
    return wrapped.rename({name: str(at) for at, name in enumerate(names)}), names


def _ranks(kind: object) -> str:
    """The order of an ordered category, which its plain strings would lose."""
    if not isinstance(kind, nw.Enum):
        return ""
    return json.dumps({cell_text(level): i for i, level in enumerate(kind.categories, 1)})


def _column(series: Any) -> Any:
    try:
        column = series.to_arrow()
        if series.dtype != nw.Object and not isinstance(column.type, pa.BaseExtensionType):
            return plain(column)
    except (pa.ArrowException, TypeError, ValueError, OverflowError):
        pass
    gaps = series.is_null().to_list()
    cells = [None if gap else cell for cell, gap in zip(series.to_list(), gaps, strict=True)]
    return array_of(cells, CellTypes().add(cells).field("").type)
