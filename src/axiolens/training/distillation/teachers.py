"""Large models' logits, computed once and kept in the user's cache folder."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path

import numpy as np

from axiolens.argument import Argument
from axiolens.detection.loading import load_scorer
from axiolens.files import cache_folder
from axiolens.models.cache import CachedScorer
from axiolens.models.folder import ModelFolder
from axiolens.models.scorer import Logits, Scorer
from axiolens.progress import Reporter

_CHUNK = 512


def logits_in_chunks(
    scorer: Scorer, arguments: Sequence[Argument], reporter: Reporter, title: str
) -> Logits:
    """In order of length, so that a chunk's batches need little padding."""
    order = np.argsort([len(a.premise) + len(a.conclusion or "") for a in arguments], stable=True)
    parts = []
    with reporter.bar(title, total=len(arguments)) as advance:
        for start in range(0, len(arguments), _CHUNK):
            parts.append(scorer.logits([arguments[i] for i in order[start : start + _CHUNK]]))
            advance(len(parts[-1]))
    return np.vstack(parts)[order.argsort()]


def cache_of(folder: ModelFolder) -> Path:
    # The logits follow from the network and its files, whatever else the manifest says.
    identity = json.dumps(
        [folder.network.model_dump(exclude={"base_model_hash"}), folder.manifest.files]
    )
    caches = cache_folder()
    caches.mkdir(parents=True, exist_ok=True)
    return caches / f"{hashlib.sha256(identity.encode()).hexdigest()}.sqlite"


class Teacher:
    """A Scorer for one network, which is loaded only for texts that it has never scored."""

    def __init__(self, folder: ModelFolder, reporter: Reporter) -> None:
        self._folder, self._reporter = folder, reporter

    def logits(self, arguments: Sequence[Argument]) -> Logits:
        with closing(CachedScorer(_LoadedOnUse(self._folder), cache_of(self._folder))) as cached:
            title = f"Scoring with {self._folder.network.base_model}"
            return logits_in_chunks(cached, arguments, self._reporter, title)


class _LoadedOnUse:
    def __init__(self, folder: ModelFolder) -> None:
        self._folder = folder

    @cached_property
    def _scorer(self) -> Scorer:
        return load_scorer(self._folder)

    def logits(self, arguments: Sequence[Argument]) -> Logits:
        return self._scorer.logits(arguments)
