"""Scoring a data frame, by the same steps as a file."""

from dataclasses import replace
from typing import Any

import pyarrow as pa

from axiolens.detection.rows import ScoredRows, read_each
from axiolens.models.cache import RememberingScorer
from axiolens.models.scorer import Scorer
from axiolens.scored.builder import Builder
from axiolens.scored.columns import ROW
from axiolens.scored.inputs import InputScan, entries
from axiolens.sources.columns import TextColumns
from axiolens.sources.frames import from_frame, rebuilt
from axiolens.sources.options import ColumnNames
from axiolens.sources.table import Table


def score_frame(
    frame: Any, names: ColumnNames, layout: ScoredRows, scorer: Scorer, model: str
) -> Any:
    data = from_frame(frame)
    columns = TextColumns.find(Table.of(data, "The frame"), names)
    table, builder = score_table(columns, layout, scorer, model)
    rows = [row - 1 for row in table[builder.names[ROW]].to_pylist()]
    # A text that was drawn out of a nested field has a column that the frame lacks.
    origins = [at if at in range(data.num_columns) else None for at in builder.origins()]
    return rebuilt(frame, rows, table, origins)


def score_table(
    columns: TextColumns, layout: ScoredRows, scorer: Scorer, model: str
) -> tuple[pa.Table, Builder]:
    survey = InputScan.of(columns, layout.analysis.screen.interviewers)
    survey.transcripts.check_names()
    layout = replace(layout, speakers=bool(survey.transcripts))
    builder = Builder([survey], layout.fields, model, per_passage=layout.per_passage)
    scorer = RememberingScorer(scorer)
    reads = read_each(
        entries(columns, survey), layout.analysis, scorer, layout.evidence, layout.per_passage
    )
    return builder.table(layout.rows(reads)).read_all(), builder
