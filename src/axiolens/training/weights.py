"""The weights that learn: their moving average, and the copy to keep."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn


class Weights:
    def __init__(self, network: nn.Module, decay: float) -> None:
        self.live = {name: p for name, p in network.named_parameters() if p.requires_grad}
        self._decay = decay
        self._average = self._copy() if decay else {}
        self._kept: dict[str, Tensor] = {}

    def update_average(self, step: int) -> None:
        # Dividing by the total weight so far keeps the untrained start out of the average.
        share = (1 - self._decay) / (1 - self._decay**step)
        for name, average in self._average.items():
            average.lerp_(self.live[name].detach(), share)

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Let the average, if there is one, stand in for the live weights."""
        live = self._copy() if self._average else {}
        self._assign(self._average)
        yield
        self._assign(live)

    def keep(self) -> None:
        self._kept = self._copy()

    def use_kept(self) -> None:
        self._assign(self._kept)

    def state(self) -> dict[str, Any]:
        live = {name: weights.detach() for name, weights in self.live.items()}
        return {"weights": live, "average": self._average, "kept": self._kept}

    def restore(self, state: Mapping[str, Any]) -> None:
        self._assign(state["weights"])
        self._kept = state["kept"]
        for name, average in self._average.items():
            average.copy_(state["average"][name])

    def _copy(self) -> dict[str, Tensor]:
        return {name: weights.detach().clone() for name, weights in self.live.items()}

    @torch.no_grad()
    def _assign(self, source: Mapping[str, Tensor]) -> None:
        for name, weights in source.items():
            self.live[name].copy_(weights)
