"""Who speaks in a whole corpus, and how much."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from axiolens.errors import InputError, Setting, suggestion
from axiolens.texts.interviewers import (
    NOBODY,
    asks_most,
    called,
    interviewers,
    is_interviewer,
    means,
)
from axiolens.texts.speakers import may_have_turns, parse
from axiolens.texts.words import count_words


class Speaker(NamedTuple):
    name: str
    words: int
    share: float
    """Of all speakers' words."""
    interviewer: bool
    """Whether their words are left out, in at least one transcript."""
    asks: bool
    """Whether they ask the most questions of a transcript, and so may be its interviewer."""


@dataclass
class Transcripts:
    """Counts those of the texts it is given that are transcripts. It is true if there are any.

    Args:
        named: The interviewers whom the user names.
    """

    named: Collection[str] = ()
    with_interviewer: int = 0
    without_interviewer: int = 0
    _words: Counter[str] = field(default_factory=Counter)
    _interviewers: set[str] = field(default_factory=set)
    _asking: set[str] = field(default_factory=set)
    _met: set[str] = field(default_factory=set)

    def add(self, text: str) -> None:
        if not may_have_turns(text) or not (said := (one := parse(text, self.named)).said()):
            return
        left_out = interviewers(one, self.named)
        self.with_interviewer += bool(left_out)
        self.without_interviewer += not left_out
        self._words.update({name: sum(map(count_words, said[name])) for name in said})
        self._interviewers |= left_out
        self._asking.update(filter(None, [asks_most(said)]))
        self._met.update(name for name in self.named if called(one, name))

    def leaves_out(self, speaker: str) -> bool:
        """Whether this is an interviewer, in a table that has a row for each turn."""
        label = speaker.strip().removesuffix(":")
        self._met.update(meant := [name for name in self.named if name and means(name, label)])
        return bool(meant) or (NOBODY not in self.named and is_interviewer(label))

    @classmethod
    def joined(cls, parts: Iterable["Transcripts"]) -> Self:
        """Those of several inputs together."""
        whole = cls()
        for part in parts:
            whole.named = part.named
            whole.with_interviewer += part.with_interviewer
            whole.without_interviewer += part.without_interviewer
            whole._words.update(part._words)
            whole._interviewers |= part._interviewers
            whole._asking |= part._asking
            whole._met |= part._met
        return whole

    @property
    def speakers(self) -> list[Speaker]:
        """Those with the most words come first."""
        total = self._words.total() or 1
        return [
            Speaker(name, words, words / total, name in self._interviewers, name in self._asking)
            for name, words in self._words.most_common()
        ]

    def check_names(self) -> None:
        """Stop at a name that no speaker has, since a slip would let the interviewer count."""
        for name in self.named:
            if name != NOBODY and name not in self._met:
                known = [speaker.name for speaker in self.speakers]
                advice = (
                    suggestion(name, known)
                    if known
                    else "No text is a transcript, and no column 'speaker' has it."
                )
                problem = f" names {name!r}, but no speaker is called so. {advice}"
                raise InputError(Setting("interviewer"), problem)

    def __bool__(self) -> bool:
        return bool(self.with_interviewer or self.without_interviewer)
