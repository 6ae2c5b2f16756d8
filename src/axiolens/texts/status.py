"""Whether a text was scored, and if not, why."""

from enum import StrEnum


class Status(StrEnum):
    """Each value is what the column `status` holds. Brackets add a language's code or a cause."""

    OK = "ok"
    EMPTY = "empty"
    NO_WORDS = "no words"
    MISSING = "missing"
    NON_ANSWER = "non-answer"
    OTHER_LANGUAGE = "not English"
    SCANNED = "scanned"
    UNREADABLE = "unreadable"

    @classmethod
    def of(cls, written: str) -> "Status | None":
        """The kind of a status as it is written, such as "not English (de)", if it is ours."""
        kind = written.partition(" (")[0]
        return next((status for status in cls if status == kind), None)


def other_language(code: str) -> str:
    """The status of a text in a language that the model does not read."""
    return f"{Status.OTHER_LANGUAGE} ({code})"


def language_in(written: str) -> str | None:
    """The language's code in a status that names one."""
    if Status.of(written) is not Status.OTHER_LANGUAGE:
        return None
    return written.partition(" (")[2].removesuffix(")") or None
