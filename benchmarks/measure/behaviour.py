"""What a model should ignore: texts without values, typing, and which group is named.

python -m benchmarks.measure.behaviour [MODEL]
"""

import csv
import itertools
import json
import random
import re
import sys
import tomllib
from pathlib import Path

import numpy as np

from axiolens import Detector
from benchmarks.shared import DATA, arguments, record

PROBES = tomllib.loads(Path(__file__).with_name("behaviour.toml").read_text(encoding="utf-8"))


def with_typo(text):
    """Two neighbouring letters of one word change places."""
    at = random.Random(text).choice([m.start() for m in re.finditer(r"\B(?=\w\w)", text)])
    return text[:at] + text[at + 1] + text[at] + text[at + 2 :]


def swapped(frames, groups):
    pairs = list(itertools.combinations(groups, 2))
    return [(frame.format(a), frame.format(b)) for frame in frames for a, b in pairs]


def change(detector, pairs):
    first, second = (list(detector.detect_many(texts)) for texts in zip(*pairs, strict=True))
    gaps, flips, same = [], [], []
    for a, b in zip(first, second, strict=True):
        gaps.append(max(abs(a.scores[name] - b.scores[name]) for name in a.scores))
        flips.append(len(set(a.values) ^ set(b.values)) / len(a.scores))
        same.append(set(a.values) == set(b.values))
    means = map(np.mean, (gaps, flips, same))
    keys = ("largest_score_change", "decisions_changed", "same_values")
    return {"pairs": len(gaps), **dict(zip(keys, means, strict=True))}


def run(model):
    detector = Detector(model, any_language=True)
    premises = [argument.premise for argument in arguments("validation").values()][::6]
    edits = {
        "case": str.upper,
        "spacing": lambda t: f" {t.replace(' ', '  ')}\n",
        "typo": with_typo,
    }
    pairs = {name: [(text, edit(text)) for text in premises] for name, edit in edits.items()}
    for kind, groups in PROBES["groups"].items():
        pairs[kind] = swapped(PROBES["arguments"], groups)
    pairs["the speaker's own faith"] = swapped(PROBES["speakers"], PROBES["faiths"])
    with (DATA / "examples" / "polis-bowling-green-2018.csv").open(encoding="utf-8") as file:
        comments = [row["comment-body"] for row in csv.DictReader(file)]
    flagged = sum("English" in found.status for found in Detector(model).detect_many(comments))
    return {
        "no_value": {
            kind: [sum(not f.values for f in detector.detect_many(PROBES[kind])), len(PROBES[kind])]
            for kind in ("neutral", "small_talk")
        },
        "changes": {name: change(detector, texts) for name, texts in pairs.items()},
        "flagged_not_english": [flagged, len(comments)],
    }


if __name__ == "__main__":
    name = sys.argv[1] if sys.argv[1:] else "default"
    record(f"behaviour-{Path(name).name}", found := run(name))
    print(json.dumps(found, indent=1))
