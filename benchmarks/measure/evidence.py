"""Is the default model's evidence faithful? Delete it, and ask a different model.

python -m benchmarks.measure.evidence JUDGE
"""

import json
import random
import re
import sys
from pathlib import Path

import numpy as np
from scipy import stats

from axiolens import Detector
from axiolens.sources.dispatch import read_table
from benchmarks.shared import DATA, arguments, record


def without(text, spans):
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + text[end:]
    return text


def drops(texts, kind, judge):
    """How far the judge's score for each text's strongest value falls."""
    chance, values, versions = random.Random(0), [], []
    for text, found in zip(texts, Detector().detect_many(texts, evidence=kind), strict=True):
        if found.values:
            evidence = found.evidence[found.values[0]][: 1 if kind == "passages" else None]
            spans = [(span.start, span.end) for span in evidence]
            words = [word.span() for word in re.finditer(r"\w+(?:['\u2019-]\w+)*", text)]
            count = sum(any(a <= start < b for a, b in spans) for start, _ in words)
            if 0 < count < len(words):
                values.append(found.values[0])
                versions += [text, without(text, spans), without(text, chance.sample(words, count))]
    judged = [found.scores[values[i // 3]] for i, found in enumerate(judge.detect_many(versions))]
    whole, evidence, chance = np.reshape(judged, (-1, 3)).T
    return {
        "texts": len(values),
        "evidence": np.mean(whole - evidence),
        "random_words": np.mean(whole - chance),
        "lead_interval": list(stats.ttest_rel(chance, evidence).confidence_interval()),
    }


if __name__ == "__main__":
    judge = Detector(sys.argv[1], any_language=True, score_non_answers=True)
    premises = [argument.premise for argument in arguments("validation").values()][::12]
    table = read_table(DATA / "examples" / "sotu-2000-2021.csv")
    speeches = " ".join(row[table.columns.index("text")] for row in table.rows())
    excerpts = re.findall(r".{1500,}?\.\s", speeches, re.DOTALL)[::8]
    found = {
        "words": drops(premises, "words", judge),
        "passages": drops(excerpts, "passages", judge),
    }
    record("evidence", {"judge": Path(sys.argv[1]).name, **found})
    print(json.dumps(found, indent=1))
