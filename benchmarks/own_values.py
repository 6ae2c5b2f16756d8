"""Values that a model knows only by name and description, on every third validation argument.

    python benchmarks/own_values.py HELD_OUT_MODEL BACKBONE...

The first is an `nli` model that was trained with `nli.held_out`. Each is given the 20 categories
as a user's taxonomy file, through the recipe `zero-shot`.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from shared import VALUEEVAL, record

from axiolens import Detector
from axiolens.evaluation.metrics import Counts, mean_average_precision
from axiolens.models.folder import ModelFolder
from axiolens.progress import Reporter
from axiolens.tables.valueeval import read_split
from axiolens.taxonomy import schwartz
from axiolens.training.recipe import read_recipe
from axiolens.training.train import train

MAIN = schwartz().level()


def scores_of(backbone, texts):
    with tempfile.TemporaryDirectory() as scratch:
        taxonomy, model = Path(scratch, "values.toml"), Path(scratch, "model")
        values = [
            f"[[values]]\nname = {json.dumps(v.name)}\ndescription = {json.dumps(v.description)}"
            for v in MAIN.values
        ]
        taxonomy.write_text("\n".join(values), encoding="utf-8")
        settings = [f"backbone={backbone}", f"taxonomy={taxonomy}", "export.format=safetensors"]
        train(read_recipe("zero-shot", settings), None, model, Reporter())
        found = Detector(model, any_language=True).detect_many(texts)
        return np.array([[f.scores[name] for name in MAIN.names] for f in found])


def figures(scores, gold):
    counts = Counts.of(scores >= 0.5, gold)
    ranking = mean_average_precision(scores, gold)
    return {"f1": float(counts.f1), "mean_f1": float(counts.mean_f1), "map": ranking}


if __name__ == "__main__":
    rows = read_split(VALUEEVAL, "validation", schwartz())
    texts, gold = rows.arguments[::3], rows.labels[MAIN.name][::3]
    held_out = ModelFolder.open(sys.argv[1]).manifest.recipe["nli"]["held_out"]
    columns = [MAIN.names.index(name) for name in held_out]
    scores = {Path(name).name: scores_of(name, texts) for name in sys.argv[1:]}
    scores["every value"] = np.ones(gold.shape)
    found = {
        name: {"all": figures(s, gold), "held_out": figures(s[:, columns], gold[:, columns])}
        for name, s in scores.items()
    }
    record("own-values", {"texts": len(texts), "held_out": held_out, "models": found})
    print(json.dumps(found))
