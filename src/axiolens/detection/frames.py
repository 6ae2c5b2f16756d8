"""Scoring pandas and polars frames, without importing either."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from axiolens.detection.rows import ScoredRows, read_each
from axiolens.errors import InputError
from axiolens.models.scorer import Scorer
from axiolens.tables.columns import ColumnNames, TextColumns
from axiolens.tables.scored import free_names
from axiolens.tables.table import Row, Table, cell_text
from axiolens.texts.passages import is_transcript


def score_frame(frame: Any, names: ColumnNames, layout: ScoredRows, scorer: Scorer) -> Any:
    on_pandas = _is_frame_of("pandas", frame)
    if not on_pandas and not _is_frame_of("polars", frame):
        raise InputError(f"Expected a pandas or polars DataFrame, not {type(frame).__name__}.")
    rows = _pandas_rows(frame) if on_pandas else map(list, frame.iter_rows())
    table = Table("The frame", list(map(str, frame.columns)), rows)
    columns = TextColumns.find(table, names)
    items = [
        (columns.argument(row, number), (number, cell_text(row[columns.text])))
        for number, row in enumerate(table.rows, 1)
    ]
    if layout.per_passage:
        layout = replace(layout, speakers=any(is_transcript(a.premise) for a, _ in items))
    added, texts = [], []
    for reading, (number, text) in read_each(items, layout.analysis, scorer, layout.evidence):
        for passage, cells in layout.cells(number, reading):
            added.append(cells)
            texts.append(passage.text if passage else text)
    ours, kinds = zip(*layout.columns, strict=True)
    types = dict(zip(free_names(ours, table.columns), kinds, strict=True))
    join = _join_pandas if on_pandas else _join_polars
    return join(frame, added, types, {columns.text: texts} if layout.per_passage else {})


def _is_frame_of(library: str, frame: object) -> bool:
    return library in sys.modules and isinstance(frame, sys.modules[library].DataFrame)


def _pandas_rows(frame: Any) -> Iterator[Row]:
    for row, gaps in zip(
        frame.itertuples(index=False, name=None), frame.isna().to_numpy(), strict=True
    ):
        yield [None if gap else cell for cell, gap in zip(row, gaps, strict=True)]


def _join_pandas(
    frame: Any, added: list[Row], types: dict[str, Any], replaced: dict[int, list[str]]
) -> Any:
    pandas = sys.modules["pandas"]
    kept = frame.iloc[[cells[0] - 1 for cells in added]].copy()
    for position, texts in replaced.items():
        kept.isetitem(position, texts)
    numeric = {name: "Int64" if t is int else float for name, t in types.items() if t is not str}
    ours = pandas.DataFrame(added, kept.index, list(types)).astype(numeric)
    return pandas.concat([kept, ours], axis=1)


def _join_polars(
    frame: Any, added: list[Row], types: dict[str, Any], replaced: dict[int, list[str]]
) -> Any:
    polars = sys.modules["polars"]
    kept = frame[polars.Series([cells[0] - 1 for cells in added], dtype=int)]
    kept = kept.with_columns(polars.Series(frame.columns[p], t, str) for p, t in replaced.items())
    schema = {name: kind if kind in (int, str) else float for name, kind in types.items()}
    return kept.hstack(polars.DataFrame(added, schema, orient="row"))
