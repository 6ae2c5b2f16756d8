"""How much groups say, and how often they say anything."""

import numpy as np

from axiolens.stats.arrays import Floats, Ints
from axiolens.stats.design import Design
from axiolens.stats.inference import Z_CRITICAL
from axiolens.stats.regression import Skew, regress
from axiolens.study.corpus import Corpus
from axiolens.study.estimator import MEAN
from axiolens.study.findings import Basis, Mean


def mean_words(words: Floats, design: Design) -> Mean:
    return _mean(words, design, Skew.none(), most=np.inf)


def response_rate(corpus: Corpus, rows: Ints) -> Mean:
    """The share of these rows' texts in which something could be scored.

    Args:
        corpus: With its unscored rows.
        rows: In rising order, so that a text's first row is a scored one if it has any.
    """
    firsts = rows[np.unique(corpus.texts[rows], return_index=True)[1]]
    answered, weights = (firsts < corpus.scored).astype(float), corpus.weights[firsts]
    design = Design(np.ones((len(firsts), 1)), weights, corpus.dependence.clusters[firsts])
    # With this slope, the interval of a rate of 0 or 1 is Wilson's.
    slope = (1 - 2 * np.average(answered, weights=weights)) / (1 + Z_CRITICAL**2 / len(firsts))
    return _mean(answered, design, Skew(np.array([slope]), np.zeros(1)), most=1)


def _mean(numbers: Floats, design: Design, skew: Skew, most: float) -> Mean:
    (mean,) = regress(design, numbers[:, None], MEAN, skew)
    value, low, high = np.clip([mean.value, *mean.interval()], 0, most).ravel().tolist()
    basis = Basis(len(numbers), len(design.clusters), 0)
    return Mean(value, low, high, float(mean.se[0]), mean.df, basis)
