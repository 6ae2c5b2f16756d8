"""What a further member would add to a model, from the validation scores that are recorded.

    python -m benchmarks.measure.members MODEL MEMBER...

An ensemble takes the mean of its members' logits. Its decisions are cross-fitted anew, and so are
those of the model alone.
"""

import sys

import numpy as np
from scipy.special import logit

from axiolens.datasets.valueeval import read_split
from axiolens.evaluation.calibration import DecisionFitter
from axiolens.evaluation.validation import cross_fit
from axiolens.taxonomy import schwartz
from axiolens.training.recipe import Decision
from benchmarks.measure.paired import lead_of, measures, resampled
from benchmarks.shared import RESULTS, VALUEEVAL, record


def together(runs, rows):
    scores = np.array([np.load(RESULTS / run / "validation-scores.npy") for run in runs], float)
    logits, gold = logit(scores.clip(1e-4, 1 - 1e-4)).mean(0), rows.labels["category"]
    fitter = DecisionFitter(**Decision().model_dump())
    fitted = cross_fit(fitter, schwartz(), {"": logits}, {"category": gold}, rows.topics)
    both = fitted["category"][""]
    return measures(both.found, both.scores, gold, resampled(rows))


if __name__ == "__main__":
    model, *members = sys.argv[1:]
    rows = read_split(VALUEEVAL, "validation", schwartz())
    alone = together([model], rows)
    leads = {member: lead_of(together([model, member], rows) - alone) for member in members}
    record("members", {"baseline": model, "leads": leads})
