"""Drawing a random sample of a scored table's texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from axiolens.errors import InputError, Note, Setting
from axiolens.scored import columns
from axiolens.scored.factors import encode, joint
from axiolens.scored.identity import repeats
from axiolens.scored.table import ScoredTable
from axiolens.stats.arrays import Flags, Ints
from axiolens.stats.sampling import random_order
from axiolens.study.coding.cells import key_cell
from axiolens.study.coding.codes import KEY_COLUMNS, Code, Draw, Text, Ticket
from axiolens.study.coding.layouts import coders_sheet
from axiolens.study.grouping import Grouping
from axiolens.study.levels import choose_level, sole_model
from axiolens.study.training_texts import LearntRows
from axiolens.study.variables import Variable
from axiolens.taxonomy import Level, Taxonomy, schwartz


@dataclass(frozen=True)
class Sheet:
    """Random texts to code, without their scores or groups."""

    table: pa.Table
    taxonomy: Taxonomy
    level: Level
    notes: list[Note]

    @classmethod
    def draw(
        cls,
        source: ScoredTable,
        size: int,
        *,
        by: Sequence[str] = (),
        seed: int = 1,
        level: str | None = None,
        codebook: Taxonomy | None = None,
    ) -> Self:
        """Its first lines are a random sample too, and a larger one with its seed begins with it.

        Args:
            source: The scored table.
            size: How many rows to draw.
            by: Columns of groups. Each group gives the same number of rows, or all that it has.
            seed: The same seed draws the same rows.
            level: A coarser level of the taxonomy than the table's.
            codebook: The categories to code, if not those that the table was scored for.
        """
        taxonomy = codebook or source.layout.taxonomy
        asked = codebook.level(level) if codebook else choose_level(source, level)
        related = not codebook or bool({*asked.names} & {*source.layout.level.names})
        learnt = LearntRows.of(source, asked, sole_model(source) if related else None).learnt
        drawn = draw_texts(source, size, by=by, seed=seed, without=learnt)
        directions = taxonomy.name == schwartz().name if codebook else asks_for_directions(source)
        skipped = f"{learnt.sum():,} rows were not drawn, since the model has learnt their texts."
        table = coders_sheet(drawn, asked.names, directions=directions)
        return cls(table, taxonomy, asked, [skipped] if learnt.any() else [])


def sample(source: ScoredTable, size: int, **options: Any) -> pa.Table:
    """The table of `Sheet.draw`."""
    return Sheet.draw(source, size, **options).table


def draw_texts(
    source: ScoredTable,
    size: int,
    *,
    by: Sequence[str] = (),
    seed: int = 1,
    within: tuple[str, str] | None = None,
    without: Flags | None = None,
) -> list[Code]:
    """The first texts of a draw, without marks. `within` is a column and one of its entries."""
    rows = pool_of(source, within)
    if without is not None and without[rows].any():
        rows = rows[~without[rows]]
        if size > len(rows):
            raise InputError(
                f"The model has learnt from all but {len(rows):,} of the texts in {source.name}, "
                "and only those can measure it. Lower ",
                Setting("size"),
                ", or keep a random part of the texts out of the training.",
            )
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
    draw, drawn = Draw(seed, len(rows), by, within), rows[random_order(strata, seed)[:size]]
    texts = zip(texts_at(source, drawn), drawn.tolist(), strict=True)
    return [Code(text, {}, Ticket(draw, i), at=row) for i, (text, row) in enumerate(texts, 1)]


def asks_for_directions(source: ScoredTable) -> bool:
    """A value can be opposed. A user's own category, such as a topic, need not be."""
    by_model = bool(source.sidecar and source.sidecar.model.directions)
    return by_model or source.layout.taxonomy.name == schwartz().name


def pool_of(source: ScoredTable, within: tuple[str, str] | None = None) -> Ints:
    """The rows that a draw orders."""
    rows = np.flatnonzero(source.ok)
    if not within:
        return rows
    column, entry = within
    if column not in source.data.column_names:
        raise InputError(
            f"The coded texts were drawn by {column!r}, which {source.name} must still have."
        )
    inside: Ints = rows[np.array(source.cells(rows, source.index(column, "by")), object) == entry]
    return inside


def strata_of(source: ScoredTable, by: Sequence[str], rows: Ints) -> Ints:
    """Each row's group, from 0. Rows that lack one are a group of their own."""
    return (
        Grouping.cross([Variable.of(source, "by", name, rows) for name in by], len(rows)).codes + 1
    )


def texts_at(source: ScoredTable, rows: Ints) -> list[Text]:
    """These rows as a coder gets them."""
    ours = source.layout.ours
    keys = [name for name in KEY_COLUMNS if name in ours]
    parts = {name: [key_cell(name, c) for c in source.cells(rows, ours[name])] for name in keys}
    if repeats(joint(*(_codes(source.own(name)) for name in keys))[source.ok]).any():
        parts[columns.DOCUMENT] = document_names(source, rows)
    if columns.QUESTION in parts and source.sidecar:
        parts["wording"] = [source.sidecar.labels.get(q, "") for q in parts[columns.QUESTION]]
    for name, column in zip(("conclusion", "stance"), source.layout.context[::-1], strict=False):
        parts[name] = source.cells(rows, column)
    return [
        Text(source.text(row), **{name: part[i] for name, part in parts.items()})
        for i, row in enumerate(rows)
    ]


def _codes(column: pa.ChunkedArray) -> Ints:
    """Whole numbers need not be turned into text first."""
    if pa.types.is_integer(column.type) and not column.null_count:
        return np.unique(column.to_numpy(), return_inverse=True)[1]
    return encode(column)[1]


def document_names(source: ScoredTable, rows: Ints) -> list[str]:
    """What tells apart the documents of stacked tables, which share their row numbers."""
    if columns.DOCUMENT in source.layout.ours:
        return source.cells(rows, source.layout.ours[columns.DOCUMENT])
    return [f"d{code + 1}" for code in source.places.documents[rows]]
