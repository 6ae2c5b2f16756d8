"""Simulated studies whose model is learnt from the very codes that correct it.

    python -m benchmarks.measure.learnt_designs [STUDIES]

They have the limits of `false_findings`. Schwartz's values serve as the codebook, and the gold
labels as the coder.
"""

import sys
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from axiolens import study
from axiolens.datasets.valueeval import read_split
from axiolens.learning.choice import worth_coding
from axiolens.learning.coded import CodedTexts, Origin, lines_of
from axiolens.learning.features import FeatureMap
from axiolens.learning.validation import CrossValidation, fit_on
from axiolens.scored.training_texts import TrainingTexts
from axiolens.study.coding.codes import Code, Coder, Codes, Mark
from axiolens.study.coding.sampling import draw_texts, texts_at
from axiolens.taxonomy import schwartz
from benchmarks.measure.codebook_sets import encoder
from benchmarks.measure.false_findings import holds, measure
from benchmarks.measure.study_designs import (
    DESIGNS,
    NAMES,
    PLANTED,
    SWAPPED,
    Design,
    Draft,
    Population,
)
from benchmarks.shared import VALUEEVAL, record

AT_A_TIME = 50


@cache
def features():
    arguments = read_split(VALUEEVAL, "validation", schwartz()).arguments
    texts = encoder().embed([argument.premise for argument in arguments])
    return FeatureMap.of(encoder(), schwartz().level(), texts)(texts)


@dataclass(frozen=True)
class Learnt(Design):
    chosen: int = 0
    """How many more texts the model chooses, after the random ones."""

    def run(self, population, random, planted):
        draft = Draft(self, population, random)
        draft.swap(planted * SWAPPED * draft.first, draft.having(PLANTED))
        source, own, codes = draft.source(), features().take(draft.texts), []

        def add(blank):
            for code in blank:
                gold = zip(NAMES, population.gold[draft.texts[code.at]], strict=True)
                codes.append(replace(code, marks={n: Mark.YES if g else Mark.NO for n, g in gold}))
            coded = CodedTexts.of(lines_of(Codes([Coder("a", codes)]).final(), NAMES), NAMES)
            taught = own.take(np.array(coded.texts, int))  # a draft's text is its row's number
            return coded, taught, fit_on(coded, taught, np.arange(len(coded))).scores(own)

        coded, taught, scores = add(
            draw_texts(source, self.coded, seed=random.integers(9999).item())
        )
        for _ in range(self.chosen // AT_A_TIME):
            left = np.setdiff1d(np.arange(draft.size), [code.at for code in codes])
            rows = left[worth_coding(scores[left], coded.codes, AT_A_TIME)]
            pairs = zip(texts_at(source, rows), rows.tolist(), strict=True)
            coded, taught, scores = add(Code(text, {}, chosen=True, at=at) for text, at in pairs)
        assert (coded.origins == Origin.CHOSEN).sum() == self.chosen
        draft.columns["scores"] = scores
        held_out = CrossValidation.of(coded, taught)
        known = TrainingTexts.of(coded.texts, held_out.scores, held_out.found)
        draft.model = {"training_texts": known}
        options = study.ProfileOptions(by=("group",))
        return study.profile(draft.source(), options, Codes([Coder("a", codes)]))


LEARNT = {
    "200 coded, which also teach a codebook's model": Learnt((400, 600), coded=200),
    "The same, and 100 more that the model chose": Learnt((400, 600), coded=200, chosen=100),
}


if __name__ == "__main__":
    DESIGNS.update(LEARNT)
    studies, population, found = int(sys.argv[1]) if sys.argv[1:] else 400, Population(), {}
    for name in LEARNT:
        found[name] = measure(name, population, studies)
        print(name, found[name], flush=True)
        record("learnt-findings", {"studies": studies, "cells": found})
    if broken := [name for name, figures in found.items() if not holds(name, figures)]:
        sys.exit(f"These designs break a limit: {broken}")
