"""Weighted least squares with the CR2 variance and Bell and McCaffrey's degrees of freedom.

With the hat matrix H = X (X'WX)⁻¹ X'W, the residuals of cluster j have the covariance
B = (I - H)_j (I - H)_j' if rows are independent and alike. CR2 multiplies them by B^(-1/2), which
makes the sandwich estimator unbiased in that case. Weights are sampling weights.

B is never formed for a large cluster. It equals I + Z C Z', where Z = [X, WX] has few columns, so
its root follows from the QR decomposition of Z. Time and memory are linear in the rows.

Bell and McCaffrey (2002), Bias reduction in standard errors for linear regression with multi-stage
samples, Survey Methodology 28. Weights and singular B follow Pustejovsky and Tipton (2018),
Small-sample methods for cluster-robust variance estimation and hypothesis testing in fixed effects
models, Journal of Business & Economic Statistics 36.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from axiolens.stats.arrays import Floats, Ints, ratio

_ZERO = 1e-10
_NOTICEABLE = 1e-6


@dataclass(frozen=True)
class Contrast:
    """A combination of coefficients, as a weighted sum of the rows' outcomes."""

    loads: Floats
    """[rows]: the estimate is `loads @ outcomes`. NaN if the design does not determine it."""
    adjusted: Floats
    """[rows]: the loads after the CR2 adjustment."""
    df: float
    """NaN if the estimate hangs on one cluster, whose error nothing can show."""

    def apply(self, outcomes: Floats) -> Floats:
        """The estimate for each column of [rows, outcomes]."""
        return self.loads @ outcomes if len(outcomes) else np.full(outcomes.shape[1], np.nan)

    def standard_error(self, errors: Floats) -> Floats:
        """From [clusters, outcomes]: each cluster's sum of adjusted loads times residuals."""
        se: Floats = np.sqrt(np.einsum("co,co->o", errors, errors))
        return np.full(len(se), np.nan) if np.isnan(self.df) else se


class Design:
    """All of a regression that does not depend on the outcomes.

    Args:
        predictors: [rows, columns]. Columns may be collinear.
        weights: [rows] sampling weights, above 0.
        clusters: [rows] numbers. Rows that share one may depend on each other.
    """

    def __init__(self, predictors: Floats, weights: Floats, clusters: Ints) -> None:
        self.predictors = predictors
        self.clusters, codes, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
        self._order = np.argsort(codes, stable=True)
        self._bounds = np.append(0, sizes.cumsum())
        self._weights = weights * ratio(len(weights), weights.sum(), 1)

        # In a basis with X'WX = I, collinear columns are gone and no inverse is needed.
        gram = (predictors.T * self._weights) @ predictors
        self._scale = ratio(1, np.sqrt(gram.diagonal()), 1)
        spread, directions = np.linalg.eigh(gram * np.outer(self._scale, self._scale))
        self._directions = directions[:, spread > _ZERO]
        self._lengths = np.sqrt(spread[spread > _ZERO])
        self._x = predictors @ (self._scale[:, None] * self._directions / self._lengths)
        self._wx = self._weights[:, None] * self._x

        identity = np.eye(len(self._lengths))
        if (weights == weights[:1]).all():
            self._z, self._core = self._x, -identity
        else:
            self._z = np.hstack([self._x, self._wx])
            self._core = np.block([[self._wx.T @ self._wx, -identity], [-identity, 0 * identity]])

        # For a row that is a cluster by itself, B is one number.
        self._spread = 1 + np.einsum("rz,rz->r", self._z @ self._core, self._z)
        self._adjusted = _inverse_root(self._spread)[:, None] * self._wx
        lone = self._x[(self._spread < _ZERO) & (sizes[codes] == 1)]
        self._lone = np.vstack([lone, *map(self._adjust, self._larger_clusters())])

    def fitted(self, outcomes: Floats) -> Floats:
        """[rows, outcomes] as the regression predicts them."""
        fitted: Floats = self._x @ (self._wx.T @ outcomes)
        return fitted

    def residuals(self, outcomes: Floats) -> Floats:
        """[rows, outcomes] less what the regression predicts."""
        fitted = self.fitted(outcomes)
        return np.subtract(outcomes, fitted, out=fitted)

    def totals(self, loads: Floats, columns: Floats) -> Floats:
        """[clusters, columns]: each cluster's sum of `loads * columns`."""
        shape = (len(self.clusters), len(loads))
        totals: Floats = (
            sparse.csr_array((loads[self._order], self._order, self._bounds), shape) @ columns
        )
        return totals

    def contrast(self, combination: Floats) -> Contrast:
        """Prepare to estimate `combination @ coefficients`.

        Args:
            combination: [columns], such as (1, -1) for the difference of two groups' means.
        """
        scaled = combination * self._scale
        within = scaled @ self._directions
        if np.linalg.norm(scaled - self._directions @ within) > _NOTICEABLE * np.abs(scaled).max():
            unknown = np.full(len(self._x), np.nan)
            return Contrast(unknown, unknown, np.nan)
        direction = within / self._lengths
        loads, adjusted = self._wx @ direction, self._adjusted @ direction
        if (np.abs(self._lone @ direction) > _NOTICEABLE * np.linalg.norm(direction)).any():
            return Contrast(loads, adjusted, np.nan)
        return Contrast(loads, adjusted, self._df(adjusted))

    def _df(self, adjusted: Floats) -> float:
        """Satterthwaite's tr(G)² / tr(G²), where G is the covariance of the clusters' errors.

        G is diagonal but for a term of low rank, L C L'.
        """
        diagonal: Floats
        low_rank: Floats
        if len(self.clusters) == len(adjusted):  # the usual case, in which nothing is summed
            diagonal, low_rank = adjusted * adjusted, adjusted[:, None] * self._z
            own = diagonal * (self._spread - 1)
        else:
            diagonal, low_rank = self.totals(adjusted, adjusted), self.totals(adjusted, self._z)
            own = np.einsum("cz,cz->c", low_rank @ self._core, low_rank)
        small = self._core @ (low_rank.T @ low_rank)
        squares = diagonal @ (diagonal + 2 * own) + (small * small.T).sum()
        return float(ratio((diagonal + own).sum() ** 2, squares, np.nan))

    def _larger_clusters(self) -> Iterator[Ints]:
        """[clusters, size] row numbers, so that clusters of one size are solved together."""
        sizes = np.diff(self._bounds)
        for size in np.unique(sizes[sizes > 1]):
            yield self._order[self._bounds[:-1][sizes == size, None] + np.arange(size)]

    def _adjust(self, rows: Ints) -> Floats:
        """Store B^(-1/2) WX for these clusters, and return the directions that one alone fixes."""
        z, wx = self._z[rows], self._wx[rows]
        if rows.shape[1] <= z.shape[2]:
            spread, vectors = np.linalg.eigh(np.eye(rows.shape[1]) + z @ self._core @ z.mT)
        else:
            q, r = np.linalg.qr(z)
            spread, turn = np.linalg.eigh(np.eye(z.shape[2]) + r @ self._core @ r.mT)
            vectors = q @ turn
        self._adjusted[rows] = vectors @ (_inverse_root(spread)[..., None] * (vectors.mT @ wx))
        cluster, column = (spread < _ZERO).nonzero()
        lone: Floats = np.einsum("cr,crx->cx", vectors[cluster, :, column], self._x[rows[cluster]])
        return lone


def _inverse_root(spread: Floats) -> Floats:
    """Of B's eigenvalues, and 0 where it is singular."""
    return ratio(1, np.sqrt(np.where(spread < _ZERO, 0, spread)), 0)
