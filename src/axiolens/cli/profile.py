"""`axiolens profile`"""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from axiolens.cli import options, own_outputs
from axiolens.errors import InputError, Message, Setting
from axiolens.files import atomic
from axiolens.overwriting import check_file
from axiolens.progress import Reporter
from axiolens.sources.formats import WRITABLE, output_format
from axiolens.sources.options import ReadOptions

_CODERS = "Coded samples"


def profile(
    scored: options.Scored,
    output: Annotated[
        list[Path] | None,
        Option(
            "--output", "-o", help="An .html report or a table of its figures. Repeat for both."
        ),
    ] = None,
    where: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN=VALUE",
            help='Keep only such rows. Also != < > <= >=, in quotes: "age>=30". Repeatable.',
        ),
    ] = None,
    by: Annotated[
        list[str] | None, Option(help="Compare the groups in this column. Repeat to cross columns.")
    ] = None,
    adjust: Annotated[
        list[str] | None, Option(help="Hold this column equal when comparing. Repeatable.")
    ] = None,
    trend: Annotated[
        str | None, Option(help="Give each value's slope on this column of numbers, such as age.")
    ] = None,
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
        Option(
            help="Rows that share this column, such as a speaker, are not independent. By default, "
            "repeating ids and copied texts are clusters. `none` turns that off."
        ),
    ] = None,
    weights: Annotated[str | None, Option(help="A column of survey weights.")] = None,
    centre: Annotated[
        bool, Option("--centre", "--center", help="Subtract each text's mean score.")
    ] = False,
    level: Annotated[str | None, Option(help="A coarser level than the table's.")] = None,
    direction: Annotated[
        Literal["upheld", "threatened", "opposed"] | None,
        Option(help="Count only this, and not every appeal. It needs `detect --directions`."),
    ] = None,
    missing: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help="An entry that stands for no answer, such as 999. Repeatable."),
    ] = None,
    recode: Annotated[
        list[str] | None,
        Option(
            metavar="RULES",
            help='Merge, band and name groups: "pid: Left=1..3; Right=5..7". Repeatable.',
        ),
    ] = None,
    coded: Annotated[
        list[Path] | None,
        Option(
            help="A sheet from `axiolens sample`, coded, to correct the model. Repeat for each "
            "coder, and for their settled disagreements.",
            rich_help_panel=_CODERS,
        ),
    ] = None,
    disagreements: Annotated[
        Path | None,
        Option(help="Write the texts on which coders differ, to settle.", rich_help_panel=_CODERS),
    ] = None,
    precision: Annotated[
        float | None,
        Option(
            metavar="POINTS",
            help="Say how many more texts to code for intervals of ± this many percentage points.",
            rich_help_panel=_CODERS,
        ),
    ] = None,
    coded_encoding: options.Encoding = None,
    coded_sheet: options.Sheet = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    force: options.Force = False,
    quiet: options.Quiet = False,
) -> None:
    """Which values appear, how groups differ, and how sure that is."""
    from axiolens import study
    from axiolens.cli.profile_tables import print_profile
    from axiolens.scored.table import open_scored
    from axiolens.sources.table import Table
    from axiolens.sources.writing import save_table
    from axiolens.study.coding.sheets import open_sheet
    from axiolens.study.coding.workbook import disagreements_of, save_disagreements
    from axiolens.study.figures import figures

    reporter, outputs, inputs = Reporter(quiet=quiet), output or [], [scored, *(coded or [])]
    kinds = [output_format(path, ("html", *WRITABLE)) for path in outputs]
    for path in outputs:
        check_file(path, own_outputs.is_from_profile, force=force, inputs=inputs)
    if disagreements:
        output_format(disagreements)
        if disagreements.resolve() in map(Path.resolve, outputs):
            raise InputError(Setting("disagreements"), " needs a file of its own.")
    asked = study.ProfileOptions(
        where=tuple(where or ()),
        by=tuple(by or ()),
        adjust=tuple(adjust or ()),
        trend=trend,
        over=over,
        period=period,
        date_order=date_order,
        cluster=cluster,
        weights=weights,
        centre=centre,
        level=level,
        direction=direction,
        missing=tuple(missing or ()),
        recode=tuple(recode or ()),
        precision=precision,
    )
    source = open_scored(scored, ReadOptions(encoding=encoding, sheet=sheet), text_column)
    sheets = [open_sheet(path, coded_encoding, coded_sheet) for path in coded or ()]
    found = study.profile(source, asked, sheets)
    for note in found.notes:
        reporter.note(note)
    for warning in found.warnings:
        parts = warning.parts if isinstance(warning, Message) else [warning]
        reporter.note(Message("Warning: ", *parts))

    if disagreements:
        disputed = disagreements_of(found)
        untouched = partial(own_outputs.is_same_sheet, fresh=disputed)
        check_file(disagreements, untouched, force=force, inputs=inputs)
        save_disagreements(found, disagreements)
        reporter.note(
            f"Wrote {len(disputed):,} disputed texts to {disagreements}. Put 1 or 0 in place of "
            "each '?', and add the sheet with --coded."
        )
    for path, kind in zip(outputs, kinds, strict=True):
        if kind == "html":
            from axiolens.reports.report import render_report

            with atomic(path) as draft:
                draft.write_bytes(render_report(found).encode(errors="backslashreplace"))
        else:
            save_table(Table.of(figures(found), "The profile"), path)
        reporter.note(f"Wrote {path}.")
    if not outputs:
        print_profile(found)
