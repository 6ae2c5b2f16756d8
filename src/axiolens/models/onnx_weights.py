"""8-bit weights and arithmetic in an ONNX graph, and the way back to a network's weights.

Each row of a matrix has its own scale, and so has each token's activation. Ordinary dynamic
quantisation takes one scale for the whole batch, which lets one text change another's scores.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

_LEAST_NUMBERS = 2**16  # smaller matrices save nothing worth their rounding
_ROWS, _COLUMNS, _SCALES, _ZEROS = ".int8", ".int8_transposed", ".scales", ".zero_points"
_CONSTANTS = {
    "int8.step": np.array(1 / 127, np.float32),
    "int8.one": np.array(1, np.float32),
    "int8.gelu_depth": np.array(0.17, np.float32),  # no output of GELU lies further below zero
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
            codes, stored[name + _SCALES] = _rounded(array)
            stored[name + (_ROWS if table else _COLUMNS)] = codes if table else codes.T
        else:
            stored[name] = array
    nodes = _Rewriter(stored).rewrite(graph.node)
    graph.ClearField("initializer")
    graph.initializer.extend(numpy_helper.from_array(a, name) for name, a in stored.items())
    graph.ClearField("node")
    graph.node.extend(nodes)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def with_zero_points(path: Path) -> bytes:
    """The model, with the zero points of each integer product's weights spelt out."""
    model = onnx.load(path)
    widths = {tensor.name: tensor.dims[-1] for tensor in model.graph.initializer if tensor.dims}
    for node in model.graph.node:
        if node.op_type == "MatMulIntegerToFloat" and len(node.input) == 5:
            zeros = np.zeros(widths[node.input[1]], np.int8)
            node.input.append(node.output[0] + _ZEROS)
            model.graph.initializer.append(numpy_helper.from_array(zeros, node.input[-1]))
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
            arrays[name + _ROWS], arrays[name + _SCALES] = _rounded(array)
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


def _rounded(matrix: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[Any]]:
    """The codes, and each row's scale."""
    scales = np.abs(matrix).max(1).clip(min=1e-12) / 127
    return np.round(matrix / scales[:, None]).astype(np.int8), scales


class _Rewriter:
    def __init__(self, stored: Collection[str]) -> None:
        self._stored = stored
        self._nodes: list[NodeProto] = []
        self._rounded: dict[str, tuple[str, str]] = {}
        self._from_gelu: set[str] = set()

    def rewrite(self, nodes: Collection[NodeProto]) -> list[NodeProto]:
        transposed = {}
        for node in nodes:
            first = node.input[0] if node.input else ""
            if node.op_type == "Gelu":
                self._from_gelu.add(node.output[0])
            if first + _ROWS in self._stored:
                self._lookup(first, node.input[1]).output[0] = node.output[0]
            elif first + _COLUMNS in self._stored:
                transposed[node.output[0]] = first
            elif node.op_type == "MatMul" and node.input[1] in transposed:
                self._product(first, transposed[node.input[1]]).output[0] = node.output[0]
            else:
                self._nodes.append(node)
        return self._nodes

    def _lookup(self, table: str, ids: str) -> NodeProto:
        """Widen only the rows that are looked up, so that the table stays small in memory too."""
        rows = self._add("Cast", self._add("Gather", table + _ROWS, ids), to=TensorProto.FLOAT)
        scales = self._add("Unsqueeze", self._add("Gather", table + _SCALES, ids), "int8.last_axis")
        self._add("Mul", rows, scales)
        return self._nodes[-1]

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
        if activations in self._from_gelu:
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

    def _add(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"int8.{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output
