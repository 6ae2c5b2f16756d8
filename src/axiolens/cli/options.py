"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

FILES = "Reading files"

Model = Annotated[str, Option("--model", "-m", help="A shipped model's name, or a model folder.")]
Level = Annotated[
    str | None,
    Option(help="value (54), category (20, the default), basic (10) or higher-order (4)."),
]
TextColumn = Annotated[
    str | None, Option(help="The column of texts, if that is not plain.", rich_help_panel=FILES)
]
TextColumns = Annotated[
    list[str] | None,
    Option(
        "--text-column",
        help="The column of texts, if that is not plain. Repeat it for several questions.",
        rich_help_panel=FILES,
    ),
]
HeaderRows = Annotated[
    int | None,
    Option(min=0, help="How many rows the header has, with 0 for none.", rich_help_panel=FILES),
]
SkipRows = Annotated[
    int | None,
    Option(min=0, help="How many rows of notes stand above the header.", rich_help_panel=FILES),
]
Encodings = Annotated[
    list[str] | None,
    Option(
        "--encoding",
        metavar="[FILE=]NAME",
        help="Such as cp1252 if the files are not UTF-8, or wave1.csv=cp1252 for one. Repeatable.",
        rich_help_panel=FILES,
    ),
]
Encoding = Annotated[
    str | None, Option(help="Such as cp1252, if the file is not UTF-8.", rich_help_panel=FILES)
]
Sheet = Annotated[str | None, Option(help="The sheet of a workbook.", rich_help_panel=FILES)]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress and no notes.")]
Force = Annotated[
    bool, Option("--force", help="Replace a file that is not this command's own earlier output.")
]
Device = Annotated[
    Literal["auto", "cpu", "cuda", "mps"],
    Option(help="Where the model runs. By itself, a model that can use a GPU takes one."),
]
Threads = Annotated[int | None, Option(min=1, help="Cores to use. The default is all.")]
Scored = Annotated[Path, Argument(help="A table, or a folder of shards, from `axiolens detect`.")]
RecipeName = Annotated[str, Argument(help="A built-in recipe's name, or a TOML file.")]
Overrides = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a setting, such as training.epochs=2."),
]
