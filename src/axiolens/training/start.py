"""The untrained network that a recipe describes, from a backbone or from a model folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from axiolens.errors import InputError, RecipeError, listing
from axiolens.methods.build import build_network
from axiolens.methods.stored import load_network, stored_backbone, stored_weights
from axiolens.models.architecture import Adapters, Architecture, Graph
from axiolens.models.folder import MANIFEST, ModelFolder, locate
from axiolens.models.layouts import LAYOUTS, JointLayout, Layout, LayoutSpec
from axiolens.models.manifest import Network
from axiolens.networks.backbone import Backbone, without_head
from axiolens.networks.lora import merge_adapters
from axiolens.taxonomy import Level, Taxonomy, Value, name_key
from axiolens.training.graph import adjacency
from axiolens.training.recipe import Recipe


@dataclass(frozen=True)
class Start:
    network: nn.Module
    layout: Layout
    description: Network
    backbone: Backbone
    parent: ModelFolder | None
    """The model that training goes on from, if any."""
    on_base_model: bool
    """Whether the encoder, apart from any adapters, starts as the base model is published."""


def start(
    recipe: Recipe, taxonomy: Taxonomy, levels: list[Level], gold: NDArray[np.bool_] | None
) -> Start:
    """`levels` are those that get logits, and `gold` holds the main level's training labels."""
    labels = _labels(recipe, levels)
    is_model = (locate(recipe.backbone) / MANIFEST).exists()
    parent = ModelFolder.open(recipe.backbone) if is_model else None
    backbone = (
        stored_backbone(parent) if parent else Backbone.fetch(recipe.backbone, recipe.revision)
    )
    spec = LayoutSpec(
        window=min(recipe.window, backbone.positions),
        context=recipe.input != "premise",
        pad_id=backbone.config.pad_token_id or 0,
        labels=labels,
    )
    layout = LAYOUTS[recipe.method](spec, backbone.tokenizer)
    classes = parent.network.architecture.nli_classes if parent else backbone.nli_classes
    nli = recipe.method == "nli"
    architecture = Architecture(
        outputs=1 if nli else sum(len(level.values) for level in levels),
        pooling="cls" if nli else recipe.classifier.pooling,
        adapters=Adapters(**recipe.lora.model_dump()) if recipe.lora else None,
        nli_classes=classes if nli and recipe.nli.head == "backbone" else None,
        graph=_graph(recipe, layout, levels, gold),
    )
    learnt = architecture.nli_classes or (parent and parent.network.method == "nli")
    if not recipe.training.epochs and not (learnt and recipe.nli.head == "backbone"):
        raise RecipeError(
            f"Without training, the backbone needs an NLI head, and {recipe.backbone!r} has no "
            "classes 'entailment' and 'contradiction'. Choose an NLI model."
        )
    torch.manual_seed(recipe.seed)
    on_base_model = not parent or _same_adapters(parent.network.architecture, architecture)
    encoder = backbone.encoder(pretrained=on_base_model, with_head=bool(architecture.nli_classes))
    size = 4 * sum(weights.numel() for weights in encoder.parameters())
    inherited: dict[str, Any] = {}
    if parent:
        inherited = (
            stored_weights(parent) if on_base_model else _merged(parent, encoder, architecture)
        )
        if not _head_applies(parent, recipe, taxonomy):
            inherited = {k: v for k, v in inherited.items() if k.startswith("encoder.")}
    network = build_network(encoder, architecture)
    _load(network, inherited)
    description = Network(
        method=recipe.method,
        base_model=backbone.name,
        revision=backbone.revision,
        base_model_bytes=size,
        layout=spec,
        architecture=architecture,
    )
    return Start(network, layout, description, backbone, parent, on_base_model)


def _labels(recipe: Recipe, levels: list[Level]) -> tuple[str, ...]:
    if recipe.method == "classifier":
        return ()
    if recipe.method == "label_graph":
        return _shortened(levels[0].names) if recipe.graph.short_names else tuple(levels[0].names)
    values = [value for level in levels for value in level.values]
    if empty := [value.name for value in values if not (value.hypothesis or value.description)]:
        raise InputError(
            f"NLI reads each value's description, and these have none: {listing(empty)}. "
            "Describe them in a taxonomy file, and name it with --taxonomy."
        )
    said = [name_key(value.hypothesis or value.description) for value in values]
    if same := [v.name for v, text in zip(values, said, strict=True) if said.count(text) > 1]:
        raise InputError(f"These values have the same description: {listing(same)}. Reword one.")
    return tuple(map(_hypothesis, values))


def _shortened(names: Sequence[str]) -> tuple[str, ...]:
    """What follows each name's last colon, where that still tells it from the others."""
    ends = [name.rpartition(":")[2].strip() for name in names]
    keys = list(map(name_key, ends))
    return tuple(
        end if end and keys.count(key) == 1 else name
        for name, end, key in zip(names, ends, keys, strict=True)
    )


def _hypothesis(value: Value) -> str:
    about = value.description.rstrip(".")
    return value.hypothesis or f"This text is about {value.name}: {about[0].lower()}{about[1:]}."


def _graph(
    recipe: Recipe, layout: Layout, levels: list[Level], gold: NDArray[np.bool_] | None
) -> Graph | None:
    if not isinstance(layout, JointLayout) or gold is None:
        return None
    parents = {name: i for i, value in enumerate(levels[0].values) for name in value.members}
    return Graph(
        spans=tuple(layout.spans),
        parents=tuple(parents.get(name, 0) for level in levels[1:] for name in level.names),
        adjacency=adjacency(gold, recipe.graph).round(6).tolist(),
        **recipe.graph.model_dump(include={"layers", "width", "dropout", "residual"}),
    )


def _same_adapters(parent: Architecture, child: Architecture) -> bool:
    """Then the parent's adapters learn on, and the child stays as small as its parent."""
    alike = (parent.adapters, parent.nli_classes) == (child.adapters, child.nli_classes)
    return alike and parent.adapters is not None


def _merged(parent: ModelFolder, encoder: nn.Module, architecture: Architecture) -> dict[str, Any]:
    """Give the encoder the parent's weights, with any adapters folded in, and return its head."""
    network = load_network(parent)
    merge_adapters(network)
    source = network.get_submodule("encoder")
    if parent.network.architecture.nli_classes and not architecture.nli_classes:
        source = without_head(source)
    encoder.load_state_dict(source.state_dict())
    return {k: v for k, v in network.state_dict().items() if not k.startswith("encoder.")}


def _head_applies(parent: ModelFolder, recipe: Recipe, taxonomy: Taxonomy) -> bool:
    if parent.network.method != recipe.method:
        return False
    if recipe.method == "nli":  # its head knows no values, and suits any taxonomy
        return recipe.nli.head == "backbone"
    return parent.manifest.taxonomy.level().names == taxonomy.level().names


@torch.no_grad()
def _load(network: nn.Module, inherited: dict[str, Any]) -> None:
    """Main values come first in the last layer, so its rows fit with or without the finer level."""
    for name, weights in network.named_parameters():
        if name in inherited and inherited[name].shape[1:] == weights.shape[1:]:
            rows = min(len(weights), len(inherited[name]))
            weights[:rows] = inherited[name][:rows]
