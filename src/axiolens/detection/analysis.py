"""The steps from texts to scores, apart from running the model.

A plan asks for logits and is sent them. So one caller can answer from a network, another from a
cache on disk, and a server can answer many plans with one batch.
"""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

import numpy as np

from axiolens.argument import Argument
from axiolens.detection import evidence as where
from axiolens.detection.passages import Passage, passages_of
from axiolens.detection.result import Detection, Span
from axiolens.detection.screening import status_of
from axiolens.errors import InputError, listing
from axiolens.models.decisions import Decisions, Floats
from axiolens.models.manifest import Manifest
from axiolens.models.scorer import Logits, Scorer
from axiolens.tables.scored import DECIMALS, OK
from axiolens.tables.table import MAX_CELL_CHARACTERS

Evidence = Literal["passages", "words"]
Result = TypeVar("Result")
Item = TypeVar("Item")
Plan = Generator[list[Argument], Logits, Result]

CHUNK = 2048  # passages in one call of the model: enough for batches of one length to fill
_FIRST_CHUNK = 64  # so that the first results come at once
_CHARACTERS_PER_PASSAGE = 400


@dataclass(slots=True)
class Reading:
    """One text, passage by passage."""

    status: str
    passages: list[Passage]
    scores: Floats = field(default_factory=lambda: np.empty((0, 0)))
    """[passages, values]"""
    evidence: dict[str, list[Span]] = field(default_factory=dict)

    @property
    def mean(self) -> Floats:
        """The text's scores. A mean, so that length alone does not raise them."""
        scores = self.scores
        mean: Floats = scores[0] if len(scores) == 1 else scores.mean(0).round(DECIMALS)
        return mean


class Analysis:
    """With `screen="none"` every text is scored, and with "words" every language."""

    def __init__(
        self,
        manifest: Manifest,
        level: str | None = None,
        *,
        screen: Literal["english", "words", "none"] = "english",
    ) -> None:
        self.level = manifest.taxonomy.level(level)
        if self.level.name not in manifest.levels:
            raise InputError(
                f"This model was not trained for the level {self.level.name!r}. "
                f"Choose from {listing(manifest.levels)}."
            )
        self.names = self.level.names
        self.thresholds = np.array(manifest.levels[self.level.name].thresholds)
        self._decisions, self._screen = Decisions(manifest.taxonomy, manifest.levels), screen

    def plan(
        self, arguments: Sequence[Argument], evidence: Evidence | None = None
    ) -> Plan[list[Reading]]:
        readings = list(map(self._split, arguments))
        scored = [reading for reading in readings if reading.passages]
        if not scored:
            return readings
        scores = self._scores((yield [p.argument for r in scored for p in r.passages]))
        start = 0
        for reading in scored:
            reading.scores = scores[start : (start := start + len(reading.passages))]
            if evidence:
                yield from self._add_evidence(reading, evidence)
        return readings

    def found(self, scores: Floats) -> list[int]:
        """The values that pass their threshold, strongest first."""
        passing = np.flatnonzero(scores >= self.thresholds).tolist()
        return sorted(passing, key=scores.tolist().__getitem__, reverse=True)

    def detection(self, reading: Reading) -> Detection:
        if reading.status != OK:
            return Detection(reading.status)
        scores = reading.mean
        values = [self.names[column] for column in self.found(scores)]
        named = dict(zip(self.names, scores.tolist(), strict=True))
        return Detection(OK, values, named, reading.evidence)

    def _split(self, argument: Argument) -> Reading:
        if len(argument.premise) > MAX_CELL_CHARACTERS:
            raise InputError(
                f"A text is longer than the limit of {MAX_CELL_CHARACTERS:,} characters. Split it."
            )
        status = OK
        if self._screen != "none":
            status = status_of(argument.premise, any_language=self._screen == "words")
        return Reading(status, passages_of(argument) if status == OK else [])

    def _scores(self, logits: Logits) -> Floats:
        return self._decisions.scores(logits, self.level).round(DECIMALS)

    def _add_evidence(self, reading: Reading, kind: Evidence) -> Plan[None]:
        passages, scores = reading.passages, reading.scores
        lessened: dict[int, Floats] = {}
        for column in self.found(reading.mean):
            rows = where.carrying(scores[:, column], self.thresholds[column])
            spans = []
            if kind == "passages":
                spans = [where.passage_span(passages[i], float(scores[i, column])) for i in rows]
            for row in rows[: where.PASSAGES_WITH_WORDS] if kind == "words" else ():
                if words := where.words_of(passages[row]):
                    if row not in lessened:
                        logits = yield [where.without(passages[row], word) for word in words]
                        lessened[row] = self._scores(logits)
                    drops = scores[row, column] - lessened[row][:, column]
                    spans += where.word_spans(passages[row], words, drops)
            reading.evidence[self.names[column]] = sorted(spans, key=lambda span: -span.weight)


def carry_out(plan: Plan[Result], scorer: Scorer) -> Result:
    try:
        asked = next(plan)
        while True:
            parts = [scorer.logits(asked[i : i + CHUNK]) for i in range(0, len(asked), CHUNK)]
            asked = plan.send(np.vstack(parts))
    except StopIteration as end:
        result: Result = end.value
        return result


def in_chunks(items: Iterable[tuple[Argument, Item]]) -> Iterator[list[tuple[Argument, Item]]]:
    """Runs of texts that hold about one call's passages, whatever the length of each."""
    chunk, size, limit = [], 0, _FIRST_CHUNK
    for item in items:
        chunk.append(item)
        if (size := size + 1 + len(item[0].premise) // _CHARACTERS_PER_PASSAGE) >= limit:
            yield chunk
            chunk, size, limit = [], 0, min(4 * limit, CHUNK)
    if chunk:
        yield chunk
