"""From an encoder and an architecture to a network."""

from torch import nn

from axiolens.methods.classifier import Classifier
from axiolens.methods.label_graph import LabelGraphTransformer
from axiolens.methods.nli import Entailment
from axiolens.models.architecture import Architecture
from axiolens.networks.lora import add_adapters


def build_network(encoder: nn.Module, architecture: Architecture) -> nn.Module:
    """Every network keeps the pretrained part as `encoder`. All else in it is its head."""
    if adapters := architecture.adapters:
        add_adapters(encoder, rank=adapters.rank, alpha=adapters.alpha)
    if architecture.graph:
        return LabelGraphTransformer(encoder, architecture.graph)
    if architecture.nli_classes:
        return Entailment(encoder, architecture.nli_classes)
    return Classifier(encoder, architecture.outputs, pooling=architecture.pooling)
