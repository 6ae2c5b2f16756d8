"""Arguments a second of each shipped model, beside the transformers pipeline, in one run.

python -m benchmarks.measure.speed
"""

import json
import random
import statistics
import subprocess
import sys
from pathlib import Path

import torch
import transformers

from axiolens import Detector
from axiolens.models.folder import ModelFolder
from benchmarks.shared import AXIOLENS, arguments, record, timed

SECONDS, PILOT = 10, 8


def rate(score, texts):
    """On as many texts as take about SECONDS, since the systems differ a hundredfold."""

    def rate_on(count):
        return count / timed(lambda: list(score(texts[:count])))

    rate_on(2)
    count = min(len(texts), max(PILOT, round(SECONDS * rate_on(PILOT))))
    return {"arguments": count, "arguments_a_second": rate_on(count)}


def pipeline_rate(backbone, texts):
    """The faster of two batch sizes. The head is untrained, which changes nothing in the time."""
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        backbone, num_labels=20, dtype=torch.float32
    )
    pipeline = transformers.pipeline(
        "text-classification", model, tokenizer=backbone, top_k=None, device="cpu"
    )
    pairs = [{"text": a.premise, "text_pair": f"{a.stance}: {a.conclusion}"} for a in texts]
    rates = [rate(lambda part, n=size: pipeline(part, batch_size=n), pairs) for size in (1, 8)]
    return max(rates, key=lambda found: found["arguments_a_second"])


def start_seconds(command):
    runs = [
        timed(lambda: subprocess.run(command, check=True, capture_output=True)) for _ in range(3)
    ]
    return statistics.median(runs)


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    texts = list(arguments("validation").values())
    random.Random(0).shuffle(texts)
    models = ["default", "accurate", "multilingual"]
    backbones = [ModelFolder.open("default").network.base_model, "FacebookAI/roberta-base"]
    figures = {
        "systems": {m: rate(Detector(m).detect_many, texts) for m in models},
        "pipeline": {Path(b).name: pipeline_rate(b, texts) for b in backbones},
        "cold_start_seconds": start_seconds([*AXIOLENS, "detect", "--text", "Be kind."]),
        "import_seconds": start_seconds([sys.executable, "-c", "import transformers, torch"]),
    }
    record("speed", figures)
    print(json.dumps(figures, indent=1))
