"""What the task's crowdworkers would probably mark, given a language model's codes for an argument.

They mark some values more readily than the model does, and some beside others. A logistic
regression for each value learns that from training arguments that the model coded without sight
of their labels. Validation has no part in it.
"""

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.build.labels import HERE, NAMES, codes_of, probabilities, read
from benchmarks.shared import VALUEEVAL

_OWN_CODES = 3  # a value's own codes are scaled up, so that the penalty spares them


def as_the_crowd(codes):
    """From [texts, grades, marks, values] codes to [texts, values] probabilities of an appeal."""
    gold = {row["Argument ID"]: row for row in read(VALUEEVAL / "labels-training.tsv")}
    rows = read(HERE / "model-labelled" / "training-arguments.tsv")
    known = np.array(list(map(codes_of, rows)))
    marked = np.zeros((len(codes), len(NAMES)))
    for value, name in enumerate(NAMES):
        labels = [int(gold[row["Argument ID"]][name]) for row in rows]
        fit = LogisticRegression(C=0.5, max_iter=500).fit(_features(known, value), labels)
        marked[:, value] = fit.predict_proba(_features(codes, value))[:, 1]
    return marked * (1 - probabilities(codes)[:, 2])  # the crowd marks some opposed values


def _features(codes, value):
    own = codes[..., value]
    appealed, opposed = own[:, :, :2].any(2), own[:, :, 2]
    return np.hstack([probabilities(codes)[:, 0], _OWN_CODES * appealed, _OWN_CODES * opposed])
