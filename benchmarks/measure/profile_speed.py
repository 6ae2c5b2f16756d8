"""Processor time and memory of `profile`, with its report, and of `aggregate`, on 100,000 rows.

python -m benchmarks.measure.profile_speed
"""

import csv
import tempfile
from pathlib import Path

import numpy as np

from axiolens.taxonomy import schwartz
from benchmarks.shared import AXIOLENS, RESULTS, arguments, cost_of, record

ROWS, REPEATS = 100_000, 2
GROUPS = ["--by", "party"]
ADJUSTED = ["--adjust", "age", "--adjust", "sex", "--adjust", "region"]
RUNS = {
    "three groups": GROUPS,
    "three groups crossed with four": [*GROUPS, "--by", "region"],
    "three groups and three covariates": GROUPS + ADJUSTED,
    "three groups, weighted, in 10,000 clusters": [*GROUPS, "--weights", "wt", "--cluster", "who"],
}


def write_scored(path):
    random, names = np.random.default_rng(0), np.array(schwartz().level().names)
    texts = [argument.premise for argument in arguments("validation").values()]
    scores = np.load(RESULTS / "default" / "validation-scores.npy").astype(float)
    opposed = (random.random(scores.shape) < 0.01) & (scores <= 0.4)
    ours = [
        ["ok", "; ".join(names[row > 0.4]), "; ".join(names[against]), *(f"{s:.5f}" for s in row)]
        for row, against in zip(scores, opposed, strict=True)
    ]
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
        writer.writerow([*about, "text", "row", "status", "values", "opposed", *names])
        for row, (text, ending, *cells) in enumerate(
            zip(drawn, endings, *about.values(), strict=True), 1
        ):
            writer.writerow([*cells, f"{row}: {texts[text]}{ending}", row, *ours[text]])


if __name__ == "__main__":
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        write_scored(table := Path(folder, "scored.csv"))
        for name, options in RUNS.items():
            command = [*AXIOLENS, "profile", table, *options, "-q", "-o", Path(folder, "r.html")]
            costs = [cost_of(command) for _ in range(REPEATS)]
            found[name] = min(costs, key=lambda cost: cost["processor_seconds"])
            print(name, found[name], flush=True)
        summed = Path(folder, "respondents.csv")
        command = [*AXIOLENS, "aggregate", table, "--by", "who", "-q", "-o", summed]
        found["`aggregate`, to 10,000 respondents"] = cost_of(command)
    record("profile-speed", {"rows": ROWS, "runs": found})
