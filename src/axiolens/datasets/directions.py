"""Directions in a user's table of labels.

A label may be written "opposed: Tradition", as a column's name or in a list. A column of lists
that is called "opposed" gives that direction to every label in it.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axiolens.taxonomy import name_key
from axiolens.taxonomy.directions import DIRECTIONS, OPPOSED, THREATENED, UPHELD


def direction_named(name: str) -> str | None:
    return key if (key := name_key(name)) in (UPHELD, *DIRECTIONS) else None


def split_direction(label: str, values: Iterable[str] = ()) -> tuple[str | None, str]:
    """A label's direction, if it has one, and its value. A name among `values` is never split."""
    first, _, rest = label.partition(":")
    direction = direction_named(first)
    if not (direction and rest.strip()) or name_key(label) in values:
        return None, label
    return direction, rest.strip()


def with_directions(main: str, marked: dict[str | None, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """The appeals and both directions, from [texts, values] for each mark that a table uses.

    A value that is marked as threatened is an appeal, whether or not it is also marked as one.
    """
    nothing = np.zeros_like(next(iter(marked.values())))
    plain, upheld, threatened, opposed = (
        marked.get(mark, nothing) for mark in (None, UPHELD, THREATENED, OPPOSED)
    )
    appeals = np.maximum(plain, (upheld + threatened).clip(max=1))
    return {main: appeals, THREATENED: threatened, OPPOSED: opposed}
