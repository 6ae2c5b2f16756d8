"""How much of a text still reaches each layer of a trained label graph.

    python -m benchmarks.measure.graph_signal MODEL...

For 100 validation premises, it gives the share of each layer's units that are ever above zero, and
how far the label vectors differ between texts and between labels, as shares of their length.
"""

import json
import sys
from pathlib import Path

import torch

from axiolens.methods.loading import load_network
from axiolens.models.folder import ModelFolder
from axiolens.networks.hardware import Hardware
from axiolens.networks.scorer import TorchScorer
from benchmarks.shared import arguments, record


def spread(vectors, axis):
    """Of [texts, labels, width] vectors."""
    gaps = vectors - vectors.mean(axis, keepdim=True)
    return float(gaps.norm() / vectors.norm().clamp(min=1e-12))


def signal(folder, texts):
    network, seen = load_network(folder), {}

    def keep(name, vectors):
        seen.setdefault(name, []).append(vectors.float())

    network.layers[0].register_forward_pre_hook(lambda _, inputs: keep("encoder", inputs[0]))
    for number, layer in enumerate(network.layers, 1):
        layer.register_forward_hook(lambda _, __, out, n=number: keep(f"layer {n}", out.relu()))
    outputs, hardware = folder.network.architecture.outputs, Hardware.choose("cpu", "float32")
    TorchScorer(network, folder.layout(), outputs, hardware).logits(texts)
    return {
        name: {
            "live_units": float((vectors != 0).any(0).any(0).float().mean()),
            "between_texts": spread(vectors, 0),
            "between_labels": spread(vectors, 1),
        }
        for name, vectors in zip(seen, map(torch.cat, seen.values()), strict=True)
    }


if __name__ == "__main__":
    texts = list(arguments("validation").values())[::19]
    runs = {Path(model).name: signal(ModelFolder.open(model), texts) for model in sys.argv[1:]}
    record("graph-signal", {"texts": len(texts), "runs": runs})
    print(json.dumps(runs))
