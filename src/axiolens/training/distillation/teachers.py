"""Large models' scores, from logits that are computed once and kept in the user's cache folder."""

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
from axiolens.models.cache import CachedScorer
from axiolens.models.decisions import Floats
from axiolens.models.folder import ModelFolder
from axiolens.models.scorer import Logits, MeanScorer, Scorer
from axiolens.progress import Reporter
from axiolens.taxonomy import Level
from axiolens.taxonomy.directions import DIRECTIONS

_CHUNK = 512


def teachers_probabilities(
    names: Sequence[str], arguments: list[Argument], main: Level, reporter: Reporter
) -> dict[str, Floats]:
    """The teachers' mean scores, for the main and finer values and the directions that all have.

    They are calibrated, so that they mean the same as labels. A raw logit depends on the loss
    that its teacher had, and a student would learn to tell the two sources' texts apart.
    """
    teachers = [ModelFolder.open(name) for name in names]
    for folder in teachers:
        if folder.manifest.taxonomy.level().names != main.names:
            raise RecipeError(f"The teacher {folder.path} knows other values than the data has.")
    each = [_probabilities(folder, arguments, main, reporter) for folder in teachers]
    shared = [name for name in each[0] if all(name in scores for scores in each)]
    return {name: np.mean([scores[name] for scores in each], axis=0) for name in shared}


def _probabilities(
    folder: ModelFolder, arguments: list[Argument], main: Level, reporter: Reporter
) -> dict[str, Floats]:
    logits = MeanScorer([Teacher(m, reporter) for m in folder.members()]).logits(arguments)
    decisions, taxonomy = folder.manifest.decisions, folder.manifest.taxonomy
    appeals, *directions = decisions.all_scores(logits, taxonomy.level(), arguments).swapaxes(0, 1)
    scores = {main.name: appeals} | dict(zip(DIRECTIONS, directions, strict=False))
    if taxonomy.fine and taxonomy.fine.name in decisions.rules:
        scores[taxonomy.fine.name] = decisions.all_scores(logits, taxonomy.fine, arguments)[:, 0]
    return scores


def cache_of(folder: ModelFolder) -> Path:
    # The logits follow from the network and its files, whatever else the manifest says.
    network = folder.network.model_dump(exclude={"base_model_hash"}, exclude_defaults=True)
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
