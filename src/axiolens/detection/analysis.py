"""The steps from texts to scores, apart from running the model.

A plan asks for logits and is sent them. So one caller can answer from a network, another from a
cache on disk, and a server can answer many plans with one batch.
"""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Literal, TypeVar

import numpy as np

from axiolens.argument import Argument
from axiolens.detection import evidence as where
from axiolens.detection.result import Detection
from axiolens.detection.scored_text import Reading
from axiolens.errors import InputError, listing
from axiolens.models.decisions import Decisions, Floats
from axiolens.models.manifest import Manifest
from axiolens.models.scorer import Logits, Scorer
from axiolens.scored.columns import DECIMALS
from axiolens.sources.cells import MAX_CELL_CHARACTERS
from axiolens.texts.passages import passages_of
from axiolens.texts.screening import Screen
from axiolens.texts.status import Status

Evidence = Literal["passages", "words"]
Result = TypeVar("Result")
Item = TypeVar("Item")
Plan = Generator[list[Argument], Logits, Result]

CHUNK = 2048  # passages in one call of the model: enough for batches of one length to fill
_FIRST_CHUNK = 64  # so that the first results come at once
CHARACTERS_PER_PASSAGE = 150
CLEARLY = 0.9  # the score from which one passage or sentence states a value for its whole text


class Analysis:
    """The one rule by which the command, Python and the server read a text.

    Args:
        manifest: The model's taxonomy, calibration, thresholds and languages.
        level: A level of that taxonomy. The default is its main one.
        screen: What is not to be scored, beside the languages that the model does not read.
    """

    def __init__(self, manifest: Manifest, level: str | None, screen: Screen) -> None:
        self.level = manifest.taxonomy.level(level)
        if self.level.name not in manifest.levels:
            raise InputError(
                f"This model was not trained for the level {self.level.name!r}. "
                f"Choose from {listing(manifest.levels)}."
            )
        self.names = self.level.names
        self.thresholds = np.array(manifest.levels[self.level.name].thresholds)
        self._decisions = Decisions(manifest.taxonomy, manifest.levels)
        self.screen = replace(screen, languages=manifest.languages)

    def plan(
        self, arguments: Sequence[Argument], evidence: Evidence | None = None
    ) -> Plan[list[Reading]]:
        return (yield from self.plan_for(list(map(self.split, arguments)), evidence))

    def plan_for(
        self, readings: list[Reading], evidence: Evidence | None, per_passage: bool = False
    ) -> Plan[list[Reading]]:
        """The same, for texts that have been split.

        Args:
            readings: From `split`.
            evidence: Also find where each value is.
            per_passage: Only the passages' scores are wanted, which spares the model some work.
        """
        scored = [reading for reading in readings if reading.passages]
        by_text = yield from self._scores_of([reading.parts() for reading in scored])
        for reading, scores in zip(scored, by_text, strict=True):
            reading.scores = scores[: len(reading.passages)]
            several = len(scores) > 1
            reading.mean = (reading.weights() @ scores).round(DECIMALS) if several else scores[0]
            reading.found = self.found(reading.mean)
            if several:
                self._add_stated(reading, reading.scores)
        if per_passage:
            return readings
        by_text = yield from self._scores_of(list(map(self._drowned_sentences, scored)))
        for reading, scores in zip(scored, by_text, strict=True):
            if len(scores):
                self._add_stated(reading, scores)
            if evidence and reading.status == Status.OK:
                yield from self.add_evidence(reading, evidence)
        return readings

    def found(self, scores: Floats) -> list[int]:
        """The values that pass their threshold, strongest first."""
        passing = np.flatnonzero(scores >= self.thresholds).tolist()
        return sorted(passing, key=scores.tolist().__getitem__, reverse=True)

    def detection(self, reading: Reading) -> Detection:
        language = reading.language if self.screen.names_languages else None
        if reading.status != Status.OK:
            return Detection(str(reading.outcome), language=language)
        values = [self.names[column] for column in reading.found]
        named = dict(zip(self.names, reading.mean.tolist(), strict=True))
        return Detection(str(reading.outcome), values, named, reading.evidence, language)

    def split(self, argument: Argument) -> Reading:
        if len(argument.premise) > MAX_CELL_CHARACTERS:
            raise InputError(
                f"A text is longer than the limit of {MAX_CELL_CHARACTERS:,} characters. Split it."
            )
        return Reading(*passages_of(argument, self.screen))

    def _scores(self, logits: Logits) -> Floats:
        return self._decisions.scores(logits, self.level).round(DECIMALS)

    def _scores_of(self, groups: Sequence[Sequence[Argument]]) -> Plan[list[Floats]]:
        """Each group's scores, from one call of the model."""
        asked = [argument for group in groups for argument in group]
        scores = self._scores((yield asked)) if asked else np.empty((0, len(self.names)))
        ends = accumulate(map(len, groups), initial=0)
        return [scores[start:end] for start, end in pairwise(ends)]

    def _add_stated(self, reading: Reading, scores: Floats) -> None:
        stated = np.flatnonzero(scores.max(0) >= self.thresholds.clip(min=CLEARLY)).tolist()
        found = sorted({*reading.found, *stated})
        reading.found = sorted(found, key=reading.mean.tolist().__getitem__, reverse=True)

    def _drowned_sentences(self, reading: Reading) -> list[Argument]:
        """Short sentences that may state a value which the rest of their passage drowns.

        Such a value leaves a trace in the passage's score, which is fainter among more sentences.
        """
        asked = []
        for passage, scores in zip(reading.passages, reading.scores, strict=True):
            if (count := len(passage.sentences)) > 1:
                traces = np.flatnonzero(scores >= CLEARLY / count**1.5).tolist()
                if not set(traces) <= set(reading.found):
                    asked += [replace(passage.argument, premise=s) for s in passage.sentences]
        return asked

    def add_evidence(self, reading: Reading, kind: Evidence) -> Plan[None]:
        """Fill in the reading's evidence for each value that it has found."""
        passages, scores = reading.passages, reading.scores
        lessened: dict[int, Floats] = {}
        for column in reading.found:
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
        if (size := size + 1 + len(item[0].premise) // CHARACTERS_PER_PASSAGE) >= limit:
            yield chunk
            chunk, size, limit = [], 0, min(4 * limit, CHUNK)
    if chunk:
        yield chunk
