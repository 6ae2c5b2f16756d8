"""The coded rows that may measure and correct the model."""

from dataclasses import replace

import numpy as np

from axiolens.errors import InputError, Note, Setting
from axiolens.stats.arrays import Ints
from axiolens.study.coding.coded_sample import Coded, CodedSample
from axiolens.study.corpus import Corpus
from axiolens.study.findings import Meaning
from axiolens.study.outcomes import Outcomes
from axiolens.study.refitting import refitted
from axiolens.study.training_texts import LearntRows


def with_codes(
    coded: Coded, corpus: Corpus, outcomes: Outcomes, notes: list[Note], warnings: list[Note]
) -> tuple[CodedSample, Outcomes]:
    """The sample, and the outcomes as its coders define them."""
    options, level = corpus.options, outcomes.level
    learnt = LearntRows.of(corpus.source, level, outcomes.model)
    if outcomes.model_name and not outcomes.model:
        warnings.append(
            f"Without the table's sidecar, it is not known whether {outcomes.model_name!r} has "
            "learnt from the coded texts. If it has, they neither measure nor correct it."
        )
    read = CodedSample.read(
        coded, corpus, level, outcomes.scores, notes, warnings, learnt, options.direction
    )
    if options.centre and len(read.values) < len(level.values):
        raise InputError(Setting("centre", True), " needs every value coded, and some are not.")
    marked = np.zeros((corpus.scored, len(read.values)), bool)
    marked[read.sample.rows] = read.sample.codes > 0
    meaning = Meaning.APPEAL if read.directions else Meaning.EITHER
    outcomes = outcomes.as_coded(read.values, marked, Meaning(options.direction or meaning))
    places = learnt.held_out[corpus.scored_rows]
    if (places[read.sample.rows] >= 0).any():
        notes.append(
            "The model has learnt from the coded texts, so it is measured and corrected by the "
            "scores that it gave them in its cross-validation."
        )
        return _cross_fitted(read, outcomes, places)
    texts = corpus.source.texts.take(corpus.scored_rows)
    predictions, helped = refitted(texts, outcomes.scores, corpus.text_weights, read.sample)
    names = tuple(name for name, better in zip(read.names, helped, strict=True) if better)
    sample = replace(read.sample, predictions=predictions)
    return replace(read, sample=sample, refitted=names), outcomes


def _cross_fitted(
    read: CodedSample, outcomes: Outcomes, places: Ints
) -> tuple[CodedSample, Outcomes]:
    """A learnt text's held-out scores stand in, in all of its copies (Zrnic and Candès 2024)."""
    assert outcomes.model and outcomes.model.training_texts
    known = outcomes.model.training_texts
    columns = np.array([outcomes.model.taxonomy.level().names.index(name) for name in read.names])
    predictions, listed = outcomes.scores.copy(), outcomes.listed.copy()
    predictions[places >= 0] = known.held_out_scores[np.ix_(places[places >= 0], columns)]
    measured = read.sample.rows[places[read.sample.rows] >= 0]
    listed[measured] = known.held_out_values[np.ix_(places[measured], columns)]
    sample = replace(read.sample, predictions=predictions)
    return replace(read, sample=sample, cross_fitted=True), replace(outcomes, listed=listed)
