"""Long texts as passages of about an argument's length, which is what the models learnt on."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from axiolens.argument import Argument

LONGEST_WHOLE = 800  # characters: about the longest premise in ValueEval'23
_SHORTEST = 100  # sentences are joined up to this length, near the median premise's
_BLOCK = 20_000  # characters split at once, which keeps time linear and memory flat


class Passage(NamedTuple):
    start: int
    end: int
    argument: Argument


def passages_of(argument: Argument) -> list[Passage]:
    """Passages that together hold every word of the premise, each with the argument's context."""
    text = argument.premise
    spans = [_trimmed(text, 0, len(text))]
    if spans[0][1] - spans[0][0] > LONGEST_WHOLE:
        spans = _joined(text)
    if spans == [(0, len(text))]:
        return [Passage(0, len(text), argument)]
    return [Passage(a, b, replace(argument, premise=text[a:b])) for a, b in spans]


def _joined(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for sentence in _sentences(text):
        for start, end in _pieces(text, *sentence):
            if spans and spans[-1][1] - spans[-1][0] < _SHORTEST:
                start = spans.pop()[0]
            spans.append((start, end))
    if len(spans) > 1 and spans[-1][1] - spans[-1][0] < _SHORTEST // 2:
        spans[-2:] = [(spans[-2][0], spans[-1][1])]
    return spans


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    from sentencex import get_sentence_boundaries

    start = 0
    while start < len(text):
        # Half a surrogate pair cannot be encoded. Its stand-in keeps every offset.
        block = text[start : start + _BLOCK].encode(errors="replace").decode()
        ends = [start + found["end_index"] for found in get_sentence_boundaries("en", block)][:-1]
        if start + _BLOCK >= len(text) or not ends:  # else the last sentence may go on
            ends.append(start + len(block))
        for end in ends:
            yield start, end
            start = end


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence without its margins. One that runs on, as in a transcript, is cut at spaces."""
    start, end = _trimmed(text, start, end)
    while end - start > LONGEST_WHOLE:
        reach = start + LONGEST_WHOLE // 3
        cut = max(text.rfind(space, start + _SHORTEST, reach) for space in " \n\t")
        cut = cut if cut > 0 else reach
        yield _trimmed(text, start, cut)
        start, end = _trimmed(text, cut, end)
    if start < end:
        yield start, end


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end
