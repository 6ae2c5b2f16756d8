"""The types of array that estimators take and give."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]


def ratio(numerator: Floats | float, denominator: Floats | float, otherwise: float) -> Floats:
    """A quotient, or `otherwise` where the denominator is not positive."""
    quotient = np.full(np.broadcast(numerator, denominator).shape, otherwise, float)
    np.divide(numerator, denominator, out=quotient, where=np.greater(denominator, 0))
    return quotient


def centred(outcomes: Floats) -> Floats:
    """[rows, outcomes] minus each row's mean."""
    deviations: Floats = outcomes - outcomes.mean(1, keepdims=True)
    return deviations


def percentile_ranks(outcomes: Floats) -> Floats:
    """[rows, outcomes] from 0 to 1: the share of rows below each, with half of its ties."""
    ranks = np.empty(outcomes.shape)
    for position, column in enumerate(outcomes.T):
        _, codes, counts = np.unique(column, return_inverse=True, return_counts=True)
        ranks[:, position] = (counts.cumsum() - counts / 2)[codes] / len(column)
    return ranks


def rows_by_code(codes: Ints, count: int) -> list[Ints]:
    """The rows that have each code from 0 to `count - 1`. Rows with the code -1 are in none."""
    ends = np.bincount(codes + 1, minlength=count + 1).cumsum()
    return np.split(np.argsort(codes, stable=True), ends[:-1])[1:]
