"""`axiolens learn`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from axiolens.cli import options
from axiolens.learning.api import learn_from
from axiolens.models.folder import CARD, model_parts
from axiolens.overwriting import check_folder
from axiolens.progress import Reporter

Codebook = Annotated[
    Path | None,
    Option(help="A table with the columns name, description and examples, or a taxonomy file."),
]


def learn(
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    codebook: Codebook = None,
    coded: Annotated[
        list[Path] | None,
        Option(help="A coded sheet from `axiolens sample`, or your own labelled table. Repeat it."),
    ] = None,
    encoder: Annotated[
        str | None,
        Option(help="english, multilingual or a folder. By default, the texts' languages decide."),
    ] = None,
    labels: Annotated[
        list[str] | None,
        Option(
            help="A 0/1 column (repeat it), or one column of lists.", rich_help_panel=options.FILES
        ),
    ] = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    force: options.Force = False,
    quiet: options.Quiet = False,
) -> None:
    """Make a model for your own categories in seconds, from a codebook, coded texts or both."""
    from axiolens.learning.card import summary

    check_folder(output, model_parts, force=force, inputs=[codebook, *(coded or [])])
    manifest = learn_from(
        codebook,
        coded or [],
        output,
        Reporter(quiet=quiet),
        encoder=encoder,
        text_column=text_column,
        labels=labels or [],
        encoding=encoding,
        sheet=sheet,
        force=force,
    )
    print(f"Wrote {output}. Its card is {output / CARD}.", *summary(manifest), sep="\n")
