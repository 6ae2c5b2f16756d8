"""How much coding do a model's scores save, as they are and refitted to the coded sample?

    python -m benchmarks.measure.coded_sample

The saving is the share by which the variance of a corrected prevalence lies below that of the codes
alone, measured on the uncoded texts. The refit's priors were chosen on the other half of the
validation arguments.
"""

import numpy as np
import pyarrow as pa

from axiolens.datasets.valueeval import read_split
from axiolens.learning import learn
from axiolens.stats.ppi import power_tuning
from axiolens.study.estimator import Sample
from axiolens.study.refitting import refitted
from axiolens.taxonomy import schwartz
from benchmarks.measure.codebook_sets import coded_set, embedded, encoder
from benchmarks.shared import DATA, RESULTS, VALUEEVAL, record, rows_of

DRAWS, SIZES = 10, (100, 300, 600)
LEAST_SHARE = 0.02


def corpora():
    """Texts, scores and codes."""
    split, names = read_split(VALUEEVAL, "validation", schwartz()), schwartz().level().names
    texts = [argument.premise for argument in split.arguments]
    scores = np.load(RESULTS / "default" / "validation-scores.npy").astype(float)
    sure = {r["Argument ID"]: r["Sure"] for r in rows_of(DATA / "model-labelled-validation.tsv")}
    strict = np.array([[name in sure[key].split("; ") for name in names] for key in split.ids])
    for name, codes in (("crowd", split.labels["category"]), ("model-labelled", strict)):
        yield name, texts[1::2], scores[1::2], codes[1::2]
    data = coded_set("happy-moments")
    learnt = learn.fit(encoder(), data.codebook, *data.coded([]))
    scores = learnt.classifier.scores(learnt.features(embedded(data.name).take(data.test)))
    yield "codebook", [data.texts[row] for row in data.test], scores, data.gold[data.test]


def savings(texts, scores, codes, size, seed):
    coded, others = np.split(np.random.default_rng(seed).permutation(len(codes)), [size])
    sample = Sample(coded, codes[coded], np.ones(size))
    refit, used = refitted(pa.chunked_array([texts]), scores, np.ones(len(codes)), sample)
    common = codes.mean(0) >= LEAST_SHARE

    def saved(predictions):
        lam = power_tuning(predictions[coded], codes[coded], np.ones(size))
        errors = (codes - lam * predictions)[others]
        return 1 - (errors[:, common].var(0) / codes[others][:, common].var(0)).mean()

    return saved(scores), saved(refit), used[common].mean()


if __name__ == "__main__":
    cells = []
    for name, texts, scores, codes in corpora():
        for size in SIZES:
            drawn = [savings(texts, scores, codes * 1.0, size, seed) for seed in range(DRAWS)]
            means = zip(("saved", "saved_refitted", "refitted"), np.mean(drawn, 0), strict=True)
            cells.append({"corpus": name, "coded": size, **dict(means)})
            print(cells[-1], flush=True)
    record("coded-sample", {"draws": DRAWS, "cells": cells})
