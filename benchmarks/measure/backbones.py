"""Backbones for the recipe `multilingual`, after the same short training.

    python -m benchmarks.measure.backbones BACKBONE...

Each learns for one epoch from a sample of the training arguments and of the translations, with the
default model as its teacher. It is then measured on every third validation argument, and on a few
held-out translations in each of four scripts.
"""

import csv
import json
import random
import sys
import tempfile
from itertools import chain
from pathlib import Path

import numpy as np

from axiolens.detection.loading import load_scorer
from axiolens.models.folder import ModelFolder
from axiolens.progress import Reporter
from axiolens.training.recipe import read_recipe
from axiolens.training.train import train
from benchmarks.build.translations import by_a_model
from benchmarks.measure.language_shift import held_out, measure
from benchmarks.shared import a_third_of_validation, record

ARGUMENTS, TRANSLATIONS = 1200, 500
LANGUAGES, OF_EACH_SOURCE = ("de", "ru", "ar", "zh"), 40


def write_sample(path):
    pairs = random.Random(0).sample(list(chain(*by_a_model().values())), TRANSLATIONS)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter="\t").writerows([("original", "translation"), *pairs])
    return path


def trial(backbone, data, scratch):
    settings = [
        f"backbone={backbone}",
        "input=premise",
        "distil.teachers=default",
        f"distil.translations={write_sample(scratch / 'translations.tsv')}",
        *(f"data.limit={ARGUMENTS}", "data.extra=[]", "data.swaps=0"),
        *("training.epochs=1", "training.batch_size=16"),
    ]
    train(read_recipe("multilingual", settings), data, scratch / "model", Reporter())
    folder = ModelFolder.open(scratch / "model")
    manifest, scorer, rows = folder.manifest, load_scorer(folder), held_out(OF_EACH_SOURCE)
    alike = [measure(rows[code], manifest, scorer)[0]["correlation"] for code in LANGUAGES]
    figures = manifest.validation["category"]["premise"]
    return {key: figures[key] for key in ("f1", "mean_f1", "map")} | {"correlation": np.mean(alike)}


if __name__ == "__main__":
    found = {}
    for name in sys.argv[1:]:
        with a_third_of_validation() as third, tempfile.TemporaryDirectory() as folder:
            found[Path(name).name] = trial(name, third, Path(folder))
        print(json.dumps(found), flush=True)
    record("backbones", {"backbones": found})
