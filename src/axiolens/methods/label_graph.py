"""The Label Graph Transformer (Hemati et al. 2023)."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from axiolens.methods.base import Method, Task
from axiolens.methods.options import GraphOptions
from axiolens.models.architecture import Architecture, Graph
from axiolens.models.layouts import JointLayout
from axiolens.networks.backbone import encode
from axiolens.taxonomy import Level, name_key
from axiolens.taxonomy.directions import DIRECTIONS, directed

Adjacency = NDArray[np.float64]


class LabelGraphMethod(Method):
    def architecture(self, task: Task) -> Architecture:
        assert isinstance(task.layout, JointLayout) and task.gold is not None
        main, *others = task.levels
        parents = {
            name: i
            for i, value in enumerate(main.values)
            for name in (*value.members, *(directed(d, value.name) for d in DIRECTIONS))
        }
        graph = Graph(
            spans=tuple(task.layout.spans),
            parents=tuple(parents.get(name, 0) for level in others for name in level.names),
            adjacency=adjacency(task.gold, self.options.graph).round(6).tolist(),
            **self.options.graph.model_dump(include={"layers", "width", "dropout", "residual"}),
        )
        return Architecture(outputs=task.values, graph=graph)

    @staticmethod
    def network(encoder: nn.Module, architecture: Architecture) -> nn.Module:
        assert architecture.graph
        return LabelGraphTransformer(encoder, architecture.graph)

    def labels(self, levels: Sequence[Level]) -> tuple[str, ...]:
        names = levels[0].names
        return _shortened(names) if self.options.graph.short_names else tuple(names)


METHOD = LabelGraphMethod


class GraphConvolution(nn.Module):
    """H' = Â H W + b (Kipf and Welling). A few dozen labels need only a dense Â."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, outputs, bias=False)
        self.bias = nn.Parameter(torch.zeros(outputs))
        nn.init.xavier_uniform_(self.linear.weight)

    def forward(self, labels: Tensor, adjacency: Tensor) -> Tensor:
        """[batch, labels, inputs] and [labels, labels] to [batch, labels, outputs]."""
        mixed: Tensor = adjacency @ self.linear(labels) + self.bias
        return mixed


class LabelGraphTransformer(nn.Module):
    """Reads the labels' names with the text, and lets the labels' vectors inform each other.

    With T the encoder's states for `[CLS] label; label; … [SEP] text [SEP]`:

        H(0)[i] = the mean of T over label i's tokens          (the paper's equation 1)
        H(k+1)  = ReLU(Â H(k) W(k) + b(k))                     (Kipf and Welling 2017)
        logit i = H(last)[i] · w[i] + c[i]                     (the paper's equation 2)

    A residual graph adds H(k) to each layer's result. A finer value or a direction has a w and a
    c of its own, and reads the vector of its main value.

    Args:
        encoder: The pretrained transformer.
        graph: The labels' places in the input, the normalised adjacency Â, and the layers' number,
            width, dropout and shortcuts.
    """

    pooling: Tensor
    adjacency: Tensor
    readers: Tensor

    def __init__(self, encoder: Any, graph: Graph) -> None:
        super().__init__()
        self.encoder, self.residual = encoder, graph.residual
        widths = [encoder.config.hidden_size] + [graph.width] * graph.layers
        self.layers = nn.ModuleList(GraphConvolution(a, b) for a, b in pairwise(widths))
        self.shortcuts = nn.ModuleList(
            nn.Identity() if a == b or not graph.residual else nn.Linear(a, b)
            for a, b in pairwise(widths)
        )
        self.dropout = nn.Dropout(graph.dropout)
        readers = [*range(len(graph.spans)), *graph.parents]
        self.head = nn.Linear(widths[-1], len(readers))
        pooling = torch.zeros(len(graph.spans), graph.spans[-1][1])
        for row, (start, end) in zip(pooling, graph.spans, strict=True):
            row[start:end] = 1 / (end - start)
        self.register_buffer("pooling", pooling, persistent=False)
        self.register_buffer("adjacency", torch.tensor(graph.adjacency), persistent=False)
        self.register_buffer("readers", torch.tensor(readers), persistent=False)

    def label_vectors(self, states: Tensor) -> Tensor:
        """[batch, tokens, hidden] to [batch, labels, width]."""
        labels = self.pooling @ states[:, : self.pooling.shape[1]]  # equation 1
        for layer, shortcut in zip(self.layers, self.shortcuts, strict=True):
            update = self.dropout(layer(labels, self.adjacency).relu())
            labels = shortcut(labels) + update if self.residual else update
        return labels

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Tensor:
        """Three [batch, tokens] inputs to [batch, outputs] logits, by equation 2: L = H W."""
        states = encode(self.encoder, input_ids, attention_mask, token_type_ids)
        labels = self.label_vectors(states).index_select(1, self.readers)
        return (labels * self.head.weight).sum(2) + self.head.bias


def adjacency(gold: NDArray[np.bool_], options: GraphOptions) -> Adjacency:
    """The graph of labels, from how they occur together in the training data."""
    together = gold.T.astype(float) @ gold
    if options.edges == "paper":
        return _paper(together)
    return _conditional(together, len(gold), options)


def _paper(together: Adjacency) -> Adjacency:
    """An edge wherever two labels ever meet, as D^-1/2 (A + I) D^-1/2."""
    edges = (together > 0) | np.eye(len(together), dtype=bool)
    degrees = edges.sum(1)
    normalised: Adjacency = edges / np.sqrt(np.outer(degrees, degrees))
    return normalised


def _conditional(together: Adjacency, texts: int, options: GraphOptions) -> Adjacency:
    """Label i listens to the few labels j that raise its chance most: by P(i | j) - P(i).

    Each label keeps most of its own vector, and all of it if no label raises its chance.
    """
    counts = together.diagonal()
    gains = (together / counts.clip(min=1) - counts[:, None] / texts).clip(min=0)
    np.fill_diagonal(gains, 0)
    gains[(-gains).argsort(1).argsort(1) >= options.neighbours] = 0
    weights: Adjacency = (
        options.neighbour_share * gains / gains.sum(1, keepdims=True).clip(min=1e-12)
    )
    np.fill_diagonal(weights, 1 - weights.sum(1))
    return weights


def _shortened(names: Sequence[str]) -> tuple[str, ...]:
    """What follows each name's last colon, where that still tells it from the others."""
    ends = [name.rpartition(":")[2].strip() for name in names]
    keys = list(map(name_key, ends))
    return tuple(
        end if end and keys.count(key) == 1 else name
        for name, end, key in zip(names, ends, keys, strict=True)
    )
