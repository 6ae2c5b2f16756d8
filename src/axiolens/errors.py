"""Mistakes that a user can mend. Each message names the cause and the fix."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from pydantic import ValidationError


@dataclass(frozen=True)
class Setting:
    """A setting that a message names, which each interface words in its own terms.

    Args:
        name: Its Python keyword, such as "text_column".
        value: A value to suggest for it. True stands for a switch.
    """

    name: str
    value: object = None


Wording = Callable[[Setting], str]


def as_keyword(setting: Setting) -> str:
    """A setting as Python has it: `text_column=` or `date_order='dmy'`."""
    return f"{setting.name}=" if setting.value is None else f"{setting.name}={setting.value!r}"


def as_flag(setting: Setting) -> str:
    """A setting as the command line has it: `--text-column` or `--date-order dmy`."""
    flag, value = "--" + setting.name.replace("_", "-"), str(setting.value)
    if setting.value is None or setting.value is True:
        return flag
    return f"{flag} {value}" if value and " " not in value else f'{flag} "{value}"'


class Message:
    """Sentences for a user, as a run of strings and settings.

    `Message("Name one with ", Setting("sheet"), ".")` is a note. An error takes the same parts.
    """

    def __init__(self, *parts: str | Setting) -> None:
        self.parts = parts

    @property
    def setting(self) -> str | None:
        """The name of the setting at fault: the first that is mentioned."""
        return next((part.name for part in self.parts if isinstance(part, Setting)), None)

    def worded(self, wording: Wording) -> str:
        """The message as text.

        Args:
            wording: How to spell a setting, such as a keyword or a flag.
        """
        return "".join(wording(p) if isinstance(p, Setting) else str(p) for p in self.parts)

    def renamed(self, **names: str) -> Self:
        """The same message for a caller that has other names for some settings.

        Args:
            **names: For each setting that is called otherwise, its new name.
        """
        return type(self)(
            *(
                replace(part, name=names.get(part.name, part.name))
                if isinstance(part, Setting)
                else part
                for part in self.parts
            )
        )

    def __str__(self) -> str:
        return self.worded(as_keyword)


Note = str | Message


def worded(note: Note, wording: Wording) -> str:
    return note if isinstance(note, str) else note.worded(wording)


class AxiolensError(Message, Exception):
    """The base of every error that axiolens raises on purpose.

    Args:
        *parts: The message, as strings and the settings that it names.

    Attributes:
        setting: The keyword that is at fault, such as "text_column", or None.
    """

    def __init__(self, *parts: str | Setting) -> None:
        Message.__init__(self, *parts)
        self.args = parts


class InputError(AxiolensError, ValueError):
    """A text, table, taxonomy or option cannot be used as given."""


class ModelError(AxiolensError):
    """A model cannot be found, read or run."""


class RecipeError(AxiolensError, ValueError):
    """A training recipe is not valid."""


class DivergedError(RecipeError):
    """A training run's loss is no longer a number."""


class MissingExtraError(AxiolensError, ImportError):
    """A feature needs packages that were not installed."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import into a message that names the extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs {error.name}, which comes with the extra '{extra}'. "
            f'In a clone of axiolens, run: pip install ".[{extra}]"'
        ) from error


def listing(names: Iterable[object], most: int = 10) -> str:
    """Quote names for a message, cutting a long list short."""
    quoted = [repr(name) for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Point to the closest choice, or list them all."""
    choices = list(choices)
    if close := get_close_matches(word, choices, n=1):
        return f"Did you mean {close[0]!r}?"
    return f"Choose from {listing(choices, most=25)}."


def problems(error: "ValidationError") -> str:
    """Pydantic's first three findings as one line."""
    found = []
    for problem in error.errors()[:3]:
        where = ".".join(map(str, problem["loc"]))
        message = problem["msg"].removeprefix("Value error, ")
        found.append(f"{where}: {message}" if where else message)
    return "; ".join(found)
