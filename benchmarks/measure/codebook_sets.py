"""The two coded sets for own codebooks, and how they are split.

The first 3,000 texts of a fixed shuffle served to choose the method, and are in no reported figure.
The next 1,000 are the test texts, and each draw takes its coded texts from the rest.
"""

import csv
import pickle
from dataclasses import dataclass
from functools import cache

import numpy as np

from axiolens.evaluation.metrics import Counts
from axiolens.files import atomic, cache_folder
from axiolens.learning.coded import CodedTexts, Line, Origin, as_read
from axiolens.learning.encoder import Encoder
from axiolens.progress import Reporter
from axiolens.taxonomy import Taxonomy
from benchmarks.shared import DATA

COMMONEST = {"speech-topics": 16, "happy-moments": 14}
DEVELOPMENT, TEST = 3000, 1000


@dataclass(frozen=True)
class CodedSet:
    name: str
    texts: list[str]
    categories: list[str]
    gold: np.ndarray
    test = np.arange(TEST)

    @property
    def codebook(self):
        """Names alone: neither set has descriptions."""
        return Taxonomy.flat(self.categories)

    @property
    def exclusive(self):
        return self.gold.sum(1).max() == 1

    def draw(self, seed, size=None):
        return TEST + np.random.default_rng(seed).permutation(len(self.texts) - TEST)[:size]

    def f1(self, found):
        """The mean F1 of the commonest categories, and the shared task's F1 of them."""
        columns = np.argsort(-self.gold.sum(0), kind="stable")[: COMMONEST[self.name]]
        counts = Counts.of(found[:, columns], self.gold[self.test][:, columns])
        return {"mean_f1": float(counts.mean_f1), "f1": float(counts.f1)}

    def write(self, rows, path):
        with path.open("w", newline="", encoding="utf-8") as file:
            lines = ([self.texts[row], *self.gold[row].astype(int)] for row in rows)
            csv.writer(file).writerows([["text", *self.categories], *lines])
        return path

    def coded(self, rows, chosen=()):
        """These rows as `learn` takes them, and their embeddings."""
        chosen = set(chosen)
        lines = [
            Line(
                self.texts[row],
                dict(zip(self.categories, self.gold[row].astype(float), strict=True)),
                Origin.CHOSEN if row in chosen else Origin.SHEET,
            )
            for row in rows
        ]
        coded, places = CodedTexts.of(lines, self.categories), {self.texts[r]: r for r in rows}
        return coded, embedded(self.name).take(np.array([places[t] for t in coded.texts], int))


@cache
def coded_set(name):
    with (DATA / "codebooks" / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    rows = [rows[i] for i in np.random.default_rng(0).permutation(len(rows))[DEVELOPMENT:]]
    labels = [{label.strip() for label in row["labels"].split(";")} - {""} for row in rows]
    categories = sorted(set().union(*labels))
    gold = np.array([[category in own for category in categories] for own in labels])
    return CodedSet(name, [row["text"] for row in rows], categories, gold)


@cache
def encoder():
    return Encoder("english", Reporter())


@cache
def embedded(name):
    """All texts of a set, kept beside the encoder that read them."""
    path = cache_folder() / "benchmarks" / f"{name}-{encoder().folder.name}.pickle"
    if not path.exists():
        with atomic(path) as draft:
            texts = as_read(coded_set(name).texts, ("en",))
            draft.write_bytes(pickle.dumps(encoder().embed(texts)))
    return pickle.loads(path.read_bytes())
