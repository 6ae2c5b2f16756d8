"""What is to be scored and how, wherever the scoring then runs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from axiolens.argument import Argument
from axiolens.datasets.download import CHECKSUMS
from axiolens.detection import remarks
from axiolens.detection.analysis import Analysis, Evidence
from axiolens.detection.reading import Reading
from axiolens.detection.rows import ScoredRows, read_each
from axiolens.errors import InputError
from axiolens.jobs.inputs import Inputs, Record, Source, expand
from axiolens.jobs.runs import RUNS
from axiolens.models.folder import DEFAULT, ModelFolder
from axiolens.models.scorer import Scorer
from axiolens.tables import scored
from axiolens.tables.columns import ColumnNames
from axiolens.tables.reading import ReadOptions
from axiolens.tables.table import Row, Table
from axiolens.texts.screening import Screen


@dataclass(frozen=True, kw_only=True)
class Settings:
    model: str = DEFAULT
    level: str | None = None
    layout: Literal["scores", "run", "run24"] = "scores"
    per: Literal["text", "passage"] = "text"
    evidence: Evidence | None = None
    any_language: bool = False
    missing: tuple[str, ...] = ()
    score_non_answers: bool = False
    columns: ColumnNames = ColumnNames()  # noqa: RUF009 (frozen)
    reading: ReadOptions = ReadOptions()  # noqa: RUF009


class Job:
    """Opening one checks the model, the options and every input row."""

    def __init__(
        self,
        paths: Sequence[Path],
        settings: Settings,
        name: str | None = None,
        folder: ModelFolder | None = None,
    ) -> None:
        self.settings, self.folder = settings, folder or ModelFolder.open(settings.model)
        kind = RUNS.get(settings.layout)
        if kind and (settings.per == "passage" or settings.evidence):
            raise InputError(f"The layout {settings.layout!r} has no passages and no evidence.")
        screen = Screen(
            any_language=settings.any_language,
            missing=settings.missing,
            score_non_answers=settings.score_non_answers,
            keeps_all=kind is not None,
        )
        self._analysis = Analysis(self.folder.manifest, settings.level, screen)
        self._run = kind(self._analysis) if kind else None
        self._scored = ScoredRows(self._analysis, settings.per == "passage", settings.evidence)
        ids = kind.ids if kind else ()
        expanded = list(map(expand, paths))
        files = [file for found, _ in expanded for file in found]
        self.inputs = Inputs.survey(
            [
                Source(f.resolve(), name or str(f), settings.reading, settings.columns, ids)
                for f in files
            ]
        )
        self.inputs.notes.extend(note for _, notes in expanded for note in notes)
        self._scored = replace(self._scored, speakers=self.inputs.with_transcripts)
        if self.inputs.with_transcripts and settings.per == "text" and not kind:
            self.inputs.notes.append(remarks.TRANSCRIPTS)
        self._ids = list(map(Table("The input", self.inputs.columns, iter([])).index, ids))
        self._several = len(files) > 1
        self._ours = self._scored.columns + [(scored.SOURCE, str)] * self._several
        self._names = scored.free_names((name for name, _ in self._ours), self.inputs.columns)

    @property
    def rows(self) -> int:
        return sum(self.inputs.counts)

    def table(
        self, records: Iterable[tuple[Argument, Record]], scorer: Scorer, statuses: Counter[str]
    ) -> Table:
        """The output for these records, scored as its rows are read and counted in `statuses`."""

        notes: list[str] = []

        def rows() -> Iterator[Row]:
            foreign: Counter[str] = Counter()
            for reading, record in read_each(
                records, self._analysis, scorer, self.settings.evidence
            ):
                has_scores = self._scored.per_passage and reading.passages
                statuses[scored.OK if has_scores else reading.status] += 1
                if has_scores or reading.status == scored.OK:
                    foreign.update(remarks.foreign_passages(reading))
                yield from self._rows(reading, record)
            notes.extend(remarks.on_passages(foreign))

        if self._run:
            return Table("The run", list(self._run.types), rows(), self._run.types)
        types = self.inputs.types | {
            n: t for n, (_, t) in zip(self._names, self._ours, strict=True)
        }
        if self._scored.per_passage:
            types |= dict.fromkeys(self.inputs.text_columns, str)
        return Table("The scored table", self.inputs.columns + self._names, rows(), types, notes)

    def sidecar(self) -> scored.Sidecar | None:
        if self._run:
            return None
        analysis, manifest = self._analysis, self.folder.manifest
        view = "argument" if self.inputs.with_context else "premise"
        first, count = 3, len(analysis.names)
        others = list(zip((name for name, _ in self._ours), self._names, strict=True))
        model = scored.ModelNote(
            name=self.folder.path.resolve().name,
            hash=self.folder.hash,
            calibrated=manifest.calibrated,
            base_models=[member.network.base_model for member in self.folder.members()],
            validated_on=manifest.validated_on,
            on_valueeval=CHECKSUMS["labels-validation.tsv"] in manifest.data.values(),
            taxonomy=manifest.taxonomy,
            rules={level: rule.model_dump() for level, rule in manifest.levels.items()},
            validation={level: _figures(by, view) for level, by in manifest.validation.items()},
        )
        return scored.Sidecar(
            axiolens=version("axiolens"),
            model=model,
            level=analysis.level.name,
            thresholds=dict(zip(analysis.names, analysis.thresholds.tolist(), strict=True)),
            options={k: v for k, v in asdict(self.settings).items() if k != "model"},
            text_columns=self.inputs.text_columns,
            score_columns=self._names[first : first + count],
            columns=dict(others[:first] + others[first + count :]),
        )

    def _rows(self, reading: Reading, record: Record) -> Iterator[Row]:
        if self._run:
            yield [record.cells[column] for column in self._ids] + self._run.cells(reading.mean)
            return
        for passage, added in self._scored.cells(record.number, reading):
            row = record.cells + added + [record.source] * self._several
            if passage:  # the whole text on each of its rows would square the table's size
                row[record.text] = passage.text
            yield row


def _figures(by_view: dict[str, dict[str, Any]], view: str) -> dict[str, Any]:
    figures = by_view.get(view) or next(iter(by_view.values()))
    return {key: figures[key] for key in ("arguments", "f1", "mean_f1", "per_value")}
