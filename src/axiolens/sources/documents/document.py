"""What comes of reading one file."""

from enum import StrEnum
from typing import NamedTuple

from axiolens.errors import InputError, Note, Setting
from axiolens.sources.cells import MAX_CELL_CHARACTERS
from axiolens.texts.status import Outcome, Status

MAX_TAGS = 4_000_000
"""Each takes some hundred bytes of memory, however well it packs."""


class Document(NamedTuple):
    text: str
    outcome: Outcome | None = None
    """Why there is no text, if the file is not simply empty."""
    notes: tuple[Note, ...] = ()
    parts: tuple[dict[str, str], ...] = ()
    """In place of the text, for a download that holds many: each with what is known of it."""
    download: str = ""
    """Where such a file comes from."""

    @classmethod
    def scanned(cls, name: str) -> "Document":
        advice = "Run it through text recognition (OCR) first."
        return cls("", Outcome(Status.SCANNED), (f"{name} holds only pictures of text. {advice}",))


class Cause(StrEnum):
    DAMAGED = "damaged"
    PASSWORD = "password"
    ENCODING = "encoding"
    FORMAT = "format"
    TOO_LARGE = "too large"
    NO_ACCESS = "no access"


class UnreadableError(InputError):
    """A file gives no text. Among other files it gets a row, with the cause in its status."""

    cause = Cause.DAMAGED


def unreadable(cause: Cause, *parts: str | Setting) -> UnreadableError:
    error = UnreadableError(*parts)
    error.cause = cause
    return error


def too_large(name: str, limit: str) -> UnreadableError:
    return unreadable(Cause.TOO_LARGE, f"{name} is larger than the limit of {limit}. Split it.")


def has_password(name: str) -> UnreadableError:
    return unreadable(Cause.PASSWORD, f"{name} has a password. Save a copy without one.")


def check_tags(name: str, tags: int, limit: int = MAX_TAGS) -> None:
    if tags > limit:
        raise too_large(name, f"{limit:,} tags in its markup")


def check_length(name: str, characters: int) -> None:
    if characters > MAX_CELL_CHARACTERS:
        raise too_large(name, f"{MAX_CELL_CHARACTERS:,} characters for one text")
