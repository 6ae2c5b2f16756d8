"""The Scorer that runs a network on torch."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from axiolens.errors import ModelError, Setting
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
        self.hardware, self._tokens = hardware, _TOKEN_BUDGET[hardware.device.type]
        try:
            self.network = network.to(hardware.device)
        except RuntimeError as error:
            if _is_out_of_memory(error):
                raise self._too_large() from error
            raise

    def batches(self, lengths: Sequence[int]) -> Iterable[list[int]]:
        return token_batches(lengths, self._tokens, pad=True)

    def run(self, batches: Sequence[Feeds]) -> Iterator[Logits]:
        self.network.eval()
        return map(self._logits, batches)

    def _logits(self, feeds: Feeds) -> Logits:
        """A batch for which a GPU has no room is halved, and so are those that are made later."""
        try:
            with torch.no_grad(), self.hardware.autocast():
                logits = self.network(**tensors(feeds, self.hardware.device))
            return logits.float().cpu().numpy()  # type: ignore[no-any-return]
        except RuntimeError as error:
            if not _is_out_of_memory(error):
                raise
        rows, width = feeds["input_ids"].shape
        if rows == 1:
            raise self._too_large()
        self._tokens = min(self._tokens, rows // 2 * width)
        halves = slice(rows // 2), slice(rows // 2, None)
        return np.concatenate([self._logits({n: a[h] for n, a in feeds.items()}) for h in halves])

    def _too_large(self) -> ModelError:
        return ModelError(
            "The GPU has too little free memory for this model. Close other programs that use it, "
            "or add ",
            Setting("device", "cpu"),
            ".",
        )


def _is_out_of_memory(error: RuntimeError) -> bool:
    """Apple's GPUs raise a plain RuntimeError."""
    return "out of memory" in str(error)
