"""Filling a model folder: with one network or an ensemble's members, and with the manifest."""

import json
import shutil
from pathlib import Path
from typing import Any

from axiolens.errors import RecipeError
from axiolens.files import sha256
from axiolens.models.folder import MANIFEST, ONNX, ModelFolder
from axiolens.models.manifest import Manifest
from axiolens.taxonomy import Taxonomy
from axiolens.training.output.export import export
from axiolens.training.recipe import Recipe
from axiolens.training.start import Start


def write_network(origin: Start, recipe: Recipe, folder: Path) -> dict[str, Any]:
    """Write its files, and return what the manifest says of them."""
    network, files = export(origin, recipe.export.format, folder)
    runtime = "onnx" if ONNX in files else "torch"
    return {"runtime": runtime, "network": network, "files": files}


def write_ensemble(members: list[ModelFolder], taxonomy: Taxonomy, folder: Path) -> dict[str, Any]:
    """Copy the members, and return what the manifest says of them."""
    files = {}
    manifests = [member.manifest for member in members]
    if len({tuple(m.levels) if m.directions else None for m in manifests}) > 1:
        raise RecipeError(
            "Members must all have directions, and then the same levels, or all have none."
        )
    for member in members:
        if member.manifest.taxonomy.level().names != taxonomy.level().names:
            raise RecipeError(f"The member {member.path} knows other values than the data has.")
        name = member.path.resolve().name
        if (folder / name).exists():
            raise RecipeError(f"Two members' folders are called {name!r}. Rename one.")
        shutil.copytree(member.path, folder / name)
        files[f"{name}/{MANIFEST}"] = sha256(folder / name / MANIFEST)
    return {"runtime": "ensemble", "members": [f.split("/")[0] for f in files], "files": files}


def without_paths(recipe: Recipe) -> Any:
    """A model is passed on, and need not tell where its maker keeps files."""

    def short(setting: Any) -> Any:
        if isinstance(setting, dict):
            return {key: short(value) for key, value in setting.items()}
        if isinstance(setting, list):
            return list(map(short, setting))
        return (
            Path(setting).name
            if isinstance(setting, str) and Path(setting).is_absolute()
            else setting
        )

    return short(recipe.model_dump(mode="json", exclude_none=True))


def write_manifest(manifest: Manifest, folder: Path) -> None:
    figures = json.dumps(manifest.model_dump(include={"validation", "agreement", "noise"}))
    rounded = json.loads(figures, parse_float=lambda x: round(float(x), 5))
    text = manifest.model_copy(update=rounded).model_dump_json(indent=1)
    (folder / MANIFEST).write_bytes(text.encode() + b"\n")
