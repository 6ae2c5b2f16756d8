"""What a method has to say about itself. All else is the same code for every method."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import nn

from axiolens.methods.options import MethodOptions
from axiolens.models.architecture import Architecture
from axiolens.models.layouts import Layout
from axiolens.networks.clipping import clip_activations
from axiolens.networks.lora import add_adapters
from axiolens.taxonomy import Level

Targets = NDArray[np.float32]
"""[arguments, 2, outputs]: how hard to pull each logit up, and how hard to pull it down."""


@dataclass(frozen=True)
class Task:
    """What a network is made for."""

    levels: Sequence[Level]
    """Those that get logits: the main one, and perhaps the finer one and the directions."""
    layout: Layout
    gold: NDArray[np.bool_] | None
    """[arguments, values]: the main level's training labels, unless nothing is trained."""
    nli_classes: tuple[int, int] | None
    """Entailment and contradiction, if the backbone has such a head."""
    earlier: Architecture | None = None
    """That of the model that training goes on from, if it has the same method."""

    @property
    def values(self) -> int:
        return sum(len(level.values) for level in self.levels)


class Drawn(NamedTuple):
    """One input of an epoch."""

    row: int
    column: int
    """The first of the outputs that this input stands for."""
    targets: NDArray[np.float32]
    """[2, outputs of one input]"""


class Sampler:
    """The inputs of an epoch: each text once, with all its targets."""

    def __init__(self, targets: Targets) -> None:
        self.targets, self.size = targets, len(targets)

    def draw(self, random: np.random.Generator) -> list[Drawn]:
        """`size` inputs in a random order."""
        return [Drawn(row, 0, self.targets[row]) for row in random.permutation(self.size)]


class Method(ABC):
    """A subclass is the `METHOD` of its own file, whose name is also a key of `LAYOUTS`."""

    def __init__(self, options: MethodOptions) -> None:
        self.options = options

    @abstractmethod
    def architecture(self, task: Task) -> Architecture:
        """All that a model folder must store, for `network` to be built again."""

    @staticmethod
    @abstractmethod
    def network(encoder: nn.Module, architecture: Architecture) -> nn.Module:
        """A module that keeps the pretrained part as `encoder`. All else in it is its head."""

    def labels(self, levels: Sequence[Level]) -> tuple[str, ...]:
        """The words that the layout reads with each text."""
        return ()

    def controls(self) -> tuple[str, ...]:
        """The words that a model without training reads beside the labels, for contrast."""
        return ()

    def held_out(self, main: Level) -> set[str]:
        """The values, at any level, that training must not see."""
        return set()

    def sampler(self, targets: Targets) -> Sampler:
        return Sampler(targets)

    def can_learn_fine_level(self) -> bool:
        return True

    def keeps_head(self, *, same_values: bool) -> bool:
        """Whether training goes on from the head of an earlier model of this method."""
        return same_values


def method_of(options: MethodOptions) -> Method:
    return _named(options.method)(options)


def build_network(method: str, encoder: nn.Module, architecture: Architecture) -> nn.Module:
    if adapters := architecture.adapters:
        add_adapters(encoder, rank=adapters.rank, alpha=adapters.alpha)
    if architecture.activation_limit:
        clip_activations(encoder, architecture.activation_limit)
    return _named(method).network(encoder, architecture)


def _named(method: str) -> type[Method]:
    kind: type[Method] = import_module(f"axiolens.methods.{method}").METHOD
    return kind
