"""Fields within a cell, which are named with dots: `user.lang`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa

from axiolens.sources.arrays import CellTypes, array_of, unmixed
from axiolens.sources.table import Repeatable, Table


def with_fields(table: Table, names: Iterable[str]) -> Table:
    """The table with a further column for each name that is a field of one of its columns."""
    for name in dict.fromkeys(names):
        if "." in name and table.find(name) is None and (found := _root(table, name)):
            table = _with_field(table, name, *found)
    return table


def leaves(name: str, cell: Any) -> Iterator[tuple[str, str]]:
    """Each text within a cell, under its dotted name."""
    pending = [(name, _opened(cell))]
    while pending:
        name, cell = pending.pop()
        if isinstance(cell, dict):
            pending += [(f"{name}.{key}", inner) for key, inner in reversed(cell.items())]
        elif isinstance(cell, str):
            yield name, cell


def is_raw_json(text: str) -> bool:
    """Whether a text is an object or a list, whose keys and quotes would be scored as words."""
    start = text.lstrip()
    return start[:1] in ("{", "[") and '"' in start and isinstance(unmixed(start), dict | list)


def _root(table: Table, name: str) -> tuple[int, list[str]] | None:
    parts = name.split(".")
    for cut in range(len(parts) - 1, 0, -1):
        if (column := table.find(".".join(parts[:cut]))) is not None:
            return column, parts[cut:]
    return None


def _with_field(table: Table, name: str, column: int, keys: list[str]) -> Table:
    def cells(batch: pa.RecordBatch) -> list[Any]:
        found = list(map(_opened, batch.column(column).to_pylist()))
        for key in keys:
            found = [cell.get(key) if isinstance(cell, dict) else None for cell in found]
        return found

    types, there = CellTypes(), False
    for found in map(cells, table.batches):
        types.add(found)
        there |= any(cell is not None for cell in found)
    if not there:
        return table
    field = types.field(name)
    batches = Repeatable(
        lambda: (b.append_column(field, array_of(cells(b), field.type)) for b in table.batches)
    )
    return replace(table, schema=table.schema.append(field), batches=batches)


def _opened(cell: Any) -> Any:
    return unmixed(cell) if isinstance(cell, str) and cell.startswith("{") else cell
