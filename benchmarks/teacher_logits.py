"""Keep teachers' logits for the distillation texts in results/, or put them back into the cache.

    python benchmarks/teacher_logits.py save|load MODEL

Scoring those texts takes a large teacher half an hour or more. After `load`, a student starts at
once. The files hold no text, and nothing for validation, whose figures are always measured anew.
"""

import hashlib
import sys
from contextlib import closing
from types import SimpleNamespace

import numpy as np
from accuracy import distillation
from shared import RESULTS, VALUEEVAL

from axiolens.models.cache import CachedScorer
from axiolens.models.folder import ModelFolder
from axiolens.progress import Reporter
from axiolens.training.data.splits import read_splits
from axiolens.training.distillation.corpus import unlabelled
from axiolens.training.distillation.teachers import Teacher, cache_of
from axiolens.training.recipe import read_recipe

STEPS = 16  # to a unit of logit, which moves a score by .008 at most


def texts(model):
    recipe, reporter = read_recipe("default", distillation([model])), Reporter()
    splits = read_splits(VALUEEVAL, recipe, reporter)
    return [*splits.training.arguments, *unlabelled(recipe.distil, splits, reporter)]


def identity(member, arguments):
    return hashlib.sha256(ascii([cache_of(member).name, arguments]).encode()).hexdigest()


def save(member, arguments, file):
    steps = np.rint(STEPS * Teacher(member, Reporter()).logits(arguments)).astype(np.int16)
    np.savez_compressed(file, steps=steps.T.copy(), identity=identity(member, arguments))


def load(member, arguments, file):
    stored = np.load(file)
    if stored["identity"] != identity(member, arguments):
        sys.exit(f"{file} is of another model or other texts.")
    rows = dict(zip(arguments, stored["steps"].T / STEPS, strict=True))
    recalled = SimpleNamespace(logits=lambda asked: np.array([rows[a] for a in asked]))
    with closing(CachedScorer(recalled, cache_of(member))) as cache:
        cache.logits(arguments)


if __name__ == "__main__":
    action, model = sys.argv[1:]
    arguments = texts(model)
    for member in ModelFolder.open(model).members():
        file = RESULTS / member.path.name / "distillation-logits.npz"
        {"save": save, "load": load}[action](member, arguments, file)
