"""The steps from texts to scores, apart from running the model.

A plan asks for logits and is sent them. So one caller can answer from a network, another from a
cache on disk, and a server can answer many plans with one batch.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from axiolens.argument import Argument
from axiolens.detection import evidence as where
from axiolens.detection.result import Detection, Span
from axiolens.detection.scored_text import Reading
from axiolens.errors import InputError, Setting, listing
from axiolens.models.decisions import OPPOSED_FROM, Floats, is_found, is_opposed
from axiolens.models.exclusive import one_found
from axiolens.models.manifest import Manifest
from axiolens.models.scorer import Logits
from axiolens.scored.columns import DECIMALS
from axiolens.sources.cells import MAX_CELL_CHARACTERS
from axiolens.taxonomy.directions import OPPOSED, THREATENED, UPHELD, directed
from axiolens.texts.passages import Passage, passages_of
from axiolens.texts.screening import Screen
from axiolens.texts.status import Status

Evidence = Literal["passages", "words"]
Result = TypeVar("Result")
Plan = Generator[list[Argument], Logits, Result]

# From this score, one passage or sentence states a value for its whole text. Scores that are
# calibrated on all genres run lower, and pass the second about as often as others pass the first.
_CLEARLY, _CLEARLY_IN_ALL_GENRES = 0.9, 0.85


class _Place(NamedTuple):
    """A passage that carries a value."""

    spans: list[Span]
    """The value's evidence, to which the passage adds."""
    passage: Passage
    score: float
    direction: int
    column: int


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
        self._decisions = manifest.decisions
        self.has_directions = bool(manifest.directions)
        self._clearly = _CLEARLY_IN_ALL_GENRES if manifest.alone else _CLEARLY
        self._floors = self.thresholds.clip(min=self._clearly)
        self._read_whole, self._shares = manifest.read_whole, np.array(manifest.exclusive)
        self.screen = replace(screen, languages=manifest.languages)

    def plan(
        self, arguments: Sequence[Argument], evidence: Evidence | None = None
    ) -> Plan[list[Reading]]:
        return (yield from self.plan_for(self.split(arguments), evidence))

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
        whole = list(filter(self._is_read_whole, scored))
        yield from self._score_whole(whole, with_passages=per_passage or bool(evidence))
        parted = [reading for reading in scored if not self._is_read_whole(reading)]
        by_text = yield from self._scores_of([reading.parts() for reading in parted])
        for reading, scores in zip(parted, by_text, strict=True):
            mean = scores[0]
            if len(scores) > 1:
                mean = np.tensordot(reading.weights(), scores, 1).round(DECIMALS)
            reading.all_scores, reading.all_means = scores[: len(reading.passages)], mean
        self._decide_for(parted)
        for reading, scores in zip(parted, by_text, strict=True):
            if len(scores) > 1:
                self._add_stated(reading, reading.all_scores)
        if per_passage:
            return readings
        by_text = yield from self._scores_of(list(map(self._drowned_sentences, parted)))
        for reading, scores in zip(parted, by_text, strict=True):
            if len(scores):
                self._add_stated(reading, scores)
        if evidence:
            yield from self.add_evidence([r for r in scored if r.status == Status.OK], evidence)
        return readings

    def _is_read_whole(self, reading: Reading) -> bool:
        return self._read_whole > 0 and 0 < reading.words <= self._read_whole

    def _score_whole(self, readings: list[Reading], *, with_passages: bool) -> Plan[None]:
        """In one piece. Unless they are asked for, the passages get the text's scores."""
        asked = [
            [*(p.argument for p in r.passages if with_passages and len(r.passages) > 1), r.whole()]
            for r in readings
        ]
        for reading, scores in zip(readings, (yield from self._scores_of(asked)), strict=True):
            own = scores[:-1] if len(scores) > 1 else scores.repeat(len(reading.passages), 0)
            reading.all_scores, reading.all_means = own, scores[-1]
        self._decide_for(readings)

    def _decide_for(self, readings: list[Reading]) -> None:
        if readings:
            decided = self.decide(np.array([reading.all_means for reading in readings]))
            for reading, (found, opposed) in zip(readings, decided, strict=True):
                reading.found, reading.opposed = found, opposed

    def decide(self, scores: Floats) -> list[tuple[list[int], list[int]]]:
        """Each text's found and opposed values, strongest first, from [texts, 1 or 3, values]."""
        appeals = scores[:, 0]
        opposed = scores[:, 2] if self.has_directions else np.zeros_like(appeals)
        if len(self._shares):
            found, opposed = one_found(appeals, self.thresholds, self._shares), 0 * opposed
        else:
            found = is_found(appeals, opposed, self.thresholds)
        against = _ranked(is_opposed(appeals, opposed), opposed)
        return list(zip(_ranked(found, appeals), against, strict=True))

    def detection(self, reading: Reading, *, with_directions: bool = True) -> Detection:
        language = reading.language if self.screen.names_languages else None
        if reading.status != Status.OK:
            return Detection(str(reading.outcome), language=language)
        directions = {}
        if self.has_directions and with_directions:
            appeals, threatened, opposed = reading.all_means
            parts = {UPHELD: (appeals - threatened).round(DECIMALS), THREATENED: threatened}
            directions = {d: self._named(s) for d, s in (parts | {OPPOSED: opposed}).items()}
        return Detection(
            str(reading.outcome),
            [self.names[column] for column in reading.found],
            self._named(reading.mean),
            reading.evidence,
            language,
            [self.names[column] for column in reading.opposed],
            directions,
        )

    def _named(self, scores: Floats) -> dict[str, float]:
        return dict(zip(self.names, scores.tolist(), strict=True))

    def split(self, arguments: Sequence[Argument]) -> list[Reading]:
        """A text that is repeated is split once."""
        if any(len(argument.premise) > MAX_CELL_CHARACTERS for argument in arguments):
            raise InputError(
                f"A text is longer than the limit of {MAX_CELL_CHARACTERS:,} characters. Split it."
            )
        passages = {a: passages_of(a, self.screen) for a in dict.fromkeys(arguments)}
        return [Reading(*passages[argument]) for argument in arguments]

    def _scores_of(self, groups: Sequence[Sequence[Argument]]) -> Plan[list[Floats]]:
        """Each group's [texts, 1 or 3, values] scores, from one call of the model."""
        asked = [argument for group in groups for argument in group]
        logits = (yield asked) if asked else np.empty((0, 0), np.float32)
        scores = self._decisions.all_scores(logits, self.level, asked).round(DECIMALS)
        ends = accumulate(map(len, groups), initial=0)
        return [scores[start:end] for start, end in pairwise(ends)]

    def _add_stated(self, reading: Reading, scores: Floats) -> None:
        """What one part clearly states holds for the text, unless the whole leans the other way."""
        appeals, peaks = reading.mean, scores.max(0)
        opposed = reading.all_means[2] if self.has_directions else np.zeros_like(appeals)
        stated = (peaks[0] >= self._floors) & (appeals >= opposed)
        stated[reading.found] = True
        (reading.found,) = _ranked(stated[None], appeals[None])
        if self.has_directions:
            stated = (peaks[2] >= self._clearly) & (opposed > appeals)
            stated[reading.opposed] = True
            (reading.opposed,) = _ranked(stated[None], opposed[None])

    def _drowned_sentences(self, reading: Reading) -> list[Argument]:
        """Short sentences that may state a value which the rest of their passage drowns.

        Such a value leaves a trace in the passage's score, which is fainter among more sentences.
        """
        asked = []
        for at, passage in enumerate(reading.passages):
            if (count := len(passage.sentences)) > 1:
                traces = np.flatnonzero(reading.scores[at] >= self._clearly / count**1.5).tolist()
                if not set(traces) <= set(reading.found):
                    asked += [replace(passage.argument, premise=s) for s in passage.sentences]
        return asked

    def add_evidence(self, readings: list[Reading], kind: Evidence) -> Plan[None]:
        """Fill in the evidence for each value that was found, or found opposed."""
        places = [place for reading in readings for place in self._places_of_values(reading, kind)]
        # One request for all, so that the passages of many texts fill the batches and the cores.
        worded = {id(place.passage): place.passage for place in places if kind == "words"}
        words = {key: where.words_of(passage) for key, passage in worded.items()}
        shorter = [[where.without(worded[key], word) for word in own] for key, own in words.items()]
        lessened = dict(zip(words, (yield from self._scores_of(shorter)), strict=True))
        for spans, passage, score, direction, column in places:
            if kind == "passages":
                spans.append(where.passage_span(passage, score))
            else:
                drops = score - lessened[id(passage)][:, direction, column]
                spans += where.word_spans(passage, words[id(passage)], drops)
        for reading in readings:
            for spans in reading.evidence.values():
                spans.sort(key=lambda span: -span.weight)

    def _places_of_values(self, reading: Reading, kind: Evidence) -> Iterator[_Place]:
        wanted = [(self.names[c], 0, c, self.thresholds[c]) for c in reading.found]
        wanted += [(directed(OPPOSED, self.names[c]), 2, c, OPPOSED_FROM) for c in reading.opposed]
        most = where.PASSAGES_WITH_WORDS if kind == "words" else None
        for name, direction, column, threshold in wanted:
            scores = reading.all_scores[:, direction, column]
            spans = reading.evidence[name] = []
            for row in where.carrying(scores, threshold)[:most]:
                yield _Place(spans, reading.passages[row], float(scores[row]), direction, column)


def _ranked(chosen: NDArray[np.bool_], scores: Floats) -> list[list[int]]:
    """Each row's chosen columns, those with the highest scores first."""
    rows, columns = np.nonzero(chosen)
    ranked = columns[np.lexsort((-scores[rows, columns], rows))].tolist()
    ends = accumulate(chosen.sum(1).tolist(), initial=0)
    return [ranked[start:end] for start, end in pairwise(ends)]


def require_directions(has_them: bool) -> None:
    if not has_them:
        raise InputError(
            "This model has no directions, so it cannot tell an appeal from opposition. "
            "Choose another with ",
            Setting("model"),
            ", or train one on labels that have them.",
        )
