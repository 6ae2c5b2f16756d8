"""`axiolens sample`"""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from axiolens.cli import options, own_outputs
from axiolens.overwriting import check_file
from axiolens.progress import Reporter
from axiolens.tables.reading import ReadOptions
from axiolens.tables.writing import output_format, save_table


def sample(
    scored: options.Scored,
    size: Annotated[int, Option("--size", "-n", min=1, help="How many rows to draw.")],
    output: Annotated[
        Path, Option("--output", "-o", help="The sheet to write, such as to-code.xlsx.")
    ],
    seed: Annotated[int, Option(min=0, help="The same seed draws the same rows.")] = 1,
    level: Annotated[str | None, Option(help="Code at a coarser level than the table's.")] = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    force: options.Force = False,
    quiet: options.Quiet = False,
) -> None:
    """Draw a random sample for people to code, without the model's scores."""
    from axiolens.profiles.coding import coding_sheet

    output_format(output)
    reading = ReadOptions(encoding=encoding, sheet=sheet)
    draw = partial(coding_sheet, scored, size, seed, level, text_column, reading)
    check_file(
        output, lambda old: own_outputs.is_from_sample(old, draw()), force=force, inputs=[scored]
    )
    save_table(table := draw(), output)
    advice = (
        f"Wrote {size:,} texts to {output}. Put 1 under each value that a text draws on, or under "
        "'no value'. Then run `axiolens profile` with --coded."
    )
    for note in [*table.notes, advice]:
        Reporter(quiet=quiet).note(note)
