"""From a model folder to its Scorer, on whichever runtime it names."""

from axiolens.models.folder import ONNX, ModelFolder
from axiolens.models.onnx_scorer import OnnxScorer
from axiolens.models.scorer import MeanScorer, Scorer


def load_scorer(folder: ModelFolder, threads: int | None = None) -> Scorer:
    members = folder.members()
    scorers: list[Scorer] = [
        OnnxScorer(m.part(ONNX), m.layout(), m.network.architecture.outputs, threads)
        for m in members
        if m.manifest.runtime == "onnx"
    ]
    if on_torch := [member for member in members if member.manifest.runtime == "torch"]:
        from axiolens.networks.stored import torch_scorers

        scorers += torch_scorers(on_torch)
    return scorers[0] if len(scorers) == 1 else MeanScorer(scorers)
