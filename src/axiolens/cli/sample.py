"""`axiolens sample`"""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from axiolens.cli import options, own_outputs
from axiolens.cli.learn import Codebook
from axiolens.overwriting import check_file
from axiolens.progress import Reporter
from axiolens.sources.formats import output_format
from axiolens.sources.options import ReadOptions


def sample(
    texts: Annotated[Path, Argument(help="A table or a folder of documents, scored or not.")],
    size: Annotated[int, Option("--size", "-n", min=1, help="How many rows to draw.")],
    output: Annotated[
        Path, Option("--output", "-o", help="The sheet to write, such as to-code.xlsx.")
    ],
    codebook: Codebook = None,
    by: Annotated[
        list[str] | None,
        Option(help="Draw equally many from each group in this column. Repeat to cross columns."),
    ] = None,
    seed: Annotated[int, Option(min=0, help="The same seed draws the same rows.")] = 1,
    level: Annotated[str | None, Option(help="Code at a coarser level than the table's.")] = None,
    text_column: options.TextColumns = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    force: options.Force = False,
    quiet: options.Quiet = False,
) -> None:
    """Draw a random sample for people to code, without the model's scores."""
    from axiolens.datasets.codebook import read_codebook
    from axiolens.study.coding.codebook import instructions
    from axiolens.study.coding.sampling import Sheet
    from axiolens.study.coding.unscored import open_any
    from axiolens.study.coding.workbook import has_directions, save_sheet

    output_format(output)
    own = read_codebook(codebook, encoding) if codebook else None
    source = open_any(texts, ReadOptions(encoding=encoding, sheet=sheet), text_column or ())
    drawn = Sheet.draw(source, size, by=by or (), seed=seed, level=level, codebook=own)
    uncoded = partial(own_outputs.is_from_sample, fresh=drawn.table)
    check_file(output, uncoded, force=force, inputs=[texts, codebook])
    save_sheet(drawn.table, drawn.taxonomy, drawn.level, output)
    how_to_mark = instructions(directions=has_directions(drawn.table))[0]
    advice = (
        f"Wrote {size:,} texts to {output}. {how_to_mark} "
        f"Then run `axiolens {'learn' if own else 'profile'}` with --coded."
    )
    for note in [*source.notes, *drawn.notes, advice]:
        Reporter(quiet=quiet).note(note)
