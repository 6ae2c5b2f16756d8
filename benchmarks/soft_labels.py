"""Turn the model-labelled codes into soft labels for `data.extra`, and tables for `data.agreement`.

    python benchmarks/soft_labels.py FOLDER [--others N] [--written] [--limit N] [--speakers N]
        [--stack TEACHER]

An argument's labels come from a logistic stack of its codes and the scores of a teacher, fitted
on validation. Those 24 numbers make a learner's validation figures a little optimistic. A text of
another genre gets its codes' own rates. A fixed random part of every genre goes to FOLDER/held-out.

The stacked labels are kept in results/soft-labels, so no teacher has to score unless --stack asks.
"""

import argparse
import csv
import random
import zlib
from pathlib import Path

import numpy as np
from scipy.special import logit
from shared import DATA, RESULTS, VALUEEVAL, arguments, record
from sklearn.linear_model import LogisticRegression

from axiolens import Argument
from axiolens.models.decisions import Decisions
from axiolens.models.folder import ModelFolder
from axiolens.models.scorer import MeanScorer
from axiolens.progress import Reporter
from axiolens.taxonomy import schwartz
from axiolens.training.data.splits import fixed_sample
from axiolens.training.distillation.teachers import Teacher

NAMES = schwartz().level().names
RATES = {"Sure": 0.85, "Possible": 0.35}
STACKED, STEPS = RESULTS / "soft-labels" / "arguments.npz", 10_000
WRITTEN = Path(__file__).with_name("model-written")
TEXT_COLUMNS = ["Conclusion", "Stance", "Premise"]
FAITHS = (
    *("a Christian", "a Catholic", "a Muslim", "a Jew", "a Hindu", "a Buddhist", "a Sikh"),
    *("an atheist", "an agnostic"),
)
INTRODUCTIONS = ("As {} ", "As {}, ", "Speaking as {}, ", "I'm {}. ", "I am {} and ")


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


def stack_anew(rows, teacher):
    folder = ModelFolder.open(teacher)
    scorer = MeanScorer([Teacher(member, Reporter()) for member in folder.members()])
    decisions = Decisions(folder.manifest.taxonomy, folder.manifest.levels)
    scores = decisions.scores(scorer.logits(list(map(argument_of, rows))), schwartz().level())
    stack = fit_stack(teacher)
    probabilities = stack.predict_proba(features(rows, scores))[:, 1].reshape(scores.shape)
    weights = dict(zip(["logit", "sure", "possible", "rank"], stack.coef_[0], strict=False))
    record("soft-labels", {"teacher_hash": folder.hash, "weights": weights})
    ids = [row["Argument ID"] for row in rows]
    np.savez_compressed(STACKED, ids=ids, steps=np.rint(probabilities * STEPS).astype(np.uint16))


def stacked(rows):
    stored = np.load(STACKED)
    by_id = dict(zip(stored["ids"], stored["steps"] / STEPS, strict=True))
    return np.array([by_id[row["Argument ID"]] for row in rows])


def genre_of(row):
    return "arguments" if is_argument(row) else row["Source"].split("-")[0]


def own_rates(rows):
    return codes(rows)[..., :2] @ list(RATES.values())


def introduced(rows, count):
    """First-person texts about something else, whose speaker now names a faith or the lack of one.

    Each comes with two faiths and keeps its labels, so that neither passes for Tradition.
    """
    draw = random.Random(0)
    fitting = [
        row
        for row in rows
        if row["Premise"].startswith(("I ", "I'"))
        and not any(name in row["Sure"] + row["Possible"] for name in ("Tradition", "tolerance"))
    ]
    draw.shuffle(fitting)
    shortest = sorted(fitting[: 2 * count], key=lambda row: len(row["Premise"]))[:count]
    return [
        row | {"Premise": introduction.format(faith) + row["Premise"]}
        for row in shortest
        for introduction in [draw.choice(INTRODUCTIONS)]
        for faith in draw.sample(FAITHS, 2)
    ]


def write(path, rows, probabilities):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file, delimiter="\t")
        table.writerow(TEXT_COLUMNS + NAMES)
        for row, labels in zip(rows, np.round(probabilities, 4).tolist(), strict=True):
            table.writerow([row.get(name, "") for name in TEXT_COLUMNS] + labels)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--others", type=int, help="at most this many texts of other genres")
    parser.add_argument("--written", action="store_true", help="add the model-written texts")
    parser.add_argument("--limit", type=int, help="keep a random sample of the whole table")
    parser.add_argument("--speakers", type=int, default=0, help="texts to repeat with a faith")
    parser.add_argument("--stack", metavar="TEACHER", help="stack anew, with this shipped model")
    given = parser.parse_args()
    coded = read(DATA / "model-labelled.tsv")
    written = {f"model-written {file.stem}": read(file) for file in sorted(WRITTEN.glob("*.tsv"))}
    genres = {genre_of(row): [] for row in coded} | written
    for row in coded:
        genres[genre_of(row)].append(row)
    for genre, rows in genres.items():
        held_out = list(filter(is_held_out, rows))
        write(given.folder / "held-out" / f"{genre}.tsv", held_out, own_rates(held_out))

    kept = [row for row in coded if not is_held_out(row)]
    debates = [row for row in kept if is_argument(row)]
    others = [row for row in kept if not is_argument(row)]
    random.Random(0).shuffle(others)
    others = others[: given.others]
    if given.written:
        others += [row for rows in written.values() for row in rows if not is_held_out(row)]
    if given.stack:
        stack_anew(debates, given.stack)
    probabilities = np.vstack([stacked(debates), own_rates(others)])
    rows = debates + others
    chosen = fixed_sample(len(rows), given.limit or len(rows))
    speakers = introduced(others, given.speakers)
    table = [rows[row] for row in chosen] + speakers
    write(given.folder / "soft-labels.tsv", table, [*probabilities[chosen], *own_rates(speakers)])
    print(f"Wrote {len(chosen):,} of {len(debates):,} arguments and {len(others):,} other texts.")
