"""Which weights learn, with how much dropout, and how fast at each step."""

import torch
from torch import nn
from torch.optim.lr_scheduler import LRScheduler
from transformers import get_scheduler

from axiolens.errors import RecipeError
from axiolens.networks.backbone import layers_of
from axiolens.training.recipe import Training


def freeze(network: nn.Module, settings: Training) -> None:
    """Frozen layers take the embeddings with them, so that no gradient has to pass through."""
    encoder = network.get_submodule("encoder")
    layers = layers_of(encoder)
    if settings.frozen_layers > len(layers):
        raise RecipeError(
            f"training.frozen_layers is {settings.frozen_layers}, "
            f"but the backbone has only {len(layers)} layers."
        )
    layers[: settings.frozen_layers].requires_grad_(False)
    if settings.frozen_layers or settings.frozen_embeddings:
        for name, weights in encoder.named_parameters():
            if "embed" in name:
                weights.requires_grad_(False)


def set_dropout(network: nn.Module, rate: float) -> None:
    """In the encoder. Some families keep their rates in modules, and others as plain numbers."""
    for module in network.get_submodule("encoder").modules():
        if isinstance(module, nn.Dropout):
            module.p = rate
        for attribute in ("dropout", "attention_dropout"):
            if isinstance(getattr(module, attribute, None), float):
                setattr(module, attribute, rate)


def adamw(network: nn.Module, settings: Training) -> torch.optim.AdamW:
    """The head has a rate of its own, and biases and norms do not decay."""
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    for name, weights in network.named_parameters():
        if weights.requires_grad:
            own = None if name.startswith("encoder.") else settings.head_learning_rate
            decay = settings.weight_decay if weights.ndim > 1 else 0
            groups.setdefault((own or settings.learning_rate, decay), []).append(weights)
    return torch.optim.AdamW(
        [
            {"params": members, "lr": rate, "weight_decay": decay}
            for (rate, decay), members in groups.items()
        ],
        fused=True,
    )


def schedule(optimiser: torch.optim.Optimizer, steps: int, settings: Training) -> LRScheduler:
    """A linear warm-up, then the decay."""
    warmup = round(settings.warmup * steps if settings.warmup < 1 else settings.warmup)
    kind = "constant_with_warmup" if settings.decay == "none" else settings.decay
    scheduler: LRScheduler = get_scheduler(kind, optimiser, warmup, steps)
    return scheduler
