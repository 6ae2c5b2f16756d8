"""A network as one ONNX file, in which every weight keeps its name."""

import logging
import warnings
from pathlib import Path

import onnx
import torch
from onnxscript import ir, optimizer
from torch import nn

from axiolens.models.layouts import Feeds
from axiolens.models.onnx_weights import quantise
from axiolens.networks.backbone import unfuse_attention
from axiolens.networks.scorer import tensors

_OPSET = 20


def export_onnx(network: nn.Module, example: Feeds, path: Path, *, int8: bool) -> None:
    """`example` needs two inputs or more, one of them padded, for the shapes to stay free."""
    network.to("cpu", torch.float32).eval()
    unfuse_attention(network)  # the fused kind exports with NaN guards
    free = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    logging.getLogger("onnxscript").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network,
            kwargs=tensors(example, torch.device("cpu")),
            dynamic_shapes=dict.fromkeys(example, free),
            output_names=["logits"],
            opset_version=_OPSET,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    weights = set(network.state_dict())

    def should_fold(node: ir.Node) -> bool | None:
        """Folding would give a weight a new name. onnxruntime does it on loading instead."""
        return False if any(value and value.name in weights for value in node.inputs) else None

    optimizer.fold_constants(program.model, should_fold=should_fold)
    optimizer.remove_unused_nodes(program.model)
    model = program.model_proto
    graph = model.graph
    # The exporter's notes hold stack traces, with the paths of the machine that ran it.
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        part.ClearField("metadata_props")
    graph.ClearField("value_info")
    if int8:
        quantise(model, weights)
    onnx.save(model, path)
