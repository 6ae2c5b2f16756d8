"""Whether a text was scored, and if not, why."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from axiolens.texts.language import ENGLISH


class Status(StrEnum):
    """Each value is what the column `status` holds, before any detail in brackets."""

    OK = "ok"
    EMPTY = "empty"
    NO_WORDS = "no words"
    MISSING = "missing"
    NON_ANSWER = "non-answer"
    NOT_ENGLISH = "not English"
    OTHER_LANGUAGE = "other language"
    SCANNED = "scanned"
    UNREADABLE = "unreadable"
    INTERVIEWER = "interviewer"
    TOTAL = "total"
    PREVIEW = "preview"
    CONSENT_WITHDRAWN = "consent withdrawn"

    @classmethod
    def of(cls, written: str) -> "Status | None":
        """The kind of a status as it is written, such as "not English (de)", if it is ours."""
        outcome = Outcome.parse(written)
        return outcome.status if outcome else None


OUTSIDE_THE_SAMPLE = frozenset(
    {Status.INTERVIEWER, Status.TOTAL, Status.PREVIEW, Status.CONSENT_WITHDRAWN}
)
"""Such a row is nobody's answer, not even a missing one, so it counts in no response rate."""
_FOREIGN = (Status.NOT_ENGLISH, Status.OTHER_LANGUAGE)
_BY_NAME = {status.value: status for status in Status}


class Outcome(NamedTuple):
    """A status with its detail: a language's code, or why a file is unreadable."""

    status: Status
    detail: str | None = None

    def __str__(self) -> str:
        """As the column `status` holds it."""
        return f"{self.status} ({self.detail})" if self.detail else self.status.value

    @classmethod
    def parse(cls, written: str) -> "Outcome | None":
        """What a scored table's cell says, or None if somebody else wrote it."""
        name, _, detail = written.removesuffix(")").partition(" (")
        return cls(_BY_NAME[name], detail or None) if name in _BY_NAME else None

    @property
    def language(self) -> str | None:
        """The code of the language that kept a text from being scored."""
        return self.detail if self.status in _FOREIGN else None


def other_language(code: str, read: Sequence[str]) -> Outcome:
    """The status of a text in a language that is not among those that the model reads."""
    kind = Status.NOT_ENGLISH if list(read) == [ENGLISH] else Status.OTHER_LANGUAGE
    return Outcome(kind, code)


def language_in(written: str) -> str | None:
    """The language's code in a written status that names one."""
    outcome = Outcome.parse(written)
    return outcome.language if outcome else None
