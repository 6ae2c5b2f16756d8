"""Which terms set one body of texts apart from another."""

import numpy as np

from axiolens.stats.arrays import Floats


def weighted_log_odds(first: Floats, second: Floats, prior: Floats) -> Floats:
    """[terms]: the z-score of each term's log-odds ratio, above 0 where `first` has it more.

    Monroe, Colaresi and Quinn (2008), Fightin' words: Lexical feature selection and evaluation for
    identifying the content of political conflict, Political Analysis 16, equations 16, 20 and 22.

    Args:
        first: [terms] counts.
        second: [terms] counts.
        prior: [terms] counts of the informative Dirichlet prior, above 0. At least two terms.
    """
    ours, theirs = first + prior, second + prior
    gap = np.log(ours / (ours.sum() - ours)) - np.log(theirs / (theirs.sum() - theirs))
    z: Floats = gap / np.sqrt(1 / ours + 1 / theirs)
    return z
