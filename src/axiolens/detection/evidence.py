"""Where in a text a value is: its passages, and the words whose removal lowers its score."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from axiolens.argument import Argument
from axiolens.detection.result import Span
from axiolens.models.decisions import Floats
from axiolens.texts.passages import Passage
from axiolens.texts.words import word_places

PASSAGES_WITH_WORDS = 3  # of each value: every word of a passage costs one more run of the model
_MOST_WORDS = 5  # in a passage
_LEAST_SHARE = 0.25  # of the strongest word's weight


def carrying(scores: Floats, threshold: float) -> list[int]:
    """The passages that pass the threshold by themselves, strongest first."""
    ranked = np.argsort(-scores, stable=True)
    return list(map(int, ranked[: max(1, (scores >= threshold).sum())]))


def passage_span(passage: Passage, score: float) -> Span:
    return Span(passage.start, passage.end, passage.text, score)


def words_of(passage: Passage) -> list[tuple[int, int]]:
    return word_places(passage.argument.premise)


def without(passage: Passage, word: tuple[int, int]) -> Argument:
    premise, (start, end) = passage.argument.premise, word
    return replace(passage.argument, premise=premise[:start] + premise[end:])


def word_spans(passage: Passage, words: Sequence[tuple[int, int]], drops: Floats) -> list[Span]:
    least = _LEAST_SHARE * drops.max(initial=0)
    strongest = [(words[i], float(drops[i])) for i in np.argsort(-drops, stable=True)[:_MOST_WORDS]]
    return [
        Span(*passage.original(*word), round(drop, 5)) for word, drop in strongest if drop > least
    ]
