"""The command line: one small file for each command, which parses, calls and prints."""

import atexit
import gc
import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from axiolens.cli import (
    aggregate,
    detect,
    download,
    evaluate,
    learn,
    profile,
    sample,
    serve,
    train,
    tune,
    values,
)
from axiolens.cli.app import open_app
from axiolens.cli.process import Command, tidy_endings
from axiolens.errors import AxiolensError, as_flag

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("app", cls=Command)(open_app)
for command in (
    *(detect.detect, profile.profile, aggregate.aggregate, sample.sample),
    *(values.values, serve.serve),
    *(learn.learn, train.train, tune.tune, evaluate.evaluate, download.download),
):
    app.command(cls=Command)(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"axiolens {version('axiolens')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Find the human values behind arguments and other text."""


def main(arguments: list[str] | None = None) -> None:
    # Scoring makes many small objects and few cycles, and the end of a process frees them all.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for consoles that lack a letter
    try:
        with tidy_endings():
            app(arguments, prog_name="axiolens")
    except AxiolensError as error:
        sys.exit(f"Error: {error.worded(as_flag)}")
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        sys.exit(f"Error: {error.strerror or error}{where}. Mend that, and run this again.")
