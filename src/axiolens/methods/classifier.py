"""The plain classifier: encode, pool, one linear layer."""

from typing import Any

from torch import Tensor, nn

from axiolens.methods.base import Method, Task
from axiolens.models.architecture import Architecture
from axiolens.networks.backbone import encode, finish_first_token_only

_DROPOUT = 0.1


class ClassifierMethod(Method):
    def architecture(self, task: Task) -> Architecture:
        usual = task.earlier.pooling if task.earlier else "mean"
        return Architecture(outputs=task.values, pooling=self.options.classifier.pooling or usual)

    @staticmethod
    def network(encoder: nn.Module, architecture: Architecture) -> nn.Module:
        return Classifier(encoder, architecture.outputs, pooling=architecture.pooling)


METHOD = ClassifierMethod


class Classifier(nn.Module):
    def __init__(self, encoder: Any, outputs: int, *, pooling: str) -> None:
        super().__init__()
        self.encoder, self.pooling = encoder, pooling
        self.dropout = nn.Dropout(_DROPOUT)
        self.head = nn.Linear(encoder.config.hidden_size, outputs)
        if pooling == "cls":
            finish_first_token_only(encoder)

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Tensor:
        """Three [batch, tokens] inputs to [batch, outputs] logits."""
        states = encode(self.encoder, input_ids, attention_mask, token_type_ids)
        if self.pooling == "cls":
            pooled = states[:, 0]
        else:
            mask = attention_mask.unsqueeze(-1).float()
            pooled = (states * mask).sum(1) / mask.sum(1)
        logits: Tensor = self.head(self.dropout(pooled))
        return logits
