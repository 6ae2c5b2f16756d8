"""`axiolens sample`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from axiolens.cli import options
from axiolens.errors import InputError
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
    quiet: options.Quiet = False,
) -> None:
    """Draw a random sample for people to code, without the model's scores."""
    from axiolens.profiles.coding import coding_sheet

    output_format(output)
    if output.exists():
        raise InputError(f"{output} exists, and may hold someone's coding. Choose another name.")
    reading = ReadOptions(encoding=encoding, sheet=sheet)
    table = coding_sheet(scored, size, seed, level, text_column, reading)
    save_table(table, output)
    advice = (
        f"Wrote {size:,} texts to {output}. Put 1 under each value that a text draws on, or under "
        "'no value'. Then run `axiolens profile` with --coded."
    )
    for note in [*table.notes, advice]:
        Reporter(quiet=quiet).note(note)
