"""From logits to scores and found values, at every level of a taxonomy."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator

from axiolens.models.architecture import Stored
from axiolens.taxonomy import Level, Taxonomy

Floats = NDArray[np.floating[Any]]
_NEAR_ZERO = 1e-12


class Calibration(Stored):
    """For each value of a level: score = sigmoid(slope * logit + intercept), and its threshold."""

    slopes: tuple[float, ...]
    intercepts: tuple[float, ...]
    thresholds: tuple[float, ...]

    @classmethod
    def plain(cls, values: int) -> Self:
        return cls(slopes=(1,) * values, intercepts=(0,) * values, thresholds=(0.5,) * values)

    def scores(self, logits: Floats) -> Floats:
        return sigmoid(logits * np.array(self.slopes) + np.array(self.intercepts))

    @model_validator(mode="after")
    def _same_length(self) -> Self:
        if not len(self.slopes) == len(self.intercepts) == len(self.thresholds):
            raise ValueError("slopes, intercepts and thresholds differ in number")
        return self


@dataclass(frozen=True)
class Decisions:
    taxonomy: Taxonomy
    rules: Mapping[str, Calibration]

    def scores(self, logits: Floats, level: Level) -> Floats:
        """A network's [texts, outputs] logits to [texts, values of the level] scores."""
        return self.rules[level.name].scores(self.level_logits(logits, level))

    def level_logits(self, logits: Floats, level: Level) -> Floats:
        main = self.taxonomy.level()
        if level.name == main.name:
            return logits[:, : len(main.values)]
        if level is self.taxonomy.fine:
            return logits[:, len(main.values) :]
        return self.group_logits(self.scores(logits, main), level)

    def group_logits(self, main_scores: Floats, level: Level) -> Floats:
        """The odds of any member, were they independent. The level's rule corrects for that."""
        absent = np.log((1 - main_scores).clip(min=_NEAR_ZERO))
        none = np.minimum(absent @ self.taxonomy.membership(level), -_NEAR_ZERO)
        odds: Floats = np.log(-np.expm1(none)) - none
        return odds


def sigmoid(logits: Floats) -> Floats:
    scores: Floats = np.exp(-np.logaddexp(0, -logits))
    return scores
