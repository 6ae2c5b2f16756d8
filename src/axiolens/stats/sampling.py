"""Random orders of which every beginning is a random sample."""

import random

import numpy as np

from axiolens.stats.arrays import Floats, Ints, ratio, rows_by_code


def random_order(strata: Ints, seed: int) -> Ints:
    """Order the rows so that the strata take turns, each giving its rows at random.

    The first n rows are then a stratified sample with equal allocation, as far as the smaller
    strata reach. Cochran (1977), Sampling Techniques, chapter 5.

    Args:
        strata: [rows] numbers from 0. One stratum gives a simple random order.
        seed: Python promises the same draws for it in every version, which NumPy does not.
    """
    draw = random.Random(seed).random
    luck = np.array([draw() for _ in strata])
    turn = np.empty(len(strata), np.intp)
    for rows in rows_by_code(strata, strata.max() + 1):
        turn[rows[np.argsort(luck[rows], stable=True)]] = np.arange(len(rows))
    # Within a turn the order is drawn anew, or the largest stratum would always come first.
    return np.lexsort((np.array([draw() for _ in strata]), turn))


def took_turns(strata: Ints) -> bool:
    """Whether rows with these strata, in this order, can be the beginning of a `random_order`."""
    turn = np.empty(len(strata), np.intp)
    for rows in rows_by_code(strata, strata.max() + 1):
        turn[rows] = np.arange(len(rows))
    return bool((np.diff(turn) >= 0).all())


def sampling_weights(strata: Ints, drawn: Ints) -> Floats:
    """[drawn]: how many rows of its stratum each drawn row stands for."""
    sizes = np.bincount(strata).astype(float)
    taken = np.bincount(strata[drawn], minlength=len(sizes)).astype(float)
    return ratio(sizes, taken, 0)[strata[drawn]]


def effective_size(weights: Floats) -> float:
    """How many rows of equal weight would be as precise. Kish (1965), Survey Sampling, 11.7."""
    return float(ratio(weights.sum() ** 2, weights @ weights, 0))
