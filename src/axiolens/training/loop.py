"""The one training loop, for every method."""

import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from axiolens.errors import RecipeError
from axiolens.networks.hardware import Hardware
from axiolens.networks.scorer import tensors
from axiolens.progress import Reporter
from axiolens.training.checkpoint import Checkpoint
from axiolens.training.examples import Epochs, Example
from axiolens.training.losses import cross_entropy
from axiolens.training.optimiser import adamw, rate_share
from axiolens.training.recipe import Training

_MAX_GRADIENT_NORM = 1.0


@dataclass
class History:
    step: int = 0
    seconds: float = 0
    losses: list[float] = field(default_factory=list)
    """Each epoch's mean training loss."""
    scores: list[float] = field(default_factory=list)
    """Each epoch's validation score, if the best epoch is to be kept."""

    @property
    def kept_epoch(self) -> int:
        return int(np.argmax(self.scores)) + 1 if self.scores else len(self.losses)


def fit(
    network: nn.Module,
    epochs: Epochs,
    settings: Training,
    *,
    validate: Callable[[int], float] | None,
    hardware: Hardware,
    checkpoint: Checkpoint,
    reporter: Reporter,
) -> History:
    """Train in place, and leave the network with the weights that `validate` scored highest."""
    network.to(hardware.device)
    learning = {name: p for name, p in network.named_parameters() if p.requires_grad}
    optimiser = adamw(network, settings)
    steps = settings.epochs * epochs.steps
    history, best = History(), {}
    if state := checkpoint.load():
        history, best = History(**state["history"]), state["best"]
        network.load_state_dict(state["weights"], strict=False)
        optimiser.load_state_dict(state["optimiser"])
        reporter.note(f"Resuming at step {history.step:,} of {steps:,}")

    saved_at = time.monotonic()
    with reporter.bar("Training", total=steps, done=history.step) as advance:
        while history.step < steps:
            epoch, first = divmod(history.step, epochs.steps)
            if first == 0:
                history.losses.append(0)
            for batch in epochs.batches(epoch)[first:]:
                # A seed for each step makes a resumed run equal an unbroken one.
                torch.manual_seed(epochs.seed * 2**32 + history.step)
                for group in optimiser.param_groups:
                    group["lr"] = group["peak_lr"] * rate_share(history.step, steps, settings)
                loss = _backward(network, epochs, batch, hardware)
                nn.utils.clip_grad_norm_(learning.values(), _MAX_GRADIENT_NORM, foreach=True)
                optimiser.step()
                optimiser.zero_grad()
                history.step += 1
                history.losses[-1] += loss / epochs.steps
                advance(1)

                epoch_ended = history.step % epochs.steps == 0
                if epoch_ended:
                    summary = f"Epoch {epoch + 1}: loss {history.losses[-1]:.4f}"
                    if validate:
                        history.scores.append(validate(epoch))
                        summary += f", validation {settings.select} {history.scores[-1]:.4f}"
                        if history.kept_epoch == epoch + 1:
                            best = _copy(learning)
                    reporter.note(summary)
                if epoch_ended or time.monotonic() - saved_at >= settings.checkpoint_seconds:
                    history.seconds += time.monotonic() - saved_at
                    saved_at = time.monotonic()
                    checkpoint.save(_state(history, learning, optimiser, best))
    network.load_state_dict(best, strict=False)
    return history


def _backward(
    network: nn.Module, epochs: Epochs, batch: list[Example], hardware: Hardware
) -> float:
    """Leave a batch's gradient on the weights, and return its loss."""
    inputs = tensors(epochs.layout.feeds([example.tokens for example in batch]), hardware.device)
    targets = torch.from_numpy(np.stack([e.targets for e in batch])).to(hardware.device)
    network.train()
    with hardware.autocast():
        loss = cross_entropy(network(**inputs), targets)
    loss.backward()
    if not math.isfinite(loss.item()):
        raise RecipeError("Training diverged: the loss is not finite. Lower the learning rate.")
    return loss.item()


def _copy(weights: dict[str, nn.Parameter]) -> dict[str, Tensor]:
    return {name: tensor.detach().to("cpu", copy=True) for name, tensor in weights.items()}


def _state(
    history: History,
    learning: dict[str, nn.Parameter],
    optimiser: torch.optim.Optimizer,
    best: dict[str, Tensor],
) -> dict[str, Any]:
    return {
        "history": asdict(history),
        "weights": {name: tensor.detach() for name, tensor in learning.items()},
        "optimiser": optimiser.state_dict(),
        "best": best,
    }
