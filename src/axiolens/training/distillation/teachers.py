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
from axiolens.errors import RecipeError
from axiolens.files import cache_folder
from axiolens.methods.base import Targets
from axiolens.models.cache import CachedScorer
from axiolens.models.folder import ModelFolder
from axiolens.models.scorer import Logits, MeanScorer, Scorer
from axiolens.progress import Reporter
from axiolens.taxonomy import Level
from axiolens.training.data.targets import soft_targets
from axiolens.training.recipe import Distil

_CHUNK = 512


def with_teachers(
    gold: Targets, arguments: list[Argument], settings: Distil, main: Level, reporter: Reporter
) -> Targets:
    """Teachers read a text's fullest form, and the student learns that answer for each form."""
    folders = [member for name in settings.teachers for member in ModelFolder.open(name).members()]
    for folder in folders:
        if folder.manifest.taxonomy.level().names != main.names:
            raise RecipeError(f"The teacher {folder.path} knows other values than the data has.")
    teacher = MeanScorer([Teacher(folder, reporter) for folder in folders])
    targets = soft_targets(teacher.logits(arguments), gold.shape[2])
    taught = targets[: len(gold)]
    share = np.where(taught.sum(1, keepdims=True) > 0, settings.gold_share, 1)
    targets[: len(gold)] = share * gold + (1 - share) * taught
    return targets


def cache_of(folder: ModelFolder) -> Path:
    # The logits follow from the network and its files, whatever else the manifest says.
    network = folder.network.model_dump(exclude={"base_model_hash"})
    if not network["layout"]["controls"]:
        del network["layout"]["controls"]
    identity = json.dumps([network, folder.manifest.files])
    caches = cache_folder()
    caches.mkdir(parents=True, exist_ok=True)
    return caches / f"{hashlib.sha256(identity.encode()).hexdigest()}.sqlite"


class Teacher:
    """A Scorer for one network, which is loaded only for texts that it has never scored."""

    def __init__(self, folder: ModelFolder, reporter: Reporter) -> None:
        self._folder, self._reporter = folder, reporter

    def logits(self, arguments: Sequence[Argument]) -> Logits:
        # In order of length, so that a chunk's batches need little padding.
        lengths = [len(a.premise) + len(a.conclusion or "") for a in arguments]
        order, parts = np.argsort(lengths, stable=True), []
        title = f"Scoring with {self._folder.network.base_model}"
        with (
            closing(CachedScorer(_LoadedOnUse(self._folder), cache_of(self._folder))) as cached,
            self._reporter.bar(title, total=len(arguments)) as advance,
        ):
            for start in range(0, len(arguments), _CHUNK):
                parts.append(cached.logits([arguments[i] for i in order[start : start + _CHUNK]]))
                advance(len(parts[-1]))
        return np.vstack(parts)[order.argsort()]


class _LoadedOnUse:
    def __init__(self, folder: ModelFolder) -> None:
        self._folder = folder

    @cached_property
    def _scorer(self) -> Scorer:
        return load_scorer(self._folder)

    def logits(self, arguments: Sequence[Argument]) -> Logits:
        return self._scorer.logits(arguments)
