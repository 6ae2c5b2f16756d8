"""A corpus's profile: overall, by group and over time."""

from dataclasses import dataclass, replace
from datetime import date
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from axiolens.errors import InputError, listing
from axiolens.evaluation.metrics import Counts
from axiolens.models.decisions import Floats
from axiolens.profiles.corpus import Corpus, Sample, read_corpus
from axiolens.profiles.dates import periods_of
from axiolens.profiles.estimates import benjamini_hochberg
from axiolens.profiles.prevalence import LEAST_CODED, Estimator, Prevalence
from axiolens.profiles.question import Question
from axiolens.tables.scored_reading import number

MAX_GROUPS = 200
MAX_PERIODS = 2000
MOST_GROUPS_IN_PAIRS = 8
FEW_CLUSTERS = 20
BLANK, REST = "(blank)", "all others"


@dataclass(frozen=True)
class Difference:
    """The first group minus the second."""

    first: str
    second: str
    value: Floats
    low: Floats
    high: Floats
    effect: Floats
    p: Floats
    adjusted_p: Floats
    too_rare: NDArray[np.bool_]


@dataclass(frozen=True)
class Profile:
    question: Question
    corpus: Corpus
    overall: Prevalence
    groups: dict[str, Prevalence]
    differences: list[Difference]
    periods: dict[tuple[date, str], Prevalence]
    agreement: dict[str, Floats]
    """With the coders: each value's precision, recall, f1, kappa and support."""
    warnings: list[str]

    @property
    def effect_measure(self) -> str:
        return "Cohen's d" if self.question.centre else "Cohen's h"


def make_profile(scored: Path, question: Question) -> Profile:
    if (question.period or question.date_order) and not question.over:
        raise InputError("--period and --date-order need a column of dates. Name it with --over.")
    corpus = read_corpus(scored, question)
    estimator = Estimator(
        corpus.scores, corpus.weights, corpus.clusters, corpus.sample, centre=question.centre
    )
    everything = np.arange(len(corpus.scores))
    members = _group_rows(corpus, question)
    groups = {name: estimator.of(rows) for name, rows in members.items()}
    if len(groups) <= MOST_GROUPS_IN_PAIRS:
        differences = [
            _compare(a, groups[a], b, groups[b], question) for a, b in combinations(groups, 2)
        ]
    else:
        differences = [
            _compare(name, groups[name], REST, estimator.of(np.delete(everything, rows)), question)
            for name, rows in members.items()
        ]
    adjusted = benjamini_hochberg(np.array([difference.p for difference in differences]))
    profile = Profile(
        question,
        corpus,
        estimator.of(everything),
        groups,
        [replace(d, adjusted_p=p) for d, p in zip(differences, adjusted, strict=True)],
        {period: estimator.of(rows) for period, rows in _period_rows(corpus, question).items()},
        _agreement(corpus.sample) if corpus.sample else {},
        [],
    )
    return replace(profile, warnings=_warnings(profile))


def _rows_by_code(codes: NDArray[np.int64]) -> list[NDArray[np.intp]]:
    return np.split(np.argsort(codes, stable=True), np.bincount(codes).cumsum()[:-1])


def _group_rows(corpus: Corpus, question: Question) -> dict[str, NDArray[np.intp]]:
    if len(names := corpus.groups.names) > MAX_GROUPS:
        raise InputError(
            f"The column {question.by!r} has {len(names):,} different entries, and the limit is "
            f"{MAX_GROUPS} groups. Make broader groups, or use --over for dates."
        )
    numeric = not any(np.isnan(number(name)) for name in names if name)
    found = sorted(
        zip(names, _rows_by_code(corpus.groups.codes), strict=False),
        key=lambda group: (not group[0], number(group[0] or 0) if numeric else group[0].casefold()),
    )
    return {name or BLANK: rows for name, rows in found}


def _period_rows(corpus: Corpus, question: Question) -> dict[tuple[date, str], NDArray[np.intp]]:
    if not question.over:
        return {}
    periods = periods_of(corpus.times.names, question.over, question.period, question.date_order)
    ordered = sorted(set(filter(None, periods)))
    if len(ordered) > MAX_PERIODS:
        raise InputError(f"That makes more than {MAX_PERIODS:,} periods. Choose a longer --period.")
    numbers = {period: position for position, period in enumerate([*ordered, None])}
    codes = np.array([numbers[period] for period in periods])[corpus.times.codes]
    return dict(zip(ordered, _rows_by_code(codes), strict=False))


def _compare(
    first: str, a: Prevalence, second: str, b: Prevalence, question: Question
) -> Difference:
    gap = a.mean - b.mean
    if question.centre:
        pooled = np.sqrt((a.rows * a.spread**2 + b.rows * b.spread**2) / (a.rows + b.rows))
        effect = gap.value / np.where(pooled > 0, pooled, np.nan)
    else:
        effect = 2 * (np.arcsin(np.sqrt(a.value)) - np.arcsin(np.sqrt(b.value)))
    low, high = np.clip(gap.interval(), -1, 1)
    p = gap.p_values()
    return Difference(first, second, gap.value, low, high, effect, p, p, a.too_rare | b.too_rare)


def _agreement(sample: Sample) -> dict[str, Floats]:
    counts = Counts.of(sample.found, sample.gold)
    found, there = sample.found.mean(0), sample.gold.mean(0)
    by_chance = found * (1 - there) + there * (1 - found)
    kappa = 1 - (sample.found != sample.gold).mean(0) / np.where(by_chance > 0, by_chance, np.nan)
    figures = (counts.precisions, counts.recalls, counts.f1s, kappa, counts.support)
    return dict(zip(("precision", "recall", "f1", "kappa", "support"), figures, strict=True))


def _warnings(profile: Profile) -> list[str]:
    corpus, question, overall = profile.corpus, profile.question, profile.overall
    units = f"clusters by {question.cluster!r}" if question.cluster else "documents"
    warnings = []
    if corpus.sidecar and not corpus.sidecar.model.calibrated and not corpus.sample:
        warnings.append(
            "The model is uncalibrated: compare its means, but do not read them as shares."
        )
    if overall.clusters < FEW_CLUSTERS:
        warnings.append(
            f"There are only {overall.clusters} {units}. Intervals are widened, and rough."
        )
    elif few := [
        name for name, group in profile.groups.items() if 1 < group.clusters < FEW_CLUSTERS
    ]:
        warnings.append(
            f"These groups have fewer than {FEW_CLUSTERS} {units}, so their intervals are widened, "
            f"and rough: {listing(few)}."
        )
    parts = profile.groups | {name: part for (_, name), part in profile.periods.items()}
    if alone := [name for name, part in parts.items() if np.isnan(part.low).all()]:
        coded = " with coded texts" if corpus.sample else ""
        warnings.append(
            f"An interval needs two {units}{coded}, so these have none: {listing(alone, 5)}."
        )
    if question.over and (undated := overall.rows - sum(p.rows for p in profile.periods.values())):
        warnings.append(f"{undated:,} rows have no date, and are left out of the change over time.")
    if rare := [
        name for name, flag in zip(corpus.level.names, overall.too_rare, strict=True) if flag
    ]:
        warnings.append(
            f"These values are too rare for their intervals to hold, with fewer than {LEAST_CODED} "
            f"coded texts that have them (or that lack them): {listing(rare, 60)}. Code more texts."
        )
    if any((part.too_rare & ~overall.too_rare).any() for part in parts.values()):
        warnings.append(
            "Figures marked 'too rare' rest on too few coded texts in that group or period."
        )
    return warnings
