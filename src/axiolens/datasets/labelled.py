"""Texts with labels, whether those are certain or only likely."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from axiolens.argument import Argument
from axiolens.sources.cells import cell_text

_FLAGS = {
    **dict.fromkeys(["1", "true", "yes", "y", "x"], True),
    **dict.fromkeys(["0", "false", "no", "n"], False),
}
_IDLE_DECIMALS = re.compile(r"(?<=^[01])([.,]0*)?(e\+?0+)?$")  # as in 1.0 and 1E+00
_DECIMAL = re.compile(r"(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")


def parse_flag(cell: Any) -> bool | None:
    """A yes or no as people type it, or None if the cell is neither."""
    return _FLAGS.get(_IDLE_DECIMALS.sub("", cell_text(cell).strip().lower()))


def parse_chance(cell: Any) -> float | None:
    """A yes or no, a number from 0 to 1 or a percentage, or None if the cell is none of them."""
    if (flag := parse_flag(cell)) is not None:
        return float(flag)
    typed = cell_text(cell).strip().lower()
    if not _DECIMAL.fullmatch(number := typed.removesuffix("%").strip()):
        return None
    chance = float(number.replace(",", ".")) / (100 if typed.endswith("%") else 1)
    return chance if chance <= 1 else None


@dataclass(frozen=True)
class LabelledArguments:
    ids: list[str]
    arguments: list[Argument]
    probabilities: dict[str, NDArray[Any]]
    """By level or direction, [arguments, values]: 0 or 1, or between them for a soft label."""
    topics: list[str]
    """Arguments of one topic resemble each other, so they are split and resampled together."""
    files: list[Path]

    @cached_property
    def labels(self) -> dict[str, NDArray[np.bool_]]:
        """What a model is measured against: a soft label counts from one half."""
        return {level: soft >= 0.5 for level, soft in self.probabilities.items()}

    @property
    def soft(self) -> bool:
        return any((self.labels[level] != p).any() for level, p in self.probabilities.items())

    def __len__(self) -> int:
        return len(self.ids)

    def __add__(self, other: Self) -> Self:
        levels = [level for level in self.probabilities if level in other.probabilities]
        return type(self)(
            self.ids + other.ids,
            self.arguments + other.arguments,
            {
                level: np.vstack([self.probabilities[level], other.probabilities[level]])
                for level in levels
            },
            self.topics + other.topics,
            self.files + other.files,
        )

    def take(self, rows: Sequence[int]) -> Self:
        return type(self)(
            [self.ids[row] for row in rows],
            [self.arguments[row] for row in rows],
            {
                level: probabilities[list(rows)]
                for level, probabilities in self.probabilities.items()
            },
            [self.topics[row] for row in rows],
            self.files,
        )
