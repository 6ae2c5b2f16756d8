"""What is to be scored and how, wherever the scoring then runs."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

from axiolens.argument import Argument
from axiolens.detection import remarks
from axiolens.detection.analysis import Analysis
from axiolens.detection.rows import Read, ScoredRows, read_each
from axiolens.errors import InputError, Note, Setting
from axiolens.jobs.inputs import Inputs, Source
from axiolens.jobs.runs import RUNS
from axiolens.jobs.settings import UNCALIBRATED, Settings
from axiolens.models.folder import ModelFolder
from axiolens.models.note import model_note, model_stamp
from axiolens.models.scorer import Scorer
from axiolens.scored.builder import Builder
from axiolens.scored.columns import OK
from axiolens.scored.inputs import Entry
from axiolens.scored.sidecar import Sidecar
from axiolens.sources.formats import STATISTICS, WORKBOOKS
from axiolens.sources.table import Table
from axiolens.texts.screening import Screen
from axiolens.texts.transcripts import Transcripts

__all__ = ["Job", "Settings", "Tally"]


@dataclass
class Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    """Of the texts."""
    foreign: Counter[str] = field(default_factory=Counter)
    """Of the passages in other languages that stand beside scored ones."""


class Job:
    """Opening one checks the model, the options and every input row.

    Args:
        paths: Files and folders. A `Source` has its own options or description, and columns.
        settings: The options of `detect`.
        name: What messages call the input, if not its path.
        folder: The model, if it is open already.
        scratch: A folder that outlives the job, for zip files to be unpacked into.
        isolate: Read the files in another process, which leaves their rows in `scratch`.
        local: It will run on this machine, so `scratch` may hold the rows of slow formats.
    """

    def __init__(
        self,
        paths: Sequence[Path | Source],
        settings: Settings,
        name: str | None = None,
        folder: ModelFolder | None = None,
        *,
        scratch: Path | None = None,
        isolate: bool = False,
        local: bool = False,
    ) -> None:
        self.settings, self.folder = settings, folder or ModelFolder.open(settings.model)
        kind, per_passage = RUNS.get(settings.layout), settings.per == "passage"
        if kind and (per_passage or settings.evidence):
            raise InputError(f"The layout {settings.layout!r} has no passages and no evidence.")
        if kind and len(settings.columns.texts) > 1:
            raise InputError(
                "A run has one row for each id. Give one ", Setting("text_column"), "."
            )
        screen = Screen(
            any_language=settings.any_language,
            missing=settings.missing,
            interviewers=settings.interviewers,
            score_non_answers=settings.score_non_answers,
            keeps_all=kind is not None,
        )
        self._analysis = Analysis(self.folder.manifest, settings.level, screen)
        self._run = kind(self._analysis) if kind else None
        layout = ScoredRows(
            self._analysis, per_passage, settings.evidence, directions=settings.directions
        )
        ids = kind.ids if kind else ()
        given = [
            replace(path, required=ids)
            if isinstance(path, Source)
            else Source(path, name or str(path), settings.reading, settings.columns, ids)
            for path in paths
        ]
        copy = isolate or (local and (*WORKBOOKS, *STATISTICS))
        scan = partial(Inputs.scan, given, settings.interviewers, scratch, copy=copy)
        if isolate:
            from axiolens.sources.isolation import isolated

            self.inputs = isolated(scan, files=[source.path for source in given])
        else:
            self.inputs = scan()
        if len({len(scan.texts) for scan in self.inputs.scans}) > 1:
            raise InputError("Give each input equally many of ", Setting("text_column"), ".")
        transcripts = Transcripts.joined(scan.transcripts for scan in self.inputs.scans)
        transcripts.check_names()
        if transcripts and not kind:
            self.inputs.notes.extend(remarks.on_transcripts(transcripts))
        self._layout = replace(layout, speakers=bool(transcripts))
        self._builder = Builder(
            self.inputs.scans,
            self._layout.fields,
            model_stamp(self.folder),
            per_passage=per_passage,
        )

    @property
    def cautions(self) -> list[Note]:
        """What to know of the model before its scores are used."""
        manifest = self.folder.manifest
        notes: list[Note] = [] if manifest.calibrated else [UNCALIBRATED]
        if self.settings.layout == "run" and (share := manifest.validation_learnt):
            notes.append(
                f"This model learnt from {share:.0%} of the shared task's validation split, so a "
                "run on that split scores too high."
            )
        return notes

    @property
    def rows(self) -> int:
        """How many texts there are: one for each row and text column."""
        return sum(scan.rows * len(scan.texts) for scan in self.inputs.scans)

    @property
    def width(self) -> int:
        return len(self._run.schema if self._run else self._builder.schema)

    def table(
        self,
        records: Iterable[tuple[Argument, Entry]],
        scorer: Scorer,
        tally: Tally,
        advance: Callable[[int], None] = lambda _: None,
    ) -> Table:
        """The output for these records, scored as its batches are read.

        Args:
            records: From `inputs.records`.
            scorer: The job's model.
            tally: Counts each text's status.
            advance: Is told of each text that is done.
        """

        def counted() -> Iterator[Read]:
            evidence, per_passage = self._layout.evidence, self._layout.per_passage
            for read in read_each(records, self._analysis, scorer, evidence, per_passage):
                reading = read.reading
                status = (
                    OK if self._layout.per_passage and reading.passages else str(reading.outcome)
                )
                tally.statuses[status] += 1
                if status == OK:
                    tally.foreign.update(remarks.foreign_passages(reading))
                advance(1)
                yield read

        if self._run:
            return self._run.table(counted(), self.inputs.scans)
        return self._builder.table(self._layout.rows(counted()))

    def sidecar(self) -> Sidecar | None:
        if self._run:
            return None
        analysis, builder = self._analysis, self._builder
        with_context = any(scan.with_context for scan in self.inputs.scans)
        values = len(analysis.names)
        directions = zip(self._layout.direction_names, builder.score_columns[values:], strict=True)
        return Sidecar(
            axiolens=version("axiolens"),
            model=model_note(self.folder, with_context=with_context),
            level=analysis.level.name,
            thresholds=dict(zip(analysis.names, analysis.thresholds.tolist(), strict=True)),
            options={k: v for k, v in asdict(self.settings).items() if k != "model"},
            text_columns=builder.text_columns,
            score_columns=builder.score_columns[:values],
            columns=builder.names | dict(directions),
            labels=builder.labels,
        )
