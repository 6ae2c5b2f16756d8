"""Scoring on this machine. After a kill, only the texts with no saved scores are scored."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path

from axiolens.detection.loading import load_scorer
from axiolens.detection.remarks import on_passages
from axiolens.errors import Note
from axiolens.files import atomic, sha256
from axiolens.jobs.job import Job, Tally
from axiolens.jobs.settings import Machine
from axiolens.jobs.workspace import SCORES, workspace
from axiolens.models.cache import CachedScorer
from axiolens.models.scorer import Scorer
from axiolens.progress import Reporter
from axiolens.scored.columns import OK
from axiolens.scored.sidecar import sidecar_path
from axiolens.sources.limits import check_size
from axiolens.sources.writing import write_table


@dataclass(frozen=True)
class Summary:
    statuses: Counter[str]
    notes: list[Note]
    seconds: float | None = None
    """How long scoring took, unless it went on from saved scores."""

    def describe(self, output: Path | None = None) -> str:
        statuses, into = self.statuses, f" into {output}" if output else ""
        line = f"Scored {statuses[OK]:,} of {statuses.total():,} rows{into}."
        if skipped := [f"{n:,} {status}" for status, n in statuses.most_common() if status != OK]:
            line += f" Kept without scores: {', '.join(skipped)}."
        return line


def run_locally(
    job: Job,
    output: Path | None,
    kind: str,
    reporter: Reporter,
    machine: Machine = Machine(),  # noqa: B008 (a tuple)
    check_output: Callable[[], None] = lambda: None,
) -> Summary:
    """`check_output` is called last of all, for a file that has come or changed meanwhile."""
    check_size(kind, job.rows, job.width)
    scorer = load_scorer(job.folder, *machine)
    if output is None:
        with reporter.bar("Scoring", total=job.rows) as advance:
            return write_scored(job, scorer, None, kind, advance)
    sidecar, beside = job.sidecar(), sidecar_path(output)
    with (
        workspace(output, job, reporter) as folder,
        reporter.bar("Scoring", total=job.rows) as advance,
        atomic(beside, folder) if sidecar else nullcontext(beside) as sidecar_draft,
        atomic(output, folder) as draft,
    ):
        summary = write_scored(job, scorer, draft, kind, advance, folder / SCORES)
        if sidecar:
            sidecar.table_hash = sha256(draft)
            sidecar_draft.write_bytes(sidecar.to_bytes())
        check_output()
        beside.unlink(missing_ok=True)  # so that a new table never lies beside an old sidecar
    return summary


def write_scored(
    job: Job,
    scorer: Scorer,
    path: Path | None,
    kind: str,
    advance: Callable[[int], None],
    saved_scores: Path | None = None,
) -> Summary:
    tally, began = Tally(), time.monotonic()
    resumed = saved_scores is not None and saved_scores.exists()
    with closing(CachedScorer(scorer, saved_scores)) as cached, job.inputs.unchanged():
        table = job.table(job.inputs.records(), cached, tally, advance)
        write_table(table, path, kind, for_people=job.settings.layout == "scores")
    seconds = None if resumed else time.monotonic() - began
    return Summary(tally.statuses, [*table.notes, *on_passages(tally.foreign)], seconds)
