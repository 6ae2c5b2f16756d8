"""From a reading to its rows in the scored table."""

import json
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from axiolens.argument import Argument
from axiolens.detection.analysis import Analysis, Evidence, carry_out, in_chunks, require_directions
from axiolens.detection.scored_text import Reading
from axiolens.errors import InputError
from axiolens.models.decisions import Floats
from axiolens.models.scorer import Scorer
from axiolens.scored import columns
from axiolens.scored.builder import ScoredRow, score_field
from axiolens.scored.inputs import Entry
from axiolens.sources.cells import Row
from axiolens.taxonomy.directions import DIRECTIONS, directed
from axiolens.texts.passages import Passage
from axiolens.texts.status import Outcome


class Read(NamedTuple):
    entry: Entry
    text: str
    reading: Reading


def read_each(
    items: Iterable[tuple[Argument, Entry]],
    analysis: Analysis,
    scorer: Scorer,
    evidence: Evidence | None = None,
    per_passage: bool = False,
) -> Iterator[Read]:
    """In order. The next texts are read and split while the model scores these."""

    def split(argument: Argument, entry: Entry) -> Read:
        outcome = Outcome.parse(entry.unread or "")
        if outcome and not analysis.screen.keeps_all:
            return Read(entry, argument.premise, Reading(outcome, []))
        return Read(entry, argument.premise, analysis.split(argument))

    chunks = ([split(*item) for item in chunk] for chunk in in_chunks(items))
    with ThreadPoolExecutor(1, "reading") as reader:
        coming = reader.submit(next, chunks, None)
        while chunk := coming.result():
            coming = reader.submit(next, chunks, None)
            readings = [read.reading for read in chunk]
            carry_out(analysis.plan_for(readings, evidence, per_passage), scorer)
            yield from chunk


@dataclass(frozen=True)
class ScoredRows:
    """The detector's columns of the scored table."""

    analysis: Analysis
    per_passage: bool = False
    evidence: Evidence | None = None
    speakers: bool = False
    """Whether passages name their speaker, as they do when some text is a transcript."""
    directions: bool = False
    """Whether the directions' scores get columns. The opposed values are always listed."""

    def __post_init__(self) -> None:
        if self.per_passage and self.evidence:
            raise InputError(
                "Evidence is given for each text. Ask for it or for passages, not both."
            )
        if self.directions:
            require_directions(self.analysis.has_directions)

    @property
    def direction_names(self) -> list[str]:
        directions = DIRECTIONS if self.directions else ()
        return [directed(d, name) for d in directions for name in self.analysis.names]

    @property
    def fields(self) -> list[pa.Field]:
        fields = [pa.field(columns.STATUS, pa.string()), pa.field(columns.VALUES, pa.string())]
        fields += map(score_field, self.analysis.names)
        if self.analysis.has_directions:
            fields.append(pa.field(columns.OPPOSED, pa.string()))
        fields += map(score_field, self.direction_names)
        if self.per_passage:
            fields += [pa.field(columns.START, pa.int64()), pa.field(columns.END, pa.int64())]
        if self.per_passage and self.speakers:
            fields.append(pa.field(columns.SPEAKER, pa.string()))
        if self.evidence:
            fields.append(pa.field(columns.EVIDENCE, pa.string()))
        if self.analysis.screen.names_languages:
            fields.append(pa.field(columns.LANGUAGE, pa.string()))
        return fields

    def rows(self, reads: Iterable[Read]) -> Iterator[ScoredRow]:
        """One for each text, or one for each of its passages."""
        gaps = [None] * (len(self.fields) - 2 - len(self._language(None)))
        for entry, text, reading in reads:
            if self.per_passage and reading.passages:
                yield from self._passage_rows(entry, reading)
            elif reading.status != columns.OK:
                cells: Row = [str(reading.outcome), "", *gaps, *self._language(reading)]
                yield ScoredRow(entry, text, cells, None)
            else:
                cells = self._scored(reading.all_means, reading.found, reading.opposed)
                if self.evidence:
                    spans = {
                        v: [[s.start, s.end] for s in at] for v, at in reading.evidence.items()
                    }
                    cells.append(json.dumps(spans, ensure_ascii=False))
                yield ScoredRow(entry, text, [*cells, *self._language(reading)], reading.words)

    def _passage_rows(self, entry: Entry, reading: Reading) -> Iterator[ScoredRow]:
        rows = iter(reading.all_scores)
        gaps = [None] * (
            len(self.analysis.names) + self.analysis.has_directions + len(self.direction_names)
        )
        for passage in reading.all_passages:
            if passage.status == columns.OK:
                scores = next(rows)
                cells, words = self._scored(scores, *self.analysis.decide(scores)), passage.words
            else:
                cells, words = [str(passage.outcome), "", *gaps], None
            cells += [passage.start, passage.end]
            if self.speakers:
                cells.append(passage.speaker)
            yield ScoredRow(entry, passage.text, [*cells, *self._language(passage)], words)

    def _language(self, of: Reading | Passage | None) -> Row:
        """The cell under `language`, if there is that column."""
        return [of and of.language] if self.analysis.screen.names_languages else []

    def _scored(self, scores: Floats, found: list[int], opposed: list[int]) -> Row:
        cells = [columns.OK, self._listed(found), *scores[0].tolist()]
        if self.analysis.has_directions:
            cells.append(self._listed(opposed))
        return cells + scores[1:].ravel().tolist() if self.directions else cells

    def _listed(self, values: list[int]) -> str:
        return "; ".join(self.analysis.names[column] for column in values)
