"""Who says what in a transcript."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

import regex

from axiolens.texts import names
from axiolens.texts.labels import RESUMED, Label, labels_of
from axiolens.texts.tidying import Tidied, drop_marks, even_spacing, in_plain_characters, tidy
from axiolens.texts.turn_layouts import CHAT_NOTICES, PAGE_MARKS, TIMES, TRANSCRIBERS_MARKS

_BREAK = "\0"  # stands for a label. Tidying leaves no control character
_LINE_NUMBER = regex.compile(r"(\d{1,5})(?:[ \t]+|$)")
_FEWEST_NUMBERED, _FEWEST_ALONE = 8, 3


class Turn(NamedTuple):
    """The words of a turn, without its label."""

    start: int
    end: int
    speaker: str | None


@dataclass(slots=True)
class Transcript:
    """A tidied text in turns. Any other text than a transcript is one turn without a speaker."""

    tidied: Tidied
    turns: list[Turn]
    labels: dict[str, set[str]] = field(default_factory=dict)
    """How each speaker's name is written."""

    def said(self) -> dict[str, list[str]]:
        """Each speaker's turns."""
        said = defaultdict(list)
        for start, end, speaker in self.turns:
            if speaker:
                said[speaker].append(self.tidied.text[start:end])
        return dict(said)


def may_have_turns(text: str) -> bool:
    """A quick test, which spares most texts the search."""
    return text.startswith("[") or any(text.count(sign) > 1 for sign in ":\n\r")


def parse(text: str, known: Collection[str] = ()) -> Transcript:
    """Tidy a text, and take out its labels and times.

    Args:
        text: Any text, as it was written.
        known: Names that the user says are speakers.
    """
    if not may_have_turns(text):
        tidied = tidy(text)
        return Transcript(tidied, [Turn(0, len(tidied.text), None)])
    tidied = in_plain_characters(text)
    even_spacing(tidied, keep_tabs=True)
    tidied.remove(PAGE_MARKS)
    even_spacing(tidied, keep_tabs=True)
    labels, accounts = labels_of(tidied, set(map(names.key, known)))
    written = [label.name for label in labels if label.name not in ("", RESUMED)]
    speakers = names.speakers_by_label(written, accounts=accounts)
    if labels:
        breaks = [(label.start, label.end, f"\n{_BREAK}\n") for label in labels]
        tidied.splice([*breaks, *_numbers_in(tidied.text)])
    if accounts:
        tidied.remove(CHAT_NOTICES)
    drop_marks(tidied)
    if TIMES.sub("", tidied.text).strip():  # "10:30" alone may be an answer
        tidied.remove(TIMES)
    if labels:
        tidied.remove(TRANSCRIBERS_MARKS)
    even_spacing(tidied)
    if not labels:
        return Transcript(tidied, [Turn(0, len(tidied.text), None)])
    spellings = defaultdict(set)
    for label, speaker in speakers.items():
        spellings[speaker].add(label)
    return Transcript(tidied, _turns(tidied.text, labels, speakers), dict(spellings))


def lines_with_labels(lines: Sequence[str]) -> set[int]:
    """Of a printed text's lines, those that must not be joined to the one above."""
    tidied = in_plain_characters("\n".join(lines))
    even_spacing(tidied, keep_tabs=True)
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    numbers: set[int] = set()
    for label in labels_of(tidied)[0]:
        if not (label.inline or label.interrupts or label.name == RESUMED):
            first, last = (bisect_right(starts, at) for at in tidied.origin(label.start, label.end))
            numbers.update(range(first - 1, last))
    return numbers


def line_numbers(lines: Sequence[str]) -> list[int]:
    """How much of each line is a number by which a text counts its lines or its paragraphs."""
    found = [(at, number) for at, line in enumerate(lines) if (number := _LINE_NUMBER.match(line))]
    numbers = [int(number[1]) for _, number in found]
    counting = {
        at: number.end()
        for i, (n, (at, number)) in enumerate(zip(numbers, found, strict=True))
        # A page's number may stand in between, and some count only every fifth line.
        if {n - 1, n - 5} & {*numbers[max(0, i - 2) : i]} or {n + 1, n + 5} & {*numbers[i : i + 3]}
    }
    alone = sum(length == len(lines[at]) for at, length in counting.items())
    if len(counting) < max(_FEWEST_NUMBERED, len(found) / 2) and alone < _FEWEST_ALONE:
        counting = {}
    return [counting.get(at, 0) for at in range(len(lines))]


def _numbers_in(text: str) -> Iterator[tuple[int, int, str]]:
    lines, start = text.split("\n"), 0
    for line, length in zip(lines, line_numbers(lines), strict=True):
        if length:
            yield start, start + length, ""
        start += len(line) + 1


def _turns(text: str, labels: Sequence[Label], speakers: dict[str, str]) -> list[Turn]:
    in_order: list[str | None] = [None]  # above the first label stands a heading
    interrupted = None
    for label in labels:
        if label.interrupts:
            interrupted = in_order[-1]
        in_order.append(interrupted if label.name == RESUMED else speakers.get(label.name))
    turns, start = [], 0
    for speaker, part in zip(in_order, text.split(_BREAK), strict=True):
        if said := part.strip():
            first = start + part.index(said[0])
            turns.append(Turn(first, first + len(said), speaker))
        start += len(part) + 1
    return turns
