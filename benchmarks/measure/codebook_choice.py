"""How many coded texts does the app's choice save, against coding in random order?

    python -m benchmarks.measure.codebook_choice

Both orders begin with the same 100 random texts. The model then chooses 20 at a time from 2,000.
"""

import numpy as np

from axiolens.learning.choice import worth_coding
from axiolens.learning.classifier import Classifier
from axiolens.learning.features import FeatureMap
from benchmarks.measure.codebook_sets import COMMONEST, coded_set, embedded, encoder
from benchmarks.shared import record

DRAWS, POOL, FIRST, AT_A_TIME = 5, 2000, 100, 20
CHOSEN, RANDOM = (200, 300), (100, 200, 300, 400, 550, 750, 1000)


def curves(data, seed):
    rows, texts = data.draw(seed, POOL), embedded(data.name)
    wide = FeatureMap.of(encoder(), data.codebook.level(), texts.take(rows))
    gold = data.gold[rows] * 1.0

    def fitted(coded, pool):
        parts = pool.take(coded), gold[coded], np.ones(len(coded), "f4")
        return Classifier.fit(*parts, exclusive=data.exclusive)

    def f1(classifier):
        return data.f1(classifier.found(classifier.scores(test)))["mean_f1"]

    pool, test = wide(texts.take(rows)), wide(texts.take(data.test))
    coded, chosen = np.arange(FIRST), []
    while len(coded) <= max(CHOSEN):
        classifier, left = fitted(coded, pool), np.setdiff1d(np.arange(POOL), coded)
        chosen += [f1(classifier)] if len(coded) in CHOSEN else []
        best = worth_coding(classifier.scores(pool)[left], gold[coded], AT_A_TIME)
        coded = np.r_[coded, left[best]]
    return [*chosen, *(f1(fitted(np.arange(size), pool)) for size in RANDOM)]


if __name__ == "__main__":
    cells = []
    for name in COMMONEST:
        means = np.mean([curves(coded_set(name), seed) for seed in range(DRAWS)], 0)
        chosen, random = np.split(means, [len(CHOSEN)])
        for size, f1 in zip(CHOSEN, chosen, strict=True):
            as_good = np.exp(np.interp(f1, np.maximum.accumulate(random), np.log(RANDOM)))
            figures = {"chosen": f1, "random": random[RANDOM.index(size)], "as_good": as_good}
            cells.append({"set": name, "coded": size, **figures})
            print(cells[-1], flush=True)
    record("codebook-choice", {"draws": DRAWS, "cells": cells})
