"""Turn the model-labelled codes into a table of soft labels, for a recipe's `data.extra`.

    python benchmarks/soft_labels.py OUT.tsv [--others N]

An argument's labels come from a logistic stack of its codes and the scores of `accurate`, fitted
on validation. Those 24 numbers make a learner's validation figures a little optimistic. A text of
another genre gets its codes' own rates. A fixed random part of every genre is left out.
"""

import argparse
import csv
import random
import zlib
from pathlib import Path

import numpy as np
from scipy.special import logit
from shared import DATA, RESULTS, VALUEEVAL, arguments
from sklearn.linear_model import LogisticRegression

from axiolens import Argument
from axiolens.models.decisions import Decisions
from axiolens.models.folder import ModelFolder
from axiolens.models.scorer import MeanScorer
from axiolens.progress import Reporter
from axiolens.taxonomy import schwartz
from axiolens.training.teachers import Teacher

NAMES = schwartz().level().names
RATES = {"Sure": 0.85, "Possible": 0.35}
TEXT_COLUMNS = ["Conclusion", "Stance", "Premise"]


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def is_argument(row):
    return row.get("Argument ID", "").startswith("U")


def is_held_out(row):
    """A fifth of each genre, and a tenth of the arguments, which have gold labels to test on."""
    return zlib.crc32(row["Premise"].encode()) % (10 if is_argument(row) else 5) == 0


def argument_of(row):
    return Argument(row["Premise"].strip(), row.get("Conclusion"), row.get("Stance"))


def codes(rows):
    """[texts, values, 3]: whether a value is sure, whether it is possible, and its rank."""
    found = np.zeros((len(rows), len(NAMES), 3))
    for text, row in zip(found, rows, strict=True):
        listed = [(g, n) for g, grade in enumerate(RATES) for n in row[grade].split("; ") if n]
        for rank, (grade, name) in enumerate(listed):
            text[NAMES.index(name), [grade, 2]] = 1, rank
    return found


def features(rows, scores):
    teacher = logit(scores.astype(float).clip(1e-4, 1 - 1e-4))[..., None]
    value = np.broadcast_to(np.eye(len(NAMES)), (len(rows), len(NAMES), len(NAMES)))
    return np.concatenate([teacher, codes(rows), value], axis=2).reshape(scores.size, -1)


def fit_stack(teacher):
    coded = {row["Argument ID"]: row for row in read(DATA / "model-labelled-validation.tsv")}
    gold = {row["Argument ID"]: row for row in read(VALUEEVAL / "labels-validation.tsv")}
    ids = list(arguments("validation"))
    scores = np.load(RESULTS / teacher / "validation-scores.npy")
    labels = [int(gold[id_][name]) for id_ in ids for name in NAMES]
    return LogisticRegression(max_iter=1000).fit(features([coded[i] for i in ids], scores), labels)


def stacked(rows, teacher="accurate"):
    folder = ModelFolder.open(teacher)
    scorer = MeanScorer([Teacher(member, Reporter()) for member in folder.members()])
    decisions = Decisions(folder.manifest.taxonomy, folder.manifest.levels)
    scores = decisions.scores(scorer.logits(list(map(argument_of, rows))), schwartz().level())
    stack = fit_stack(teacher)
    print("Weights of logit, sure, possible and rank:", stack.coef_[0, :4].round(2))
    return stack.predict_proba(features(rows, scores))[:, 1].reshape(scores.shape)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--others", type=int, help="at most this many texts of other genres")
    given = parser.parse_args()
    rows = [row for row in read(DATA / "model-labelled.tsv") if not is_held_out(row)]
    debates = [row for row in rows if is_argument(row)]
    others = [row for row in rows if not is_argument(row)]
    random.Random(0).shuffle(others)
    others = others[: given.others]
    chances = np.vstack([stacked(debates), codes(others)[..., :2] @ list(RATES.values())])
    with given.output.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file, delimiter="\t")
        table.writerow(TEXT_COLUMNS + NAMES)
        for row, labels in zip(debates + others, chances.round(4).tolist(), strict=True):
            table.writerow([row.get(name, "") for name in TEXT_COLUMNS] + labels)
    print(f"Wrote {len(debates):,} arguments and {len(others):,} other texts.")
