"""Which rows of a scored table are one document, one text, or copies of each other.

The column `document` says so. A table that lacks it has only row numbers, which repeat both in a
document's passages and in tables that were stacked.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from axiolens.scored.factors import Codes, joint

_MOST_STACKED = 20
_FEWEST_TWINS = 10


@dataclass(frozen=True)
class Places:
    """Where each row came from. A column that the table lacks is all 0."""

    documents: Codes
    questions: Codes
    starts: Codes

    @property
    def texts(self) -> Codes:
        return joint(self.documents, self.questions)

    @property
    def passages(self) -> Codes:
        return joint(self.documents, self.questions, self.starts)

    def take(self, rows: Codes) -> "Places":
        return Places(self.documents[rows], self.questions[rows], self.starts[rows])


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


def scored_twice(texts: Codes, contents: Iterable[Codes]) -> NDArray[np.bool_]:
    """Which rows are the second copy of an input that was pasted in twice before it was scored.

    Their numbers are new, so it shows only in that every row has a twin.
    """
    copies = np.zeros(len(texts), bool)
    if (np.bincount(texts) % 2).any():
        return copies
    rows = joint(texts, *contents)
    counts = np.bincount(rows)
    if (counts % 2).any() or (counts == 2).sum() < max(_FEWEST_TWINS, len(counts) / 2):
        return copies
    order = np.argsort(rows, stable=True)
    copies[order] = np.arange(len(rows)) >= (counts.cumsum() - counts // 2)[rows[order]]
    return copies


def stacked_tables(rows: NDArray[np.float64]) -> Codes:
    """Number the stretches in which the row numbers rise."""
    return np.append(0, (np.diff(rows) < 0).cumsum())


def tells_tables_apart(column: Codes, places: Places) -> bool:
    """Whether a column, such as a wave, parts documents with one number but not their passages."""
    documents, passages = places.documents, places.passages
    kinds = np.bincount(documents[~repeats(joint(documents, column))])
    if kinds.max() == 1:
        return False
    if places.starts.any():
        copies = np.zeros(len(kinds), np.intp)
        np.maximum.at(copies, documents, np.bincount(passages)[passages])
        return bool((kinds <= copies).all())
    changes = np.diff(column) != 0
    if (changes & (np.diff(documents) == 0)).any():
        return False
    most = min(_MOST_STACKED, len(column) / 3)
    in_blocks, parts_all = changes.sum() < most, not repeats(joint(passages, column)).any()
    return bool(in_blocks or (parts_all and len(np.unique(column)) <= most))
