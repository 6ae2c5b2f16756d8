"""8-bit weights and arithmetic in an ONNX graph, and the way back to a network's weights.

Each row of a matrix has its own scale. Activations that the network clips have a fixed scale, and
others have one for each token. Ordinary dynamic quantisation takes one scale for the whole batch,
which lets one text change another's scores.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from axiolens.models.onnx_scorer import NO_OVERFLOW

_LARGEST_PAIR = 128  # times the largest activation, 255, it is below 2**15
_LEAST_NUMBERS = 2**16  # smaller matrices save nothing worth their rounding
_ROWS, _COLUMNS, _SCALES, _ZEROS = ".int8", ".int8_transposed", ".scales", ".zero_points"
_GELU_DEPTH = 0.17  # no output of GELU lies further below zero
_CONSTANTS = {
    "int8.step": np.array(1 / 127, np.float32),
    "int8.one": np.array(1, np.float32),
    "int8.gelu_depth": np.array(_GELU_DEPTH, np.float32),
    "int8.tiny": np.array(1e-12, np.float32),
    "int8.zero_point": np.array(128, np.uint8),
    "int8.last_axis": np.array([-1]),
}


def quantise(
    model: onnx.ModelProto,
    weights: Collection[str],
    source: Callable[[str], NDArray[Any]] | None = None,
) -> None:
    """Turn large embedding tables and linear maps to 8 bits, in place.

    Args:
        model: A float32 export.
        weights: The names of its initializers that are the network's weights.
        source: Gives each of those by its name, if the model does not hold their numbers.
    """
    graph = model.graph
    readers = defaultdict(list)
    for node in graph.node:
        for name in node.input:
            readers[name].append(node)
    stored: dict[str, Any] = dict(_CONSTANTS)
    for tensor in graph.initializer:
        name = tensor.name
        array = source(name) if source and name in weights else numpy_helper.to_array(tensor)
        kinds = {reader.op_type for reader in readers[name]}
        table = kinds == {"Gather"}
        linear = kinds == {"Transpose"} and all(
            user.op_type == "MatMul" and user.input[1] == reader.output[0]
            for reader in readers[name]
            for user in readers[reader.output[0]]
        )
        if name in weights and array.size >= _LEAST_NUMBERS and (table or linear):
            codes, stored[name + _SCALES] = _rounded(array, in_pairs=not table)
            stored[name + (_ROWS if table else _COLUMNS)] = codes if table else codes.T
        else:
            stored[name] = array
    nodes = _Rewriter(stored, readers).rewrite(graph.node)
    needed = {output.name for output in graph.output}
    for node in reversed(nodes):
        needed.update(() if needed.isdisjoint(node.output) else node.input)
    graph.ClearField("initializer")
    graph.initializer.extend(numpy_helper.from_array(stored[n], n) for n in stored if n in needed)
    graph.ClearField("node")
    graph.node.extend(node for node in nodes if not needed.isdisjoint(node.output))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    model.metadata_props.add(key=NO_OVERFLOW, value="true")


def with_zero_points(path: Path) -> bytes:
    """The model, with the zero points of each integer product's weights spelt out."""
    model = onnx.load(path)
    widths = {tensor.name: tensor.dims[-1] for tensor in model.graph.initializer if tensor.dims}
    for node in model.graph.node:
        if node.op_type == "MatMulIntegerToFloat":
            zeros = np.zeros(widths[node.input[1]], np.int8)
            node.input[5:6] = [node.output[0] + _ZEROS]
            model.graph.initializer.append(numpy_helper.from_array(zeros, node.input[5]))
    serialised: bytes = model.SerializeToString()
    return serialised


def read_weights(path: Path) -> dict[str, NDArray[Any]]:
    """Every named array in an exported file, in float32 again."""
    return widened({t.name: numpy_helper.to_array(t) for t in onnx.load(path).graph.initializer})


def quantised(weights: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """With the large matrices in 8 bits. `quantise` later rounds them to the very same codes."""
    arrays = {}
    for name, array in weights.items():
        if array.ndim == 2 and array.size >= _LEAST_NUMBERS:
            in_pairs = "embed" not in name
            arrays[name + _ROWS], arrays[name + _SCALES] = _rounded(array, in_pairs=in_pairs)
        else:
            arrays[name] = array
    return arrays


def widened(stored: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """The arrays, and each 8-bit matrix among them in float32 under its own name."""
    arrays = dict(stored)
    for name in [n.removesuffix(_SCALES) for n in arrays if n.endswith(_SCALES)]:
        codes = arrays[name + _ROWS] if name + _ROWS in arrays else arrays[name + _COLUMNS].T
        arrays[name] = codes * arrays[name + _SCALES][:, None]
    return arrays


def _rounded(matrix: NDArray[Any], *, in_pairs: bool) -> tuple[NDArray[np.int8], NDArray[Any]]:
    """The codes, and each row's scale.

    Without VNNI, x86's quickest 8-bit instruction adds each pair of neighbouring products in 16
    bits. They fit whatever the activations are, if no pair of codes adds up to more than 128.
    """
    scales = np.abs(matrix).max(1).clip(min=1e-12) / 127
    if in_pairs:
        sums = matrix[:, :-1:2] + matrix[:, 1::2]
        scales = np.maximum(scales, np.abs(sums).max(1, initial=0) / _LARGEST_PAIR)
    codes = np.round(matrix / scales[:, None]).astype(np.int8)
    if in_pairs:  # two halves may both have been rounded up
        sums = codes[:, :-1:2].astype(np.int16) + codes[:, 1::2]
        codes[:, 1::2] -= (sums - sums.clip(-_LARGEST_PAIR, _LARGEST_PAIR)).astype(np.int8)
    return codes, scales


class _Rewriter:
    def __init__(self, stored: dict[str, Any], readers: Mapping[str, Sequence[NodeProto]]) -> None:
        self._stored, self._readers = stored, readers
        self._nodes: list[NodeProto] = []
        self._rounded: dict[str, tuple[str, str]] = {}
        self._makers: dict[str, NodeProto] = {}

    def rewrite(self, nodes: Collection[NodeProto]) -> list[NodeProto]:
        self._makers = {node.output[0]: node for node in nodes}
        transposed, done = {}, set()
        for node in nodes:
            first = node.input[0] if node.input else ""
            if first + _ROWS in self._stored:
                self._lookup(first, node.input[1]).output[0] = node.output[0]
            elif first + _COLUMNS in self._stored:
                transposed[node.output[0]] = first
            elif node.op_type == "MatMul" and node.input[1] in transposed:
                if self._made_by(first, "Clip"):
                    done.add(self._clipped_product(node, transposed[node.input[1]]))
                else:
                    self._product(first, transposed[node.input[1]]).output[0] = node.output[0]
            elif node.output[0] not in done:
                self._nodes.append(node)
        return self._nodes

    def _lookup(self, table: str, ids: str) -> NodeProto:
        """Widen only the rows that are looked up, so that the table stays small in memory too."""
        rows = self._add("Cast", self._add("Gather", table + _ROWS, ids), to=TensorProto.FLOAT)
        scales = self._add("Unsqueeze", self._add("Gather", table + _SCALES, ids), "int8.last_axis")
        self._add("Mul", rows, scales)
        return self._nodes[-1]

    def _clipped_product(self, product: NodeProto, matrix: str) -> str:
        """Rounding does the clipping, and the product adds the bias. Returns the output's name."""
        activations, _, highest = self._makers[product.input[0]].input
        limit = float(self._constant(highest))
        depth = _GELU_DEPTH if self._made_by(activations, "Gelu") else limit
        step, zero_point = f"{activations}.step", f"{activations}.zero_point"
        if activations not in self._rounded:
            zero = np.ceil(255 * depth / (limit + depth))
            self._stored[step] = np.array(limit / (255 - zero), np.float32)
            self._stored[zero_point] = np.array(zero, np.uint8)
            codes = self._add("QuantizeLinear", activations, step, zero_point)
            self._rounded[activations] = codes, step
        inputs = [self._rounded[activations][0], matrix + _COLUMNS, step, matrix + _SCALES]
        inputs.append(zero_point)
        last, bias = product, matrix.removesuffix("weight") + "bias"
        if [list(r.input) for r in self._readers[last.output[0]]] == [[last.output[0], bias]]:
            (last,) = self._readers[last.output[0]]
            inputs += ["", bias]
        self._add("MatMulIntegerToFloat", *inputs, domain="com.microsoft")
        output: str = last.output[0]
        self._nodes[-1].output[0] = output
        return output

    def _product(self, activations: str, matrix: str) -> NodeProto:
        if activations not in self._rounded:  # query, key and value share their input
            self._rounded[activations] = self._round(activations)
        codes, step = self._rounded[activations]
        inputs = (codes, matrix + _COLUMNS, "int8.one", matrix + _SCALES, "int8.zero_point")
        self._add("Mul", self._add("MatMulIntegerToFloat", *inputs, domain="com.microsoft"), step)
        return self._nodes[-1]

    def _round(self, activations: str) -> tuple[str, str]:
        """The codes, and each token's step. Only one node writes an array of the input's size."""
        highest = self._add("ReduceMax", activations, "int8.last_axis")
        if self._made_by(activations, "Gelu"):
            peak = self._add("Max", highest, "int8.gelu_depth")
        else:
            depth = self._add("Neg", self._add("ReduceMin", activations, "int8.last_axis"))
            peak = self._add("Max", highest, depth, "int8.tiny")
        step = self._add("Mul", peak, "int8.step")
        steps = self._add("Reshape", step, "int8.last_axis")
        middle = numpy_helper.from_array(np.array([128], np.uint8))
        zero_points = self._add("ConstantOfShape", self._add("Shape", steps), value=middle)
        tokens = self._add("Flatten", activations, axis=-1)
        codes = self._add("QuantizeLinear", tokens, steps, zero_points, axis=0)
        return self._add("Reshape", codes, self._add("Shape", activations)), step

    def _made_by(self, name: str, kind: str) -> bool:
        return name in self._makers and self._makers[name].op_type == kind

    def _constant(self, name: str) -> Any:
        if name in self._stored:
            return self._stored[name]
        value = helper.get_attribute_value(self._makers[name].attribute[0])
        return numpy_helper.to_array(value) if isinstance(value, TensorProto) else value

    def _add(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"int8.{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output
