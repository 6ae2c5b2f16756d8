"""Sentences, and how they are cut and joined into passages of about an argument's length."""

import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from axiolens.texts.words import WORD, count_words

LONGEST_PASSAGE = 40  # words. ValueEval'23's median premise has 21
_SHORTEST_PASSAGE = 12
_PIECES = range(14, 27)  # the lengths into which a sentence that runs on is cut
_BLOCK = 20_000  # characters split at once, which keeps time linear and memory flat


class Sentence(NamedTuple):
    start: int
    end: int
    words: int


def sentences_of(text: str, start: int, end: int, language: str) -> Iterator[Sentence]:
    """The sentences of `text[start:end]`. One that runs on, as speech does, comes in pieces.

    Args:
        text: A tidied text on one line.
        start: Where to begin.
        end: Where to stop.
        language: The code of the language whose abbreviations are expected.
    """
    for stop in _ends(text, start, end, language):
        words = count_words(text[start:stop])
        if words > LONGEST_PASSAGE:
            yield from _pieces(text, start, stop)
        elif text[start:stop].strip():
            yield _trimmed(text, start, stop, words)
        start = stop


def in_passages(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    """Runs of sentences: a short one joins the next, or at the end the one before."""
    if sum(sentence.words for sentence in sentences) <= LONGEST_PASSAGE:
        return [list(sentences)]
    passages: list[list[Sentence]] = []
    words = _SHORTEST_PASSAGE
    for sentence in sentences:
        if not passages or (words >= _SHORTEST_PASSAGE and sentence.words):
            passages.append([])
            words = 0
        passages[-1].append(sentence)
        words += sentence.words
    if words < _SHORTEST_PASSAGE:
        passages[-2:] = [passages[-2] + passages[-1]]
    return passages


def _ends(text: str, start: int, end: int, language: str) -> Iterator[int]:
    from sentencex import get_sentence_boundaries

    while start < end:
        block = text[start : min(end, start + _BLOCK)]
        # The block's last sentence may go on in the next one.
        ends = [start + found["end_index"] for found in get_sentence_boundaries(language, block)]
        if start + _BLOCK >= end:
            ends[-1:] = [end]
        else:
            ends = ends[:-1] or [start + (block.rfind(" ") + 1 or _BLOCK)]
        yield from ends
        start = ends[-1]


def _pieces(text: str, start: int, end: int) -> Iterator[Sentence]:
    words, first = list(WORD.finditer(text, start, end)), 0
    while len(words) - first > LONGEST_PASSAGE:
        cut = max((first + n for n in _PIECES), key=lambda i: _as_a_break(words[i - 1], words[i]))
        stop = words[cut - 1].end() + len(_gap(words[cut - 1], words[cut]).partition(" ")[0])
        yield _trimmed(text, start, stop, cut - first)
        start, first = stop, cut
    yield _trimmed(text, start, end, len(words) - first)


def _as_a_break(before: regex.Match[str], after: regex.Match[str]) -> tuple[int, ...]:
    """Best is a full stop, then other punctuation, a space, and a long word before a short one.

    The words decide and not their number, so that an insertion leaves the later cuts in place.
    Thai has spaces only between its sentences and clauses.
    """
    gap = _gap(before, after)
    tie = zlib.crc32(f"{before[0]} {after[0]}".lower().encode())
    is_stop = any(stop in gap for stop in ".?!;")
    return is_stop, bool(gap.strip()), bool(gap), len(before[0]) - len(after[0]), tie


def _gap(before: regex.Match[str], after: regex.Match[str]) -> str:
    return str(before.string[before.end() : after.start()])


def _trimmed(text: str, start: int, end: int, words: int) -> Sentence:
    return Sentence(start + (text[start] == " "), end - (text[end - 1] == " "), words)
