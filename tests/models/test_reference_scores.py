"""Shipped models score a few dozen model-written texts as they did when they were shipped.

To record a model that is new or retrained:

    PYTHONPATH=tests python tests/models/test_reference_scores.py MODEL
"""

import csv
import sys
from pathlib import Path

import numpy as np
import pytest
from support import fetch_base_model

from axiolens import Argument, Detector
from axiolens.models.folder import shipped_models

REFERENCE = Path(__file__).with_name("reference")
# Another CPU rounds a sum otherwise in its last bit, and 8-bit activations blow that up. On
# validation, the default model is up to .056 from its float32 twin, and .003 on average.
MOST_GAP, MOST_MEAN_GAP = 0.1, 0.006


def scores_of(model):
    """The values' names, and [texts, values] scores."""
    with (REFERENCE / "model-written.tsv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    arguments = [Argument(*filter(None, row)) for row in rows]
    found = [one.scores for one in Detector(model).detect_many(arguments)]
    return list(found[0]), np.array([list(scores.values()) for scores in found])


@pytest.mark.parametrize("model", shipped_models())
def test_a_shipped_model_gives_its_reference_scores(model):
    file = REFERENCE / f"{model}.csv"
    fetch_base_model(model)
    names, scores = scores_of(model)
    assert names == file.read_text(encoding="utf-8").splitlines()[0].split(",")
    gaps = np.abs(scores - np.loadtxt(file, delimiter=",", skiprows=1))
    assert gaps.max() < MOST_GAP and gaps.mean() < MOST_MEAN_GAP


if __name__ == "__main__":
    names, scores = scores_of(model := sys.argv[1])
    np.savetxt(REFERENCE / f"{model}.csv", scores, "%.3f", ",", header=",".join(names), comments="")
