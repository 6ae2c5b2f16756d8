"""A runnable 8-bit model from three parts, without torch: a graph, learnt and base weights.

The graph is the network's ONNX export without the numbers of its weights, which keep their names.
The learnt weights replace the base model's of the same name, or are adapters that add to them.
"""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

from axiolens.errors import ModelError
from axiolens.models.architecture import Adapters
from axiolens.models.onnx_weights import quantise, widened

_OLD_NAMES = {"LayerNorm.weight": "LayerNorm.gamma", "LayerNorm.bias": "LayerNorm.beta"}


def strip_weights(path: Path, weights: Collection[str]) -> None:
    """Turn an exported float32 model into its graph, in place."""
    model = onnx.load(path)
    for tensor in model.graph.initializer:
        if tensor.name in weights:
            tensor.ClearField("raw_data")
    onnx.save(model, path)


def assemble(
    graph: Path, learnt: Path, base: Path, adapters: Adapters | None, target: Path
) -> None:
    """Merge and round one matrix at a time, so that the float32 model is never whole in memory."""
    model = onnx.load(graph)
    wanted = {t.name for t in model.graph.initializer if not t.raw_data and all(t.dims)}
    ours = widened(load_file(learnt))
    with safe_open(base, "numpy") as theirs:
        their_names = set(theirs.keys())

        def own(name: str) -> NDArray[Any]:
            return np.asarray(ours[name], np.float32)

        def merged(name: str) -> NDArray[Any]:
            if name in ours:
                return own(name)
            weights = np.asarray(theirs.get_tensor(_in_base(name, their_names)), np.float32)
            module = name.removesuffix(".weight")
            if not adapters or (down := f"{module}.lora_A.default.weight") not in ours:
                return weights
            # W + (alpha / rank) B A (Hu et al. 2021)
            update = own(f"{module}.lora_B.default.weight") @ own(down)
            return np.asarray(weights + adapters.alpha / adapters.rank * update, np.float32)

        quantise(model, wanted, merged)
    target.write_bytes(model.SerializeToString())


def _in_base(name: str, names: Collection[str]) -> str:
    """A base model's file may put its family before each name, as in `roberta.embeddings`."""
    bare = name.removeprefix("encoder.")
    spellings = [bare, *(bare.replace(new, old) for new, old in _OLD_NAMES.items())]
    for stored in sorted(names, key=len):
        if stored in spellings or stored.partition(".")[2] in spellings:
            return stored
    raise ModelError(f"The base model has no weights named {bare!r}.")
