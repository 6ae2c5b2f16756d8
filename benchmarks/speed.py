"""The default model's speed on validation, beside references from the same run.

python benchmarks/speed.py
"""

import json
import statistics
import subprocess
import sys

import torch
import transformers
from shared import AXIOLENS, arguments, record, timed

from axiolens import Detector
from axiolens.models.folder import ModelFolder


def pipeline_rate(backbone, texts, batch_size):
    """The head is untrained, which changes nothing about the time."""
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        backbone, num_labels=20, dtype=torch.float32
    )
    pipeline = transformers.pipeline(
        "text-classification", model, tokenizer=backbone, top_k=None, device="cpu"
    )
    pairs = [{"text": a.premise, "text_pair": f"{a.stance}: {a.conclusion}"} for a in texts]
    pipeline(pairs[:4])
    return len(pairs) / timed(lambda: pipeline(pairs, batch_size=batch_size))


def start_seconds(command):
    runs = [
        timed(lambda: subprocess.run(command, check=True, capture_output=True)) for _ in range(3)
    ]
    return statistics.median(runs)


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    texts = list(arguments("validation").values())
    detector, folder = Detector(), ModelFolder.open("default")
    seconds = statistics.median(timed(lambda: list(detector.detect_many(texts))) for _ in range(3))
    backbones = {"same": folder.network.base_model, "roberta-base": "FacebookAI/roberta-base"}
    samples = {"same": texts[::3], "roberta-base": texts[::12]}
    figures = {
        "arguments_a_second": len(texts) / seconds,
        "pipeline": {
            name: {str(size): pipeline_rate(backbone, samples[name], size) for size in (1, 32)}
            for name, backbone in backbones.items()
        },
        "cold_start_seconds": start_seconds([*AXIOLENS, "detect", "--text", "Be kind."]),
        "import_seconds": start_seconds([sys.executable, "-c", "import transformers, torch"]),
    }
    record("speed", figures)
    print(json.dumps(figures, indent=1))
