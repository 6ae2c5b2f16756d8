"""From a model folder to its Scorer, on whichever runtime it names."""

from axiolens.models.folder import ONNX, ModelFolder
from axiolens.models.onnx_scorer import OnnxScorer
from axiolens.models.scorer import MeanScorer, Scorer


def can_use_gpu(folder: ModelFolder) -> bool:
    return any(member.manifest.runtime == "torch" for member in folder.members())


def load_scorer(folder: ModelFolder, threads: int | None = None, *, gpu: bool = True) -> Scorer:
    members = folder.members()
    scorers: list[Scorer] = [
        OnnxScorer(m.part(ONNX), m.layout(), m.network.architecture.outputs, threads)
        for m in members
        if m.manifest.runtime == "onnx"
    ]
    if on_torch := [member for member in members if member.manifest.runtime == "torch"]:
        from axiolens.networks.stored import torch_scorers

        scorers += torch_scorers(on_torch, "auto" if gpu else "cpu")
    return scorers[0] if len(scorers) == 1 else MeanScorer(scorers)
