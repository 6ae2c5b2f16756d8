"""Opening a model folder, by a shipped model's name or by its path."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import ValidationError
from tokenizers import Tokenizer

from axiolens.errors import ModelError, listing, problems
from axiolens.files import sha256
from axiolens.models.layouts import LAYOUTS, Layout
from axiolens.models.manifest import FORMAT, Manifest, Network

SHIPPED = Path(__file__).with_name("shipped")
DEFAULT = "default"
MANIFEST = "axiolens.json"
TOKENIZER = "tokenizer.json"
CONFIG = "config.json"
ONNX = "model.onnx"
GRAPH = "graph.onnx"
SAFETENSORS = "model.safetensors"
CARD = "README.md"
CHART = "reliability.svg"
_ADVICE = "Copy or train the model again."


def shipped_models() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{MANIFEST}"))


def locate(model: str | os.PathLike[str]) -> Path:
    """A shipped model's name wins over a folder of that name, which `./name` reaches."""
    return SHIPPED / model if model in shipped_models() else Path(model).expanduser().absolute()


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: Manifest
    hash: str
    """Of the manifest, which holds those of the other parts."""

    @classmethod
    def open(cls, model: str | os.PathLike[str]) -> Self:
        path = locate(model)
        if not path.is_dir():
            raise ModelError(
                f"There is no model {str(model)!r}. Name a folder that `axiolens train` wrote, "
                f"or a shipped model: {listing(shipped_models())}."
            )
        if not (path / MANIFEST).is_file():
            raise ModelError(f"{path} is not a model folder: it has no {MANIFEST}.")
        content = (path / MANIFEST).read_bytes()
        folder = cls(path, _parse(content, path), hashlib.sha256(content).hexdigest())
        for name in folder.manifest.files:
            if sha256(folder.part(name)) != folder.manifest.files[name]:
                raise ModelError(f"The model {path} is damaged: {name} has changed. {_ADVICE}")
        return folder

    def part(self, name: str) -> Path:
        if name not in self.manifest.files or not (self.path / name).is_file():
            raise ModelError(f"The model {self.path} is damaged: {name} is missing. {_ADVICE}")
        return self.path / name

    @property
    def network(self) -> Network:
        if self.manifest.network is None:
            members = listing(str(self.path / member) for member in self.manifest.members)
            raise ModelError(f"{self.path} is an ensemble. Name one of its members: {members}.")
        return self.manifest.network

    def members(self) -> list["ModelFolder"]:
        """The single networks behind this model: its members, or itself."""
        inside = [self.open(self.part(f"{m}/{MANIFEST}").parent) for m in self.manifest.members]
        return inside or [self]

    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self.part(TOKENIZER)))

    def layout(self) -> Layout:
        return LAYOUTS[self.network.method](self.network.layout, self.tokenizer())


def model_parts(path: Path) -> list[str]:
    """The entries that axiolens wrote, if the folder holds a whole model."""
    try:
        manifest = ModelFolder.open(path).manifest
    except ModelError:
        return []
    assembled = [file.name for file in path.glob(f"{'[0-9a-f]' * 16}-*.onnx")]
    return [MANIFEST, CARD, CHART, *assembled, *(name.split("/")[0] for name in manifest.files)]


def _parse(content: bytes, path: Path) -> Manifest:
    damaged = f"The model {path} is damaged: {MANIFEST} is not valid"
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ModelError(f"{damaged} JSON. {_ADVICE}") from error
    found = fields.get("format") if isinstance(fields, dict) else None
    if not isinstance(found, int):
        raise ModelError(f"{damaged} (it names no format). {_ADVICE}")
    if found > FORMAT:
        raise ModelError(
            f"The model {path} has format {found}, and this axiolens reads up to format {FORMAT}. "
            "Upgrade axiolens."
        )
    try:
        return Manifest.model_validate(fields)
    except ValidationError as error:
        raise ModelError(f"{damaged} ({problems(error)}). {_ADVICE}") from error
