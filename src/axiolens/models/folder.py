"""Opening a model folder, by a shipped model's name or by its path."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tokenizers import Tokenizer

from axiolens.errors import ModelError, listing
from axiolens.files import sha256
from axiolens.models.layouts import LAYOUTS, Layout
from axiolens.models.manifest import Manifest, Network
from axiolens.versioned import load_versioned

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
        name = f"The {MANIFEST} of the model {path}"
        manifest = load_versioned(Manifest, path / MANIFEST, name, _ADVICE, error=ModelError)
        folder = cls(path, manifest, sha256(path / MANIFEST))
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

    @property
    def assembled(self) -> list[str]:
        """The ONNX files that `download` has put into it, for use without the base model."""
        return [file.name for file in self.path.glob(f"{'[0-9a-f]' * 16}-*.onnx")]

    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self.part(TOKENIZER)))

    def layout(self) -> Layout:
        return LAYOUTS[self.network.method](self.network.layout, self.tokenizer())


def model_parts(path: Path) -> list[str]:
    """The entries that axiolens wrote, if the folder holds a whole model."""
    try:
        folder = ModelFolder.open(path)
    except ModelError:
        return []
    parts = (name.split("/")[0] for name in folder.manifest.files)
    return [MANIFEST, CARD, CHART, *folder.assembled, *parts]
