"""Train a recipe on ValueEval'23, and record its validation figures and cross-fitted run.

    python benchmarks/accuracy.py NAME RECIPE -o MODELS [--set KEY=VALUE]... [--teacher DIR]...

A model that is already in MODELS/NAME is not trained again.
"""

import argparse
import json
import resource
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import numpy as np
from shared import DATA, VALUEEVAL, a_third_of_validation, record
from translations import CREDITS, MODEL_TRANSLATED

from axiolens.jobs.job import Job, Settings
from axiolens.jobs.local import run_locally
from axiolens.models.folder import ModelFolder
from axiolens.models.scorer import MeanScorer
from axiolens.progress import Reporter
from axiolens.training.data.splits import read_splits
from axiolens.training.distillation.teachers import Teacher
from axiolens.training.experiment import Experiment
from axiolens.training.output.assess import assess
from axiolens.training.recipe import read_recipe
from axiolens.training.train import train

UNLABELLED_CREDITS = [
    "Unlabelled texts from IBM-ArgQ-Rank-30kArgs (IBM); CC BY-SA 3.0",
    "Unlabelled texts from Perspectrum (Chen et al. 2019); CC BY-SA 4.0",
    "Unlabelled comments gathered with the Polis software (compdemocracy.org/polis), "
    "The Computational Democracy Project; CC BY 4.0",
]
GENRE_CREDITS = [
    "Model-labelled codes for those texts and the following ones, made for this project. The codes "
    "for arguments were weighed against an earlier model's scores on validation, which makes the "
    "validation figures a little optimistic",
    "The UN General Debate Corpus (Jankin, Baturo and Dasandi); CC0",
    "US presidents' State of the Union and inaugural addresses; public domain",
    "Motions of the UK and Scottish parliaments, from mySociety; CC BY 4.0",
    "ETHICS (Hendrycks et al. 2021), written by crowdworkers; MIT",
    "DailyDilemmas, model-written; CC BY 4.0",
    "GoEmotions (Google), comments from Reddit; Apache-2.0",
    "Philosophy, devotion and fables from Standard Ebooks; US public domain and CC0",
    "News from Wikinews through GUM, CC BY 2.5, and from MASC",
    "FLORES v1, XQuAD and GUM's travel and academic texts; CC BY-SA and CC BY 4.0",
]


def soft_labels(folder):
    """The settings for learning from what soft_labels.py wrote."""
    extra = ["model-written", str(folder.absolute() / "soft-labels.tsv")]
    held_out = sorted(map(str, folder.absolute().glob("held-out/*.tsv")))
    return [
        f"data.extra={json.dumps(extra)}",
        f"data.agreement={json.dumps(held_out)}",
        f"data.credits={json.dumps(UNLABELLED_CREDITS + GENRE_CREDITS)}",
    ]


def distillation(teachers, broad=None):
    """The settings for learning from teachers, and from what broad_corpus.py wrote if given."""
    texts = [DATA / "unlabelled.tsv", *([broad.absolute()] if broad else [])]
    return [
        f"distil.teachers={json.dumps(teachers)}",
        f"distil.texts={json.dumps(list(map(str, texts)))}",
        f"data.credits={json.dumps(UNLABELLED_CREDITS + (GENRE_CREDITS if broad else []))}",
    ]


def translated(table):
    """The settings for learning from what translations.py wrote, beside the broad corpus."""
    credits = [*UNLABELLED_CREDITS, *GENRE_CREDITS, MODEL_TRANSLATED, *CREDITS.values()]
    return [
        f"distil.translations={json.dumps([str(table.absolute())])}",
        f"data.credits={json.dumps(credits)}",
    ]


class Halfway(Experiment):
    """Ends on the mean of the weights before and after training, which forgets less."""

    def run(self, on_epoch=None):
        network = self.start.network
        before = [weights.detach().clone() for weights in network.parameters()]
        history = super().run(on_epoch)
        for weights, first in zip(network.parameters(), before, strict=True):
            weights.data.lerp_(first.to(weights), 0.5)
        return history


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
        name, {**figures, **peak, "validation": validation, "agreement": manifest.agreement}
    )

    cached = MeanScorer([Teacher(member, reporter) for member in model.members()])
    predictions = assess(cached, recipe, splits).predictions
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
    parser.add_argument("--soft", type=Path, help="learn from this folder of soft_labels.py")
    parser.add_argument("--broad", type=Path, help="also distil on this table of broad_corpus.py")
    parser.add_argument("--translations", type=Path, help="and on this table of translations.py")
    parser.add_argument("--halfway", action="store_true", help=Halfway.__doc__)
    given = parser.parse_args()
    given.set[:0] = translated(given.translations) if given.translations else []
    given.set[:0] = soft_labels(given.soft) if given.soft else []
    given.set[:0] = distillation(given.teacher, given.broad) if given.teacher else []
    with (
        a_third_of_validation() if given.third else nullcontext(VALUEEVAL) as data,
        patch("axiolens.training.train.Experiment", Halfway if given.halfway else Experiment),
    ):
        run(given.name, given.recipe, given.set, data, given.models, given.test_run)
