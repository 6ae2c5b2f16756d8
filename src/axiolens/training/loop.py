"""The one training loop, for every method."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from axiolens.errors import DivergedError
from axiolens.networks.hardware import Hardware
from axiolens.networks.scorer import tensors
from axiolens.progress import Reporter
from axiolens.training.adversarial import adversarial_loss
from axiolens.training.checkpoint import Checkpoint
from axiolens.training.data.epochs import Epochs, Example
from axiolens.training.losses import cross_entropy, disagreement
from axiolens.training.optimiser import adamw, schedule
from axiolens.training.recipe import Recipe
from axiolens.training.weights import Weights

_MAX_GRADIENT_NORM = 1.0
# A large encoder keeps 2 MB a token for its backward pass, so a batch of long texts goes in parts.
_TOKENS_A_PASS = {"cpu": 1536, "mps": 2048, "cuda": 16384}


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
        """The last of the best. On few texts, a score can reach its top before training is done."""
        if not self.scores:
            return len(self.losses)
        return len(self.scores) - int(np.argmax(self.scores[::-1]))


def fit(
    network: nn.Module,
    epochs: Epochs,
    recipe: Recipe,
    *,
    validate: Callable[[int], float] | None,
    hardware: Hardware,
    checkpoint: Checkpoint,
    reporter: Reporter,
) -> History:
    """Train in place, and leave the network with the weights that `validate` scored highest."""
    settings = recipe.training
    network.to(hardware.device)
    weights = Weights(network, settings.average)
    optimiser = adamw(network, settings)
    steps = settings.epochs * epochs.steps
    rates = schedule(optimiser, steps, settings)
    saved: dict[str, Any] = {"weights": weights, "optimiser": optimiser, "rates": rates}
    history = History()
    if state := checkpoint.load():
        history = History(**state["history"])
        for name, part in saved.items():
            part.load_state_dict(state[name])
        reporter.note(f"Resuming at step {history.step:,} of {steps:,}")

    saved_at = time.monotonic()
    with reporter.bar("Training", total=steps, done=history.step) as advance:
        while history.step < steps:
            epoch, first = divmod(history.step, epochs.steps)
            if first == 0:
                history.losses.append(0)
            for batch in epochs.batches(epoch)[first:]:
                # A seed for each step makes a resumed run equal an unbroken one.
                seed = np.random.SeedSequence([recipe.seed, history.step]).generate_state(1)[0]
                torch.manual_seed(int(seed))
                loss = _backward(network, epochs, batch, recipe, hardware)
                nn.utils.clip_grad_norm_(weights.live, _MAX_GRADIENT_NORM)
                optimiser.step()
                optimiser.zero_grad()
                rates.step()
                history.step += 1
                history.losses[-1] += loss / epochs.steps
                weights.update_average()
                advance(1)

                epoch_ended = history.step % epochs.steps == 0
                if epoch_ended:
                    summary = f"Epoch {epoch + 1}: loss {history.losses[-1]:.4f}"
                    with weights.averaged():
                        if validate:
                            history.scores.append(validate(epoch))
                            summary += f", {settings.select} {history.scores[-1]:.4f}"
                        if history.kept_epoch == epoch + 1:
                            weights.keep()
                    reporter.note(summary)
                if epoch_ended or time.monotonic() - saved_at >= settings.checkpoint_seconds:
                    history.seconds += time.monotonic() - saved_at
                    saved_at = time.monotonic()
                    state = {name: part.state_dict() for name, part in saved.items()}
                    checkpoint.save(state | {"history": asdict(history)})
    weights.use_kept()
    return history


def _backward(
    network: nn.Module, epochs: Epochs, batch: list[Example], recipe: Recipe, hardware: Hardware
) -> float:
    """Leave a batch's gradient on the weights, and return its loss."""
    network.train()
    texts, total = sum(len(example.texts) for example in batch), 0.0
    for part in _parts(batch, _TOKENS_A_PASS[hardware.device.type]):
        share = sum(len(example.texts) for example in part) / texts
        loss = share * _loss(network, epochs, part, recipe, hardware)
        loss.backward()
        total += loss.item()
    if not math.isfinite(total):
        raise DivergedError("Training diverged: the loss is not finite. Lower the learning rate.")
    return total


def _parts(batch: list[Example], tokens: int) -> Iterator[list[Example]]:
    """Examples of like length, as many as have at most that many tokens when they are padded."""
    part: list[Example] = []
    for example in sorted(batch, key=lambda example: example.length):
        if part and example.length * sum(len(e.texts) for e in (*part, example)) > tokens:
            yield part
            part = []
        part.append(example)
    yield part


def _loss(
    network: nn.Module, epochs: Epochs, part: list[Example], recipe: Recipe, hardware: Hardware
) -> Tensor:
    translations = [text for example in part for text in example.translations]
    originals = [row for row, example in enumerate(part) for _ in example.translations]
    texts = [*(example.tokens for example in part), *translations]
    inputs = tensors(epochs.layout.feeds(texts), hardware.device)
    targets = torch.from_numpy(np.stack([e.targets for e in part])).to(hardware.device)
    targets = torch.cat([targets, targets[originals]])

    def plain() -> Tensor:
        with hardware.autocast():
            logits = network(**inputs)
        loss = cross_entropy(logits, targets, recipe.loss.negative_focus)
        if recipe.distil and originals:
            gaps = disagreement(logits[len(part) :], logits[originals])
            loss = loss + recipe.distil.consistency * gaps.sum() / len(texts)
        return loss

    if recipe.adversarial:
        return adversarial_loss(network, plain, inputs["attention_mask"], recipe.adversarial)
    return plain()
