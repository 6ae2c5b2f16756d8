"""What people have said of texts. The app, sheets, `profile` and training all use these types."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from axiolens.argument import Argument
from axiolens.errors import InputError, Note
from axiolens.scored import columns
from axiolens.stats.arrays import Floats

KEY_COLUMNS = (columns.SOURCE, columns.ROW, columns.QUESTION, columns.START)
_COMPARED = 200  # characters


class Mark(StrEnum):
    NO = "no"
    YES = "yes"
    """It is there, from a coder who was not asked whether it is appealed to or opposed."""
    APPEAL = "appeal"
    OPPOSED = "opposed"


Marks = Mapping[str, Mark]
"""By category. One that is missing was not asked, which is not a no."""
THERE = frozenset({Mark.YES, Mark.APPEAL})


@dataclass(frozen=True)
class Text:
    """What a coder reads, and where it came from. A part of the place that is unknown is None."""

    words: str
    """Empty, where a sheet's texts were removed."""
    row: str = ""
    source: str | None = None
    question: str | None = None
    start: str | None = None
    document: str = ""
    """Only where stacked tables share their row numbers."""
    wording: str = ""
    """Of the question."""
    stance: str = ""
    conclusion: str = ""

    @property
    def key(self) -> dict[str, str]:
        return {name: cell for name in KEY_COLUMNS if (cell := getattr(self, name)) is not None}

    @property
    def argument(self) -> Argument:
        try:
            return Argument(self.words, self.conclusion, self.stance if self.conclusion else None)
        except InputError:  # a stance such as "NA" was read as none
            return Argument(self.words, self.conclusion)


class Draw(NamedTuple):
    """A random order of a table's scored rows."""

    seed: int
    pool: int
    """How many rows were ordered."""
    by: tuple[str, ...] = ()
    within: tuple[str, str] | None = None
    """A column and an entry, if only those rows were ordered, as each wave of a study is."""


class Ticket(NamedTuple):
    """A text's place in a draw, from 1, by which a gap shows however a sheet is sorted."""

    draw: Draw
    position: int


@dataclass(frozen=True)
class Code:
    text: Text
    marks: Marks
    """Empty for a text that waits for its code."""
    ticket: Ticket | None = None
    chosen: bool = False
    """Someone or a model picked the text, so it may teach a model but never measure one.

    With neither this nor a ticket, nothing is known of how the text came to be coded."""
    at: int | None = None
    """The text's row in a scored table, once `matching.located` has found it."""


@dataclass(frozen=True)
class Coder:
    """One person's work, or a batch of settlements."""

    name: str
    codes: Sequence[Code]

    @property
    def done(self) -> list[Code]:
        return [code for code in self.codes if code.marks]


@dataclass
class Final:
    """All that was said of one text."""

    code: Code
    """The first, for its text, ticket and row."""
    said: dict[str, Marks] = field(default_factory=dict)
    """By coder."""
    settled: dict[str, Mark] = field(default_factory=dict)

    def votes(self, category: str) -> dict[Mark, list[str]]:
        """Who gave each mark."""
        votes: dict[Mark, list[str]] = {}
        for coder, marks in self.said.items():
            if category in marks:
                votes.setdefault(marks[category], []).append(coder)
        return votes

    def mark(self, category: str) -> Mark | None:
        """None if nobody was asked, or if the coders differ and that is not settled."""
        if category in self.settled:
            return self.settled[category]
        given = {marks[category] for marks in self.said.values() if category in marks}
        return given.pop() if len(given) == 1 else None

    def share(self, category: str, counted: frozenset[Mark] = THERE) -> float:
        """Of the coders who gave one of these marks, or 0 or 1 once settled. NaN if unasked."""
        if category in self.settled:
            return float(self.settled[category] in counted)
        given = [marks[category] in counted for marks in self.said.values() if category in marks]
        return sum(given) / len(given) if given else np.nan

    @property
    def disputed(self) -> list[str]:
        """The categories on which the coders differ, settled or not."""
        if len(self.said) < 2:
            return []
        given = dict.fromkeys(pair for marks in self.said.values() for pair in marks.items())
        first = dict(reversed(given))
        return list(dict.fromkeys(name for name, mark in given if mark is not first[name]))

    @property
    def unsettled(self) -> list[str]:
        return [category for category in self.disputed if category not in self.settled]


@dataclass(frozen=True)
class Codes:
    coders: Sequence[Coder] = ()
    settlements: Sequence[Coder] = ()
    """Their marks hold in place of the coders', and a later one in place of an earlier."""
    notes: Sequence[Note] = ()
    """On how they were read."""

    def __iter__(self) -> Iterator[Code]:
        return (code for coder in [*self.coders, *self.settlements] for code in coder.done)

    @property
    def categories(self) -> list[str]:
        """Those that anybody was asked."""
        return list(dict.fromkeys(name for code in self for name in code.marks))

    @property
    def directions(self) -> bool:
        """Whether every coder told an appeal from opposition."""
        return not any(Mark.YES in code.marks.values() for code in self)

    def final(self) -> list[Final]:
        """Each coded text once. Unless all coders gave directions, nobody's count."""
        finals: dict[Hashable, Final] = {}
        directions = self.directions

        def comparable(marks: Marks) -> Marks:
            if directions:
                return marks
            return {name: Mark.NO if mark is Mark.NO else Mark.YES for name, mark in marks.items()}

        for coder in self.coders:
            for code in coder.done:
                final = finals.setdefault(_identity(code), Final(code))
                final.said[coder.name] = comparable(code.marks)
                if code.ticket and not final.code.ticket:
                    final.code = replace(final.code, ticket=code.ticket, chosen=False)
        for code in (code for batch in self.settlements for code in batch.done):
            if settled := finals.get(_identity(code)):
                settled.settled |= comparable(code.marks)
        return list(finals.values())


def shares(
    finals: Sequence[Final], categories: Sequence[str], counted: frozenset[Mark] = THERE
) -> Floats:
    """[texts, categories] from 0 to 1, with NaN where nobody was asked."""
    table = [[final.share(name, counted) for name in categories] for final in finals]
    return np.array(table, float).reshape(len(finals), len(categories))


def letters(words: str) -> str:
    """A text's first letters and digits, which survive a spreadsheet."""
    return "".join(filter(str.isalnum, words[:_COMPARED].casefold()))


def _identity(code: Code) -> Hashable:
    text = code.text
    return (*text.key.values(), text.document, letters(text.words)) if code.at is None else code.at
