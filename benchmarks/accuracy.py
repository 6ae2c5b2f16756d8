"""Train a recipe on ValueEval'23, and record its validation figures and cross-fitted run.

python benchmarks/accuracy.py NAME RECIPE -o MODELS [--set KEY=VALUE]... [--teacher DIR]...
"""

import argparse
import json
from pathlib import Path

from shared import DATA, VALUEEVAL, record

from axiolens.progress import Reporter
from axiolens.training.recipe import read_recipe
from axiolens.training.train import train

UNLABELLED_CREDITS = [
    "Unlabelled texts from IBM-ArgQ-Rank-30kArgs (IBM); CC BY-SA 3.0",
    "Unlabelled texts from Perspectrum (Chen et al. 2019); CC BY-SA 4.0",
    "Unlabelled comments gathered with the Polis software (compdemocracy.org/polis), "
    "The Computational Democracy Project; CC BY 4.0",
]


def distillation(teachers):
    return [
        f"distil.teachers={json.dumps(teachers)}",
        f"distil.texts={json.dumps(str(DATA / 'unlabelled.tsv'))}",
        f"data.credits={json.dumps(UNLABELLED_CREDITS)}",
    ]


def run(name, source, settings, models, teachers=()):
    recipe = read_recipe(source, [*settings, *(distillation(teachers) if teachers else [])])
    trained = train(recipe, VALUEEVAL, models / name, Reporter())
    manifest, main = trained.manifest, trained.manifest.taxonomy.level()
    validation = {
        view: {key: value for key, value in figures.items() if key != "reliability"}
        for view, figures in manifest.validation[main.name].items()
    }
    figures = {"recipe": manifest.recipe, "seed": recipe.seed, "training": manifest.training}
    folder = record(name, {**figures, "validation": validation})
    found = trained.assessment.predictions.found.astype(int).astype(str)
    rows = [[id_, *row] for id_, row in zip(trained.splits.held_out.ids, found, strict=True)]
    lines = ["\t".join(row) + "\n" for row in [["Argument ID", *main.names], *rows]]
    (folder / "validation-run.tsv").write_text("".join(lines))
    for view, f in validation.items():
        print(name, view, *(f"{key} {f[key]:.4f}" for key in ("f1", "mean_f1", "map")), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("recipe")
    parser.add_argument("-o", "--models", type=Path, required=True)
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--teacher", action="append", help="distil on unlabelled.tsv")
    given = parser.parse_args()
    run(given.name, given.recipe, given.set, given.models, given.teacher)
