"""The graph of labels, from how they occur together in the training data."""

import numpy as np
from numpy.typing import NDArray

from axiolens.training.recipe import GraphOptions

Adjacency = NDArray[np.float64]


def adjacency(gold: NDArray[np.bool_], options: GraphOptions) -> Adjacency:
    together = gold.T.astype(float) @ gold
    if options.edges == "paper":
        return _paper(together)
    return _conditional(together, len(gold), options)


def _paper(together: Adjacency) -> Adjacency:
    """An edge wherever two labels ever meet, as D^-1/2 (A + I) D^-1/2."""
    edges = (together > 0) | np.eye(len(together), dtype=bool)
    degrees = edges.sum(1)
    normalised: Adjacency = edges / np.sqrt(np.outer(degrees, degrees))
    return normalised


def _conditional(together: Adjacency, texts: int, options: GraphOptions) -> Adjacency:
    """Label i listens to the few labels j that raise its chance most: by P(i | j) - P(i).

    Each label keeps most of its own vector, and all of it if no label raises its chance.
    """
    counts = together.diagonal()
    gains = (together / counts.clip(min=1) - counts[:, None] / texts).clip(min=0)
    np.fill_diagonal(gains, 0)
    gains[(-gains).argsort(1).argsort(1) >= options.neighbours] = 0
    weights: Adjacency = (
        options.neighbour_share * gains / gains.sum(1, keepdims=True).clip(min=1e-12)
    )
    np.fill_diagonal(weights, 1 - weights.sum(1))
    return weights
