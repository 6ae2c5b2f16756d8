"""`axiolens aggregate`"""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from axiolens.cli import options, own_outputs
from axiolens.errors import Note
from axiolens.overwriting import check_file
from axiolens.progress import Reporter
from axiolens.sources.formats import output_format
from axiolens.sources.options import ReadOptions


def aggregate(
    scored: options.Scored,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="The table to write. Without it, CSV is printed."),
    ] = None,
    by: Annotated[
        list[str] | None,
        Option(help="Give a row for each entry of this column, such as an author. Repeatable."),
    ] = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    force: options.Force = False,
    quiet: options.Quiet = False,
) -> None:
    """A row of mean scores for each respondent or document, to merge back into your data."""
    from axiolens import study
    from axiolens.scored.table import open_scored
    from axiolens.sources.table import Table
    from axiolens.sources.writing import save_table, write_table

    if output:
        output_format(output)
    source = open_scored(scored, ReadOptions(encoding=encoding, sheet=sheet), text_column)
    notes: list[Note] = list(source.notes)
    means = study.aggregate(source, by or (), notes)
    table = Table.of(means, "The aggregate")
    if output:
        is_own = partial(own_outputs.is_from_aggregate, fresh=means)
        check_file(output, is_own, force=force, inputs=[scored])
        save_table(table, output)
        notes += [*table.notes, f"Wrote {len(means):,} rows to {output}."]
    else:
        write_table(table, None, "csv")
    for note in notes:
        Reporter(quiet=quiet).note(note)
