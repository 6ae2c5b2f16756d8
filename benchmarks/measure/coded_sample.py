"""Do corrected intervals hold? Studies are drawn from validation, with cross-fitted scores.

python -m benchmarks.measure.coded_sample
"""

import numpy as np

from axiolens.datasets.valueeval import read_split
from axiolens.stats.clustering import Clustering
from axiolens.study.estimator import Estimator, Sample
from axiolens.taxonomy import schwartz
from benchmarks.shared import RESULTS, VALUEEVAL, record

STUDIES, CORPUS = 2000, 3000


def simulate(scores, gold, coded, random):
    truth, rows, known = gold.mean(0), np.arange(CORPUS), np.arange(coded)
    studies, alone = [], Clustering((rows,))
    for _ in range(STUDIES):
        drawn = random.integers(len(gold), size=CORPUS)
        codes = gold[drawn[known]]
        sample = Sample(known, codes.astype(float), np.ones(coded))
        found = Estimator(scores[drawn], np.ones(CORPUS), alone, sample).prevalence(rows)
        covered = (found.low <= truth) & (truth <= found.high)
        studies.append([covered, (found.value - truth) ** 2, (codes.mean(0) - truth) ** 2])
    covered, corrected_error, codes_error = np.mean(studies, 0)
    # Squared error falls as 1/n, so the ratio says how many codes alone would do as well.
    saved = coded * (codes_error / corrected_error - 1)
    figures = zip(schwartz().level().names, truth, covered, saved, strict=True)
    keys = ("prevalence", "coverage", "texts_saved")
    return {name: dict(zip(keys, row, strict=True)) for name, *row in figures}


if __name__ == "__main__":
    scores = np.load(RESULTS / "student" / "validation-scores.npy").astype(float)
    gold = read_split(VALUEEVAL, "validation", schwartz()).labels["category"]
    random = np.random.default_rng(0)
    found = {coded: simulate(scores, gold, coded, random) for coded in (100, 300)}
    record("coded-sample", {"studies": STUDIES, "corpus": CORPUS, "coded": found})
