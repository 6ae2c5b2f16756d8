"""From a model folder to its Scorer, on the runtime that suits this machine."""

from importlib.util import find_spec
from typing import Literal, get_args

from axiolens.errors import InputError, Setting, listing, needs_extra
from axiolens.models.folder import ModelFolder
from axiolens.models.onnx_scorer import OnnxScorer
from axiolens.models.scorer import MeanScorer, Scorer
from axiolens.models.store import has_onnx, onnx_file
from axiolens.progress import Reporter

Device = Literal["auto", "cpu", "cuda", "mps"]


def can_use_gpu(folder: ModelFolder, device: Device = "auto") -> bool:
    """A folder from `download` is for offline use, while torch would fetch the base model."""
    members = [member for member in folder.members() if member.manifest.runtime == "torch"]
    if device != "auto":
        return device != "cpu" and bool(members)
    with_torch = all(map(find_spec, ("torch", "transformers", "peft")))
    return with_torch and not all(member.assembled for member in members)


def load_scorer(folder: ModelFolder, threads: int | None = None, device: Device = "auto") -> Scorer:
    """A model that can run on either takes torch on a GPU, and else onnxruntime."""
    if device not in get_args(Device):
        raise InputError(Setting("device"), f" is one of {listing(get_args(Device))}.")
    on_gpu = can_use_gpu(folder, device) and (device != "auto" or _finds_gpu())
    if device not in ("auto", "cpu") and not on_gpu:
        raise InputError("This model runs only on the CPU. Drop ", Setting("device"), ".")
    scorers: list[Scorer] = []
    on_torch = []
    for member in folder.members():
        if member.manifest.runtime == "torch" and (on_gpu or not has_onnx(member)):
            on_torch.append(member)
        else:
            file, outputs = onnx_file(member, Reporter()), member.network.architecture.outputs
            scorers.append(OnnxScorer(file, member.layout(), outputs, threads))
    if on_torch:
        with needs_extra("train", "A model that runs on torch"):
            from axiolens.methods.loading import torch_scorers

        scorers += torch_scorers(on_torch, device)
    return scorers[0] if len(scorers) == 1 else MeanScorer(scorers)


def _finds_gpu() -> bool:
    from axiolens.networks.hardware import Hardware

    return Hardware.choose().device.type != "cpu"
