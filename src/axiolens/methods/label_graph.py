"""The Label Graph Transformer (Hemati et al. 2023)."""

from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

from axiolens.models.architecture import Graph
from axiolens.networks.backbone import encode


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
