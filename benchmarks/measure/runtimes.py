"""The default model's weights under other graphs and runtimes, beside the CPU's 8-bit limit.

pip install --no-deps openvino  # without its telemetry package
python -m benchmarks.measure.runtimes
"""

import json
import logging
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import openvino
from onnx import TensorProto, helper, numpy_helper

from axiolens.cores import usable_cores
from axiolens.models.decisions import sigmoid
from axiolens.models.folder import CONFIG, ONNX, ModelFolder
from axiolens.models.onnx_scorer import OnnxScorer, onnxruntime
from axiolens.training.output.export import export
from axiolens.training.recipe import read_recipe
from axiolens.training.start import start
from benchmarks.shared import arguments, record, timed

ROUNDS = 3


def matrix_rate(rows=256, inner=384, columns=1536, repeats=200):
    """8-bit operations a second on all cores, for a product whose numbers stay in the cache."""
    weights = numpy_helper.from_array(np.ones((inner, columns), np.int8), "b")
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["a", "b"], ["c"])],
        "product",
        [helper.make_tensor_value_info("a", TensorProto.UINT8, [rows, inner])],
        [helper.make_tensor_value_info("c", TensorProto.INT32, [rows, columns])],
        [weights],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    feeds = {"a": np.ones((rows, inner), np.uint8)}

    def multiply(_):
        for _ in range(repeats):
            session.run(None, feeds)

    with ThreadPoolExecutor(cores := usable_cores()) as pool:
        seconds = min(timed(lambda: list(pool.map(multiply, range(cores)))) for _ in range(8))
    return 2 * rows * inner * columns * repeats * cores / seconds


def operations(folder, texts):
    """In the matrix products of a plain encoder, without padding."""
    config, layout = json.loads(folder.part(CONFIG).read_text()), folder.layout()
    hidden, inner = config["hidden_size"], config["intermediate_size"]
    tokens = np.array([len(layout.input(w).ids) for parts in layout.windows(texts) for w in parts])
    layer = tokens * (8 * hidden**2 + 4 * hidden * inner) + 4 * tokens**2 * hidden
    return float(config["num_hidden_layers"] * layer.sum())


def exported(kind, folder, scratch):
    taxonomy = folder.manifest.taxonomy
    network = start(
        read_recipe("own-labels", []), taxonomy, [taxonomy.level(), taxonomy.fine], None
    )
    (scratch / kind).mkdir()
    export(network, kind, scratch / kind)
    return scratch / kind / ONNX


def by_onnxruntime(floats, folder, scratch):
    """Its transformer optimiser, then its dynamic quantisation: one scale for a whole batch."""
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    logging.disable(logging.WARNING)  # one for every tensor whose type it does not infer
    config = json.loads(folder.part(CONFIG).read_text())
    sizes = {"num_heads": config["num_attention_heads"], "hidden_size": config["hidden_size"]}
    fused = optimize_model(str(floats), "bert", opt_level=1, **sizes)
    extra = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantize_dynamic(fused.model, scratch / ONNX, per_channel=True, extra_options=extra)
    return scratch / ONNX


class OpenVinoScorer(OnnxScorer):
    """The same batches, each on a core of its own."""

    def __init__(self, path, layout, outputs):
        super().__init__(path, layout, outputs)
        settings = {"NUM_STREAMS": usable_cores(), "INFERENCE_PRECISION_HINT": "f32"}
        self._compiled = openvino.Core().compile_model(path, "CPU", settings)

    def run(self, batches):
        found, queue = {}, openvino.AsyncInferQueue(self._compiled)
        queue.set_callback(
            lambda done, at: found.update({at: done.get_output_tensor().data.copy()})
        )
        for position, feeds in enumerate(batches):
            queue.start_async({name: feeds[name] for name in self._inputs}, position)
        queue.wait_all()
        return [found[position] for position in range(len(batches))]


def compare(folder, texts, scratch):
    floats, rounded = (exported(kind, folder, scratch) for kind in ("onnx", "onnx-int8"))
    graphs = {
        "The shipped file": (OnnxScorer, folder.part(ONNX)),
        "As `onnx-int8` is exported": (OnnxScorer, rounded),
        "onnxruntime's optimiser and its 8 bits": (
            OnnxScorer,
            by_onnxruntime(floats, folder, scratch),
        ),
        "OpenVINO, on the shipped file": (OpenVinoScorer, folder.part(ONNX)),
        "OpenVINO, float32": (OpenVinoScorer, floats),
        "onnxruntime, float32": (OnnxScorer, floats),
    }
    figures, outputs = {}, folder.network.architecture.outputs
    exact = sigmoid(OnnxScorer(floats, folder.layout(), outputs).logits(texts[::8]))
    for name, (kind, path) in graphs.items():
        scorer = kind(path, folder.layout(), outputs)
        gap = np.abs(sigmoid(scorer.logits(texts[::8])) - exact).mean()
        seconds = min(timed(lambda s=scorer: s.logits(texts)) for _ in range(ROUNDS))
        figures[name] = {"arguments_a_second": len(texts) / seconds, "score_gap": float(gap)}
        print(name, figures[name], flush=True)
    return figures


if __name__ == "__main__":
    default, texts = ModelFolder.open("default"), list(arguments("validation").values())[::2]
    with tempfile.TemporaryDirectory() as scratch:
        found = compare(default, texts, Path(scratch))
    limit = len(texts) * (rate := matrix_rate()) / operations(default, texts)
    record("runtimes", {"graphs": found, "matrix_gops": rate / 1e9, "limit": limit})
