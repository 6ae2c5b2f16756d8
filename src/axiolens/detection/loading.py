"""From a model folder to its Scorer, on the runtime that suits this machine."""

from importlib.util import find_spec

from axiolens.errors import needs_extra
from axiolens.models.folder import ModelFolder
from axiolens.models.onnx_scorer import OnnxScorer
from axiolens.models.scorer import MeanScorer, Scorer
from axiolens.models.store import has_onnx, onnx_file
from axiolens.progress import Reporter


def can_use_gpu(folder: ModelFolder) -> bool:
    with_torch = all(map(find_spec, ("torch", "transformers", "peft")))
    return with_torch and any(member.manifest.runtime == "torch" for member in folder.members())


def load_scorer(folder: ModelFolder, threads: int | None = None, *, gpu: bool = True) -> Scorer:
    """A model that can run on either takes torch on a GPU, and else onnxruntime."""
    on_gpu = gpu and can_use_gpu(folder) and _finds_gpu()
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

        scorers += torch_scorers(on_torch, "auto" if gpu else "cpu")
    return scorers[0] if len(scorers) == 1 else MeanScorer(scorers)


def _finds_gpu() -> bool:
    from axiolens.networks.hardware import Hardware

    return Hardware.choose().device.type != "cpu"
