"""Each run's lead over a baseline on validation, with intervals that resample conclusions.

python benchmarks/paired.py NAME BASELINE RUN...
"""

import sys

import numpy as np
from shared import RESULTS, VALUEEVAL, record

from axiolens.evaluation.bootstrap import central_95, compare, topic_draws
from axiolens.tables.valueeval import read_labels, read_split
from axiolens.taxonomy import schwartz

RESAMPLES = 1000


def weighted_map(scores, gold, weights):
    """Mean average precision for each row of [resamples, arguments] weights."""
    precisions = []
    for column, order in enumerate(np.argsort(-scores, axis=0, stable=True).T):
        counted = weights[:, order]
        hits = counted * gold[order, column]
        at_rank = hits.cumsum(1) / counted.cumsum(1).clip(min=1)
        precisions.append((hits * at_rank).sum(1) / np.where(hits.any(1), hits.sum(1), np.nan))
    return np.nanmean(precisions, axis=0)


if __name__ == "__main__":
    name, baseline, *runs = sys.argv[1:]
    rows = read_split(VALUEEVAL, "validation", schwartz())
    gold, (topics, draws) = rows.labels["category"], topic_draws(rows.topics, RESAMPLES)
    weights = np.vstack([np.ones(len(gold)), *(draw[:, topics] for draw in draws)])
    maps, found = {}, {}
    for run in (baseline, *runs):
        maps[run] = weighted_map(np.load(RESULTS / run / "validation-scores.npy"), gold, weights)
        found[run] = read_labels(RESULTS / run / "validation-run.tsv").flags
    leads = {}
    for run in runs:
        whole, *drawn = maps[run] - maps[baseline]
        leads[run] = compare(found[run], found[baseline], gold, rows.topics)
        leads[run]["map"] = {"difference": whole, "interval": central_95(drawn)}
    record(name, {"baseline": baseline, "leads": leads})
