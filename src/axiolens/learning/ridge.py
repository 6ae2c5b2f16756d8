"""Ridge regression of each category on the features, with its leave-one-out predictions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from axiolens.learning.encoder import Floats
from axiolens.learning.features import Features

PENALTY = 2.5
_RARITY = 0.3  # the power of a category's share by which its predictions are divided
_MOST_IN_DUAL = 3000  # texts. From there on, the cost grows only in step with their number
_MOST_WORDS = 3000  # the commonest tokens, which are then the only ones to get a weight
_CHUNK = 4096


@dataclass(frozen=True)
class Ridge:
    dense: Floats
    words: Floats
    """[features, categories], like `dense`."""

    def __call__(self, features: Features) -> Floats:
        return np.asarray(features.dense @ self.dense + features.words @ self.words)


def fit_ridge(features: Features, codes: NDArray[Any], copies: Floats) -> tuple[Ridge, Floats]:
    """The regression, and what it predicts for each text when it is fitted without that text.

    Args:
        features: Of the coded texts.
        codes: [texts, categories] from 0 to 1, and NaN where the category was not asked.
        copies: Each text's weight.
    """
    categories = codes.shape[1]
    ridge = Ridge(
        np.zeros((features.dense.shape[1], categories), np.float32),
        np.zeros((features.words.shape[1], categories), np.float32),
    )
    asked, left_out = ~np.isnan(codes), np.zeros(codes.shape, np.float32)
    # The penalty shrinks a rare category's predictions most, yet all are to share one slope.
    shares = (np.nansum(codes, 0) + 1) / (asked.sum(0) + 2)
    boosts = ((shares / shares.mean()) ** -_RARITY).astype(np.float32)
    alike: dict[bytes, list[int]] = {}
    for column in np.flatnonzero(asked.any(0)).tolist():
        alike.setdefault(asked[:, column].tobytes(), []).append(column)
    for columns in map(np.array, alike.values()):
        rows = np.flatnonzero(asked[:, columns[0]])
        targets = codes[np.ix_(rows, columns)].astype(np.float32)
        targets = (targets - targets.mean(0)) * boosts[columns]
        solve = _dual if len(rows) <= _MOST_IN_DUAL else _primal
        part, left_out[np.ix_(rows, columns)] = solve(features.take(rows), targets, copies[rows])
        ridge.dense[:, columns], ridge.words[:, columns] = part.dense, part.words
    return ridge, left_out if asked.all() else np.where(asked, left_out, ridge(features))


def _dual(features: Features, targets: Floats, copies: Floats) -> tuple[Ridge, Floats]:
    """Rasmussen and Williams (2006), equation 5.12."""
    kernel = features.dense @ features.dense.T + (features.words @ features.words.T).toarray()
    inverse = _inverse(kernel + np.diag(PENALTY / copies))
    duals = inverse @ targets
    ridge = Ridge(features.dense.T @ duals, features.words.T @ duals)
    return ridge, targets - duals / inverse.diagonal()[:, None]


def _primal(features: Features, targets: Floats, copies: Floats) -> tuple[Ridge, Floats]:
    """A residual grows by 1 / (1 - leverage) when its text is left out (Allen 1974)."""
    counts = np.bincount(features.words.indices, minlength=features.words.shape[1])
    kept = np.argsort(-counts, kind="stable")[:_MOST_WORDS]
    roots = np.sqrt(copies)[:, None]
    dense, words = features.dense * roots, (features.words[:, kept] * roots).tocsr()
    mixed, width = words.T @ dense, dense.shape[1]
    gram = np.block([[dense.T @ dense, mixed.T], [mixed, (words.T @ words).toarray()]])
    inverse = _inverse(gram + PENALTY * np.eye(len(gram), dtype=np.float32))
    weights = inverse @ np.vstack([dense.T @ (targets * roots), words.T @ (targets * roots)])
    ridge = Ridge(weights[:width], np.zeros((len(counts), targets.shape[1]), np.float32))
    ridge.words[kept] = weights[width:]

    leverage = np.empty((len(dense), 1), np.float32)
    for start in range(0, len(dense), _CHUNK):
        x, w = dense[start : start + _CHUNK], words[start : start + _CHUNK]
        through = w @ inverse[width:]
        own = ((x @ inverse[:width, :width] + 2 * through[:, :width]) * x).sum(1)
        leverage[start : start + _CHUNK, 0] = own + (w * through[:, width:]).sum(1)
    return ridge, targets - (targets - ridge(features)) / (1 - leverage)


def _inverse(matrix: Floats) -> Floats:
    """Of a positive definite matrix, in a third of the time that `inv` takes."""
    upper, _ = linalg.lapack.spotri(linalg.cholesky(matrix.astype(np.float32), check_finite=False))
    return np.asarray(upper + np.triu(upper, 1).T)
