"""A model's scores, refitted to one corpus on its coded rows, for prediction-powered inference.

No row's prediction rests on its own code, so the same rows can also correct the estimate.
This is cross-fitting with as many folds as rows, which a kernel regression gives in closed form.

Zrnic and Candès (2024), Cross-prediction-powered inference, PNAS 121.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse
from scipy.special import logit

from axiolens.stats.arrays import Flags, Floats, ratio
from axiolens.stats.ppi import power_tuning

# Prior variances, in log odds: of the part of the model's errors that its other scores explain,
# of the part that the words explain, and of a shift and a stretch of the value's own score.
_OTHER_SCORES, _WORDS, _OWN_SCORE = 0.02, 0.15, 0.02
_LINE = 0.1  # of a straight line in the score itself, as power tuning fits one
_LEAST_VARIANCE = 0.02
_LEAST_GAIN = 0.02  # in the variance of the errors. A smaller one is likely to be chance


@dataclass(frozen=True)
class Refit:
    """A Gaussian process for each outcome's errors, which are larger where a score is unsure."""

    left_out: Floats
    """[coded rows, outcomes]: each from the other rows' codes."""
    gains: Floats
    """[outcomes]: the share by which that lessens the variance of the errors."""
    _coded: "_Basis"
    _words: sparse.csr_array
    _duals: Floats

    @classmethod
    def of(cls, scores: Floats, words: sparse.csr_array, codes: Floats, weights: Floats) -> Self:
        """Arrays have a row for each coded row. Those of `words` have unit length."""
        basis = _Basis(scores, scores)
        shared = _OTHER_SCORES * basis.all @ basis.all.T + _WORDS * (words @ words.T).toarray()
        duals, left_out = np.empty((2, *codes.shape))
        for column, unsure in enumerate(basis.unsure.T):
            own = basis.own(column)
            kernel = shared * np.outer(unsure, unsure) + own @ own.T + np.diag(unsure)
            root = linalg.lapack.dtrtri(linalg.cholesky(kernel))[0]  # root @ root.T inverts it
            duals[:, column] = root @ (root.T @ (codes - scores)[:, column])
            left_out[:, column] = codes[:, column] - duals[:, column] / (root**2).sum(1)
        left_out = left_out.clip(0, 1)
        before, after = (_unexplained(p, codes, weights) for p in (scores, left_out))
        return cls(left_out, 1 - ratio(after, before, 1), basis, words, duals)

    @property
    def helps(self) -> Flags:
        return np.asarray(self.gains >= _LEAST_GAIN)

    def predict(self, scores: Floats, words: sparse.csr_array) -> Floats:
        """[rows, outcomes] for rows that were not coded."""
        new, old = _Basis(scores, self._coded.scores), self._coded
        loads = self._duals * old.unsure
        shared = _OTHER_SCORES * new.all @ (old.all.T @ loads)
        shared += _WORDS * (words @ (self._words.T @ loads))
        own = [new.own(c) @ (old.own(c).T @ duals) for c, duals in enumerate(self._duals.T)]
        return np.asarray((scores + new.unsure * shared + np.transpose(own)).clip(0, 1))


class _Basis:
    """Features of scores, on the scale of the coded rows' scores."""

    def __init__(self, scores: Floats, coded: Floats) -> None:
        odds, usual = (logit(part.clip(1e-4, 1 - 1e-4)) for part in (scores, coded))
        spread, usual_spread = (p * (1 - p) + _LEAST_VARIANCE for p in (scores, coded))
        self.scores, self.unsure = scores, spread / usual_spread.mean(0)
        self._standard = ratio(odds - usual.mean(0), usual.std(0).clip(min=0.1), 0)
        self.all = self._standard / np.sqrt(scores.shape[1])

    def own(self, column: int) -> Floats:
        ones = np.ones(len(self.scores))
        in_odds = self.unsure[:, column] * [ones, self._standard[:, column]] * _OWN_SCORE**0.5
        return np.vstack([in_odds, _LINE**0.5 * np.array([ones, 2 * self.scores[:, column]])]).T


def _unexplained(predictions: Floats, codes: Floats, weights: Floats) -> Floats:
    """The variance of the rectifier, which sets the width of an interval."""
    errors = codes - power_tuning(predictions, codes, weights) * predictions
    return np.asarray(np.average((errors - np.average(errors, 0, weights)) ** 2, 0, weights))
