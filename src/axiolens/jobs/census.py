"""What a job's texts are like before they are scored: their languages and their length."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from axiolens.argument import Argument
from axiolens.jobs.job import Job
from axiolens.sources.arrays import texts_of
from axiolens.texts.language import ENGLISH
from axiolens.texts.passages import passages_of
from axiolens.texts.screening import Screen
from axiolens.texts.status import Status

_MOST_TEXTS, _MOST_CHARACTERS = 300, 75_000


@dataclass(frozen=True)
class Census:
    languages: Counter[str]
    """How many texts are in each. One without an answer is in none."""
    estimated: bool
    """Whether the counts come from a random part of the texts."""
    words: float
    passages: list[Argument]
    """Some of those that a model would read."""

    @classmethod
    def of(cls, job: Job) -> Self:
        """Of a long text, only a piece from its middle is read."""
        texts, screen = list(_some_texts(job)), Screen(missing=job.settings.missing)
        each, scale = _MOST_CHARACTERS // len(texts), job.rows / len(texts)
        languages: Counter[str] = Counter()
        words, passages = 0.0, []
        for text in texts:
            piece = text[max(0, len(text) - each) // 2 :][:each]
            outcome, parts = passages_of(Argument(piece), screen)
            if outcome.language or outcome.status is Status.OK:
                languages[outcome.language or ENGLISH] += 1
                words += sum(part.words for part in parts) * len(text) / max(len(piece), 1)
                passages += [part.argument for part in parts]
        counts = Counter({code: round(scale * count) for code, count in languages.items()})
        return cls(counts, scale > 1, scale * words, passages)


def _some_texts(job: Job) -> Iterator[str]:
    chosen = np.sort(random.Random(1).sample(range(job.rows), min(job.rows, _MOST_TEXTS)))
    start = 0
    for source in job.inputs.sources:
        found = source.open()
        for batch in found.table.batches:
            for column in found.texts:
                own = chosen[(chosen >= start) & (chosen < start + len(batch))] - start
                yield from texts_of(batch.column(column).take(own))
                start += len(batch)
