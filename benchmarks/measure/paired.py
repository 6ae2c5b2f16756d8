"""Each run's lead over a baseline on validation, with intervals that resample conclusions.

    python -m benchmarks.measure.paired NAME BASELINE RUN...

A name stands for the mean over its seeds if results/ has NAME-1, NAME-2 and so on in its place.
`RUN:OTHER` sets a run against another baseline. Two runs are compared on the arguments that both
scored.
"""

import sys

import numpy as np

from axiolens.datasets.valueeval import read_labels, read_split
from axiolens.evaluation.bootstrap import RESAMPLES, central_95, topic_draws
from axiolens.evaluation.metrics import Counts
from axiolens.taxonomy import schwartz
from benchmarks.shared import RESULTS, VALUEEVAL, record, seeds


def weighted_map(scores, gold, weights):
    """Mean average precision for each row of [resamples, arguments] weights."""
    precisions = []
    for column, order in enumerate(np.argsort(-scores, axis=0, stable=True).T):
        counted = weights[:, order]
        hits = counted * gold[order, column]
        at_rank = hits.cumsum(1) / counted.cumsum(1).clip(min=1)
        precisions.append((hits * at_rank).sum(1) / np.where(hits.any(1), hits.sum(1), np.nan))
    return np.nanmean(precisions, axis=0)


def resampled(rows):
    """Weights for all the rows, and then for each resample. The draws pair all runs."""
    topics, draws = topic_draws(rows.topics, RESAMPLES)
    return np.vstack([np.ones(len(rows)), *(draw[:, topics] for draw in draws)])


def measures(found, scores, gold, weights):
    counts = Counts(*(weights @ flags for flags in (found & gold, found, gold)))
    return np.array([counts.f1, counts.mean_f1, weighted_map(scores, gold, weights)])


def places(run):
    """Where each argument stands in a run's files."""
    ids = read_labels(RESULTS / seeds(run)[0] / "validation-run.tsv").ids
    return {id_: place for place, id_ in enumerate(ids)}


def figures(run, rows):
    by_seed, weights, wanted = [], resampled(rows), list(map(places(run).get, rows.ids))
    for seed in seeds(run):
        found = read_labels(RESULTS / seed / "validation-run.tsv").flags[wanted]
        scores = np.load(RESULTS / seed / "validation-scores.npy")[wanted]
        by_seed.append(measures(found, scores, rows.labels["category"], weights))
    return np.mean(by_seed, axis=0)


def lead_of(differences):
    return {
        measure: {"difference": whole, "interval": central_95(drawn)}
        for measure, (whole, *drawn) in zip(("f1", "mean_f1", "map"), differences, strict=True)
    }


if __name__ == "__main__":
    name, baseline, *runs = sys.argv[1:]
    validation = read_split(VALUEEVAL, "validation", schwartz())
    leads = {}
    for run in runs:
        first, _, second = run.partition(":")
        second = second or baseline
        shared = places(first).keys() & places(second).keys()
        rows = validation.take([row for row, id_ in enumerate(validation.ids) if id_ in shared])
        leads[run] = lead_of(figures(first, rows) - figures(second, rows))
    record(name, {"baseline": baseline, "leads": leads})
