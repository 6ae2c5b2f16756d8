"""A BERT encoder as an ONNX graph, built from its published weights without torch."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from axiolens.models.onnx_weights import quantise

_OPSET, _IR_VERSION = 20, 9
IDS, WORD_TABLE, WORDS, POOLED = "input_ids", "word_table", "words", "pooled"


class Graph:
    """Adds nodes to a model. An array among a node's inputs becomes an initializer."""

    def __init__(self, model: onnx.ModelProto, prefix: str, floats: type = np.float32) -> None:
        self.model, self._prefix, self._floats = model, prefix, floats

    def add(self, kind: str, *inputs: Any, name: str = "", **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self.constant(one) for one in inputs]
        output = name or f"{self._prefix}.{len(self.model.graph.node)}"
        self.model.graph.node.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def constant(self, numbers: Any, name: str = "") -> str:
        array = np.asarray(numbers)
        array = array.astype(self._floats if array.dtype.kind == "f" else np.int64)
        name = name or f"{self._prefix}.constant.{len(self.model.graph.initializer)}"
        self.model.graph.initializer.append(numpy_helper.from_array(array, name))
        return name

    def set_output(self, name: str, width: int) -> None:
        output = helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", width])
        self.model.graph.ClearField("output")
        self.model.graph.output.append(output)


def bert_graph(config: Mapping[str, Any], weight: Callable[[str], NDArray[Any]]) -> onnx.ModelProto:
    """The encoder of Devlin et al. (2019) in 8 bits, from [batch, tokens] ids.

    Its output `POOLED` joins two unit vectors: the mean of the last layer's states, which holds a
    text's meaning, and that of the middle layer's, which holds more of its wording.
    It has no attention mask, because only inputs of one length ever share a batch.
    """
    ids = helper.make_tensor_value_info(IDS, TensorProto.INT64, ["batch", "tokens"])
    model = helper.make_model(
        helper.make_graph([], "encoder", [ids], []),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
    )
    graph, heads = Graph(model, "encoder"), config["num_attention_heads"]
    size = config["hidden_size"] // heads
    matrices = set()

    def matrix(numbers: NDArray[Any], name: str = "") -> str:
        matrices.add(name := graph.constant(numbers, name))
        return name

    def linear(x: str, name: str, scale: float = 1, bias: Any = None) -> str:
        weights = graph.add("Transpose", matrix(scale * weight(f"{name}.weight")))
        product = graph.add("MatMul", x, weights)
        return product if bias is None else graph.add("Add", product, scale * bias)

    def dense(x: str, name: str, scale: float = 1) -> str:
        return linear(x, name, scale, weight(f"{name}.bias"))

    def normalised(x: str, rest: str, name: str) -> str:
        parts = graph.add("Add", x, rest), weight(f"{name}.weight"), weight(f"{name}.bias")
        return graph.add("LayerNormalization", *parts, epsilon=config["layer_norm_eps"])

    def by_head(x: str, *order: int) -> str:
        return graph.add("Transpose", graph.add("Reshape", x, [0, 0, heads, size]), perm=order)

    def attention(x: str, name: str) -> str:
        # A key's bias cancels in the softmax, and a value's passes through it unchanged.
        query = by_head(dense(x, f"{name}.self.query", size**-0.5), 0, 2, 1, 3)
        key = by_head(linear(x, f"{name}.self.key"), 0, 2, 3, 1)
        value = by_head(linear(x, f"{name}.self.value"), 0, 2, 1, 3)
        mixed = graph.add("MatMul", graph.add("Softmax", graph.add("MatMul", query, key)), value)
        joined = graph.add("Reshape", graph.add("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, -1])
        out = f"{name}.output.dense"
        passed = weight(f"{out}.weight") @ weight(f"{name}.self.value.bias")
        return linear(joined, out, bias=weight(f"{out}.bias") + passed)

    # The word vectors are centred, so that they can be compared. The positions make up for it.
    words = weight("embeddings.word_embeddings.weight")
    centre = words.mean(0)
    places = weight("embeddings.position_embeddings.weight") + centre
    places += weight("embeddings.token_type_embeddings.weight")[0]
    x = normalised(
        graph.add("Gather", matrix(words - centre, WORD_TABLE), IDS, name=WORDS),
        graph.add("Slice", places, [0], graph.add("Shape", IDS, start=1)),
        "embeddings.LayerNorm",
    )
    states = [x]
    for layer in (f"encoder.layer.{n}" for n in range(config["num_hidden_layers"])):
        x = normalised(attention(x, f"{layer}.attention"), x, f"{layer}.attention.output.LayerNorm")
        wide = graph.add("Gelu", dense(x, f"{layer}.intermediate.dense"))
        x = normalised(dense(wide, f"{layer}.output.dense"), x, f"{layer}.output.LayerNorm")
        states.append(x)
    # A product sums the tokens, since ReduceMean's order of summing depends on the batch.
    one = numpy_helper.from_array(np.ones(1, np.float32))
    ones = graph.add("ConstantOfShape", graph.add("Shape", IDS), value=one)
    ones = graph.add("Unsqueeze", ones, [1])
    sums = [graph.add("MatMul", ones, layer) for layer in (x, states[len(states) // 2])]
    units = [graph.add("LpNormalization", graph.add("Squeeze", total, [1])) for total in sums]
    graph.set_output(graph.add("Concat", *units, axis=1, name=POOLED), 2 * config["hidden_size"])
    quantise(model, matrices)
    return model
