"""Networks out of model folders."""

import copy
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import psutil
import torch
from huggingface_hub import try_to_load_from_cache
from safetensors.numpy import load_file
from torch import Tensor, nn
from transformers import AutoConfig

from axiolens.errors import ModelError, listing
from axiolens.methods.base import build_network
from axiolens.models.downloads import downloading
from axiolens.models.folder import CONFIG, ONNX, SAFETENSORS, ModelFolder
from axiolens.networks.backbone import Backbone
from axiolens.networks.hardware import Hardware
from axiolens.networks.lora import halve_frozen_weights, merge_adapters
from axiolens.networks.scorer import TorchScorer
from axiolens.progress import Reporter

_MEMORY_PER_WEIGHT_BYTE = 1.5  # loading, merging adapters and a batch all take room


def stored_backbone(folder: ModelFolder) -> Backbone:
    config = AutoConfig.from_pretrained(folder.part(CONFIG), trust_remote_code=False)
    return Backbone(folder.network.base_model, folder.network.revision, config, folder.tokenizer())


def load_network(folder: ModelFolder, base: nn.Module | None = None) -> nn.Module:
    """The stored network on torch. Adapters go on `base`, or else on their own base model."""
    stored = folder.network
    network = build_network(stored.method, base or _base_model(folder), stored.architecture)
    weights = stored_weights(folder)
    learnt = {name for name, p in network.named_parameters() if p.requires_grad}
    if stored.needs_base_model and not stored.architecture.adapters:  # it has those left frozen
        learnt = {name for name in learnt if not name.startswith("encoder.")}
    if missing := sorted(learnt - weights.keys()):
        raise ModelError(f"The model {folder.path} has no weights for {listing(missing, 3)}.")
    network.load_state_dict(weights, strict=False)
    return network.eval()


def torch_scorers(folders: Sequence[ModelFolder], device: str) -> list[TorchScorer]:
    """Members that share a base model hold its weights once."""
    best = Hardware.choose(device)
    users = Counter(_base_key(folder) for folder in folders)
    _check_memory(list({_base_key(folder): folder for folder in folders}.values()))
    bases: dict[object, nn.Module] = {}
    scorers = []
    for folder in folders:
        if users[key := _base_key(folder)] == 1:
            network = load_network(folder)
            merge_adapters(network)
        else:
            base = bases[key] = bases.get(key) or _base_model(folder)
            network = load_network(
                folder, copy.deepcopy(base, {id(p): p for p in base.parameters()})
            )
        hardware = best.suited_to(stored_backbone(folder).config.model_type)
        if hardware.bfloat16:
            halve_frozen_weights(network)
        outputs = folder.network.architecture.outputs
        scorers.append(TorchScorer(network, folder.layout(), outputs, hardware))
    return scorers


def _base_key(folder: ModelFolder) -> object:
    network = folder.network
    if network.architecture.adapters:
        return network.base_model, network.revision, bool(network.architecture.nli_classes)
    return id(folder)


def _base_model(folder: ModelFolder) -> nn.Module:
    backbone, architecture = stored_backbone(folder), folder.network.architecture
    pretrained, with_head = folder.network.needs_base_model, bool(architecture.nli_classes)
    if not pretrained or _at_hand(backbone):
        return backbone.encoder(pretrained=pretrained, with_head=with_head)
    base = f"{backbone.name} ({folder.network.base_model_bytes / 1e9:.1f} GB)"
    Reporter().note(f"Downloading {base}. This happens once.")
    try:
        with downloading(backbone.name):
            return backbone.encoder(with_head=with_head)
    except ModelError as error:
        raise ModelError(
            f"This model builds on {base}, which could not be downloaded from Hugging Face. It "
            "needs the network and the disk space once. The default model works offline."
        ) from error


def _at_hand(backbone: Backbone) -> bool:
    return Path(backbone.name).is_dir() or isinstance(
        try_to_load_from_cache(backbone.name, SAFETENSORS, revision=backbone.revision), str
    )


def stored_weights(folder: ModelFolder) -> dict[str, Tensor]:
    from axiolens.models.onnx_weights import read_weights, widened

    if folder.manifest.runtime == "torch":
        return {
            n: torch.from_numpy(a) for n, a in widened(load_file(folder.part(SAFETENSORS))).items()
        }
    return {name: torch.tensor(array) for name, array in read_weights(folder.part(ONNX)).items()}


def _check_memory(folders: Sequence[ModelFolder]) -> None:
    needed = _MEMORY_PER_WEIGHT_BYTE * sum(folder.network.base_model_bytes for folder in folders)
    if needed > (free := psutil.virtual_memory().available):
        raise ModelError(
            f"This model needs at least {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB "
            "is free. Close other programs, or use the default model."
        )
