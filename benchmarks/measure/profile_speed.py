"""How long `profile` takes on 100,000 rows, and how long another install takes.

    python -m benchmarks.measure.profile_speed [PYTHON]

PYTHON is an interpreter with the first release installed. The table has that release's columns, so
that both can read it, and the scores of validation arguments.
"""

import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from axiolens.taxonomy import schwartz
from benchmarks.shared import AXIOLENS, RESULTS, arguments, record, timed

ROWS, REPEATS = 100_000, 2
GROUPS = ["--by", "party"]
ADJUSTED = ["--adjust", "age", "--adjust", "sex", "--adjust", "region"]
RUNS = {
    "three groups": GROUPS,
    "three groups, weighted, in 10,000 clusters": [*GROUPS, "--weights", "wt", "--cluster", "who"],
}


def write_scored(path):
    random, names = np.random.default_rng(0), np.array(schwartz().level().names)
    texts = [argument.premise for argument in arguments("validation").values()]
    scores = np.load(RESULTS / "student" / "validation-scores.npy").astype(float)
    ours = [["ok", "; ".join(names[row > 0.4]), *(f"{s:.5f}" for s in row)] for row in scores]
    drawn = random.integers(len(texts), size=ROWS)
    about = {
        "party": random.choice(["Green", "Red", "Blue"], ROWS),
        "age": random.integers(18, 90, ROWS),
        "sex": random.choice(["f", "m"], ROWS),
        "region": random.choice(["north", "south", "east", "west"], ROWS),
        "wt": random.lognormal(0, 0.5, ROWS).round(3),
        "who": random.integers(ROWS // 10, size=ROWS),
    }
    # One group writes a little more, so that every comparison is also made at equal length.
    endings = np.where(about["party"] == "Green", " That is all.", "")
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow([*about, "text", "row", "status", "values", *names])
        for row, (text, ending, *cells) in enumerate(
            zip(drawn, endings, *about.values(), strict=True), 1
        ):
            writer.writerow([*cells, f"{row}: {texts[text]}{ending}", row, *ours[text]])


def seconds(command, table, options, environment=None, output="figures.csv"):
    words = [*command, "profile", table, *options, "-q", "-o", table.with_name(output)]

    def run():
        subprocess.run(words, check=True, env=environment)
        table.with_name(output).unlink()

    return min(timed(run) for _ in range(REPEATS))


if __name__ == "__main__":
    without_path = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        write_scored(table := Path(folder, "scored.csv"))
        for name, options in RUNS.items():
            found[name] = {
                "plain": seconds(AXIOLENS, table, options),
                "three_covariates": seconds(AXIOLENS, table, options + ADJUSTED),
                "report": seconds(AXIOLENS, table, options, output="report.html"),
            }
            if sys.argv[1:]:
                other = [sys.argv[1], "-m", "axiolens"]
                found[name]["first_release"] = seconds(other, table, options, without_path)
                found[name]["first_release_report"] = seconds(
                    other, table, options, without_path, "report.html"
                )
            print(name, found[name], flush=True)
    record("profile-speed", {"rows": ROWS, "seconds": found})
