"""From logits to scores and found values, at every level of a taxonomy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator

from axiolens.argument import Argument
from axiolens.models.architecture import Stored
from axiolens.taxonomy import Level, Taxonomy
from axiolens.taxonomy.directions import DIRECTIONS

Floats = NDArray[np.floating[Any]]
OPPOSED_FROM = 0.5
"""The score from which a value counts as opposed, if the appeal's score is lower."""
_NEAR_ZERO = 1e-12


class Scaling(Stored):
    """Platt scaling, for each value: score = sigmoid(slope * logit + intercept)."""

    slopes: tuple[float, ...]
    intercepts: tuple[float, ...]

    @classmethod
    def plain(cls, values: int) -> Self:
        return cls(slopes=(1,) * values, intercepts=(0,) * values)

    def scores(self, logits: Floats) -> Floats:
        return sigmoid(logits * np.array(self.slopes) + np.array(self.intercepts))

    @model_validator(mode="after")
    def _same_length(self) -> Self:
        if len({len(numbers) for _, numbers in self}) > 1:
            raise ValueError("slopes, intercepts and thresholds differ in number")
        return self


class Calibration(Scaling):
    """A level's scaling, and the score from which each of its values is found."""

    thresholds: tuple[float, ...]

    @classmethod
    def plain(cls, values: int) -> Self:
        return cls(**dict(Scaling.plain(values)), thresholds=(0.5,) * values)


@dataclass(frozen=True)
class Decisions:
    """Reads a network's logits: the main values', any finer ones', and then any directions'.

    Attributes:
        taxonomy: The model's.
        rules: Each level's calibration.
        directions: Each direction's scaling, or nothing if the model has no directions.
        alone: By level, the scaling for a text without a conclusion, where that has its own.
    """

    taxonomy: Taxonomy
    rules: Mapping[str, Calibration]
    directions: Mapping[str, Scaling] = field(default_factory=dict)
    alone: Mapping[str, Scaling] = field(default_factory=dict)

    @cached_property
    def without_conclusion(self) -> Self:
        """For texts that come alone. The thresholds stay, since a score means the same."""
        rules = {
            name: rule.model_copy(update=dict(self.alone.get(name, {})))
            for name, rule in self.rules.items()
        }
        return replace(self, rules=rules)

    def scores(self, logits: Floats, level: Level) -> Floats:
        """A network's [texts, outputs] logits to [texts, values of the level] scores."""
        scores = self.rules[level.name].scores(self.level_logits(logits, level))
        if self.directions and level is self.taxonomy.fine:
            # Only the main values are taught what opposition is, so they bound their members.
            main = self.scores(logits, self.taxonomy.level())
            return np.minimum(scores, self._of_parents(main, otherwise=1))
        return scores

    def all_scores(self, logits: Floats, level: Level, arguments: Sequence[Argument]) -> Floats:
        """[texts, 1 or 3, values]: the appeals and any directions, as each text's form asks."""
        scores = np.empty((len(logits), 1 + len(self.directions), len(level.values)))
        alone = np.array([bool(self.alone) and not a.conclusion for a in arguments], dtype=bool)
        for rows, decisions in ((~alone, self), (alone, self.without_conclusion)):
            if rows.any():
                scores[rows, 0] = decisions.scores(logits[rows], level)
                if self.directions:
                    scores[rows, 1], scores[rows, 2] = decisions.direction_scores(
                        logits[rows], level
                    )
        return scores

    def direction_scores(self, logits: Floats, level: Level) -> tuple[Floats, Floats]:
        """How likely each value is threatened, and how likely it is opposed."""
        main, appeals = self.taxonomy.level(), self.scores(logits, level)
        share, opposed = (
            self.directions[direction].scores(self.direction_logits(logits, direction))
            for direction in DIRECTIONS
        )
        if level.name == main.name:
            return appeals * share, opposed
        if level is self.taxonomy.fine:
            # No label says which member is opposed, so those that the text is about take it.
            about = self.rules[level.name].scores(self.level_logits(logits, level))
            leading = (about[:, None] * self._members()).max(2)
            part = about / self._of_parents(leading, otherwise=1).clip(min=_NEAR_ZERO)
            return appeals * self._of_parents(share), part * self._of_parents(opposed)
        members = self.scores(logits, main)
        return self.group_directions(members, members * share, opposed, appeals, level)

    def group_directions(
        self, appeals: Floats, threatened: Floats, opposed: Floats, groups: Floats, level: Level
    ) -> tuple[Floats, Floats]:
        """A coarse level's directions, from the main values' three scores and its own appeals."""
        membership = self.taxonomy.membership(level)
        share = (threatened @ membership) / (appeals @ membership).clip(min=_NEAR_ZERO)
        return groups * share, sigmoid(self.group_logits(opposed, level))

    def found(self, logits: Floats, level: Level) -> NDArray[np.bool_]:
        opposed = self.direction_scores(logits, level)[1] if self.directions else 0
        return is_found(self.scores(logits, level), opposed, self.rules[level.name].thresholds)

    def level_logits(self, logits: Floats, level: Level) -> Floats:
        main = self.taxonomy.level()
        if level.name == main.name:
            return logits[:, : len(main.values)]
        if level is self.taxonomy.fine:
            return logits[:, len(main.values) :][:, : len(level.values)]
        return self.group_logits(self.scores(logits, main), level)

    def direction_logits(self, logits: Floats, direction: str) -> Floats:
        """That of `threatened` is given an appeal."""
        values = len(self.taxonomy.level().values)
        start = logits.shape[1] - values * (len(DIRECTIONS) - DIRECTIONS.index(direction))
        return logits[:, start : start + values]

    def group_logits(self, main_scores: Floats, level: Level) -> Floats:
        """The odds of any member, were they independent. The level's rule corrects for that."""
        absent = np.log((1 - main_scores).clip(min=_NEAR_ZERO))
        none = np.minimum(absent @ self.taxonomy.membership(level), -_NEAR_ZERO)
        odds: Floats = np.log(-np.expm1(none)) - none
        return odds

    def _members(self) -> NDArray[np.bool_]:
        """[main values, finer values]: which belongs to which."""
        assert self.taxonomy.fine
        names = self.taxonomy.fine.names
        return np.array([[n in v.members for n in names] for v in self.taxonomy.level().values])

    def _of_parents(self, scores: Floats, otherwise: float = 0) -> Floats:
        """For each finer value, the highest score among the main values that it belongs to."""
        members = self._members()
        return np.where(members.any(0), (scores[:, :, None] * members).max(1), otherwise)


def is_found(appeals: Floats, opposed: Floats | float, thresholds: Any) -> NDArray[np.bool_]:
    """A value that is more opposed than appealed to is never found."""
    found: NDArray[np.bool_] = appeals >= np.maximum(opposed, thresholds)
    return found


def is_opposed(appeals: Floats, opposed: Floats) -> NDArray[np.bool_]:
    return (opposed >= OPPOSED_FROM) & (opposed > appeals)


def sigmoid(logits: Floats) -> Floats:
    scores: Floats = np.exp(-np.logaddexp(0, -logits))
    return scores
