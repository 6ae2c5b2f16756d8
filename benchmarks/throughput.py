"""Arguments a second of each system on this CPU, on validation with stance and conclusion.

    python benchmarks/throughput.py MODEL...

A model is a shipped one's name or a folder, named like its folder in results/.
"""

import random
import sys
from pathlib import Path

from shared import arguments, record, timed

from axiolens import Detector
from axiolens.models.folder import ModelFolder

SECONDS, PILOT = 15, 8


def rate(model, texts):
    """On as many texts as take about SECONDS, since the systems differ a thousandfold."""
    detector = Detector(model)

    def rate_on(count):
        return len(texts[:count]) / timed(lambda: list(detector.detect_many(texts[:count])))

    rate_on(2)
    count = min(len(texts), max(PILOT, round(SECONDS * rate_on(PILOT))))
    runtime = ModelFolder.open(model).members()[0].manifest.runtime
    return {"runtime": runtime, "arguments": count, "arguments_a_second": rate_on(count)}


if __name__ == "__main__":
    texts = list(arguments("validation").values())
    random.Random(0).shuffle(texts)
    rates = {}
    for model in sys.argv[1:]:
        rates[Path(model).name] = rate(model, texts)
        print(model, rates[Path(model).name], flush=True)
    record("throughput", {"systems": rates})
