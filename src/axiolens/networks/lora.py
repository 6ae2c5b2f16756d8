"""Low-rank adapters, which let a large frozen encoder learn in little memory."""

from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from torch import nn

from axiolens.networks.backbone import layers_of


def add_adapters(encoder: Any, *, rank: int, alpha: float) -> None:
    """Freeze the encoder, though not its own head, and give its linear maps trainable updates."""
    inside = set(layers_of(encoder).modules())
    targets = [n for n, m in encoder.named_modules() if m in inside and isinstance(m, nn.Linear)]
    config = LoraConfig(r=rank, lora_alpha=alpha, target_modules=targets)  # type: ignore[arg-type]
    inject_adapter_in_model(config, encoder)
    for weights in set(encoder.parameters()) - set(encoder.base_model.parameters()):
        weights.requires_grad_(True)
    for module in encoder.modules():
        if isinstance(module, LoraLayer):
            module.cast_input_dtype_enabled = False  # autocast would only cast it back


def halve_frozen_weights(network: nn.Module) -> None:
    """Keep frozen matrices in bfloat16, so that autocast need not convert them at every step."""
    for module in network.modules():
        if isinstance(module, nn.Linear) and not module.weight.requires_grad:
            module.to(torch.bfloat16)


def merge_adapters(network: nn.Module) -> None:
    """Fold the updates into the matrices, which leaves the plain architecture."""
    for name, module in list(network.named_modules()):
        if isinstance(module, LoraLayer):
            module.merge()
            network.set_submodule(name, module.get_base_layer())
