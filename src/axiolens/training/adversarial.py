"""Adversarial training by projected gradient ascent (equation 3 of Hemati et al. 2023)."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from axiolens.networks.backbone import layers_of
from axiolens.training.recipe import Adversarial


class Perturbation:
    """A shift of one site's [batch, tokens, hidden] activations.

    For each input, its length is at most epsilon times that of the activations, padding aside.
    """

    def __init__(self, mask: Tensor, settings: Adversarial) -> None:
        self.mask, self.settings = mask.unsqueeze(2), settings
        self.shift = self.radius = torch.empty(0)

    def __call__(self, activations: Tensor) -> Tensor:
        if not self.shift.numel():
            self.mask = self.mask[:, : activations.shape[1]]  # a last layer may keep one token
            self.radius = self.settings.epsilon * _length(activations.detach().float() * self.mask)
            self.shift = torch.zeros_like(activations, dtype=torch.float32, requires_grad=True)
        return activations + self.shift

    def ascend(self, loss: Tensor) -> None:
        """One step up the loss, then back into the ball. The weights get no gradient."""
        slope = torch.autograd.grad(loss, self.shift)[0] * self.mask
        stride = self.radius * min(1, 2 / self.settings.steps)
        shift = self.shift.detach() + stride * slope / _length(slope)
        self.shift = (shift * (self.radius / _length(shift)).clamp(max=1)).requires_grad_()


def adversarial_loss(
    network: nn.Module, loss_of_batch: Callable[[], Tensor], mask: Tensor, settings: Adversarial
) -> Tensor:
    """The batch's loss under the worst perturbation that `settings.steps` steps find."""
    perturbation = Perturbation(mask, settings)
    seed = int(torch.randint(2**31, ()))
    with applied(perturbation, network):
        for _ in range(settings.steps):
            torch.manual_seed(seed)  # every pass meets the same dropout
            perturbation.ascend(loss_of_batch())
        torch.manual_seed(seed)
        perturbation.shift = perturbation.shift.detach()
        return loss_of_batch()


@contextmanager
def applied(perturbation: Perturbation, network: nn.Module) -> Iterator[None]:
    """Add the perturbation to the embeddings, or to the output of a layer chosen at random."""

    def shifted(passing: Any) -> Any:
        if isinstance(passing, tuple):
            return (perturbation(passing[0]), *passing[1:])
        return perturbation(passing)

    layers = layers_of(network.get_submodule("encoder"))
    if perturbation.settings.site == "embeddings":
        hook = layers[0].register_forward_pre_hook(lambda _, inputs: shifted(inputs))
    else:
        layer = layers[int(torch.randint(len(layers), ()))]
        hook = layer.register_forward_hook(lambda _, inputs, output: shifted(output))
    with hook:
        yield


def _length(vectors: Tensor) -> Tensor:
    length: Tensor = torch.linalg.vector_norm(vectors, dim=(1, 2), keepdim=True)
    return length.clamp(min=1e-12)
