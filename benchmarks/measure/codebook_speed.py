"""How the time of `learn` grows, and how fast its model scores, in CPU seconds on one thread.

    python -m benchmarks.measure.codebook_speed

The encoder's time is the same for every text, so it is measured once. The fit's includes the
cross-validation and the learning curve. Beyond the set's size, its texts repeat under new names.
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from axiolens import Detector
from axiolens.learning import learn
from axiolens.learning.coded import as_read
from benchmarks.measure.codebook_sets import coded_set, encoder
from benchmarks.shared import record

SIZES, ROUNDS = (1000, 10_000), 3


def seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def fit(data, size, folder):
    coded, embedded = data.coded(data.draw(0))
    rows = np.arange(size) % len(coded)
    parts = {name: getattr(coded, name)[rows] for name in ("codes", "copies", "origins")}
    coded, embedded = (
        replace(coded, texts=list(map(str, range(size))), **parts),
        embedded.take(rows),
    )
    return seconds(
        lambda: learn.save(learn.fit(encoder(), data.codebook, coded, embedded), ("en",), folder)
    )


if __name__ == "__main__":
    data = coded_set("happy-moments")
    texts = [data.texts[row] for row in data.test]
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "model")
        learn.save(
            learn.fit(encoder(), data.codebook, *data.coded(data.draw(0, 1000))), ("en",), model
        )
        detectors = [Detector(name, threads=1) for name in ("default", model)]
        rounds = [
            [seconds(lambda d=d: list(d.detect_many(texts))) for d in detectors]
            for _ in range(ROUNDS)
        ]
        found = {
            "score_1000": dict(zip(("default", "learnt"), np.min(rounds, 0), strict=True)),
            "encode_1000": seconds(lambda: encoder().embed(as_read(texts, ("en",)))),
            "fit": {},
        }
        for size in SIZES:
            found["fit"][size] = fit(data, size, model)
            print(found, flush=True)
            record("codebook-speed", found)
