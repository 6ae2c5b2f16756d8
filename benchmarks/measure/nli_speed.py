"""An NLI model's speed beside the transformers zero-shot pipeline, on the same weights and pairs.

python -m benchmarks.measure.nli_speed
"""

import json
import tempfile
from pathlib import Path

import torch
import transformers

from axiolens import Detector
from axiolens.models.folder import ModelFolder
from axiolens.progress import Reporter
from axiolens.training.recipe import read_recipe
from axiolens.training.train import train
from benchmarks.shared import arguments, record, timed


def own_rate(folder, premises):
    detector = Detector(folder)
    detector.detect(premises[0])
    return len(premises) / timed(lambda: list(detector.detect_many(premises)))


def pipeline_rate(network, premises, batch_size):
    pipeline = transformers.pipeline(
        "zero-shot-classification", network.base_model, device="cpu", dtype=torch.float32
    )
    options = {
        "candidate_labels": list(network.layout.labels),
        "hypothesis_template": "{}",
        "multi_label": True,
        "batch_size": batch_size,
    }
    pipeline(premises[0], **options)
    return len(premises) / timed(lambda: pipeline(premises, **options))


if __name__ == "__main__":
    premises = [argument.premise for argument in arguments("validation").values()][::40]
    with tempfile.TemporaryDirectory() as scratch:
        folders = {kind: Path(scratch, kind) for kind in ("onnx", "onnx-int8")}
        for kind, folder in folders.items():
            settings = [f"export.format={kind}", "nli.controls=[]"]  # the pipeline has none
            train(read_recipe("zero-shot", settings), None, folder, Reporter())
        network = ModelFolder.open(folders["onnx"]).network
        figures = {
            "backbone": network.base_model,
            "premises": len(premises),
            "axiolens": {kind: own_rate(folder, premises) for kind, folder in folders.items()},
            "pipeline": {str(size): pipeline_rate(network, premises, size) for size in (1, 20)},
        }
    record("nli-speed", figures)
    print(json.dumps(figures, indent=1))
