"""The rows of a scored table whose texts its model has learnt from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from axiolens.scored.factors import entries
from axiolens.scored.sidecar import ModelNote
from axiolens.scored.table import ScoredTable
from axiolens.stats.arrays import Flags, Ints
from axiolens.study.copies import WORDS_OF_A_UNIQUE_TEXT
from axiolens.taxonomy import Level

_COMMON = 5  # rows


@dataclass(frozen=True)
class LearntRows:
    """Arrays have an entry for each row of the table."""

    learnt: Flags
    """Without short answers that many people gave, such as "Money". Nearly all of those rows are
    new to the model, and a sample without them would not stand for the table."""
    held_out: Ints
    """The row's place among the model's held-out scores, or -1."""

    @classmethod
    def of(cls, source: ScoredTable, level: Level, model: ModelNote | None) -> Self:
        """Held-out scores are kept for the main level, so at another `level` there are none."""
        if not model or not (known := model.training_texts):
            return cls(np.zeros(len(source.data), bool), np.full(len(source.data), -1))
        texts, codes = entries(source.texts)
        places = known.find(texts)[codes]
        short = np.array([len(text.split()) < WORDS_OF_A_UNIQUE_TEXT for text in texts])[codes]
        copies = np.unique(places, return_inverse=True, return_counts=True)
        common = short & (copies[2][copies[1]] >= _COMMON)
        at_main = set(level.names) <= set(model.taxonomy.level().names)
        has_scores = places < (known.cross_fitted if at_main else 0)
        return cls((places >= 0) & ~common & source.ok, np.where(has_scores, places, -1))

    @property
    def spoilt(self) -> Flags:
        """Rows that can neither measure nor correct the model."""
        return self.learnt & (self.held_out < 0)
