"""Choosing a device and a precision."""

from dataclasses import dataclass, replace
from typing import Self

import torch

from axiolens.cores import usable_cores
from axiolens.errors import InputError


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    bfloat16: bool

    @classmethod
    def choose(cls, device: str = "auto", precision: str = "auto") -> Self:
        """The fastest device, in bfloat16 only where that is native: emulated, it is slower."""
        if torch.get_num_threads() > usable_cores():  # torch does not see a CPU quota
            torch.set_num_threads(usable_cores())
        available = {
            "cuda": torch.cuda.is_available(),
            "mps": torch.backends.mps.is_available(),
            "cpu": True,
        }
        if device == "auto":
            device = next(name for name, there in available.items() if there)
        if not available[device]:
            raise InputError(f"torch finds no {device} device. Leave the device at 'auto'.")
        bfloat16 = _native_bfloat16(device) if precision == "auto" else precision == "bfloat16"
        return cls(torch.device(device), bfloat16)

    def suited_to(self, model_type: str) -> Self:
        """The first DeBERTa masks its attention with a number that overflows bfloat16."""
        return replace(self, bfloat16=False) if model_type == "deberta" else self

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)

    def __str__(self) -> str:
        return f"{self.device.type}, {'bfloat16' if self.bfloat16 else 'float32'}"


def _native_bfloat16(device: str) -> bool:
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device == "cpu" and torch.cpu._is_avx512_bf16_supported()
