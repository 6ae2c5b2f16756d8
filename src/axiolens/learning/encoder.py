"""The frozen sentence encoders, and texts as they read them."""

import hashlib
import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import onnx
from filelock import FileLock
from numpy.typing import NDArray
from onnx import numpy_helper
from safetensors import SafetensorError, safe_open
from scipy import sparse
from tokenizers import Tokenizer

from axiolens.argument import Argument
from axiolens.errors import ModelError, Setting, listing
from axiolens.files import atomic_folder, cache_folder, remove, sha256
from axiolens.learning.graph import WORD_TABLE, bert_graph
from axiolens.models.architecture import Architecture
from axiolens.models.folder import CONFIG, ONNX, SAFETENSORS, TOKENIZER
from axiolens.models.layouts import Layout, LayoutSpec
from axiolens.models.manifest import Network
from axiolens.models.onnx_scorer import OnnxScorer
from axiolens.models.onnx_weights import widened
from axiolens.models.store import base_weights, checked_base_weights
from axiolens.progress import Reporter
from axiolens.texts.language import ENGLISH

Floats = NDArray[np.float32]
_CACHE = "encoders-1"  # counted up when the graph changes
_HASHES = "hashes.json"
_CHUNK = 4096


def _network(name: str, revision: str | None, size: int, digest: str, window: int) -> Network:
    return Network(
        method="classifier",
        base_model=name,
        revision=revision,
        base_model_bytes=size,
        base_model_hash=digest,
        layout=LayoutSpec(window=window, context=False, pad_id=0),
        architecture=Architecture(outputs=1),
    )


ENCODERS = {
    "english": _network(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        90_868_376,
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        window=256,
    ),
    "multilingual": _network(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        470_641_600,
        "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        window=128,
    ),
}
_ALIGNED = (
    "en ar bg ca cs da de el es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr "
    "ms my nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"
)
LANGUAGES = {"english": (ENGLISH,), "multilingual": tuple(_ALIGNED.split())}


@dataclass(frozen=True)
class Embedded:
    """Texts as an encoder reads them. One that is too long for it has several windows."""

    pooled: Floats
    """[texts, 2 * width]: the mean over a text's windows."""
    tokens: sparse.csr_array
    """[windows, vocabulary]: 1 for each token that a window holds."""
    means: sparse.csr_array
    """[texts, windows]: what takes each text's mean over its windows."""

    def __len__(self) -> int:
        return len(self.pooled)

    def __add__(self, other: Self) -> Self:
        return type(self)(
            np.vstack([self.pooled, other.pooled]),
            sparse.vstack([self.tokens, other.tokens], "csr"),
            sparse.block_diag([self.means, other.means], "csr"),
        )

    def take(self, rows: NDArray[np.intp]) -> Self:
        means = self.means[rows]
        windows = np.unique(means.indices)
        return type(self)(self.pooled[rows], self.tokens[windows], means[:, windows])


class Encoder:
    """An encoder that is ready to run. Its first use fetches it and builds its graph.

    Args:
        name: One of `ENCODERS`, or the folder of a BERT model from sentence-transformers.
        reporter: Says what is being fetched.
    """

    def __init__(self, name: str, reporter: Reporter) -> None:
        self.network = ENCODERS.get(name) or _local(Path(name).expanduser())
        self.kind = _kind(self.network.base_model_hash)
        self.folder = _prepared(self.network, reporter)
        tokenizer = Tokenizer.from_file(str(self.folder / TOKENIZER))
        self.vocabulary = tokenizer.get_vocab_size()
        self.width: int = json.loads((self.folder / CONFIG).read_bytes())["hidden_size"]
        self._layout = Layout(self.network.layout, tokenizer)
        self._scorer = OnnxScorer(self.folder / ONNX, self._layout, 2 * self.width)

    def embed(self, texts: Sequence[str], advance: Callable[[int], None] | None = None) -> Embedded:
        pooled, held, counts = [np.empty((0, 2 * self.width), np.float32)], [], []
        for start in range(0, len(texts), _CHUNK):
            arguments = list(map(Argument, texts[start : start + _CHUNK]))
            pooled.append(self._scorer.logits(arguments))
            for windows in self._layout.windows(arguments):
                held += [np.unique(self._layout.input(window).ids) for window in windows]
                counts.append(len(windows))
            if advance:
                advance(len(arguments))
        ids, ends = np.concatenate([np.empty(0, int), *held]), np.cumsum([0, *map(len, held)])
        shares = np.repeat(1 / np.array(counts, np.float32), counts)
        return Embedded(
            np.vstack(pooled),
            sparse.csr_array((np.ones(len(ids), "f4"), ids, ends), (len(held), self.vocabulary)),
            sparse.csr_array(
                (shares, np.arange(len(held)), np.cumsum([0, *counts])), (len(texts), len(held))
            ),
        )

    def token_ids(self, text: str) -> list[int]:
        (windows,) = self._layout.windows([Argument(text)])
        return [token for window in windows for token in window]

    def word_vectors(self, ids: Any) -> Floats:
        """The unit vector with which each of these tokens enters the encoder."""
        rows = {name: table[ids] for name, table in self._word_table.items()}
        return unit(widened(rows)[WORD_TABLE])

    def graph(self) -> onnx.ModelProto:
        return onnx.load(self.folder / ONNX)

    @cached_property
    def _word_table(self) -> dict[str, NDArray[Any]]:
        parts = [t for t in self.graph().graph.initializer if t.name.startswith(WORD_TABLE)]
        return {part.name: numpy_helper.to_array(part) for part in parts}


def unit(vectors: NDArray[Any]) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / lengths.clip(min=1e-12), np.float32)


def _kind(digest: str | None) -> str | None:
    """Which of `ENCODERS` has these weights. A folder may hold a copy of one."""
    return next((name for name, one in ENCODERS.items() if one.base_model_hash == digest), None)


def _local(folder: Path) -> Network:
    if not all((folder / part).is_file() for part in (CONFIG, TOKENIZER, SAFETENSORS)):
        raise ModelError(
            Setting("encoder"),
            f" is {listing(ENCODERS)}, or a folder with {CONFIG}, {TOKENIZER} and {SAFETENSORS}. "
            f"{str(folder)!r} is none of these.",
        )
    digest, size = sha256(folder / SAFETENSORS), (folder / SAFETENSORS).stat().st_size
    known = ENCODERS.get(_kind(digest) or "")
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        usable = (config["model_type"], config["hidden_act"]) == ("bert", "gelu")
        window = known.layout.window if known else min(256, config["max_position_embeddings"])
    except (ValueError, KeyError, TypeError):
        usable = False
    if not usable:
        raise ModelError(f"{folder} does not hold a BERT model, which an encoder must be.")
    return _network(str(folder.absolute()), None, size, digest, window)


def bytes_to_fetch(name: str) -> int:
    """At most how much the first use of one of `ENCODERS` would download."""
    return 0 if _place(ENCODERS[name]).is_dir() else ENCODERS[name].base_model_bytes


def _place(network: Network) -> Path:
    key = hashlib.sha256(f"{network.base_model} {network.base_model_hash}".encode()).hexdigest()
    return cache_folder() / _CACHE / key[:16]


def _prepared(network: Network, reporter: Reporter) -> Path:
    folder = _place(network)
    if _is_intact(folder):
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not _is_intact(folder):
            remove(folder)
            with atomic_folder(folder) as draft:
                _build(network, draft, reporter)
    return folder


def _is_intact(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / _HASHES).read_bytes()) == hashes_of(folder))
    except (OSError, ValueError):
        return False


def hashes_of(folder: Path) -> dict[str, str]:
    return {part: sha256(folder / part) for part in (CONFIG, ONNX, TOKENIZER)}


def _build(network: Network, folder: Path, reporter: Reporter) -> None:
    try:
        weights = checked_base_weights(network, reporter)
        for part in (CONFIG, TOKENIZER):
            shutil.copyfile(base_weights(network, reporter, part), folder / part)
    except ModelError as error:
        raise ModelError(
            f"The encoder {network.base_model} could not be fetched from Hugging Face. Without a "
            f"network, copy its {CONFIG}, {TOKENIZER} and {SAFETENSORS} into a folder, and name "
            "that with ",
            Setting("encoder"),
            f". ({str(error.__cause__ or error).strip().splitlines()[0]})",
        ) from error
    config = json.loads((folder / CONFIG).read_bytes())
    try:
        with safe_open(weights, "numpy") as stored:
            graph = bert_graph(config, lambda name: np.asarray(stored.get_tensor(name), "f4"))
    except SafetensorError as error:
        raise ModelError(f"{weights} does not hold a plain BERT encoder ({error}).") from error
    (folder / ONNX).write_bytes(graph.SerializeToString())
    (folder / _HASHES).write_text(json.dumps(hashes_of(folder)), encoding="utf-8")
