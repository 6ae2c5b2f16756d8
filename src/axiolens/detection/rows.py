"""From a reading to its rows in the scored table."""

import json
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from axiolens.argument import Argument
from axiolens.detection.analysis import Analysis, Evidence, Plan, require_directions
from axiolens.detection.running import carry_out_each, in_chunks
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

    def split(chunk: list[tuple[Argument, Entry]]) -> list[Read]:
        unread = [None if analysis.screen.keeps_all else _unread(entry) for _, entry in chunk]
        wanted = [a for (a, _), outcome in zip(chunk, unread, strict=True) if not outcome]
        readings = iter(analysis.split(wanted))
        return [
            Read(entry, argument.premise, Reading(outcome, []) if outcome else next(readings))
            for (argument, entry), outcome in zip(chunk, unread, strict=True)
        ]

    def plan(chunk: list[Read]) -> Plan[list[Read]]:
        yield from analysis.plan_for([read.reading for read in chunk], evidence, per_passage)
        return chunk

    with closing(_one_ahead(map(split, in_chunks(items)))) as chunks:
        for chunk in carry_out_each(map(plan, chunks), scorer):
            yield from chunk


def _unread(entry: Entry) -> Outcome | None:
    return Outcome.parse(entry.unread) if entry.unread else None


def _one_ahead(chunks: Iterator[list[Read]]) -> Generator[list[Read], None, None]:
    with ThreadPoolExecutor(1, "reading") as reader:
        coming = reader.submit(next, chunks, None)
        while chunk := coming.result():
            coming = reader.submit(next, chunks, None)
            yield chunk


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
        rows = zip(reading.all_scores, self.analysis.decide(reading.all_scores), strict=True)
        gaps = [None] * (
            len(self.analysis.names) + self.analysis.has_directions + len(self.direction_names)
        )
        for passage in reading.all_passages:
            if passage.status == columns.OK:
                scores, decided = next(rows)
                cells, words = self._scored(scores, *decided), passage.words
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
