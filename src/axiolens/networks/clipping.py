"""Clipped activations, which an 8-bit export can round on one fixed scale.

A few activations of a pretrained encoder are fifty times the usual size, so a scale that held
them would leave few steps for the rest. A network that trains with them clipped learns to do
without them, and its graph need not search each token for its largest activation.
"""

from torch import Tensor, nn
from torch.nn.functional import hardtanh

from axiolens.networks.backbone import layers_of


def clip_activations(encoder: nn.Module, limit: float) -> None:
    """Keep the input of each linear map in the encoder's layers between -limit and limit."""

    def clipped(_: nn.Module, inputs: tuple[Tensor, ...]) -> Tensor:
        return hardtanh(inputs[0], -limit, limit)

    for name, module in layers_of(encoder).named_modules():
        # An adapter reads what its map reads. Its second half must not be clipped, or the
        # two could not be merged.
        if isinstance(module, nn.Linear) and ".lora_B" not in name:
            module.register_forward_pre_hook(clipped)
