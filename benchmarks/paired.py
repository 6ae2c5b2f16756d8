"""Each run's lead over a baseline on validation, with intervals that resample conclusions.

    python benchmarks/paired.py NAME BASELINE RUN...

A name stands for the mean over its seeds if results/ has NAME-1, NAME-2 and so on in its place.
`RUN:OTHER` sets a run against another baseline.
"""

import sys

import numpy as np
from shared import RESULTS, VALUEEVAL, record, seeds

from axiolens.datasets.valueeval import read_labels, read_split
from axiolens.evaluation.bootstrap import RESAMPLES, central_95, topic_draws
from axiolens.evaluation.metrics import Counts
from axiolens.taxonomy import schwartz


def weighted_map(scores, gold, weights):
    """Mean average precision for each row of [resamples, arguments] weights."""
    precisions = []
    for column, order in enumerate(np.argsort(-scores, axis=0, stable=True).T):
        counted = weights[:, order]
        hits = counted * gold[order, column]
        at_rank = hits.cumsum(1) / counted.cumsum(1).clip(min=1)
        precisions.append((hits * at_rank).sum(1) / np.where(hits.any(1), hits.sum(1), np.nan))
    return np.nanmean(precisions, axis=0)


def figures(run, rows):
    """Each measure on all the rows, and then on each resample. The draws pair all runs."""
    gold, (topics, draws) = rows.labels["category"], topic_draws(rows.topics, RESAMPLES)
    weights = np.vstack([np.ones(len(gold)), *(draw[:, topics] for draw in draws)])
    by_seed = []
    for seed in seeds(run):
        found = read_labels(RESULTS / seed / "validation-run.tsv").flags
        counts = Counts(*(weights @ flags for flags in (found & gold, found, gold)))
        scores = np.load(RESULTS / seed / "validation-scores.npy")
        by_seed.append([counts.f1, counts.mean_f1, weighted_map(scores, gold, weights)])
    return np.mean(by_seed, axis=0)


if __name__ == "__main__":
    name, baseline, *runs = sys.argv[1:]
    rows = read_split(VALUEEVAL, "validation", schwartz())
    scored = set(read_labels(RESULTS / seeds(baseline)[0] / "validation-run.tsv").ids)
    rows = rows.take([row for row, id_ in enumerate(rows.ids) if id_ in scored])
    leads = {}
    for run in runs:
        first, _, second = run.partition(":")
        lead = figures(first, rows) - figures(second or baseline, rows)
        leads[run] = {
            measure: {"difference": whole, "interval": central_95(drawn)}
            for measure, (whole, *drawn) in zip(("f1", "mean_f1", "map"), lead, strict=True)
        }
    record(name, {"baseline": baseline, "leads": leads})
