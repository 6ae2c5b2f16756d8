"""The shared tasks' run files."""

from typing import Any

import numpy as np

from axiolens.detection.analysis import Analysis
from axiolens.errors import InputError
from axiolens.models.decisions import Floats
from axiolens.tables.columns import ID
from axiolens.tables.scored import DECIMALS
from axiolens.tables.table import Row, Score
from axiolens.taxonomy import schwartz

_NOT_IN_2024 = "Universalism: objectivity"


class Run:
    """ValueEval'23: 0 or 1 for each value."""

    ids: tuple[str, ...] = (ID,)

    def __init__(self, analysis: Analysis) -> None:
        self._thresholds = analysis.thresholds
        self.types: dict[str, Any] = {ID: str, **dict.fromkeys(analysis.names, int)}

    def cells(self, scores: Floats) -> Row:
        return list(map(int, scores >= self._thresholds))


class Run24(Run):
    """ValueEval'24, first subtask: a score for each of its values, with the threshold at 0.5."""

    ids = ("Text-ID", "Sentence-ID")

    def __init__(self, analysis: Analysis) -> None:
        names = names_of_2024(analysis.names)
        self._columns = list(map(analysis.names.index, names))
        self._thresholds = analysis.thresholds[self._columns]
        self.types = dict.fromkeys(self.ids, str) | dict.fromkeys(names, Score)

    def cells(self, scores: Floats) -> Row:
        return list(centred_on_half(scores[self._columns], self._thresholds).tolist())


def names_of_2024(known: list[str]) -> list[str]:
    names = [name for name in schwartz().level().names if name != _NOT_IN_2024]
    if not set(names) <= set(known):
        raise InputError(
            "ValueEval'24 needs a model of Schwartz's values, at the level 'category'."
        )
    return names


def centred_on_half(scores: Floats, thresholds: Floats) -> Floats:
    """Stretch each side of the threshold evenly, so that it lands on 0.5."""
    below = np.minimum(scores / thresholds.clip(min=1e-12) / 2, 0.5 - 10**-DECIMALS)
    above = 0.5 + (scores - thresholds) / (1 - thresholds).clip(min=1e-12) / 2
    centred: Floats = np.where(scores >= thresholds, above, below).round(DECIMALS)
    return centred


RUNS: dict[str, type[Run]] = {"run": Run, "run24": Run24}
