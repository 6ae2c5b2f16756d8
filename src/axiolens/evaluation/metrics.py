"""The shared task's measures, from counts of hits and misses.

Every function takes leading axes, so that thousands of resamples or thresholds cost one call.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
_BINS = 10


def _ratio(part: Floats, whole: Floats) -> Floats:
    quotient: Floats = np.divide(part, whole, out=np.zeros(np.shape(part)), where=whole > 0)
    return quotient


@dataclass(frozen=True)
class Counts:
    """For each value [..., values]: how often it was rightly found, found, and there."""

    hits: Floats
    found: Floats
    support: Floats

    @classmethod
    def of(cls, predicted: Flags, gold: Flags) -> Self:
        """From [..., arguments, values] flags."""
        return cls(*(flags.sum(-2, dtype=float) for flags in (predicted & gold, predicted, gold)))

    @property
    def precisions(self) -> Floats:
        return _ratio(self.hits, self.found)

    @property
    def recalls(self) -> Floats:
        return _ratio(self.hits, self.support)

    @property
    def f1s(self) -> Floats:
        return _ratio(2 * self.hits, self.found + self.support)

    @property
    def precision(self) -> Floats:
        return self._macro(self.precisions)

    @property
    def recall(self) -> Floats:
        return self._macro(self.recalls)

    @property
    def f1(self) -> Floats:
        """The official F1: the harmonic mean of macro precision and macro recall."""
        return _ratio(2 * self.precision * self.recall, self.precision + self.recall)

    @property
    def mean_f1(self) -> Floats:
        return self._macro(self.f1s)

    @property
    def pooled(self) -> "Counts":
        """All values as one, for the micro figures."""
        return Counts(*(c.sum(-1, keepdims=True) for c in (self.hits, self.found, self.support)))

    def _macro(self, per_value: Floats) -> Floats:
        """The mean over the values that have a gold positive."""
        present = self.support > 0
        return _ratio((per_value * present).sum(-1), present.sum(-1))


def summarise(predicted: Flags, gold: Flags, names: list[str]) -> dict[str, Any]:
    """A run's figures, as `evaluate --json` prints them."""
    counts = Counts.of(predicted, gold)
    columns = zip(names, counts.precisions, counts.recalls, counts.f1s, counts.support, strict=True)
    return {
        "arguments": len(gold),
        **{key: float(getattr(counts, key)) for key in ("f1", "precision", "recall", "mean_f1")},
        "micro": {key: float(getattr(counts.pooled, key)) for key in ("f1", "precision", "recall")},
        "per_value": {
            name: {"precision": float(p), "recall": float(r), "f1": float(f), "support": int(n)}
            for name, p, r, f, n in columns
        },
    }


def mean_average_precision(scores: Floats, gold: Flags) -> float:
    """How well scores rank the arguments, whatever the threshold."""
    from sklearn.metrics import average_precision_score

    present = np.flatnonzero(gold.any(0))
    return float(np.mean([average_precision_score(gold[:, v], scores[:, v]) for v in present]))


def calibration_error(probabilities: Floats, gold: Flags) -> float:
    """The expected calibration error over bins of equal width, averaged over the values."""
    which = np.minimum((probabilities * _BINS).astype(int), _BINS - 1)
    gaps = [((probabilities - gold) * (which == b)).sum(0) for b in range(_BINS)]
    return float(np.abs(gaps).sum(0).mean() / len(gold))


def reliability(probabilities: Floats, gold: Flags) -> list[dict[str, float]]:
    """For each bin of scores, over all values: the mean score, and how often it came true."""
    which = np.minimum((probabilities * _BINS).astype(int), _BINS - 1)
    return [
        {
            "score": float(probabilities[which == b].mean()),
            "observed": float(gold[which == b].mean()),
            "count": int((which == b).sum()),
        }
        for b in np.unique(which)
    ]


def noise(scores: Floats, labels: Flags | Floats, names: list[str]) -> dict[str, float]:
    """Each value's mean score among the texts that lack it."""
    lacking = labels == 0
    means = _ratio((scores * lacking).sum(0), lacking.sum(0, dtype=float))
    return dict(zip(names, means.tolist(), strict=True))


def opposed_taken_for_appeals(scores: Floats, appeals: Flags, opposed: Flags) -> float:
    """The share of opposed values that pass the one cut at which 75% of appeals are found."""
    return float((scores[opposed & ~appeals] >= np.quantile(scores[appeals], 0.25)).mean())
