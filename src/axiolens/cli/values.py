"""`axiolens values`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from axiolens.cli import options
from axiolens.cli.display import print_table
from axiolens.errors import InputError
from axiolens.models.folder import ModelFolder
from axiolens.taxonomy import read_taxonomy, schwartz


def values(
    level: options.Level = None,
    model: Annotated[str | None, Option("--model", "-m", help="Show this model's values.")] = None,
    taxonomy: Annotated[Path | None, Option(help="Check and show a taxonomy file.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON: all levels, or --level.")] = False,
) -> None:
    """Show the taxonomy."""
    if model and taxonomy:
        raise InputError("Give --model or --taxonomy, not both.")
    whole = ModelFolder.open(model).manifest.taxonomy if model else schwartz()
    whole = read_taxonomy(taxonomy) if taxonomy else whole
    chosen = whole.level(level)
    if as_json:
        print((chosen if level else whole).model_dump_json(indent=1))
        return
    header = ["Name", "Description", "Made of"][: 3 if chosen.values[0].members else 2]
    rows = [(value.name, value.description, "; ".join(value.members)) for value in chosen.values]
    print_table(header, [row[: len(header)] for row in rows])
