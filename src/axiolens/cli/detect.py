"""`axiolens detect`"""

import json
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from axiolens.argument import Argument
from axiolens.cli import options, own_outputs
from axiolens.cli.display import print_table
from axiolens.detection.detector import Detector
from axiolens.detection.result import json_fields
from axiolens.errors import InputError, Message, as_flag
from axiolens.files import scratch_folder
from axiolens.models.folder import DEFAULT, ModelFolder
from axiolens.overwriting import check_file
from axiolens.progress import Reporter
from axiolens.scored.columns import OK
from axiolens.sources.formats import READABLE, WRITABLE, output_format
from axiolens.sources.options import ColumnNames, ReadOptions
from axiolens.texts.language import language_name
from axiolens.texts.status import Status, language_in

EXAMPLE = Path(__file__).with_name("example.csv")
_ONE, _FILES = "One text", options.FILES
_UNCALIBRATED = "This model's scores are uncalibrated: they rank texts, and are not probabilities."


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
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    header_rows: options.HeaderRows = None,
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
    force: options.Force = False,
    quiet: options.Quiet = False,
) -> None:
    """Score texts. After an interruption, the same command goes on where it stopped."""
    reporter = Reporter(quiet=quiet)
    if (text is not None) + bool(files) + example > 1:
        raise InputError("Give files, --text or --example, but only one of them.")
    if text is None and (conclusion or stance):
        raise InputError(
            "--conclusion and --stance go with --text. A file has --conclusion-column."
        )
    if metadata and not files:
        raise InputError("--metadata goes with documents, or a folder of them.")
    paths = [EXAMPLE] if example else files or [Path("-")]
    if text is None and not files and not example and sys.stdin.isatty():
        raise InputError('Name a file, or try: axiolens detect --text "We owe it to our children."')
    plain = not (output or ray) and (layout, per) == ("scores", "text")
    if plain and (text is not None or (example and not as_json)):
        detector = Detector(
            model,
            level=level,
            any_language=any_language,
            missing=missing or (),
            score_non_answers=score_non_answers,
            threads=threads,
        )
        if not detector.calibrated:
            reporter.note(_UNCALIBRATED)
        if text is None:
            return _print_example(detector)
        return _print_one(detector, model, Argument(text, conclusion, stance), evidence, as_json)
    if ray and not output:
        raise InputError("--ray writes a folder of Parquet shards. Name it with -o.")
    kind = "jsonl" if as_json else "csv" if layout == "scores" else "tsv"
    if output and not ray:
        kind = output_format(output)
        check_file(
            output,
            partial(own_outputs.is_from_detect, model=model),
            force=force,
            inputs=[*paths, metadata] if metadata else paths,
        )
    for path in paths:
        if output and output.resolve().parent.is_relative_to(path.resolve()):
            raise InputError(
                f"{output} would become a part of the input {path}. Write it elsewhere."
            )

    from axiolens.detection import remarks
    from axiolens.jobs.job import Job, Settings
    from axiolens.jobs.local import run_locally

    with scratch_folder() as scratch:
        name = None
        if text is not None:
            paths, name = [_one_row(Argument(text, conclusion, stance), scratch)], "--text"
        elif Path("-") in paths:
            if len(paths) > 1:
                raise InputError("Standard input (-) cannot be read together with files.")
            paths, name = [scratch / "input"], "standard input"
            input_format = input_format or "lines"
            with paths[0].open("wb") as file:
                # read() would go on waiting for more after a signal.
                file.writelines(iter(sys.stdin.buffer.read1, b""))  # type: ignore[union-attr]
        settings = Settings(
            model=model,
            level=level,
            layout=layout,
            per=per,
            evidence=evidence,
            any_language=any_language,
            missing=tuple(missing or ()),
            score_non_answers=score_non_answers,
            columns=ColumnNames(
                text=_one_or_several(text_column),
                conclusion=conclusion_column,
                stance=stance_column,
            ),
            reading=ReadOptions(
                format=input_format and input_format.lower(),
                encoding=encoding,
                sheet=sheet,
                header_rows=header_rows,
                metadata=str(metadata) if metadata else None,
            ),
        )
        job = Job(paths, settings, name)
        for note in job.inputs.notes:
            reporter.note(note)
        if not job.folder.manifest.calibrated:
            reporter.note(_UNCALIBRATED)
        if layout == "run" and (share := job.folder.manifest.validation_learnt):
            reporter.note(
                f"This model learnt from {share:.0%} of the shared task's validation split, so a "
                "run on that split scores too high."
            )
        if ray and output:
            from axiolens.jobs.cluster import run_on_ray

            summary = run_on_ray(job, output, ray, reporter, force=force)
        else:
            summary = run_locally(job, output, kind, reporter, threads)
    unscored = remarks.on_statuses(summary.statuses, job.folder.manifest.taxonomy)
    for note in [*summary.notes, summary.describe(output), *unscored]:
        reporter.note(note)
    return None


def _one_or_several(names: list[str] | None) -> str | list[str] | None:
    """The sidecar has always held a single column as a string."""
    return names[0] if names and len(names) == 1 else names or None


def _one_row(argument: Argument, folder: Path) -> Path:
    cells = {"text": argument.premise, "conclusion": argument.conclusion, "stance": argument.stance}
    cells = {name: cell for name, cell in cells.items() if cell is not None}
    (folder / "text.jsonl").write_text(json.dumps(cells), encoding="utf-8")
    return folder / "text.jsonl"


def _hint(status: str, model: str) -> str:
    if code := language_in(status):
        from axiolens.detection.remarks import ways_to_score

        ways = ways_to_score(Counter([status]), ModelFolder.open(model).manifest.taxonomy)
        return Message(f" It seems to be in {language_name(code)}. ", *ways).worded(as_flag)
    return " To score it anyway, add --score-non-answers." if status == Status.NON_ANSWER else ""


def _print_example(detector: Detector) -> None:
    from axiolens.sources.columns import TextColumns
    from axiolens.sources.dispatch import read_table

    texts = list(TextColumns.find(read_table(EXAMPLE)).all_arguments())
    for argument, found in zip(texts, detector.detect_many(texts), strict=True):
        named = ", ".join(f"{name} {found.scores[name]:.2f}" for name in found.values)
        print(f"{argument.premise}\n    {named or ('no value' if found.scores else found.status)}")


def _print_one(
    detector: Detector,
    model: str,
    argument: Argument,
    evidence: Literal["passages", "words"] | None,
    as_json: bool,
) -> None:
    found = detector.detect(argument, evidence=evidence or False)
    if as_json:
        print(json.dumps(found, default=json_fields))
    elif found.status != OK:
        print(f"Not scored: {found.status}.{_hint(found.status, model)}")
    elif not found.values:
        print("No value passes its threshold.")
    else:
        spans = {
            name: " | ".join(s.text for s in where[:5]) for name, where in found.evidence.items()
        }
        header = ["Value", "Score", "Threshold", "Evidence"][: 4 if evidence else 3]
        rows = [(v, found.scores[v], detector.thresholds[v], spans.get(v)) for v in found.values]
        print_table(header, [row[: len(header)] for row in rows])
