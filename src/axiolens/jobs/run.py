"""`detect` on files from start to end: check the output, read the inputs, score, and sum up."""

import json
import sys
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from axiolens.argument import Argument
from axiolens.detection import remarks
from axiolens.errors import InputError, listing
from axiolens.files import scratch_folder
from axiolens.jobs.job import Job
from axiolens.jobs.local import run_locally
from axiolens.jobs.output import Output
from axiolens.jobs.settings import Machine, Settings
from axiolens.progress import Reporter
from axiolens.texts.language import load_identifier
from axiolens.texts.status import Status

STANDARD_INPUT = Path("-")
_MANY_BYTES = 100_000  # among so many texts, some nearly always need their language identified


def score_files(
    given: Sequence[Path] | Argument,
    settings: Settings,
    output: Output,
    reporter: Reporter,
    machine: Machine,
) -> None:
    """Score files, folders or standard input, or one text as a table of one row."""
    kind = output.format(settings)
    paths = [] if isinstance(given, Argument) else given
    output.check(paths, settings)
    if not output.ray and sum(p.stat().st_size for p in paths if p.is_file()) > _MANY_BYTES:
        threading.Thread(target=load_identifier).start()  # on a core that the scan leaves idle
    with scratch_folder() as scratch:
        job = _job_for(given, settings, scratch, local=not output.ray)
        columns = [name for scan in job.inputs.scans for name in scan.schema.names]
        check_output = partial(output.check, paths, settings, columns)
        check_output()
        for note in [*job.inputs.notes, *_on_totals(job), *job.cautions]:
            reporter.note(note)
        if output.ray and output.path:
            from axiolens.jobs.cluster import run_on_ray

            summary = run_on_ray(
                job, output.path, output.ray, reporter, machine.device, force=output.force
            )
        else:
            summary = run_locally(job, output.path, kind, reporter, machine, check_output)
    unscored = remarks.on_statuses(summary.statuses, job.folder, summary.seconds)
    for note in [*summary.notes, summary.describe(output.path), *unscored]:
        reporter.note(note)


def _on_totals(job: Job) -> Iterator[str]:
    for scan in job.inputs.scans:
        if rows := sorted(row for row, s in scan.no_answers.items() if s.startswith(Status.TOTAL)):
            yield (
                f"{scan.name}: took row {listing(rows, 5)} for a total or a footnote. If that is "
                "somebody's answer, add --no-totals."
            )


def _job_for(
    given: Sequence[Path] | Argument, settings: Settings, scratch: Path, *, local: bool
) -> Job:
    """What is no file is saved as one first, since a job reads its input twice."""
    if isinstance(given, Argument):
        cells = {"text": given.premise, "conclusion": given.conclusion, "stance": given.stance}
        row = json.dumps({name: cell for name, cell in cells.items() if cell is not None})
        (scratch / "text.jsonl").write_text(row, encoding="utf-8")
        return Job([scratch / "text.jsonl"], settings, "--text")
    if STANDARD_INPUT not in given:
        return Job(given, settings, scratch=scratch, local=local)
    if len(given) > 1:
        raise InputError("Standard input (-) cannot be read together with files.")
    with (scratch / "input").open("wb") as file:
        # read() would go on waiting for more after a signal.
        file.writelines(iter(sys.stdin.buffer.read1, b""))  # type: ignore[union-attr]
    reading = replace(settings.reading, format=settings.reading.format or "lines")
    return Job(
        [scratch / "input"], replace(settings, reading=reading), "standard input", scratch=scratch
    )
