"""Texts with gold labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from axiolens.argument import Argument
from axiolens.tables.table import cell_text

_FLAGS = {
    **dict.fromkeys(["1", "true", "yes", "y", "x"], True),
    **dict.fromkeys(["0", "false", "no", "n"], False),
}
_IDLE_DECIMALS = re.compile(r"(?<=^[01])([.,]0*)?(e\+?0+)?$")  # as in 1.0 and 1E+00


def parse_flag(cell: Any) -> bool | None:
    """A yes or no as people type it, or None if the cell is neither."""
    return _FLAGS.get(_IDLE_DECIMALS.sub("", cell_text(cell).strip().lower()))


@dataclass(frozen=True)
class LabelledArguments:
    ids: list[str]
    arguments: list[Argument]
    labels: dict[str, NDArray[np.bool_]]
    """For each labelled level, [arguments, values]."""
    topics: list[str]
    """Arguments of one topic resemble each other, so they are split and resampled together."""
    files: list[Path]

    def __len__(self) -> int:
        return len(self.ids)

    def __add__(self, other: Self) -> Self:
        levels = [level for level in self.labels if level in other.labels]
        return type(self)(
            self.ids + other.ids,
            self.arguments + other.arguments,
            {level: np.vstack([self.labels[level], other.labels[level]]) for level in levels},
            self.topics + other.topics,
            self.files + other.files,
        )

    def take(self, rows: Sequence[int]) -> Self:
        return type(self)(
            [self.ids[row] for row in rows],
            [self.arguments[row] for row in rows],
            {level: flags[list(rows)] for level, flags in self.labels.items()},
            [self.topics[row] for row in rows],
            self.files,
        )
