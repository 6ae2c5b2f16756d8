"""The untrained network that a recipe describes, from a backbone or from a model folder."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from axiolens.errors import RecipeError
from axiolens.methods.base import Task, build_network, method_of
from axiolens.methods.loading import load_network, stored_backbone, stored_weights
from axiolens.models.architecture import Adapters, Architecture
from axiolens.models.folder import MANIFEST, ModelFolder, locate
from axiolens.models.layouts import LAYOUTS, Layout, LayoutSpec
from axiolens.models.manifest import Network
from axiolens.networks.backbone import Backbone, without_head
from axiolens.networks.lora import merge_adapters
from axiolens.taxonomy import Level, Taxonomy
from axiolens.taxonomy.directions import DIRECTIONS, direction_levels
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
    directions: bool


def start(
    recipe: Recipe, taxonomy: Taxonomy, levels: list[Level], gold: NDArray[np.bool_] | None
) -> Start:
    """`levels` are those that get logits, and `gold` holds the main level's training labels."""
    method = method_of(recipe)
    labels = method.labels(levels)
    is_model = (locate(recipe.backbone) / MANIFEST).exists()
    parent = ModelFolder.open(recipe.backbone) if is_model else None
    if parent and parent.manifest.training.get("command") == "learn":
        raise RecipeError(
            f"{parent.path} is from `axiolens learn`, which trains no network to go on from. "
            f"Name its encoder, {parent.network.base_model}, as the backbone."
        )
    backbone = (
        stored_backbone(parent) if parent else Backbone.fetch(recipe.backbone, recipe.revision)
    )
    # Only NLI can do without training, and only a model that never had any needs controls.
    trained = recipe.training.epochs or (parent and parent.manifest.training)
    spec = LayoutSpec(
        window=min(recipe.window, backbone.positions),
        context=recipe.input != "premise",
        pad_id=backbone.config.pad_token_id or 0,
        labels=labels,
        controls=() if trained else method.controls(),
    )
    layout = LAYOUTS[recipe.method](spec, backbone.tokenizer)
    classes = parent.network.architecture.nli_classes if parent else backbone.nli_classes
    same_method = parent and parent.network.method == recipe.method
    earlier = parent.network.architecture if parent and same_method else None
    architecture = method.architecture(Task(levels, layout, gold, classes, earlier))
    inherited_limit = parent.network.architecture.activation_limit if parent else None
    architecture = architecture.model_copy(
        update={
            "adapters": recipe.lora and Adapters(**recipe.lora.model_dump()),
            "activation_limit": recipe.activation_limit or inherited_limit,
        }
    )
    keeps_head = False
    if parent and same_method:
        same_values = parent.manifest.taxonomy.level().names == taxonomy.level().names
        keeps_head = method.keeps_head(same_values=same_values)
    if not recipe.training.epochs and not (architecture.nli_classes or keeps_head):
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
        if not keeps_head:
            inherited = {k: v for k, v in inherited.items() if k.startswith("encoder.")}
    network = build_network(recipe.method, encoder, architecture)
    _load(network, inherited, _shared_outputs(parent, levels) if parent else {})
    description = Network(
        method=recipe.method,
        base_model=backbone.name,
        revision=backbone.revision,
        base_model_bytes=size,
        layout=spec,
        architecture=architecture,
    )
    directions = any(level.name in DIRECTIONS for level in levels)
    return Start(network, layout, description, backbone, parent, on_base_model, directions)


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


def _shared_outputs(parent: ModelFolder, levels: list[Level]) -> dict[int, int]:
    """For each of our outputs that the parent has too, its place among the parent's."""
    manifest, main = parent.manifest, parent.manifest.taxonomy.level()
    fine = manifest.taxonomy.fine
    theirs = [main, *([fine] if fine and fine.name in manifest.levels else [])]
    theirs += direction_levels(main) if manifest.directions else []
    names = [name for level in theirs for name in level.names]
    ours = [name for level in levels for name in level.names]
    # A finer value may have a main one's name, and both lists then have the main one first.
    return {
        i: i if names[i : i + 1] == [n] else names.index(n)
        for i, n in enumerate(ours)
        if n in names
    }


@torch.no_grad()
def _load(network: nn.Module, inherited: dict[str, Any], outputs: dict[int, int]) -> None:
    """The last layer has a row for each output, of which the parent may have others."""
    for name, weights in network.named_parameters():
        if name not in inherited or inherited[name].shape[1:] != weights.shape[1:]:
            continue
        if name.startswith("head.") and len(weights) > 1:
            weights[list(outputs)] = inherited[name][list(outputs.values())].to(weights)
        else:
            rows = min(len(weights), len(inherited[name]))
            weights[:rows] = inherited[name][:rows]
