"""Train a recipe on ValueEval'23, and record its validation figures and cross-fitted run.

    python -m benchmarks.measure.accuracy NAME RECIPE -o MODELS [--set KEY=VALUE]...

A model that is already in MODELS/NAME is not trained again.
"""

import argparse
import json
import resource
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from axiolens.jobs.job import Job, Settings
from axiolens.jobs.local import run_locally
from axiolens.models.folder import ModelFolder
from axiolens.models.scorer import MeanScorer
from axiolens.progress import Reporter
from axiolens.training.data.splits import read_splits
from axiolens.training.distillation.teachers import Teacher
from axiolens.training.output.assess import assess
from axiolens.training.recipe import read_recipe
from axiolens.training.train import train
from benchmarks.build.credits import UNLABELLED_CREDITS
from benchmarks.shared import DATA, VALUEEVAL, a_third_of_validation, record


def distillation(teachers):
    """The settings for learning from teachers' scores for unlabelled.tsv."""
    return [
        f"distil.teachers={json.dumps(teachers)}",
        f"distil.texts={json.dumps([str(DATA / 'unlabelled.tsv')])}",
        f"data.credits={json.dumps(UNLABELLED_CREDITS)}",
    ]


def run(name, source, settings, data, models, test_run=False):
    recipe = read_recipe(source, settings)
    reporter = Reporter()
    peak = {}
    if not (models / name).exists():
        train(recipe, data, models / name, reporter)
        peak = {"peak_gigabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9}
    model, splits = ModelFolder.open(models / name), read_splits(data, recipe, reporter)
    manifest, main = model.manifest, model.manifest.taxonomy.level()
    validation = {
        view: {key: value for key, value in figures.items() if key != "reliability"}
        for view, figures in manifest.validation[main.name].items()
    }
    figures = {"recipe": manifest.recipe, "seed": recipe.seed, "training": manifest.training}
    folder = record(
        name,
        {
            **figures,
            **peak,
            "validation": validation,
            "agreement": manifest.agreement,
            "noise": manifest.noise,
        },
    )

    cached = MeanScorer([Teacher(member, reporter) for member in model.members()])
    predictions = assess(cached, recipe, splits, directions=bool(manifest.directions)).predictions
    np.save(folder / "validation-scores.npy", predictions.scores.astype(np.float16))
    found = predictions.found.astype(int).astype(str)
    rows = [[id_, *row] for id_, row in zip(splits.held_out.ids, found, strict=True)]
    lines = ["\t".join(row) + "\n" for row in [["Argument ID", *main.names], *rows]]
    (folder / "validation-run.tsv").write_text("".join(lines))
    if test_run:
        job = Job([VALUEEVAL / "arguments-test.tsv"], Settings(model=str(model.path), layout="run"))
        run_locally(job, folder / "test-run.tsv", "tsv", reporter)
    for view, f in validation.items():
        print(name, view, *(f"{key} {f[key]:.4f}" for key in ("f1", "mean_f1", "map")), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("recipe")
    parser.add_argument("-o", "--models", type=Path, required=True)
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--teacher", action="append", help="distil on unlabelled.tsv")
    parser.add_argument("--test-run", action="store_true", help="also write test-run.tsv")
    parser.add_argument("--third", action="store_true", help="score a third of validation")
    given = parser.parse_args()
    given.set[:0] = distillation(given.teacher) if given.teacher else []
    with a_third_of_validation() if given.third else nullcontext(VALUEEVAL) as data:
        run(given.name, given.recipe, given.set, data, given.models, given.test_run)
