"""The recipe `zero-shot`, with no labels at all, on every Nth validation argument.

    python benchmarks/zero_shot.py N [KEY=VALUE]...

It gets the 20 values twice: with their built-in hypotheses, and as a user's taxonomy file that
has only their names and descriptions. The first of the two also runs in 8 bits.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from own_values import MAIN, write_taxonomy
from paired import lead_of, measures, resampled
from shared import VALUEEVAL, record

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
    gold = rows.labels["category"]
    with tempfile.TemporaryDirectory() as scratch:
        taxonomy = write_taxonomy(Path(scratch, "values.toml"), MAIN.names)
        runs = {
            "always": (np.ones(gold.shape), np.ones_like(gold)),
            "built-in": predict(settings, rows, Path(scratch, "built-in")),
            "described": predict([*settings, f"taxonomy={taxonomy}"], rows, Path(scratch, "own")),
            "8-bit": predict([*settings, "export.format=onnx-int8"], rows, Path(scratch, "8-bit")),
        }
    weights = resampled(rows)
    drawn = {name: measures(found, scores, gold, weights) for name, (scores, found) in runs.items()}
    pairs = [("built-in", "always"), ("described", "always"), ("8-bit", "built-in")]
    measured = {
        "systems": {name: figures(*run, rows) for name, run in runs.items()},
        "leads": {name: lead_of(drawn[name] - drawn[other]) for name, other in pairs},
    }
    record("zero-shot", {"texts": len(rows), "gold_values": gold.sum(1).mean(), **measured})
    print(json.dumps(measured))
