"""The coded rows that may measure and correct the model."""

import numpy as np

from axiolens.errors import InputError, Note, Setting
from axiolens.study.coding.coded_sample import Coded, CodedSample
from axiolens.study.corpus import Corpus
from axiolens.study.findings import Meaning
from axiolens.study.outcomes import Outcomes


def with_codes(
    coded: Coded, corpus: Corpus, outcomes: Outcomes, notes: list[Note], warnings: list[Note]
) -> tuple[CodedSample, Outcomes]:
    """The sample, and the outcomes as its coders define them.

    `Outcomes.scores` of the result are the predictions that the sample corrects.
    """
    options, level = corpus.options, outcomes.level
    read = CodedSample.read(
        coded, corpus, level, outcomes.scores, notes, warnings, options.direction
    )
    if options.centre and len(read.values) < len(level.values):
        raise InputError(Setting("centre", True), " needs every value coded, and some are not.")
    marked = np.zeros((corpus.scored, len(read.values)), bool)
    marked[read.sample.rows] = read.sample.codes > 0
    meaning = Meaning.APPEAL if read.directions else Meaning.EITHER
    return read, outcomes.as_coded(read.values, marked, Meaning(options.direction or meaning))
