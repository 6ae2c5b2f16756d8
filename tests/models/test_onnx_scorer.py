import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from axiolens import Argument
from axiolens.detection.loading import load_scorer
from axiolens.models import onnx_scorer
from axiolens.models.folder import ModelFolder
from axiolens.models.onnx_weights import quantise, quantised


def test_the_chosen_8_bit_instruction_scores_like_the_exact_one(monkeypatch):
    folder, texts = ModelFolder.open("default"), [Argument("We owe our children a living planet.")]
    chosen = load_scorer(folder).logits(texts)
    monkeypatch.setattr(onnx_scorer, "quick_products_overflow", lambda: True)
    monkeypatch.setattr(onnx_scorer, "NO_OVERFLOW", "a mark that no graph has")
    np.testing.assert_allclose(chosen, load_scorer(folder).logits(texts), atol=1e-4)


def test_no_pair_of_codes_can_overflow_16_bits():
    matrix = np.random.default_rng(0).normal(size=(256, 257)).astype(np.float32)
    matrix[0, :2] = matrix[1, 2:4] = 9
    matrix[2, :2] = 63.5, 64.5
    codes = quantised({"weight": matrix})["weight.int8"].astype(int)
    assert np.abs(codes[:, :-1:2] + codes[:, 1::2]).max() * 255 == 128 * 255 < 2**15


@pytest.mark.parametrize("marked", [True, False])
def test_only_an_older_graph_takes_the_slower_instruction(tmp_path, monkeypatch, marked):
    nodes = [
        helper.make_node("Transpose", ["w"], ["t"]),
        helper.make_node("MatMul", ["x", "t"], ["y"]),
    ]
    x, y = (helper.make_tensor_value_info(n, TensorProto.FLOAT, [1, 256]) for n in "xy")
    weights = numpy_helper.from_array(np.ones((256, 256), np.float32), "w")
    graph = helper.make_graph(nodes, "sums", [x], [y], [weights])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    quantise(model, {"w"})
    if not marked:
        model.ClearField("metadata_props")
    onnx.save(model, tmp_path / "model.onnx")
    made, session = [], onnx_scorer._session
    monkeypatch.setattr(onnx_scorer, "quick_products_overflow", lambda: True)
    monkeypatch.setattr(
        onnx_scorer,
        "_session",
        lambda path, exact: made.append(exact) or session(path, exact=exact),
    )
    scorer = onnx_scorer.OnnxScorer(
        tmp_path / "model.onnx", ModelFolder.open("default").layout(), 1
    )
    assert made[-1] is not marked
    (sums,) = scorer.run([{"x": np.ones((1, 256), np.float32)}])
    np.testing.assert_allclose(sums, 256, rtol=1e-5)
