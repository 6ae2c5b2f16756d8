"""Fitting each level's calibration and thresholds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from scipy.optimize import minimize

from axiolens.evaluation.metrics import Counts, Flags, Floats
from axiolens.models.decisions import Calibration, Decisions, Scaling, sigmoid
from axiolens.taxonomy import Level, Taxonomy
from axiolens.taxonomy.directions import DIRECTIONS, OPPOSED, THREATENED

Thresholds = Literal["expected", "one", "fixed"]
# How far a value's slope and intercept are expected to lie from those that all values share.
_SLOPE_SPREAD, _INTERCEPT_SPREAD = 0.15, 1.0
_LEAST_SLOPE = 0.05
_CANDIDATES = 60


@dataclass(frozen=True, kw_only=True)
class DecisionFitter:
    calibrate: bool = True
    thresholds: Thresholds = "expected"

    directions: Mapping[str, Scaling] = field(default_factory=dict)
    alone: Mapping[str, Scaling] = field(default_factory=dict)
    """Both are fitted beforehand, on other texts, and pass into the decisions."""

    def fit(self, taxonomy: Taxonomy, logits: Floats, gold: Mapping[str, Flags]) -> Decisions:
        """Rules for every level in `gold`. A coarse one builds on the main level's scores."""
        rules: dict[str, Calibration] = {}
        decisions = Decisions(taxonomy, rules, self.directions, self.alone)
        for level in taxonomy.levels:
            if level.name in gold:
                rule = self._rule(decisions.level_logits(logits, level), gold[level.name])
                coarse = level in taxonomy.coarse
                rules[level.name] = _keep_lone_members(rule, level, decisions) if coarse else rule
        return decisions

    def _rule(self, logits: Floats, gold: Flags) -> Calibration:
        slopes: Floats
        intercepts: Floats
        slopes, intercepts = np.ones(gold.shape[1]), np.zeros(gold.shape[1])
        if self.calibrate:
            slopes, intercepts = platt(logits, gold)
        scores = sigmoid(logits * slopes + intercepts)
        thresholds: Floats
        if self.thresholds == "fixed":
            thresholds = np.full(gold.shape[1], 0.5)
        elif self.thresholds == "one":
            # One cut on the network's own logits, which calibration then moves for each value.
            cuts = np.quantile(logits, np.linspace(0.02, 0.99, 2 * _CANDIDATES))[:, None]
            thresholds = _best(sigmoid(cuts * slopes + intercepts), scores, gold)
        else:
            shifts = np.linspace(0.6, 1.6, _CANDIDATES)[:, None]
            thresholds = _best((shifts * expected_thresholds(scores)).clip(max=0.99), scores, gold)
        return Calibration(
            slopes=_tidy(slopes), intercepts=_tidy(intercepts), thresholds=_tidy(thresholds)
        )


def fit_scalings(taxonomy: Taxonomy, logits: Floats, labels: Floats) -> dict[str, Scaling]:
    """For the main level and the coarser ones, from the main level's soft labels."""
    main, decisions = taxonomy.level(), Decisions(taxonomy, {})
    scalings = {main.name: _scaling(*platt(decisions.level_logits(logits, main), labels))}
    scores = scalings[main.name].scores(decisions.level_logits(logits, main))
    for level in taxonomy.coarse:
        slopes, intercepts = platt(
            decisions.group_logits(scores, level), grouped(taxonomy, labels, level)
        )
        lone = [len(value.members) == 1 for value in level.values]
        slopes[lone], intercepts[lone] = 1, 0
        scalings[level.name] = _scaling(slopes, intercepts)
    return scalings


def grouped(taxonomy: Taxonomy, labels: Floats, level: Level) -> Floats:
    """A coarse level's soft labels: the probability of any member."""
    absent: Floats = (1 - labels[:, :, None] * taxonomy.membership(level)).prod(1)
    return 1 - absent


def fit_directions(
    taxonomy: Taxonomy, logits: Floats, labels: Mapping[str, Floats]
) -> dict[str, Scaling]:
    """`threatened` is a share of the appeal, so a text counts for it as far as it appeals."""
    decisions, appeals = Decisions(taxonomy, {}), labels[taxonomy.main]
    threatened, opposed = (decisions.direction_logits(logits, name) for name in DIRECTIONS)
    share = labels[THREATENED] / appeals.clip(min=1e-6)
    return {
        THREATENED: _scaling(*platt(threatened, share.clip(max=1), appeals)),
        OPPOSED: _scaling(*platt(opposed, labels[OPPOSED])),
    }


def _scaling(slopes: Floats, intercepts: Floats) -> Scaling:
    return Scaling(slopes=_tidy(slopes), intercepts=_tidy(intercepts))


def platt(
    logits: Floats, gold: Flags | Floats, weights: Floats | float = 1
) -> tuple[Floats, Floats]:
    """Each value's logistic recalibration, drawn to the others' lest a rare one overfit."""

    def cost(flat: Floats) -> tuple[float, Floats]:
        slopes, intercepts = parameters = flat.reshape(2, -1)
        z = logits * slopes + intercepts
        errors = weights * (sigmoid(z) - gold)
        gaps = parameters - parameters.mean(1, keepdims=True)
        # The second, weak pull keeps the fit finite where a tiny sample is separated perfectly.
        shifts = parameters - [[1], [0]]
        pulls = gaps / np.square([[_SLOPE_SPREAD], [_INTERCEPT_SPREAD]]), shifts / parameters.size
        prior = (gaps * pulls[0] + shifts * pulls[1]).sum() / 2
        gradient = np.stack([(errors * logits).sum(0), errors.sum(0)]) + pulls[0] + pulls[1]
        return float((weights * (np.logaddexp(0, z) - z * gold)).sum() + prior), gradient.ravel()

    values = gold.shape[1]
    bounds = [(_LEAST_SLOPE, None)] * values + [(None, None)] * values
    start = np.repeat([1.0, 0.0], values)
    slopes, intercepts = minimize(cost, start, jac=True, bounds=bounds).x.reshape(2, -1)
    return slopes, intercepts


def expected_thresholds(probabilities: Floats) -> Floats:
    """Where each value's F1 peaks if its probabilities are true: at half that F1."""
    ranked = -np.sort(-probabilities, axis=0)
    found = np.arange(1, len(ranked) + 1)[:, None]
    thresholds: Floats = (ranked.cumsum(0) / (found + ranked.sum(0))).max(0)
    return thresholds


def _best(candidates: Floats, scores: Floats, gold: Flags) -> Floats:
    """Chosen by mean F1: the official F1 would reward trading one value off against another."""
    merit = np.array([Counts.of(scores >= row, gold).mean_f1 for row in candidates])
    ties = np.flatnonzero(merit == merit.max())
    chosen: Floats = candidates[ties[len(ties) // 2]]
    return chosen


def _keep_lone_members(rule: Calibration, level: Level, decisions: Decisions) -> Calibration:
    """A group of one is that value, and must be scored and found just like it."""
    main = decisions.taxonomy.level()
    columns = [list(rule.slopes), list(rule.intercepts), list(rule.thresholds)]
    for i, value in enumerate(level.values):
        if len(value.members) == 1:
            threshold = decisions.rules[main.name].thresholds[main.names.index(value.members[0])]
            columns[0][i], columns[1][i], columns[2][i] = 1, 0, threshold
    return Calibration.model_validate(dict(zip(Calibration.model_fields, columns, strict=True)))


def _tidy(numbers: Floats) -> tuple[float, ...]:
    return tuple(float(f"{number:.5g}") for number in numbers)
