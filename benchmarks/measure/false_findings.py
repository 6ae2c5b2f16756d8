"""How often does a profile find a difference that is not there, and how often one that is?

    python -m benchmarks.measure.false_findings [STUDIES]

Each study is a table of validation arguments with their cross-fitted scores, and goes through
`sample` and `profile` as a user's would. The gold labels stand in for a coder. The script fails if
a design breaks a limit.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pyarrow as pa

from axiolens import study
from axiolens.datasets.valueeval import read_split
from axiolens.models.onnx_scorer import usable_cores
from axiolens.scored.table import ScoredTable
from axiolens.sources.table import Table
from axiolens.taxonomy import schwartz
from benchmarks.shared import RESULTS, VALUEEVAL, record

MOST_SMALL_P, MOST_DISCOVERIES, LEAST_COVERAGE = 0.065, 0.07, 0.93
NAMES = schwartz().level().names
PLANTED, SWAPPED = NAMES.index("Achievement"), 0.4
"""For power, this share of the first group's texts gives way to texts with this value."""
ON_TOPIC = 0.5


@dataclass(frozen=True)
class Cell:
    clusters: tuple[int, ...]
    """In each group."""
    rows: tuple[int, int] = (1, 1)
    """The least and the most in a cluster."""
    shared: bool = False
    """Each row falls into a group by itself, so clusters are in all of them."""
    longer: float = 0
    """The first group draws texts in proportion to this power of their length."""
    confounded: bool = False
    """The first group is older, and older people write more about security."""
    coded: int = 0
    drawn_by: tuple[str, ...] = ()
    options: dict = field(default_factory=dict)


WEIGHTS, ADJUST = {"weights": "weight"}, {"adjust": ("age", "region")}
CELLS = {
    "500 against 500": Cell((500, 500)),
    "100 against 900": Cell((100, 900)),
    "30 against 270": Cell((30, 270)),
    "Five groups, of 30 to 400": Cell((120, 30, 70, 200, 400)),
    "100 against 900, weighted": Cell((100, 900), options=WEIGHTS),
    "100 against 900, centred": Cell((100, 900), options={"centre": True}),
    "2 clusters against 20": Cell((2, 20), (10, 60)),
    "6 clusters against 20, weighted": Cell((6, 20), (10, 60), options=WEIGHTS),
    "2 speakers against 3": Cell((2, 3), (40, 300)),
    "5 speakers in both groups": Cell((2, 3), (40, 300), shared=True),
    "40 respondents against 160, up to 10 answers each": Cell((40, 160), (3, 10)),
    "One group writes longer texts": Cell((600, 1400), longer=1),
    "One group writes slightly longer texts": Cell((300, 700), longer=0.2),
    "Adjusted for a confounder, weighted": Cell(
        (300, 700), confounded=True, options=ADJUST | WEIGHTS
    ),
    "A trend, with 200 respondents": Cell((60, 140), (2, 6), options={"trend": "age", "by": ()}),
    "300 coded, groups of 50% and 50%": Cell((1000, 1000), coded=300),
    "300 coded, groups of 10% and 90%": Cell((200, 1800), coded=300),
    "The same, drawn by group": Cell((200, 1800), coded=300, drawn_by=("group",)),
    "300 coded, 10 speeches against 12": Cell((10, 12), (40, 120), coded=300),
    "300 coded, centred": Cell((600, 1400), coded=300, options={"centre": True}),
    "300 coded, adjusted, weighted and clustered": Cell(
        (150, 250), (2, 8), confounded=True, coded=300, options=ADJUST | WEIGHTS
    ),
}


class Population:
    def __init__(self):
        split = read_split(VALUEEVAL, "validation", schwartz())
        self.scores = np.load(RESULTS / "student" / "validation-scores.npy").astype(float)
        self.gold = split.labels["category"]
        self.words = np.array([len(argument.premise.split()) for argument in split.arguments])
        topics = np.unique([a.conclusion for a in split.arguments], return_inverse=True)[1]
        self._by_topic, self._sizes = np.argsort(topics, stable=True), np.bincount(topics)[topics]
        self._starts = np.searchsorted(topics[self._by_topic], topics)

    def any(self, random, size, chances=None):
        chances = None if chances is None else chances / chances.sum()
        return random.choice(len(self.gold), size, p=chances)

    def on_the_topic_of(self, random, texts):
        return self._by_topic[self._starts[texts] + random.integers(self._sizes[texts])]


def simulate(cell, population, random, planted):
    groups = np.repeat(np.arange(len(cell.clusters)), cell.clusters)
    count = len(groups)
    cluster = np.repeat(np.arange(count), random.integers(*cell.rows, count, endpoint=True))
    rows = len(cluster)
    group = random.choice(groups, rows) if cell.shared else groups[cluster]
    age = (random.uniform(20, 60, count) + np.where(groups == 0, 20, 0))[cluster]

    def swap(texts, chance, others):
        return np.where(random.random(rows) < chance, others, texts)

    topical = population.on_the_topic_of(random, population.any(random, count)[cluster])
    texts = swap(population.any(random, rows), ON_TOPIC, topical)
    if cell.longer:
        texts = swap(texts, group == 0, population.any(random, rows, population.words**cell.longer))
    if cell.confounded:
        secure = population.gold[:, NAMES.index("Security: societal")]
        texts = swap(texts, (age - 20) / 120, population.any(random, rows, secure))
    if planted:
        with_value = population.any(random, rows, population.gold[:, PLANTED])
        texts = swap(texts, SWAPPED * (group == 0), with_value)

    table = {
        **{"group": group, "cluster": cluster, "age": age, "text": ["Any text"] * rows},
        "region": random.choice(["north", "south", "east", "west"], count)[cluster],
        "weight": random.lognormal(0, 0.6, count)[cluster],
        **{"row": np.arange(rows), "status": ["ok"] * rows, "values": [""] * rows},
        **dict(zip(NAMES, population.scores[texts].T, strict=True)),
        "words": population.words[texts],
    }
    source, sheets = ScoredTable.of(Table.of(pa.table(table)), text_column="text"), []
    if cell.coded:
        sheet = study.sample(source, cell.coded, by=cell.drawn_by, seed=int(random.integers(9999)))
        codes = population.gold[texts[sheet["row"].to_numpy()]].astype(int)
        coded = {"row": sheet["row"], "draw": sheet["draw"]} | dict(
            zip(NAMES, codes.T, strict=True)
        )
        sheets = [Table.of(pa.table(coded))]
    options = {"by": ("group",), "cluster": "cluster" if rows > count else None} | cell.options
    return study.profile(source, study.ProfileOptions(**options), sheets)


def judged(profile):
    """The findings that the study is about: the adjusted ones, if it has them."""
    slopes = [slope.finding for slope in profile.slopes]
    return [gap.adjusted or gap.raw for gap in profile.differences] + slopes


def measure(cell, population, studies):
    random = np.random.default_rng(0)
    truth = (population.gold if cell.coded else population.scores).mean(0)
    if cell.options.get("centre"):
        truth = truth - truth.mean()
    p, discoveries, of_effects, of_shares = [], [], [], []
    for _ in range(studies):
        profile = simulate(cell, population, random, planted=False)
        findings = judged(profile)
        discoveries.append(any(finding.significant.any() for finding in findings))
        for finding in findings:
            effect = (cell.longer and finding.at_equal_length) or finding.effect
            p += list(effect.p)
            of_effects += list((effect.low <= 0) & (effect.high >= 0))
        if not cell.longer and not cell.confounded:  # else the groups do differ from the truth
            smallest = min(
                profile.groups or [profile.overall], key=lambda g: g.prevalence.basis.rows
            )
            of_shares += list(
                (smallest.prevalence.low <= truth) & (truth <= smallest.prevalence.high)
            )
    planted = [judged(simulate(cell, population, random, True))[0] for _ in range(studies // 5)]
    tested = np.array(p)[~np.isnan(p)]
    return {
        "tested": len(tested) / len(p),
        "small_p": np.mean(tested < 0.05),
        "discoveries": np.mean(discoveries),
        "coverage_of_effects": np.mean(of_effects),
        "coverage_of_prevalence": np.mean(of_shares) if of_shares else None,
        "power_small_p": np.mean([finding.effect.p[PLANTED] < 0.05 for finding in planted]),
        "power_clear": np.mean([finding.significant[PLANTED] for finding in planted]),
    }


def holds(figures):
    coverage = min(figures["coverage_of_effects"], figures["coverage_of_prevalence"] or 1)
    few_false = figures["small_p"] <= MOST_SMALL_P and figures["discoveries"] <= MOST_DISCOVERIES
    return few_false and coverage >= LEAST_COVERAGE


if __name__ == "__main__":
    studies, population, found = int(sys.argv[1]) if sys.argv[1:] else 500, Population(), {}
    with ProcessPoolExecutor(usable_cores()) as pool:
        measured = pool.map(
            partial(measure, population=population, studies=studies), CELLS.values()
        )
        for name, figures in zip(CELLS, measured, strict=True):
            found[name] = figures
            print(name, *(f"{f:.3f}" for f in figures.values() if f is not None), flush=True)
    gap = SWAPPED * (1 - population.gold[:, PLANTED].mean())
    record("false-findings", {"studies": studies, "planted_difference": gap, "cells": found})
    if broken := [name for name, figures in found.items() if not holds(figures)]:
        sys.exit(f"These designs break a limit: {broken}")
