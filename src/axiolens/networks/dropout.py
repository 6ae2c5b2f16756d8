"""Dropout for the CPU, where torch's own spends a tenth of a training step on drawing masks."""

import torch
from torch import Tensor, nn


class QuickDropout(nn.Dropout):
    """Takes four decisions from each 64-bit random number, not one."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or not 0 < self.p < 1 or input.device.type != "cpu":
            return super().forward(input)
        bits = torch.empty(input.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: input.numel()].view(input.shape)
        kept = draws >= int(self.p * 2**16) - 2**15
        return input * kept.to(input.dtype).div_(1 - self.p)


def set_dropout(encoder: nn.Module, rate: float | None) -> None:
    """Use the quick kind throughout, at `rate` or else at the backbone's own rates."""
    for name, module in list(encoder.named_modules()):
        if isinstance(module, nn.Dropout):
            encoder.set_submodule(name, QuickDropout(module.p if rate is None else rate))
        # Some families keep their rates as plain numbers.
        for attribute in ("dropout", "attention_dropout"):
            if rate is not None and isinstance(getattr(module, attribute, None), float):
                setattr(module, attribute, rate)
