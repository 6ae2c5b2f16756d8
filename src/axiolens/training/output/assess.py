"""A finished model's decisions and figures, from its own exported files."""

from dataclasses import dataclass
from typing import Any

from axiolens.evaluation.calibration import DecisionFitter
from axiolens.evaluation.metrics import Counts, Floats, mean_average_precision
from axiolens.evaluation.validation import Predictions, cross_fit, fit_views, with_coarse_levels
from axiolens.models.decisions import Calibration
from axiolens.models.scorer import Scorer
from axiolens.training.data.epochs import views_of
from axiolens.training.data.splits import Splits
from axiolens.training.recipe import Recipe


@dataclass(frozen=True)
class Assessment:
    rules: dict[str, Calibration]
    figures: dict[str, dict[str, dict[str, Any]]]
    predictions: Predictions
    """Cross-fitted, at the main level, for the fullest form of the held-out texts."""
    agreement: dict[str, dict[str, Any]]


def assess(scorer: Scorer, recipe: Recipe, splits: Splits) -> Assessment:
    taxonomy, rows = splits.taxonomy, splits.held_out
    views = {v: scorer.logits(texts) for v, texts in views_of(rows.arguments, recipe.input).items()}
    fullest = next(iter(views))
    gold = with_coarse_levels(taxonomy, rows.labels)
    if taxonomy.fine and views[fullest].shape[1] == len(taxonomy.level().values):
        gold.pop(taxonomy.fine.name, None)
    fitter = DecisionFitter(**recipe.decision.model_dump())
    decisions = fit_views(fitter, taxonomy, list(views.values()), gold)
    predictions = cross_fit(fitter, taxonomy, views, gold, rows.topics)
    figures = {
        level: {
            v: p.figures(gold[level], rows.topics, taxonomy.level(level)) for v, p in by.items()
        }
        for level, by in predictions.items()
    }
    main = taxonomy.level()
    for name, other in splits.other_domains.items():
        found = Predictions.of(decisions, scorer.logits(other.arguments), main)
        figures[main.name][name] = found.figures(other.labels[main.name], other.topics, main)
    agreement = {
        name: _agreement(
            Predictions.of(decisions, scorer.logits(table.arguments), main),
            table.probabilities[main.name],
        )
        for name, table in splits.agreement.items()
    }
    return Assessment(dict(decisions.rules), figures, predictions[main.name][fullest], agreement)


def _agreement(found: Predictions, probabilities: Floats) -> dict[str, Any]:
    likely, unlabelled = probabilities >= 0.5, ~probabilities.any(1)
    return {
        "texts": len(probabilities),
        "map": mean_average_precision(found.scores, likely),
        "mean_f1": float(Counts.of(found.found, likely).mean_f1),
        "unlabelled": int(unlabelled.sum()),
        "unlabelled_with_a_value": int(found.found[unlabelled].any(1).sum()),
    }
