"""`axiolens sample`"""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from axiolens.cli import options, own_outputs
from axiolens.overwriting import check_file
from axiolens.progress import Reporter
from axiolens.sources.formats import output_format
from axiolens.sources.options import ReadOptions


def sample(
    scored: options.Scored,
    size: Annotated[int, Option("--size", "-n", min=1, help="How many rows to draw.")],
    output: Annotated[
        Path, Option("--output", "-o", help="The sheet to write, such as to-code.xlsx.")
    ],
    by: Annotated[
        list[str] | None,
        Option(help="Draw equally many from each group in this column. Repeat to cross columns."),
    ] = None,
    seed: Annotated[int, Option(min=0, help="The same seed draws the same rows.")] = 1,
    level: Annotated[str | None, Option(help="Code at a coarser level than the table's.")] = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    force: options.Force = False,
    quiet: options.Quiet = False,
) -> None:
    """Draw a random sample for people to code, without the model's scores."""
    from axiolens import study
    from axiolens.scored.table import open_scored
    from axiolens.study.coding.workbook import save_sheet
    from axiolens.study.levels import choose_level

    output_format(output)
    source = open_scored(scored, ReadOptions(encoding=encoding, sheet=sheet), text_column)
    drawn = study.sample(source, size, by=by or (), seed=seed, level=level)
    uncoded = partial(own_outputs.is_from_sample, fresh=drawn)
    check_file(output, uncoded, force=force, inputs=[scored])
    save_sheet(drawn, source.layout.taxonomy, choose_level(source, level), output)
    advice = (
        f"Wrote {size:,} texts to {output}. Put 1 under each value that a text draws on, or under "
        "'no value'. Then run `axiolens profile` with --coded."
    )
    for note in [*source.notes, advice]:
        Reporter(quiet=quiet).note(note)
