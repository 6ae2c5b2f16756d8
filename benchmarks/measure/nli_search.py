"""The NLI paper's three phases of search on its re-split, at a size that a CPU can afford.

    python -m benchmarks.measure.nli_search FOLDER

The same command goes on with a broken search.
"""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

from axiolens.models.folder import ModelFolder
from benchmarks.shared import AXIOLENS, VALUEEVAL, record

TRIALS = 10  # in each phase
REDUCED = [
    "backbone=google/bert_uncased_L-2_H-128_A-2",
    "nli.wording=taxonomy",
    "data.resplit=true",
    "data.limit=1200",
    "training.epochs=2",
    "training.select_on=500",
]

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    command = [*AXIOLENS, "tune", "nli-paper", "--search", "nli-paper", "--trials", str(TRIALS)]
    command += [word for setting in REDUCED for word in ("--set", setting)]
    subprocess.run([*command, "--data", VALUEEVAL, "-o", folder], check=True)
    with (folder / "trials.csv").open(encoding="utf-8-sig", newline="") as file:
        finalists = [trial["model"] for trial in csv.DictReader(file) if trial["model"]]
    figures = {
        name: ModelFolder.open(folder / name).manifest.validation["category"]["premise"]
        for name in finalists
    }
    for found in figures.values():
        del found["reliability"]
    results = record("nli-search-own-hypotheses", {"settings": REDUCED, "finalists": figures})
    for name in ("trials.csv", "trials.svg"):
        shutil.copy(folder / name, results)
