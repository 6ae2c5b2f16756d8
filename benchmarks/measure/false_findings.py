"""How often does a profile find a difference that is not there, and how often one that is?

    python -m benchmarks.measure.false_findings [STUDIES] [WORDS]

With WORDS, only the designs that have them in their name are run, and nothing is recorded. The
script fails if a design breaks a limit.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from axiolens.cores import usable_cores
from benchmarks.measure import study_designs as designs
from benchmarks.measure.study_designs import ABSENT, DESIGNS, PLANTED, SWAPPED, Population
from benchmarks.shared import record

MOST_SMALL_P, MOST_DISCOVERIES, LEAST_POWER = 0.065, 0.07, 0.9
LEAST_COVERAGE, LEAST_COVERAGE_OF_FEW, FEW_CLUSTERS = 0.93, 0.9, 20


def judged(profile, design):
    """The findings that the study is about, and in which a null study has no true effect."""
    if profile.interactions:
        return [profile.main_effects[0].raw, profile.interactions[0].finding]
    findings = [gap.adjusted or gap.raw for gap in profile.differences]
    if design.before is designs.missing_incomes:  # a raw gap would read as one that income explains
        findings += [gap.raw for gap in profile.differences]
    return findings + [slope.finding for slope in profile.slopes]


def measure(name, population, studies):
    design, random = DESIGNS[name], np.random.default_rng(0)
    truth = (population.gold if design.coded else population.scores).mean(0)
    if design.options.get("centre"):
        truth = truth - truth.mean()
    if design.after is designs.uncalibrated:
        truth = 0.5
    absent = design.after is designs.two_genres
    values = ABSENT if absent else slice(None)
    p, discoveries, of_effects, of_shares, clusters = [], [], [], [], []
    for _ in range(studies):
        profile = design.run(population, random, planted=False)
        findings = judged(profile, design)
        discoveries.append(any(finding.significant[values].any() for finding in findings))
        for position, finding in enumerate(findings):
            effect = ("longer" in name and finding.at_equal_length) or finding.effect
            p += list(effect.p[values])
            if not absent and not (profile.interactions and position):  # that is the surest of many
                of_effects += list((effect.low <= 0) & (effect.high >= 0))
        part = min(
            (g.prevalence for g in profile.groups or [profile.overall]), key=lambda p: p.basis.rows
        )
        clusters.append(part.basis.clusters)
        if not design.before and not absent:  # else the groups do differ from the truth
            of_shares += list((part.low <= truth) & (truth <= part.high))
    planted = [
        judged(design.run(population, random, planted=True), design)[0]
        for _ in range(0 if absent else max(studies // (2 if design.shares else 5), 1))
    ]
    return {
        "clusters": round(np.mean(clusters)),
        "tested": np.mean(~np.isnan(p)),
        # An absent value's only right outcome is no verdict, so there every comparison counts.
        "small_p": np.sum(np.array(p) < 0.05) / (len(p) if absent else np.sum(~np.isnan(p))),
        "discoveries": np.mean(discoveries),
        "coverage_of_effects": _share(of_effects),
        "coverage_of_prevalence": _share(of_shares),
        "power_small_p": _share([finding.effect.p[PLANTED] < 0.05 for finding in planted]),
        "power_clear": _share([finding.significant[PLANTED] for finding in planted]),
    }


def holds(name, figures):
    least = LEAST_COVERAGE_OF_FEW if figures["clusters"] < FEW_CLUSTERS else LEAST_COVERAGE
    coverages = (figures[f"coverage_of_{what}"] for what in ("effects", "prevalence"))
    return (
        figures["small_p"] <= MOST_SMALL_P
        and figures["discoveries"] <= MOST_DISCOVERIES
        and all(coverage is None or coverage >= least for coverage in coverages)
        and (not DESIGNS[name].shares or figures["power_clear"] >= LEAST_POWER)
    )


def _share(flags):
    return np.mean(flags) if flags else None


if __name__ == "__main__":
    studies, words = int(sys.argv[1]) if sys.argv[1:] else 300, "".join(sys.argv[2:3])
    names, population, found = [name for name in DESIGNS if words in name], Population(), {}
    # Threads only slow such small matrices down.
    with ProcessPoolExecutor(usable_cores(), initializer=threadpool_limits, initargs=(1,)) as pool:
        measured = pool.map(partial(measure, population=population, studies=studies), names)
        for name, figures in zip(names, measured, strict=True):
            found[name] = figures
            print(name, *("-" if f is None else f"{f:.3g}" for f in figures.values()), flush=True)
    if not words:
        gap = SWAPPED * (1 - population.gold[:, PLANTED].mean())
        record("false-findings", {"studies": studies, "planted_difference": gap, "cells": found})
    if broken := [name for name, figures in found.items() if not holds(name, figures)]:
        sys.exit(f"These designs break a limit: {broken}")
