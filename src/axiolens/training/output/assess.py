"""A finished model's decisions and figures, from its own exported files."""

from dataclasses import dataclass
from typing import Any

from axiolens.argument import Argument
from axiolens.datasets.labelled import LabelledArguments
from axiolens.evaluation.calibration import DecisionFitter, fit_directions, fit_scalings, grouped
from axiolens.evaluation.metrics import (
    Counts,
    Floats,
    mean_average_precision,
    noise,
    opposed_taken_for_appeals,
)
from axiolens.evaluation.validation import Predictions, cross_fit, fit_views, with_coarse_levels
from axiolens.models.decisions import Decisions, Scaling, is_found, is_opposed
from axiolens.models.scorer import Scorer
from axiolens.taxonomy.directions import DIRECTIONS, OPPOSED, THREATENED, directed
from axiolens.training.data.epochs import views_of
from axiolens.training.data.splits import Splits
from axiolens.training.recipe import Recipe


@dataclass(frozen=True)
class Assessment:
    decisions: Decisions
    figures: dict[str, dict[str, dict[str, Any]]]
    predictions: Predictions
    """Cross-fitted, at the main level, for the fullest form of the held-out texts."""
    agreement: dict[str, dict[str, Any]]
    noise: dict[str, dict[str, float]]
    """By level and value, for texts without a conclusion."""


def assess(scorer: Scorer, recipe: Recipe, splits: Splits, *, directions: bool) -> Assessment:
    taxonomy, rows, main = splits.taxonomy, splits.held_out, splits.taxonomy.level()
    views = {v: scorer.logits(texts) for v, texts in views_of(rows.arguments, recipe.input).items()}
    fullest = next(iter(views))
    gold = with_coarse_levels(
        taxonomy, {k: v for k, v in rows.labels.items() if k not in DIRECTIONS}
    )
    without_fine = len(main.values) * (1 + directions * len(DIRECTIONS))
    if taxonomy.fine and views[fullest].shape[1] == without_fine:
        gold.pop(taxonomy.fine.name, None)
    fitter = _fitter(scorer, recipe, splits, directions=directions)
    decisions = fit_views(fitter, taxonomy, list(views.values()), gold)
    predictions = cross_fit(fitter, taxonomy, views, gold, rows.topics)
    figures = {
        level: {
            v: p.figures(gold[level], rows.topics, taxonomy.level(level)) for v, p in by.items()
        }
        for level, by in predictions.items()
    }
    floors = {level: by[list(views)[-1]]["noise"] for level, by in figures.items()}
    if splits.calibration is not None:
        floors |= _noise(scorer, decisions.without_conclusion, splits.calibration)
    for name, other in splits.other_domains.items():
        found = Predictions.of(decisions, scorer.logits(other.arguments), main)
        figures[main.name][name] = found.figures(other.labels[main.name], other.topics, main)
    tables = splits.agreement | (
        {"held out": rows} if directions and OPPOSED in rows.labels else {}
    )
    agreement = {name: _agreement(scorer, decisions, table) for name, table in tables.items()}
    return Assessment(decisions, figures, predictions[main.name][fullest], agreement, floors)


def _fitter(scorer: Scorer, recipe: Recipe, splits: Splits, *, directions: bool) -> DecisionFitter:
    """With the scalings that are not fitted beside the thresholds."""
    taxonomy, table = splits.taxonomy, splits.calibration
    values = len(taxonomy.level().values)
    scalings = dict.fromkeys(DIRECTIONS if directions else (), Scaling.plain(values))
    alone = {}
    if recipe.decision.calibrate:
        if table is not None:
            logits = _logits_alone(scorer, table)
            alone = fit_scalings(taxonomy, logits, table.probabilities[taxonomy.main])
        parts = [part for part in (table, splits.held_out) if part and OPPOSED in part.labels]
        if directions and parts:
            logits = _logits_alone(scorer, parts[0])
            scalings = fit_directions(taxonomy, logits, parts[0].probabilities)
    return DecisionFitter(**recipe.decision.model_dump(), directions=scalings, alone=alone)


def _logits_alone(scorer: Scorer, table: LabelledArguments) -> Floats:
    return scorer.logits([Argument(argument.premise) for argument in table.arguments])


def _noise(
    scorer: Scorer, decisions: Decisions, table: LabelledArguments
) -> dict[str, dict[str, float]]:
    taxonomy, logits = decisions.taxonomy, _logits_alone(scorer, table)
    main = table.probabilities[taxonomy.main]
    labels = {taxonomy.main: main} | {c.name: grouped(taxonomy, main, c) for c in taxonomy.coarse}
    levels = [taxonomy.level(name) for name in labels]
    floors = {
        lv.name: noise(decisions.scores(logits, lv), labels[lv.name], lv.names) for lv in levels
    }
    for level in levels if decisions.directions and OPPOSED in table.labels else ():
        for direction, scores in zip(
            DIRECTIONS, decisions.direction_scores(logits, level), strict=True
        ):
            given = table.probabilities[direction]
            given = given if level.name == taxonomy.main else grouped(taxonomy, given, level)
            floors[level.name] |= noise(
                scores, given, [directed(direction, n) for n in level.names]
            )
    return floors


def _agreement(scorer: Scorer, decisions: Decisions, table: LabelledArguments) -> dict[str, Any]:
    main = decisions.taxonomy.level()
    scores = decisions.all_scores(scorer.logits(table.arguments), main, table.arguments)
    appeals, opposed = scores[:, 0], scores[:, 2] if decisions.directions else 0
    found = is_found(appeals, opposed, decisions.rules[main.name].thresholds)
    likely, unlabelled = table.labels[main.name], ~table.probabilities[main.name].any(1)
    figures = {
        "texts": len(table),
        "map": mean_average_precision(appeals, likely),
        "mean_f1": float(Counts.of(found, likely).mean_f1),
        "unlabelled": int(unlabelled.sum()),
        "unlabelled_with_a_value": int(found[unlabelled].any(1).sum()),
    }
    if OPPOSED in table.labels and (against := table.labels[OPPOSED] & ~likely).any():
        figures["opposed"] = int(against.sum())
        figures["opposed_taken"] = opposed_taken_for_appeals(appeals, likely, against)
        if decisions.directions:
            listed = Counts.of(is_opposed(appeals, scores[:, 2]), against).pooled
            right = (2 * scores[:, 1] > appeals) == table.labels[THREATENED]
            figures["opposed_precision"] = float(listed.precision)
            figures["opposed_recall"] = float(listed.recall)
            figures["threatened_right"] = float(right[likely].mean())
    return figures
