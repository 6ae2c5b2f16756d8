"""Agreement with the held-out model labels, for a model whose card does not have it.

    python benchmarks/agreement.py MODEL SOFT

SOFT is a folder of soft_labels.py.
"""

import sys
from pathlib import Path

from accuracy import soft_labels
from shared import VALUEEVAL, record

from axiolens.detection.loading import load_scorer
from axiolens.models.folder import ModelFolder
from axiolens.progress import Reporter
from axiolens.training.data.splits import read_splits
from axiolens.training.output.assess import assess
from axiolens.training.recipe import read_recipe

if __name__ == "__main__":
    folder = ModelFolder.open(sys.argv[1])
    recipe = read_recipe("own-corpus", soft_labels(Path(sys.argv[2])))
    splits = read_splits(VALUEEVAL, recipe, Reporter(quiet=True))
    found = assess(load_scorer(folder), recipe, splits)
    record(f"agreement-{folder.path.name}", {"agreement": found.agreement})
