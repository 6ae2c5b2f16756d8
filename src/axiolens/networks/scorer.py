"""The Scorer that runs a network on torch."""

from collections.abc import Iterable, Iterator, Sequence

import torch
from torch import Tensor, nn

from axiolens.models.layouts import Feeds, Layout
from axiolens.models.scorer import Logits, NetworkScorer, token_batches
from axiolens.networks.hardware import Hardware

_TOKEN_BUDGET = {"cpu": 1024, "mps": 8192, "cuda": 16384}


def tensors(feeds: Feeds, device: torch.device) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array).to(device) for name, array in feeds.items()}


class TorchScorer(NetworkScorer):
    def __init__(
        self, network: nn.Module, layout: Layout, outputs: int, hardware: Hardware
    ) -> None:
        super().__init__(layout, outputs)
        self.network, self.hardware = network.to(hardware.device), hardware

    def batches(self, lengths: Sequence[int]) -> Iterable[list[int]]:
        return token_batches(lengths, _TOKEN_BUDGET[self.hardware.device.type], pad=True)

    def run(self, batches: Sequence[Feeds]) -> Iterator[Logits]:
        self.network.eval()
        for feeds in batches:
            with torch.no_grad(), self.hardware.autocast():
                logits = self.network(**tensors(feeds, self.hardware.device))
            yield logits.float().cpu().numpy()
