"""Keep a teacher's logits for the distillation texts in results/, or put them back into the cache.

    python benchmarks/teacher_logits.py save|load MODEL [PASSAGES]

The texts are the training arguments, the originals of translations.py, and the PASSAGES that
`distil.limit` would draw from unlabelled.tsv and broad_corpus.py. A large teacher needs an hour for
30,000. After `load`, a student starts at once. The files hold no text, and nothing for validation,
whose figures are always measured anew.
"""

import hashlib
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from accuracy import distillation, translated
from broad_corpus import write_broad_corpus
from shared import DATA, RESULTS, VALUEEVAL
from soft_labels import argument_of, read
from translations import write_translations

from axiolens.models.cache import CachedScorer
from axiolens.models.folder import ModelFolder
from axiolens.progress import Reporter
from axiolens.training.data.splits import read_splits
from axiolens.training.distillation.corpus import unlabelled
from axiolens.training.distillation.teachers import Teacher, cache_of
from axiolens.training.distillation.translations import translations
from axiolens.training.recipe import read_recipe

STEPS = 16  # to a unit of logit, which moves a score by .008 at most


def texts(model, passages=None):
    with tempfile.TemporaryDirectory() as scratch:
        broad = write_broad_corpus(Path(scratch, "broad.tsv"))
        settings = distillation([model], broad)
        settings += translated(write_translations(Path(scratch, "translations.tsv")))
        settings += [f"distil.limit={passages}"] if passages else []
        recipe, reporter = read_recipe("default", settings), Reporter()
        splits = read_splits(VALUEEVAL, recipe, reporter)
        labelled = splits.training.arguments
        # A model-labelled original passes on its own labels, and needs no teacher.
        coded = [argument_of(row) for row in read(DATA / "model-labelled.tsv")]
        originals, _ = translations([*labelled, *coded], recipe.distil, splits, reporter)
        return [*labelled, *originals, *unlabelled(recipe.distil, splits, reporter)]


def key(argument):
    parts = ascii([argument.premise, argument.conclusion, argument.stance])
    return int.from_bytes(hashlib.sha256(parts.encode()).digest()[:7])


def save(member, arguments, file):
    steps = np.rint(STEPS * Teacher(member, Reporter()).logits(arguments)).astype(np.int16)
    keys = list(map(key, arguments))
    np.savez_compressed(file, steps=steps.T.copy(), keys=keys, model=cache_of(member).stem)


def load(member, arguments, file):
    stored = np.load(file)
    if stored["model"] != cache_of(member).stem:
        sys.exit(f"{file} is of another model.")
    rows = dict(zip(stored["keys"].tolist(), stored["steps"].T / STEPS, strict=True))
    known = [argument for argument in arguments if key(argument) in rows]
    recalled = SimpleNamespace(logits=lambda asked: np.array([rows[key(a)] for a in asked]))
    with closing(CachedScorer(recalled, cache_of(member))) as cache:
        cache.logits(known)
    print(f"The cache has the logits for {len(known):,} of {len(arguments):,} texts.")


if __name__ == "__main__":
    action, model, *passages = sys.argv[1:]
    arguments = texts(model, *passages)
    for member in ModelFolder.open(model).members():
        file = RESULTS / member.path.name / "distillation-logits.npz"
        {"save": save, "load": load}[action](member, arguments, file)
