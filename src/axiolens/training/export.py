"""Writing a network's files, and checking that they score as the network does."""

import json
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file

from axiolens.argument import Argument
from axiolens.errors import ModelError
from axiolens.files import sha256
from axiolens.models.decisions import sigmoid
from axiolens.models.folder import CONFIG, ONNX, SAFETENSORS, TOKENIZER
from axiolens.models.manifest import Network
from axiolens.models.onnx_scorer import OnnxScorer
from axiolens.networks.hardware import Hardware
from axiolens.networks.lora import merge_adapters
from axiolens.networks.onnx_export import export_onnx
from axiolens.networks.scorer import TorchScorer
from axiolens.training.start import Start

_PROBES = (
    Argument("Why?"),
    Argument("A town that looks after its old people is a town worth living in."),
    Argument("Rules keep everyone safe.", "We should drop the speed limit", "against"),
    Argument(" ".join(["Each of us should be free to choose, and to bear the cost."] * 6)),
)
_MOST_MEAN_GAP = {"onnx": 1e-4, "onnx-int8": 0.03}


def export(start: Start, kind: str, folder: Path) -> tuple[Network, dict[str, str]]:
    """Write the files; return the network as it is stored, and each file's hash."""
    network, description = start.network, start.description
    # Adapters can stand alone only on a base model that can be fetched again.
    if not (kind == "safetensors" and description.architecture.adapters and start.on_base_model):
        merge_adapters(network.to("cpu", torch.float32))
        merged = description.architecture.model_copy(update={"adapters": None})
        description = description.model_copy(update={"architecture": merged})
    if kind != "safetensors":
        _export_onnx(start, kind, folder / ONNX)
    elif description.architecture.adapters:
        learnt = {n: p for n, p in network.named_parameters() if p.requires_grad or "lora_" in n}
        save_file({n: p.detach().cpu().half() for n, p in learnt.items()}, folder / SAFETENSORS)
    else:
        save_file({n: p.detach() for n, p in network.named_parameters()}, folder / SAFETENSORS)
    start.backbone.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    config = {k: v for k, v in start.backbone.config.to_dict().items() if k != "_name_or_path"}
    (folder / CONFIG).write_text(json.dumps(config, indent=1, default=str), encoding="utf-8")
    return description, {file.name: sha256(file) for file in sorted(folder.iterdir())}


def _export_onnx(start: Start, kind: str, path: Path) -> None:
    layout, outputs = start.layout, start.description.architecture.outputs
    on_torch = TorchScorer(start.network, layout, outputs, Hardware.choose("cpu", "float32"))
    expected = on_torch.logits(_PROBES)
    example = layout.feeds([layout.input(windows[0]) for windows in layout.windows(_PROBES[:3])])
    export_onnx(start.network, example, path, int8=kind == "onnx-int8")
    found = OnnxScorer(path, layout, outputs).logits(_PROBES)
    if not (gap := np.abs(sigmoid(found) - sigmoid(expected)).mean()) <= _MOST_MEAN_GAP[kind]:
        raise ModelError(
            f"As {kind}, this network's scores are off by {gap:.4f} on average. Run the same "
            "command with --set export.format=safetensors: the training is kept."
        )
