"""The recipe `zero-shot`, with no labels at all, on every Nth validation argument.

    python -m benchmarks.measure.zero_shot N [KEY=VALUE]...

It gets the 20 values twice: with their built-in hypotheses, and as a user's taxonomy file that
has only their names and descriptions. Each is set against the same weights, not rounded to 8 bits.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from axiolens import Argument
from axiolens.datasets.valueeval import read_split
from axiolens.evaluation.bootstrap import intervals
from axiolens.evaluation.metrics import Counts, mean_average_precision
from axiolens.evaluation.validation import Predictions
from axiolens.models.decisions import Decisions
from axiolens.models.folder import ModelFolder
from axiolens.progress import Reporter
from axiolens.taxonomy import schwartz
from axiolens.training.distillation.teachers import Teacher
from axiolens.training.recipe import read_recipe
from axiolens.training.train import train
from benchmarks.measure.own_values import MAIN, write_taxonomy
from benchmarks.measure.paired import lead_of, measures, resampled
from benchmarks.shared import VALUEEVAL, record


def figures(scores, found, rows):
    gold = rows.labels["category"]
    counts = Counts.of(found, gold)
    return {
        "f1": float(counts.f1),
        "mean_f1": float(counts.mean_f1),
        "interval": intervals(found, gold, rows.topics),
        "map": mean_average_precision(scores, gold),
        "values_a_text": found.sum(1).mean(),
        "right": float((found & gold).sum() / max(1, found.sum())),
    }


def predict(settings, rows, model):
    manifest = train(read_recipe("zero-shot", settings), None, model, Reporter())
    premises = [Argument(argument.premise) for argument in rows.arguments]
    logits = Teacher(ModelFolder.open(model), Reporter()).logits(premises)
    decisions = Decisions(manifest.taxonomy, manifest.levels)
    found = Predictions.of(decisions, logits, manifest.taxonomy.level())
    return found.scores, found.found


if __name__ == "__main__":
    step, *settings = sys.argv[1:]
    rows = read_split(VALUEEVAL, "validation", schwartz())
    rows = rows.take(range(0, len(rows), int(step)))
    gold, weights = rows.labels["category"], resampled(rows)
    always = np.ones(gold.shape), np.ones_like(gold)
    systems = {"always": figures(*always, rows)}

    def lead(first, second):
        drawn = [measures(found, scores, gold, weights) for scores, found in (first, second)]
        return lead_of(drawn[0] - drawn[1])

    with tempfile.TemporaryDirectory() as scratch:
        taxonomy = write_taxonomy(Path(scratch, "values.toml"), MAIN.names)
        for name, own in {"built-in": [], "described": [f"taxonomy={taxonomy}"]}.items():
            run = predict([*settings, *own], rows, Path(scratch, name))
            on_torch = [*settings, *own, "export.format=safetensors"]
            unrounded = predict(on_torch, rows, Path(scratch, f"{name}-unrounded"))
            systems[name] = figures(*run, rows) | {
                "over_always": lead(run, always)["f1"],
                "over_unrounded": lead(run, unrounded),
            }
    record("zero-shot", {"texts": len(rows), "gold_values": gold.sum(1).mean(), "systems": systems})
    print(json.dumps(systems))
