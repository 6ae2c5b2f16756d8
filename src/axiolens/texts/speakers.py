"""Who says what in a transcript."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from axiolens.texts import names
from axiolens.texts.labels import RESUMED, Label, labels_of
from axiolens.texts.tidying import Tidied, drop_marks, even_spacing, in_plain_characters, tidy
from axiolens.texts.turn_layouts import TIMES, TRANSCRIBERS_MARKS

_BREAK = "\0"  # stands for a label. Tidying leaves no control character
_LINE_NUMBER = regex.compile(r"^(\d{1,5})(?:[ \t]+|$)", regex.MULTILINE)
_FEWEST_NUMBERED = 8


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
    return (
        text.startswith("[") or text.count(":") > 1 or text.count("\n") > 1 or text.count("\r") > 1
    )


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
    labels, accounts = labels_of(tidied, set(map(names.key, known)))
    written = [label.name for label in labels if label.name not in ("", RESUMED)]
    speakers = names.speakers_by_label(written, accounts=accounts)
    numbers = line_numbers(tidied.text) if labels else []
    cuts = [(x.start, x.end, f"\n{_BREAK}\n") for x in labels] + [(*n, "") for n in numbers]
    tidied.splice(cuts)
    drop_marks(tidied)
    if without_times := TIMES.sub("", tidied.text).strip():  # "10:30" alone may be an answer
        tidied.replace(TIMES, lambda _: "")
    if labels and without_times:
        tidied.replace(TRANSCRIBERS_MARKS, lambda _: "")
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


def line_numbers(text: str) -> list[tuple[int, int]]:
    """Where the numbers stand by which a transcript or a manuscript counts its lines."""
    found = list(_LINE_NUMBER.finditer(text))
    numbers = [int(number[1]) for number in found]
    counting = sum(after == before + 1 for before, after in pairwise(numbers))
    if counting < _FEWEST_NUMBERED or counting < 0.4 * (text.count("\n") + 1):
        return []
    known = set(numbers)
    return [x.span() for x, n in zip(found, numbers, strict=True) if {n - 1, n + 1} & known]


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
