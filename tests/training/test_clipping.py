"""A network with an activation limit is exported with fixed 8-bit scales."""

import numpy as np
import onnx
import pytest
import tiny

from axiolens import Argument
from axiolens.detection.loading import load_scorer
from axiolens.methods.loading import torch_scorers
from axiolens.models import onnx_weights
from axiolens.models.folder import ModelFolder
from axiolens.models.store import onnx_file
from axiolens.progress import Reporter

TEXTS = [Argument(f"we should think about the {cue} now") for cue in tiny.CUES.values()]
KINDS = {"onnx-int8": {}, "adapters": {"lora.rank": 4}}


@pytest.mark.parametrize("kind", KINDS)
def test_rounding_on_fixed_scales_does_the_clipping(tmp_path, bert, labelled, monkeypatch, kind):
    monkeypatch.setattr(onnx_weights, "_LEAST_NUMBERS", 32 * 32)
    changes = {"activation_limit": 0.5, "export.format": kind, "training.epochs": 2}
    tiny.train(bert, labelled, tmp_path / "m", changes | KINDS[kind])
    folder = ModelFolder.open(tmp_path / "m")

    nodes = onnx.load(onnx_file(folder, Reporter(quiet=True))).graph.node
    kinds = [node.op_type for node in nodes]
    assert kinds.count("MatMulIntegerToFloat") == 2 * 6
    assert kinds.count("QuantizeLinear") == 2 * 4  # query, key and value share one
    assert "ReduceMax" not in kinds

    exported, (on_torch,) = load_scorer(folder).logits(TEXTS), torch_scorers([folder], "cpu")
    gap = np.abs(exported - on_torch.logits(TEXTS)).mean()
    for module in on_torch.network.modules():
        module._forward_pre_hooks.clear()
    assert gap < 0.02 < np.abs(exported - on_torch.logits(TEXTS)).mean()


def test_a_model_keeps_the_limit_of_the_one_that_it_starts_from(tmp_path, bert, labelled):
    tiny.train(bert, labelled, tmp_path / "first", {"activation_limit": 2, "training.epochs": 1})
    child = tiny.train(tmp_path / "first", labelled, tmp_path / "second", {"training.epochs": 1})
    assert child.network.architecture.activation_limit == 2
