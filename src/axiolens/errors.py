"""Mistakes that a user can mend. Each message names the cause and the fix."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class AxiolensError(Exception):
    """The base of every error that axiolens raises on purpose."""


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


def problems(error: "ValidationError", most: int = 3) -> str:
    """Pydantic's findings as one line."""
    found = []
    for problem in error.errors()[:most]:
        where = ".".join(map(str, problem["loc"]))
        message = problem["msg"].removeprefix("Value error, ")
        found.append(f"{where}: {message}" if where else message)
    return "; ".join(found)
