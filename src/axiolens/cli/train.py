"""`axiolens train`"""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from axiolens.cli import options
from axiolens.errors import needs_extra
from axiolens.progress import Reporter
from axiolens.sources.options import ReadOptions


def train(
    recipe: options.RecipeName,
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    data: Annotated[
        Path | None, Option(help="The folder from `axiolens download`, or your own labelled table.")
    ] = None,
    overrides: options.Overrides = None,
    taxonomy: Annotated[Path | None, Option(help="A TOML file of names and descriptions.")] = None,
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
    """Train a model. After an interruption, the same command goes on where it stopped."""
    from axiolens.training.recipe import read_recipe

    named = {
        "taxonomy": taxonomy and str(taxonomy),
        "data.labels": labels,
        "data.text_column": text_column,
    }
    settings = [f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in named.items() if v]
    resolved = read_recipe(recipe, [*(overrides or []), *settings])
    with needs_extra("train", "Training"):
        from axiolens.training import train as training
        from axiolens.training.output.card import cautions
    reading = ReadOptions(encoding=encoding, sheet=sheet)
    reporter = Reporter(quiet=quiet)
    manifest = training.train(resolved, data, output, reporter, reading, force=force)
    print(f"Wrote {output}. Its card is {output / 'README.md'}.")
    if views := manifest.validation.get(manifest.taxonomy.main):
        figures = next(iter(views.values()))
        print(
            f"On {manifest.validated_on}: F1 {figures['f1']:.3f}, mean F1 {figures['mean_f1']:.3f}."
        )
        if manifest.optimistic:
            print("That is optimistic: it learnt from a model that knew some of those texts.")
        for title, caution in cautions(manifest).items():
            print(f"{title}, {caution}")
    else:
        print(
            "It has seen no labels, so its scores are uncalibrated and its thresholds are rough. "
            "Rank texts by the scores.\n"
            "To fit both, train again with some labelled texts in --data, and with "
            "--set data.validation_share=0.9."
        )
