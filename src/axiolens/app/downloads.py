"""The findings on screen, as files."""

from typing import Literal

import pyarrow as pa

from axiolens.app.browsing import rows_asked
from axiolens.app.findings import DRAWING
from axiolens.app.opened import Opened
from axiolens.app.record import Asked
from axiolens.app.wording import as_control
from axiolens.errors import InputError, MissingExtraError
from axiolens.files import scratch_folder
from axiolens.reports.profile_charts import WIDE, charts
from axiolens.reports.report import render_report
from axiolens.sources.table import Table
from axiolens.sources.writing import check_size, save_table
from axiolens.study.findings import Profile

TableKind = Literal["xlsx", "csv", "sav"]


def report_file(profile: Profile) -> bytes:
    with DRAWING:
        return render_report(profile, as_control).encode(errors="backslashreplace")


def chart_file(profile: Profile, name: str, kind: Literal["svg", "pdf"]) -> bytes:
    from axiolens.reports.pdf import to_pdf

    if not (chart := charts(profile).get(name)):
        raise InputError("These findings have no such chart.")
    with DRAWING:
        drawing = chart.draw(WIDE)
        if kind == "svg":
            return drawing.to_svg(chart.title).encode()
        if pdf := to_pdf(drawing, chart.title):
            return pdf
    raise InputError("No font here has all of this chart's text. Save it as SVG, and print that.")


def scored_file(opened: Opened, asked: Asked, kind: TableKind) -> bytes:
    return table_file(opened.source.data.take(rows_asked(opened, asked)), kind)


def table_file(table: pa.Table, kind: TableKind) -> bytes:
    check_size(kind, table.num_rows, table.num_columns)
    with scratch_folder() as scratch:
        try:
            save_table(Table.of(table), path := scratch / f"table.{kind}")
        except MissingExtraError as error:
            raise InputError(
                "Writing SPSS files needs pandas, which is not installed. SPSS also opens the "
                "Excel file."
            ) from error
        return path.read_bytes()
