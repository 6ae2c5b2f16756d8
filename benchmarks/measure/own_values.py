"""Values that a model knows only by name and description, on every third validation argument.

    python -m benchmarks.measure.own_values HELD_OUT_MODEL TWIN

The first is an `nli` model that was trained with `nli.held_out`, and the second the same without
it. Each gets those values as a user's taxonomy file, and the bare backbone gets all 20.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from axiolens import Detector
from axiolens.datasets.valueeval import read_split
from axiolens.evaluation.metrics import Counts, mean_average_precision
from axiolens.models.folder import ModelFolder
from axiolens.progress import Reporter
from axiolens.taxonomy import schwartz
from axiolens.training.recipe import read_recipe
from axiolens.training.train import train
from benchmarks.shared import VALUEEVAL, record

MAIN = schwartz().level()


def write_taxonomy(path, names):
    """These values as a user would give them: by name and description."""
    values = [
        f"[[values]]\nname = {json.dumps(v.name)}\ndescription = {json.dumps(v.description)}"
        for v in MAIN.values
        if v.name in names
    ]
    path.write_text("\n".join(values), encoding="utf-8")
    return path


def scores_of(backbone, names, texts):
    with tempfile.TemporaryDirectory() as scratch:
        taxonomy, model = (
            write_taxonomy(Path(scratch, "values.toml"), names),
            Path(scratch, "model"),
        )
        settings = [f"backbone={backbone}", f"taxonomy={taxonomy}", "export.format=safetensors"]
        settings.append("nli.controls=[]")
        train(read_recipe("zero-shot", settings), None, model, Reporter())
        found = Detector(model, any_language=True, score_non_answers=True).detect_many(texts)
        return np.array([[f.scores[name] for name in names] for f in found])


def figures(scores, gold):
    counts = Counts.of(scores >= 0.5, gold)
    ranking = mean_average_precision(scores, gold)
    return {"f1": float(counts.f1), "mean_f1": float(counts.mean_f1), "map": ranking}


if __name__ == "__main__":
    rows = read_split(VALUEEVAL, "validation", schwartz())
    texts, gold = rows.arguments[::3], rows.labels[MAIN.name][::3]
    unseen, twin = sys.argv[1:]
    held_out = ModelFolder.open(unseen).manifest.recipe["nli"]["held_out"]
    columns = [MAIN.names.index(name) for name in held_out]
    on_all = {
        "always": np.ones(gold.shape),
        "zero-shot": scores_of(read_recipe("zero-shot").backbone, MAIN.names, texts),
    }
    on_held_out = {name: scores[:, columns] for name, scores in on_all.items()} | {
        "held-out": scores_of(unseen, held_out, texts),
        "seen": scores_of(twin, held_out, texts),
    }
    found = {
        "all": {name: figures(scores, gold) for name, scores in on_all.items()},
        "held_out": {name: figures(s, gold[:, columns]) for name, s in on_held_out.items()},
    }
    record("own-values", {"texts": len(texts), "values_held_out": held_out, **found})
    print(json.dumps(found))
