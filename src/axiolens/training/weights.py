"""The weights that learn: their moving average, and the copy to keep."""

import copy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel


class Weights:
    """Frozen weights are left out, since copies of a large encoder would not fit in memory."""

    def __init__(self, network: nn.Module, decay: float) -> None:
        def moved(average: Tensor, live: Tensor, steps: Tensor | int) -> Tensor:
            # Dividing by the total weight so far keeps the untrained start out of the average.
            return average.lerp(live, (1 - decay) / (1 - decay ** (int(steps) + 1)))

        self.live = nn.ParameterList(p for p in network.parameters() if p.requires_grad)
        self._average = AveragedModel(self.live, avg_fn=moved) if decay else None
        self._kept: dict[str, Tensor] = {}

    def update_average(self) -> None:
        if self._average:
            self._average.update_parameters(self.live)

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Let the average, if there is one, stand in for the live weights."""
        if not self._average:
            yield
            return
        live = copy.deepcopy(self.live.state_dict())
        self.live.load_state_dict(self._average.module.state_dict())
        yield
        self.live.load_state_dict(live)

    def keep(self) -> None:
        self._kept = copy.deepcopy(self.live.state_dict())

    def use_kept(self) -> None:
        self.live.load_state_dict(self._kept)

    def state_dict(self) -> dict[str, Any]:
        average = self._average and self._average.state_dict()
        return {"live": self.live.state_dict(), "average": average, "kept": self._kept}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.live.load_state_dict(state["live"])
        self._kept = state["kept"]
        if self._average:
            self._average.load_state_dict(state["average"])
