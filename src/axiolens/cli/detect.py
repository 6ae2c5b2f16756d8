"""`axiolens detect`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from axiolens.argument import Argument
from axiolens.cli import options
from axiolens.cli.detect_printing import EXAMPLE, print_example, print_one
from axiolens.errors import InputError
from axiolens.jobs.settings import Machine, Settings
from axiolens.models.folder import DEFAULT
from axiolens.progress import Reporter
from axiolens.sources.formats import READABLE, WRITABLE
from axiolens.sources.options import ColumnNames, ReadOptions

_ONE, _FILES = "One text", options.FILES


def detect(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Tables, documents or folders; `-` is standard input, a text a line."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help=f"A file that ends in one of {', '.join(WRITABLE)}."),
    ] = None,
    text: Annotated[str | None, Option(help="Score this text.", rich_help_panel=_ONE)] = None,
    conclusion: Annotated[
        str | None, Option(help="What it argues about.", rich_help_panel=_ONE)
    ] = None,
    stance: Annotated[
        str | None, Option(help="`in favor of` or `against`.", rich_help_panel=_ONE)
    ] = None,
    example: Annotated[
        bool, Option("--example", help="Score the bundled, model-written texts.")
    ] = False,
    model: options.Model = DEFAULT,
    level: options.Level = None,
    layout: Annotated[
        Literal["scores", "run", "run24"], Option(help="A scored table, or a shared task's run.")
    ] = "scores",
    per: Annotated[Literal["text", "passage"], Option(help="What gets a row.")] = "text",
    evidence: Annotated[
        Literal["passages", "words"] | None,
        Option(help="Show where each value is. Words are slow."),
    ] = None,
    directions: Annotated[
        bool, Option("--directions", help="Also score how far each value is threatened or opposed.")
    ] = False,
    any_language: Annotated[
        bool, Option("--any-language", help="Also score languages that the model does not read.")
    ] = False,
    missing: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help="One more text that stands for a missing answer. Repeatable."),
    ] = None,
    score_non_answers: Annotated[
        bool, Option("--score-non-answers", help='Score "don\'t know", "n/a" and their like.')
    ] = False,
    interviewer: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A speaker who only asks, and does not count. Repeatable."),
    ] = None,
    as_json: Annotated[
        bool, Option("--json", help="Print the result, or the table as JSON Lines.")
    ] = False,
    text_column: options.TextColumns = None,
    conclusion_column: Annotated[
        str | None, Option(help="What each text argues about.", rich_help_panel=_FILES)
    ] = None,
    stance_column: Annotated[
        str | None, Option(help="Whether it is for or against that.", rich_help_panel=_FILES)
    ] = None,
    input_format: Annotated[
        str | None,
        Option(help=f"One of {', '.join(READABLE)}.", rich_help_panel=_FILES),
    ] = None,
    encoding: options.Encodings = None,
    sheet: options.Sheet = None,
    skip_rows: options.SkipRows = None,
    header_rows: options.HeaderRows = None,
    no_totals: Annotated[
        bool,
        Option("--no-totals", help="No row is a total or a footnote.", rich_help_panel=_FILES),
    ] = False,
    metadata: Annotated[
        Path | None,
        Option(
            metavar="TABLE",
            help="Columns to join to documents, by their file names.",
            rich_help_panel=_FILES,
        ),
    ] = None,
    ray: Annotated[
        str | None, Option(metavar="local|ADDRESS", help="Run on Ray, into a folder of shards.")
    ] = None,
    threads: options.Threads = None,
    device: options.Device = "auto",
    force: options.Force = False,
    quiet: options.Quiet = False,
) -> None:
    """Score texts. After an interruption, the same command goes on where it stopped."""
    _check_together(files, text, example, conclusion or stance, metadata)
    settings = Settings(
        model=model,
        level=level,
        layout=layout,
        per=per,
        evidence=evidence,
        directions=directions,
        any_language=any_language,
        missing=tuple(missing or ()),
        score_non_answers=score_non_answers,
        interviewers=tuple(interviewer or ()),
        columns=ColumnNames(
            text=_one_or_several(text_column), conclusion=conclusion_column, stance=stance_column
        ),
        reading=ReadOptions(
            format=input_format and input_format.lower(),
            encoding=_for_all_files(encoding or []),
            encodings=tuple(_pair(entry) for entry in encoding or [] if "=" in entry),
            sheet=sheet,
            skip_rows=skip_rows,
            header_rows=header_rows,
            metadata=str(metadata) if metadata else None,
            totals=not no_totals,
        ),
    )
    reporter, machine = Reporter(quiet=quiet), Machine(threads, device)
    one = None if text is None else Argument(text, conclusion, stance)
    for_the_screen = not (output or ray) and (layout, per) == ("scores", "text")
    if for_the_screen and one is not None:
        print_one(one, settings, reporter, machine, as_json=as_json)
    elif for_the_screen and example and not as_json:
        print_example(settings, reporter, machine)
    else:
        from axiolens.jobs.output import Output
        from axiolens.jobs.run import STANDARD_INPUT, score_files

        given = one or files or [EXAMPLE if example else STANDARD_INPUT]
        score_files(given, settings, Output(output, as_json, ray, force), reporter, machine)


def _check_together(
    files: list[Path] | None,
    text: str | None,
    example: bool,
    context: str | None,
    metadata: Path | None,
) -> None:
    if (text is not None) + bool(files) + example > 1:
        raise InputError("Give files, --text or --example, but only one of them.")
    if text is None and context:
        raise InputError(
            "--conclusion and --stance go with --text. A file has --conclusion-column."
        )
    if metadata and not files:
        raise InputError("--metadata goes with documents, or a folder of them.")
    if text is None and not files and not example and sys.stdin.isatty():
        raise InputError('Name a file, or try: axiolens detect --text "We owe it to our children."')


def _for_all_files(encodings: list[str]) -> str | None:
    general = [entry for entry in encodings if "=" not in entry]
    if len(general) > 1:
        raise InputError("Say which file has which encoding, as in --encoding wave1.csv=cp1252.")
    return next(iter(general), None)


def _pair(entry: str) -> tuple[str, str]:
    file, _, encoding = entry.rpartition("=")
    return file, encoding


def _one_or_several(names: list[str] | None) -> str | list[str] | None:
    """The sidecar has always held a single column as a string."""
    return names[0] if names and len(names) == 1 else names or None
