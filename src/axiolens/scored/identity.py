"""Which rows of a scored table are one document, one text, or the same row again."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from axiolens.scored.factors import Codes, joint


@dataclass(frozen=True)
class Places:
    """Where each row came from. A column that the table lacks is all 0."""

    documents: Codes
    questions: Codes
    starts: Codes
    by_number: NDArray[np.bool_]
    """Which rows are known only by their number, which stacked tables repeat."""

    @cached_property
    def texts(self) -> Codes:
        return joint(self.documents, self.questions)

    @property
    def passages(self) -> Codes:
        return joint(self.documents, self.questions, self.starts)

    def take(self, rows: Codes) -> "Places":
        return Places(
            self.documents[rows], self.questions[rows], self.starts[rows], self.by_number[rows]
        )


def repeats(codes: Codes) -> NDArray[np.bool_]:
    """Which rows have a code that an earlier row has."""
    later = np.ones(len(codes), bool)
    later[np.unique(codes, return_index=True)[1]] = False
    return later


def pasted_again(places: Codes, contents: Iterable[Codes]) -> NDArray[np.bool_]:
    """Which rows are copies of an earlier one.

    A few equal rows among many that only share their place are chance, such as "Thank you."

    Args:
        places: Rows that claim the same place.
        contents: The other columns to compare, which are read only if needed.
    """
    doubtful = repeats(places)
    if not doubtful.any():
        return doubtful
    copies = repeats(joint(places, *contents))
    return copies if 2 * copies.sum() >= doubtful.sum() else np.zeros(len(places), bool)
