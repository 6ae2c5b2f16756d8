"""Drawing a sample, and laying out a sheet of its texts."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from axiolens.errors import InputError, Setting
from axiolens.scored import columns
from axiolens.scored.factors import encode, joint, numbers
from axiolens.scored.identity import repeats
from axiolens.scored.table import ScoredTable
from axiolens.stats.arrays import Ints
from axiolens.stats.sampling import random_order
from axiolens.study.coding.sheets import DRAW, KEY_COLUMNS, NO_VALUE, TEXT, WORDING, Draw
from axiolens.study.grouping import Grouping
from axiolens.study.levels import choose_level
from axiolens.study.variables import Variable


def sample(
    source: ScoredTable,
    size: int,
    *,
    by: Sequence[str] = (),
    seed: int = 1,
    level: str | None = None,
) -> pa.Table:
    """A sheet of random texts to code, without their scores or groups.

    Its first lines are a random sample too, and a larger sheet with the same seed begins with it.

    Args:
        source: The scored table.
        size: How many rows to draw.
        by: Columns of groups. Each group gives the same number of rows, or all that it has.
        seed: The same seed draws the same rows.
        level: A coarser level of the taxonomy than the table's.
    """
    names, rows = choose_level(source, level).names, np.flatnonzero(source.ok)
    if not source.layout.texts:
        raise InputError(
            f"Which column of {source.name} holds the text? Name it with ",
            Setting("text_column"),
            ".",
        )
    if not 0 < size <= len(rows):
        raise InputError(
            f"{source.name} has only {len(rows):,} scored rows, so ",
            Setting("size"),
            " must be from 1 to that.",
        )
    if seed < 0:
        raise InputError(Setting("seed"), " must be 0 or more.")
    by = tuple(source.data.column_names[source.index(name, "by")] for name in by)
    strata = strata_of(source, by, rows)
    if by and size < (least := np.bincount(strata).clip(max=2).sum()):
        raise InputError("Two texts from every group need a ", Setting("size"), f" of {least:,}.")
    sheet = texts_to_code(source, rows[random_order(strata, seed)[:size]])
    draw = Draw(seed, len(rows), by)
    for name in [*value_columns(names, list(sheet)), NO_VALUE]:
        sheet[name] = pa.nulls(size, pa.int64())
    return pa.table(sheet | {DRAW: [draw.ticket(position + 1) for position in range(size)]})


def strata_of(source: ScoredTable, by: Sequence[str], rows: Ints) -> Ints:
    """Each row's group, from 0. Rows that lack one are a group of their own."""
    return (
        Grouping.cross([Variable.of(source, "by", name, rows) for name in by], len(rows)).codes + 1
    )


def value_columns(names: Sequence[str], others: Sequence[str]) -> list[str]:
    return columns.free_names(names, [*others, NO_VALUE, DRAW])


def texts_to_code(source: ScoredTable, rows: Ints) -> dict[str, pa.Array]:
    """A sheet's first columns: what tells each row from all others, and what a coder must read."""
    ours = source.layout.ours
    keys = [name for name in KEY_COLUMNS if name in ours]
    sheet = {}
    if repeats(joint(*(encode(source.own(name))[1] for name in keys))[source.ok]).any():
        sheet[columns.DOCUMENT] = pa.array(document_names(source, rows))
    for name in keys:
        cells = source.cells(rows, ours[name])
        whole = numbers(pa.chunked_array([cells], pa.string()))
        counts = name in (columns.ROW, columns.START) and (whole % 1 == 0).all()
        sheet[name] = pa.array(whole.astype(np.int64) if counts else cells)
    if columns.QUESTION in sheet and source.sidecar and source.sidecar.labels:
        questions = sheet[columns.QUESTION].to_pylist()
        sheet[WORDING] = pa.array([source.sidecar.labels.get(name, "") for name in questions])
    sheet[TEXT] = pa.array([source.text(row) for row in rows], pa.string())
    for column in source.layout.context:
        (name,) = columns.free_names([source.data.column_names[column]], sheet)
        sheet[name] = pa.array(source.cells(rows, column), pa.string())
    return sheet


def document_names(source: ScoredTable, rows: Ints) -> list[str]:
    """What tells apart the documents of stacked tables, which share their row numbers."""
    if columns.DOCUMENT in source.layout.ours:
        return source.cells(rows, source.layout.ours[columns.DOCUMENT])
    return [f"d{code + 1}" for code in source.places.documents[rows]]
