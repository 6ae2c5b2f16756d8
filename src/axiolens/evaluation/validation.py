"""A model's own figures, from decisions that never saw the topic that they are scored on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from axiolens.evaluation.bootstrap import intervals
from axiolens.evaluation.calibration import DecisionFitter
from axiolens.evaluation.metrics import (
    Flags,
    Floats,
    calibration_error,
    mean_average_precision,
    noise,
    reliability,
    summarise,
)
from axiolens.models.decisions import Decisions
from axiolens.taxonomy import Level, Taxonomy

FOLDS = 5


@dataclass(frozen=True)
class Predictions:
    scores: Floats
    found: Flags

    @classmethod
    def of(cls, decisions: Decisions, logits: Floats, level: Level) -> "Predictions":
        return cls(decisions.scores(logits, level), decisions.found(logits, level))

    def figures(self, gold: Flags, topics: Sequence[str], level: Level) -> dict[str, Any]:
        return {
            **summarise(self.found, gold, level.names),
            "interval": intervals(self.found, gold, topics),
            "map": mean_average_precision(self.scores, gold),
            "calibration_error": calibration_error(self.scores, gold),
            "reliability": reliability(self.scores, gold),
            "noise": noise(self.scores, gold, level.names),
        }


def with_coarse_levels(taxonomy: Taxonomy, labels: Mapping[str, Flags]) -> dict[str, Flags]:
    main = labels[taxonomy.main]
    return {
        **labels,
        **{level.name: main @ taxonomy.membership(level) for level in taxonomy.coarse},
    }


def fit_views(
    fitter: DecisionFitter, taxonomy: Taxonomy, views: Sequence[Floats], gold: Mapping[str, Flags]
) -> Decisions:
    """One set of rules for the same arguments, with and without their context.

    Where a text alone has a scaling of its own, the rules are for the first and fullest view.
    """
    views = views[:1] if fitter.alone else views
    repeated = {level: np.vstack([flags] * len(views)) for level, flags in gold.items()}
    return fitter.fit(taxonomy, np.vstack(views), repeated)


def cross_fit(
    fitter: DecisionFitter,
    taxonomy: Taxonomy,
    views: Mapping[str, Floats],
    gold: Mapping[str, Flags],
    topics: Sequence[str],
) -> dict[str, dict[str, Predictions]]:
    """Predictions by level and view, each made by rules fitted on the other folds' topics."""
    from sklearn.model_selection import GroupKFold

    predictions = {
        level: {view: Predictions(np.zeros(f.shape), np.zeros_like(f)) for view in views}
        for level, f in gold.items()
    }
    for seen, unseen in GroupKFold(min(FOLDS, len(set(topics)))).split(topics, groups=topics):
        known = {level: flags[seen] for level, flags in gold.items()}
        decisions = fit_views(fitter, taxonomy, [v[seen] for v in views.values()], known)
        for level, by_view in predictions.items():
            for view, whole in by_view.items():
                suited = decisions.without_conclusion if view == "premise" else decisions
                part = Predictions.of(suited, views[view][unseen], taxonomy.level(level))
                whole.scores[unseen], whole.found[unseen] = part.scores, part.found
    return predictions
