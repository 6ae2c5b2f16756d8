"""Cross-validation of the whole fit: its weights, its calibration and its thresholds."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from axiolens.evaluation.bootstrap import MEASURES, central_95, resampled
from axiolens.evaluation.metrics import Counts, Flags, calibration_error, reliability, summarise
from axiolens.learning.classifier import Classifier, Floats
from axiolens.learning.coded import CodedTexts, Origin
from axiolens.learning.features import Features
from axiolens.scored.training_texts import fingerprints

FOLDS = 5
LEAST_MEASURED = 20
_CURVE = (1 / 8, 1 / 4, 1 / 2)  # of the texts outside a fold
_LEAST_ON_CURVE = 10
_ENOUGH_FOR_CURVE = 2000  # measured texts, from which fewer folds will do


@dataclass(frozen=True)
class CrossValidation:
    """Each text's scores and categories, from a classifier that has not seen it."""

    coded: CodedTexts
    features: Features
    folds: NDArray[np.intp]
    scores: Floats
    found: Flags

    @classmethod
    def of(cls, coded: CodedTexts, features: Features) -> Self:
        # A text keeps its fold as others are coded, so that figures do not jump from fit to fit.
        folds = (fingerprints(coded.texts) % FOLDS).astype(np.intp)
        return cls(coded, features, folds, *_held_out(coded, features, folds, np.unique(folds)))

    @property
    def measured(self) -> Flags:
        """[texts, categories]: the codes that may measure. Coders who are split measure nothing."""
        codes = self.coded.codes
        drawn = (self.coded.origins != Origin.CHOSEN)[:, None]
        return np.asarray(drawn & ~np.isnan(codes) & (codes != 0.5))

    @property
    def gold(self) -> Flags:
        return self.measured & (self.coded.codes > 0.5)

    @property
    def can_measure(self) -> bool:
        return bool(self.measured.any(1).sum() >= LEAST_MEASURED and self.gold.any())

    def figures(self, names: list[str]) -> dict[str, Any]:
        """As a manifest holds them, with an interval for each category's F1 too."""
        rows = self.measured.any(1)
        measured, gold = self.measured[rows], self.gold[rows]
        found, scores = self.found[rows] & measured, self.scores[rows] * measured
        figures = summarise(found, gold, names)
        counts = resampled(found, gold, list(map(str, range(len(gold)))))
        for name, f1s in zip(names, counts.f1s.T, strict=True):
            figures["per_value"][name]["interval"] = central_95(f1s)
        return figures | {
            "interval": {measure: central_95(getattr(counts, measure)) for measure in MEASURES},
            "calibration_error": calibration_error(scores, gold),
            "reliability": reliability(scores[measured], gold[measured]),
        }

    def noise(self, names: list[str]) -> dict[str, float]:
        """Each category's mean score in the texts that lack it."""
        lacking = self.measured & ~self.gold
        parts = zip(names, self.scores.T, lacking.T, strict=True)
        return {name: float(scores[rows].mean()) for name, scores, rows in parts if rows.any()}

    def learning_curve(self) -> list[dict[str, float]]:
        """The mean F1 on the same held-out texts, after learning from ever more of the others."""
        sizes = np.bincount(self.folds[self.measured.any(1)], minlength=FOLDS)
        used = np.flatnonzero(sizes.cumsum() - sizes < _ENOUGH_FOR_CURVE)
        measured = self.measured & np.isin(self.folds, used)[:, None]
        taught = len(self.coded) * (1 - 1 / FOLDS)
        points = {
            share: _held_out(self.coded, self.features, self.folds, used, share)[1]
            for share in _CURVE
            if share * taught >= _LEAST_ON_CURVE
        }
        return [
            {
                "texts": round(share * taught),
                "mean_f1": float(Counts.of(found & measured, self.gold & measured).mean_f1),
            }
            for share, found in (points | {1: self.found}).items()
        ]


def fit_on(coded: CodedTexts, features: Features, rows: NDArray[np.intp]) -> Classifier:
    parts = features.take(rows), coded.codes[rows], coded.copies[rows]
    return Classifier.fit(*parts, exclusive=coded.exclusive)


def _held_out(
    coded: CodedTexts,
    features: Features,
    folds: NDArray[np.intp],
    used: Iterable[int],
    share: float = 1,
) -> tuple[Floats, Flags]:
    scores, found = np.zeros(coded.codes.shape), np.zeros(coded.codes.shape, bool)
    for fold in used:
        others = np.random.default_rng(fold).permutation(np.flatnonzero(folds != fold))
        classifier = fit_on(coded, features, others[: round(share * len(others))])
        rows = np.flatnonzero(folds == fold)
        scores[rows] = classifier.scores(features.take(rows))
        found[rows] = classifier.found(scores[rows])
    return scores, found
