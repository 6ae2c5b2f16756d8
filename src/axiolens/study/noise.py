"""Whether a value is there at all. Where it is not, its scores only follow the topic."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from axiolens.scored.sidecar import ModelNote
from axiolens.stats.arrays import Flags, Floats, Ints, ratio
from axiolens.stats.inference import Z_CRITICAL
from axiolens.taxonomy import Level

LEAST_SHARE, LEAST_TEXTS = 0.02, 3
"""Of the texts in which a value must show."""


def noise_levels(model: ModelNote | None, level: Level) -> Floats:
    """[values]: the mean score of held-out texts without the value, or NaN if that is not known.

    Earlier releases stored none. A calibrated model's is `prevalence * (1 - D)`, where Tjur's
    coefficient of discrimination D is at least the square of Matthews' correlation. So the
    validation figures give an upper bound, which for the shipped models is about a tenth too high.
    """
    if model is None or not model.calibrated:
        return np.full(len(level.names), np.nan)
    if stored := model.noise.get(level.name):
        return np.array([stored.get(name, np.nan) for name in level.names])
    figures = model.validation.get(level.name, {})
    precision, recall, support = (
        np.array([figures.get("per_value", {}).get(n, {}).get(key, 0) for n in level.names], float)
        for key in ("precision", "recall", "support")
    )
    there = ratio(support, figures.get("arguments", 0), 0)
    said = ratio(there * recall, precision, 0)
    squared = ratio((there * (recall - said)) ** 2, there * (1 - there) * said * (1 - said), 0)
    return np.where(support > 0, there * (1 - squared), np.nan)


@dataclass(frozen=True)
class Presence:
    """Arrays have a row for each scored row, and a column for each value."""

    clear: Flags
    """Which rows plainly have which value."""
    weights: Floats
    least_share: float
    scores: Floats | None = None
    noise: Floats | None = None

    @classmethod
    def by_scores(cls, scores: Floats, noise: Floats, weights: Floats, also: Flags) -> Self:
        """A value is present where the mean rises above the noise, or some texts rise far above it.

        The mean alone will not do. Noise is lower in plain answers than in the texts on which it
        is measured, so a value that a fifth of them state can have a mean below it.

        Args:
            scores: [rows, values]
            noise: [values]. A value whose noise is NaN is present everywhere.
            weights: [rows]
            also: Further rows that plainly have a value.
        """
        return cls(also | (scores > (1 + noise) / 2), weights, LEAST_SHARE, scores, noise)

    @classmethod
    def by_marks(cls, marked: Flags) -> Self:
        """A few marks show a value, such as those of coders."""
        return cls(marked, np.ones(len(marked)), 0)

    @property
    def is_known(self) -> bool:
        return self.noise is None or not np.isnan(self.noise).all()

    def among(self, rows: Ints) -> Flags:
        """[values]. It is a question about these very texts, so their clusters do not matter."""
        shares, clear = ratio(self.weights[rows], self.weights[rows].sum(), 0), self.clear[rows]
        least = np.clip(len(rows) // 10, 1, LEAST_TEXTS)  # a tenth of a few texts is enough
        found: Flags = (clear.sum(0) >= least) & (shares @ clear >= self.least_share)
        if self.scores is None or self.noise is None or found.all():
            return found
        scores = self.scores.take(rows, 0)
        mean = shares @ scores
        squares = shares @ np.square(scores, out=scores)
        se = np.sqrt((squares - mean**2).clip(min=0) * (shares @ shares))
        least_mean = np.maximum(self.noise, self.least_share)
        found |= np.isnan(self.noise) | (mean - Z_CRITICAL * se > least_mean)
        return found
