"""The classifier: a logistic model that weighs three kinds of evidence for each category.

The evidence is a ridge regression's prediction, and how well the text and its best word fit the
category's description. The weights are fitted on leave-one-out predictions (stacking, Wolpert
1992), which calibrates the scores, and lets descriptions count less as codes come in. All
categories share the weights but for a small part, so that a rare one learns from the others.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from axiolens.evaluation.calibration import expected_thresholds
from axiolens.learning.features import Features
from axiolens.learning.ridge import Ridge, fit_ridge
from axiolens.models.exclusive import one_found

Floats = NDArray[np.floating[Any]]
RIDGE_SCALE = 10.0  # which gives its predictions about the spread of the other evidence
LEAST_RIVALS = 0.1
# What is believed before any text is coded, of the weights of the ridge, the text's fit, the best
# word's fit, the constant and the rivals: their means, how far the truth may lie from those, and
# how far one category's from the others'.
_MEANS = np.array([1.2, 0.9, 0.3, -3.6, -0.5])
_SPREADS = np.array([0.5, 0.4, 0.3, 2.0, 0.5])
_OWN_SPREADS = np.array([0.15, 0.15, 0.15, 0.6, 0.0])
_SOFTMAX_CONSTANT, _SOFTMAX_SPREAD = -1.0, 4.0
_USUAL_THRESHOLD, _ITS_WEIGHT = 0.16, 2  # in texts that have the category
_MOST_CELLS = 400_000  # that the few weights are fitted on


@dataclass(frozen=True)
class Classifier:
    ridge: Ridge
    weights: Floats
    """[4, categories]: of the evidence and a constant."""
    with_rivals: Floats | None
    """[5, categories]: of a second pass, in which other likely categories count too.

    Categories that exclude each other have a softmax in its place."""
    thresholds: Floats
    shares: Floats
    """Of the coded texts, for each category."""

    @classmethod
    def fit(cls, features: Features, codes: Floats, copies: Floats, *, exclusive: bool) -> Self:
        """`codes` are [texts, categories] from 0 to 1, and NaN where a category was not asked."""
        ridge, left_out = fit_ridge(features, codes, copies)
        some = slice(None, None, 1 + codes.size // _MOST_CELLS)
        evidence = _evidence(left_out, features)
        weights, with_rivals = _fit_weights(evidence[:, some], codes[some], exclusive), None
        if not exclusive:
            with_rivals = _fit_weights(_and_rivals(evidence[:, some], weights), codes[some], False)
        scores = expit(_logits(evidence, weights, with_rivals))
        support = np.nansum(codes, 0)
        best = expected_thresholds(scores) if len(scores) else 0
        thresholds = (support * best + _ITS_WEIGHT * _USUAL_THRESHOLD) / (support + _ITS_WEIGHT)
        shares = (support + 1) / ((~np.isnan(codes)).sum(0) + 2)
        return cls(ridge, weights, with_rivals, thresholds, shares)

    @property
    def exclusive(self) -> bool:
        return self.with_rivals is None

    def scores(self, features: Features) -> Floats:
        """[texts, categories] probabilities."""
        evidence = _evidence(self.ridge(features), features)
        return np.asarray(expit(_logits(evidence, self.weights, self.with_rivals)))

    def found(self, scores: Floats) -> NDArray[np.bool_]:
        if self.exclusive:
            return one_found(scores, self.thresholds, self.shares)
        return scores >= self.thresholds


def _evidence(predictions: Floats, features: Features) -> Floats:
    parts = [RIDGE_SCALE * predictions, *features.fit, np.ones_like(predictions)]
    return np.array(parts, float)


def _weighed(evidence: Floats, weights: Floats) -> Floats:
    return np.asarray(np.einsum("etc,ec->tc", evidence, weights))


def _and_rivals(evidence: Floats, weights: Floats) -> Floats:
    """With the log of how many other categories a text is expected to have."""
    scores = expit(_weighed(evidence, weights))
    rivals = np.log(LEAST_RIVALS + scores.sum(1, keepdims=True) - scores)
    return np.concatenate([evidence, [rivals]])


def _logits(evidence: Floats, weights: Floats, with_rivals: Floats | None) -> Floats:
    if with_rivals is not None:
        return _weighed(_and_rivals(evidence, weights), with_rivals)
    own = _weighed(evidence, weights)
    odds = np.exp(own)  # against no category at all
    return np.asarray(own - np.log1p((odds.sum(1, keepdims=True) - odds).clip(min=0)))


def _fit_weights(evidence: Floats, codes: Floats, exclusive: bool) -> Floats:
    """The most probable weights, given the codes that were asked."""
    kinds, _, categories = evidence.shape
    asked, targets = ~np.isnan(codes), np.nan_to_num(codes)
    means, spreads, own = (prior[:kinds, None].copy() for prior in (_MEANS, _SPREADS, _OWN_SPREADS))
    if exclusive:
        means[3], spreads[3] = _SOFTMAX_CONSTANT, _SOFTMAX_SPREAD
    # A shared weight sees every category's data. Its smaller steps even out the curvature.
    step = categories**-0.5

    def weights_at(point: Floats) -> Floats:
        shared, apart = np.hsplit(point.reshape(kinds, -1), [1])
        return np.asarray(means + step * shared / 4 + own * apart)

    precision = np.hstack([(step / 4 / spreads) ** 2, np.ones((kinds, categories))]).ravel()

    def cost(point: Floats) -> tuple[float, Floats]:
        logits = _weighed(evidence, weights_at(point))
        odds = np.exp(logits.clip(max=60)) * asked
        against = odds.sum(1, keepdims=True) if exclusive else odds
        loss = np.log1p(against).sum() - np.vdot(logits.clip(max=60), targets)
        slopes = np.einsum("etc,tc->ec", evidence, odds / (1 + against) - targets)
        gradient = np.hstack([step / 4 * slopes.sum(1, keepdims=True), own * slopes]).ravel()
        return float(loss + point @ (precision * point) / 2), gradient + precision * point

    start = np.zeros(precision.shape)
    return weights_at(minimize(cost, start, jac=True, method="L-BFGS-B", tol=1e-7).x)
