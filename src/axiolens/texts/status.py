"""Whether a text was scored, and if not, why."""

from collections.abc import Sequence
from enum import StrEnum

from axiolens.texts.language import ENGLISH


class Status(StrEnum):
    """Each value is what the column `status` holds. Brackets add a language's code or a cause."""

    OK = "ok"
    EMPTY = "empty"
    NO_WORDS = "no words"
    MISSING = "missing"
    NON_ANSWER = "non-answer"
    NOT_ENGLISH = "not English"
    OTHER_LANGUAGE = "other language"
    SCANNED = "scanned"
    UNREADABLE = "unreadable"

    @classmethod
    def of(cls, written: str) -> "Status | None":
        """The kind of a status as it is written, such as "not English (de)", if it is ours."""
        kind = written.partition(" (")[0]
        return next((status for status in cls if status == kind), None)


def other_language(code: str, read: Sequence[str]) -> str:
    """The status of a text in a language that is not among those that the model reads."""
    kind = Status.NOT_ENGLISH if list(read) == [ENGLISH] else Status.OTHER_LANGUAGE
    return f"{kind} ({code})"


def language_in(written: str) -> str | None:
    """The language's code in a status that names one."""
    if Status.of(written) not in (Status.NOT_ENGLISH, Status.OTHER_LANGUAGE):
        return None
    return written.partition(" (")[2].removesuffix(")") or None
