"""From a backbone and an architecture to a network."""

from torch import nn

from axiolens.models.architecture import Architecture
from axiolens.networks.backbone import Backbone
from axiolens.networks.classifier import Classifier
from axiolens.networks.lora import add_adapters


def build_network(
    backbone: Backbone, architecture: Architecture, *, pretrained: bool = True
) -> nn.Module:
    """A network whose `encoder` comes from the backbone. All else in it is its head."""
    encoder = backbone.encoder(pretrained=pretrained)
    if adapters := architecture.adapters:
        add_adapters(encoder, rank=adapters.rank, alpha=adapters.alpha)
    return Classifier(encoder, architecture.outputs, pooling=architecture.pooling)
