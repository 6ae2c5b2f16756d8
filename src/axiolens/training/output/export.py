"""Writing a network's files, and checking that they score as the network does."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import save

from axiolens.argument import Argument
from axiolens.errors import ModelError
from axiolens.files import scratch_folder, sha256
from axiolens.methods.loading import stored_weights
from axiolens.models.assembly import assemble, strip_weights
from axiolens.models.decisions import sigmoid
from axiolens.models.folder import CONFIG, GRAPH, ONNX, SAFETENSORS, TOKENIZER
from axiolens.models.manifest import Network
from axiolens.models.onnx_scorer import OnnxScorer
from axiolens.models.onnx_weights import quantised
from axiolens.models.store import base_weights
from axiolens.networks.hardware import Hardware
from axiolens.networks.lora import merge_adapters
from axiolens.networks.onnx_export import export_onnx
from axiolens.networks.scorer import TorchScorer
from axiolens.progress import Reporter
from axiolens.training.start import Start

_PROBES = (
    Argument("Why?"),
    Argument("A town that looks after its old people is a town worth living in."),
    Argument("Rules keep everyone safe.", "We should drop the speed limit", "against"),
    Argument(" ".join(["Each of us should be free to choose, and to bear the cost."] * 6)),
)
_MOST_MEAN_GAP = {"onnx": 1e-4, "onnx-int8": 0.03, "adapters": 0.03, "learnt": 0.03}
# An NLI head's logits lie far apart, so 8 bits move its scores more, by .02 on average, without
# making them less accurate. The few probes of a small taxonomy can show several times that.
_MOST_ROUNDED_NLI_GAP = 0.1
_KEPT = "Run the same command with --set export.format={}: any training is kept."
_ON_TORCH = _KEPT.format("safetensors")


def export(start: Start, kind: str, folder: Path) -> tuple[Network, dict[str, str]]:
    """Write the files; return the network as it is stored, and each file's hash."""
    network, description = start.network, start.description
    adapters = description.architecture.adapters
    # Adapters can stand alone only on a base model that can be fetched again.
    apart = adapters and start.on_base_model and kind in ("safetensors", "adapters")
    if apart:
        learnt = {n: p for n, p in network.named_parameters() if p.requires_grad or "lora_" in n}
        _save({n: p.detach().cpu().half() for n, p in learnt.items()}, folder)
    elif kind == "adapters":
        raise ModelError(f"These adapters do not lie on a published base model. {_ON_TORCH}")
    elif kind == "learnt":
        _save({n: torch.from_numpy(a) for n, a in quantised(_changed(start)).items()}, folder)
    else:
        merged = description.architecture.model_copy(update={"adapters": None})
        description = description.model_copy(update={"architecture": merged})
    merge_adapters(network.to("cpu", torch.float32))
    if kind in ("adapters", "learnt"):
        description = _export_graph(start, kind, folder)
    elif kind != "safetensors":
        _export_onnx(start, folder / ONNX, int8=kind == "onnx-int8")
        _check_scores(start, kind, folder / ONNX)
    elif not apart:
        _save({n: p.detach() for n, p in network.named_parameters()}, folder)
    start.backbone.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    config = {k: v for k, v in start.backbone.config.to_dict().items() if k != "_name_or_path"}
    (folder / CONFIG).write_text(json.dumps(config, indent=1, default=str), encoding="utf-8")
    return description, {file.name: sha256(file) for file in sorted(folder.iterdir())}


def _changed(start: Start) -> dict[str, NDArray[Any]]:
    """The weights that differ from the base model's, by this training or by its parent's."""
    earlier: set[str] = set()
    if parent := start.parent:
        if not parent.network.needs_base_model:
            raise ModelError(
                f"The frozen weights of {parent.path} are not its base model's. {_ON_TORCH}"
            )
        # An adapter has been folded into its matrix, and changed it unless it was still zero.
        stored = stored_weights(parent)
        earlier = {re.sub(r"\.lora_B\..*", ".weight", n) for n in stored if stored[n].any()}
    named = start.network.named_parameters()
    return {
        n: p.detach().float().cpu().numpy() for n, p in named if p.requires_grad or n in earlier
    }


def _save(weights: dict[str, torch.Tensor], folder: Path) -> None:
    (folder / SAFETENSORS).write_bytes(
        save(weights)
    )  # `save_file` would let only its owner read it


def _export_graph(start: Start, kind: str, folder: Path) -> Network:
    """The graph from which a plain install assembles the model, tried out as it would there."""
    description = start.description
    _export_onnx(start, folder / GRAPH, int8=False)
    strip_weights(folder / GRAPH, dict(start.network.named_parameters()))
    base = base_weights(description, Reporter())
    with scratch_folder() as scratch:
        parts = folder / GRAPH, folder / SAFETENSORS, base
        assemble(*parts, description.architecture.adapters, scratch / ONNX)
        _check_scores(start, kind, scratch / ONNX)
    return description.model_copy(update={"base_model_hash": sha256(base)})


def _export_onnx(start: Start, path: Path, *, int8: bool) -> None:
    layout = start.layout
    example = layout.feeds([layout.input(windows[0]) for windows in layout.windows(_PROBES[:3])])
    export_onnx(start.network, example, path, int8=int8)


def _check_scores(start: Start, kind: str, path: Path) -> None:
    layout, outputs = start.layout, start.description.architecture.outputs
    on_torch = TorchScorer(start.network, layout, outputs, Hardware.choose("cpu", "float32"))
    expected, found = on_torch.logits(_PROBES), OnnxScorer(path, layout, outputs).logits(_PROBES)
    rounded_nli = kind != "onnx" and start.description.architecture.nli_classes
    most = _MOST_ROUNDED_NLI_GAP if rounded_nli else _MOST_MEAN_GAP[kind]
    if not (gap := np.abs(sigmoid(found) - sigmoid(expected)).mean()) <= most:
        remedy = _KEPT.format("onnx") if kind == "onnx-int8" else _ON_TORCH
        raise ModelError(
            f"As {kind}, this network's scores are off by {gap:.4f} on average. {remedy}"
        )
