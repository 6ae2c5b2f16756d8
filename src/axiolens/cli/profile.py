"""`axiolens profile`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from axiolens.cli import options, own_outputs
from axiolens.cli.display import print_table
from axiolens.files import atomic
from axiolens.overwriting import check_file
from axiolens.progress import Reporter
from axiolens.tables.reading import ReadOptions
from axiolens.tables.writing import FORMATS, output_format, save_table

if TYPE_CHECKING:
    from axiolens.profiles.profile import Profile


def profile(
    scored: options.Scored,
    output: Annotated[
        list[Path] | None,
        Option(
            "--output", "-o", help="An .html report or a table of its figures. Repeat for both."
        ),
    ] = None,
    by: Annotated[str | None, Option(help="Compare the groups in this column.")] = None,
    over: Annotated[str | None, Option(help="Follow change over this date or year column.")] = None,
    period: Annotated[
        Literal["year", "quarter", "month", "day"] | None,
        Option(help="The steps of --over. The default suits the span of the dates."),
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, Option(help="For dates such as 03/04/2020.")
    ] = None,
    cluster: Annotated[
        str | None,
        Option(help="Rows that share this column, such as a speaker, are not independent."),
    ] = None,
    weights: Annotated[str | None, Option(help="A column of survey weights.")] = None,
    centre: Annotated[
        bool, Option("--centre", "--center", help="Subtract each text's mean score.")
    ] = False,
    coded: Annotated[
        Path | None, Option(help="The sheet from `axiolens sample`, coded, to correct the model.")
    ] = None,
    coded_encoding: options.Encoding = None,
    coded_sheet: options.Sheet = None,
    level: Annotated[str | None, Option(help="A coarser level than the table's.")] = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    force: options.Force = False,
    quiet: options.Quiet = False,
) -> None:
    """Which values appear, how groups differ, and how sure that is."""
    from axiolens.profiles.profile import make_profile
    from axiolens.profiles.question import Question
    from axiolens.profiles.tidy import tidy_table

    reporter, outputs = Reporter(quiet=quiet), output or []
    kinds = [output_format(path, ("html", *FORMATS)) for path in outputs]
    for path in outputs:
        check_file(path, own_outputs.is_from_profile, force=force, inputs=[scored, coded])
    question = Question(
        by=by,
        over=over,
        period=period,
        date_order=date_order,
        cluster=cluster,
        weights=weights,
        centre=centre,
        coded=coded,
        coded_reading=ReadOptions(encoding=coded_encoding, sheet=coded_sheet),
        level=level,
        text_column=text_column,
        reading=ReadOptions(encoding=encoding, sheet=sheet),
    )
    found = make_profile(scored, question)
    for note in found.corpus.notes + [f"Warning: {warning}" for warning in found.warnings]:
        reporter.note(note)
    for path, kind in zip(outputs, kinds, strict=True):
        if kind == "html":
            from axiolens.jobs.examples import passage_finder
            from axiolens.reports.report import render_report

            report = render_report(found, passage_finder(found.corpus))
            with atomic(path) as draft:
                draft.write_bytes(report.encode(errors="backslashreplace"))
        else:
            save_table(tidy_table(found), path)
        reporter.note(f"Wrote {path}.")
    if not outputs:
        _print_profile(found)


def _print_profile(found: "Profile") -> None:
    names = list(enumerate(found.corpus.level.names))
    shown = [("All", found.overall), *found.groups.items()]
    rows: list[list[object]] = [
        [name, *(part.describe(i) for _, part in shown)] for i, name in names
    ]
    print_table(["Value", *(title for title, _ in shown)], rows)
    if found.differences:
        rows = [
            [
                name,
                f"{d.first} - {d.second}",
                *map(float, (d.value[i], d.effect[i], d.adjusted_p[i])),
            ]
            for d in found.differences
            for i, name in names
            if d.adjusted_p[i] < 0.05
        ]
        print(f"\nDifferences that are clear at a false discovery rate of 5%: {len(rows)}")
        if rows:
            print_table(["Value", "Groups", "Difference", found.effect_measure, "Adjusted p"], rows)
    if found.periods:
        periods = [(period, part) for (_, period), part in found.periods.items()]
        print()
        rows = [[name, period, part.describe(i)] for i, name in names for period, part in periods]
        print_table(["Value", "Period", "Prevalence"], rows)
    if found.agreement:
        print("\nThe model's agreement with the coders")
        measures = ("precision", "recall", "f1", "kappa")
        rows = [[name, *(float(found.agreement[m][i]) for m in measures)] for i, name in names]
        print_table(["Value", *map(str.capitalize, measures)], rows)
