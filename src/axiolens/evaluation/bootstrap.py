"""Intervals that resample whole topics, since the arguments on one conclusion err together."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axiolens.evaluation.metrics import Counts, Flags, Floats

RESAMPLES = 2000
MEASURES = ("f1", "mean_f1")
_AT_ONCE = 100


def topic_draws(topics: Sequence[str], resamples: int) -> tuple[NDArray[np.intp], Any]:
    """Each argument's topic number, and a stream of [resamples, topics] counts of draws."""
    numbers = {topic: number for number, topic in enumerate(sorted(set(topics)))}
    random, even = np.random.default_rng(0), np.full(len(numbers), 1 / len(numbers))
    sizes = [min(_AT_ONCE, resamples - start) for start in range(0, resamples, _AT_ONCE)]
    draws = (random.multinomial(len(numbers), even, size) for size in sizes)
    return np.array([numbers[topic] for topic in topics]), draws


def resampled(predicted: Flags, gold: Flags, topics: Sequence[str]) -> Counts:
    """[resamples, values] counts. The draws depend on the topics alone, which pairs two runs."""
    numbers, draws = topic_draws(topics, RESAMPLES)
    by_topic = np.zeros((numbers.max() + 1, 3 * gold.shape[1]))
    np.add.at(by_topic, numbers, np.hstack([predicted & gold, predicted, gold]))
    return Counts(*np.hsplit(np.vstack([draw @ by_topic for draw in draws]), 3))


def intervals(predicted: Flags, gold: Flags, topics: Sequence[str]) -> dict[str, list[float]]:
    counts = resampled(predicted, gold, topics)
    return {measure: central_95(getattr(counts, measure)) for measure in MEASURES}


def compare(first: Flags, second: Flags, gold: Flags, topics: Sequence[str]) -> dict[str, Any]:
    """How far the first run is ahead, with a paired interval and a two-sided p-value."""
    whole = [Counts.of(run, gold) for run in (first, second)]
    drawn = [resampled(run, gold, topics) for run in (first, second)]
    comparison = {}
    for measure in MEASURES:
        leads = getattr(drawn[0], measure) - getattr(drawn[1], measure)
        rarer_side = min((leads <= 0).sum(), (leads >= 0).sum())
        comparison[measure] = {
            "difference": float(getattr(whole[0], measure) - getattr(whole[1], measure)),
            "interval": central_95(leads),
            "p": min(1.0, 2 * float(rarer_side + 1) / (RESAMPLES + 1)),
        }
    return comparison


def central_95(samples: Floats) -> list[float]:
    return [float(bound) for bound in np.quantile(samples, [0.025, 0.975])]
