"""The findings on screen, as files."""

from typing import Literal

import numpy as np
import pyarrow as pa

from axiolens.app.browsing import in_direction, opposed_at, rows_asked, scores_at
from axiolens.app.missing_codes import as_table, source_for
from axiolens.app.opened import Opened, score_columns
from axiolens.app.record import Asked
from axiolens.app.wording import as_control
from axiolens.errors import InputError, MissingExtraError
from axiolens.files import scratch_folder
from axiolens.reports.profile_charts import Chart
from axiolens.reports.report import render_report
from axiolens.scored import columns
from axiolens.scored.builder import score_field
from axiolens.sources.limits import check_size
from axiolens.sources.writing import save_table
from axiolens.stats.arrays import Flags, Floats
from axiolens.study.findings import Profile
from axiolens.study.levels import choose_level
from axiolens.study.options import Direction
from axiolens.taxonomy import Level
from axiolens.taxonomy.directions import directed

TableKind = Literal["xlsx", "csv", "sav"]
_OWN: tuple[Direction, ...] = ("threatened", "opposed")  # upheld is the rest of the appeal


def report_file(profile: Profile) -> bytes:
    return render_report(profile, as_control).encode(errors="backslashreplace")


def chart_file(profile: Profile, chart: Chart, kind: Literal["svg", "pdf"]) -> bytes:
    from axiolens.reports.pdf import to_pdf

    drawing = chart.to_save(profile)
    if kind == "svg":
        return drawing.to_file(chart.title).encode()
    if pdf := to_pdf(drawing, chart.title):
        return pdf
    raise InputError("No font here has all of this chart's text. Save it as SVG, and print that.")


def scored_file(opened: Opened, asked: Asked, kind: TableKind) -> bytes:
    level = choose_level(opened.source, asked.level)
    table = _scored_at(opened, source_for(opened, kind).data, level)
    return table_file(table.take(rows_asked(opened, asked)), kind)


def _scored_at(opened: Opened, data: pa.Table, level: Level) -> pa.Table:
    """The table with that level's scores. Stored evidence names the values of its own level."""
    layout = opened.source.layout
    if level is layout.level:
        return data
    scores, listed = scores_at(opened, level)
    by_direction = {way: in_direction(opened, level, way)[0] for way in _OWN if layout.directions}
    lists = {columns.VALUES: (scores, listed)}
    if columns.OPPOSED in layout.ours:
        lists[columns.OPPOSED] = by_direction.get("opposed", scores), opposed_at(opened, level)
    for column, (ranking, flags) in lists.items():
        at, found = layout.ours[column], _strongest_first(level, ranking, flags)
        data = data.set_column(at, data.field(at), pa.array(found, data.field(at).type))
    finer = {*score_columns(opened.source), layout.ours.get(columns.EVIDENCE)}
    data = data.select([i for i in range(data.num_columns) if i not in finer])

    def with_scores(data: pa.Table, at: int, names: list[str], scores: Floats) -> pa.Table:
        for i, name in enumerate(columns.free_names(names, data.column_names)):
            cells = pa.array(scores[:, i].round(columns.DECIMALS), mask=~opened.source.ok)
            data = data.add_column(at + i, score_field(name), cells)
        return data

    at = layout.ours[columns.VALUES] + 1
    for way, part in reversed(by_direction.items()):  # after the column `opposed`
        data = with_scores(data, at + 1, [directed(way, name) for name in level.names], part)
    return with_scores(data, at, list(level.names), scores)


def _strongest_first(level: Level, scores: Floats, listed: Flags) -> list[str]:
    ranked = np.argsort(-scores, stable=True)
    return [
        "; ".join(level.names[v] for v in order if flags[v])
        for order, flags in zip(ranked.tolist(), listed.tolist(), strict=True)
    ]


def table_file(table: pa.Table, kind: TableKind) -> bytes:
    check_size(kind, table.num_rows, table.num_columns)
    with scratch_folder() as scratch:
        try:
            save_table(as_table(table), path := scratch / f"table.{kind}")
        except MissingExtraError as error:
            raise InputError(
                "Writing SPSS files needs pandas, which is not installed. SPSS also opens the "
                "Excel file."
            ) from error
        return path.read_bytes()
