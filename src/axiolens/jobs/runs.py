"""The shared tasks' run files."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from axiolens.detection.analysis import Analysis
from axiolens.detection.rows import Read
from axiolens.errors import InputError
from axiolens.models.decisions import Floats
from axiolens.scored.builder import score_field
from axiolens.scored.columns import DECIMALS
from axiolens.scored.inputs import InputScan
from axiolens.sources.cells import Row
from axiolens.sources.columns import ID
from axiolens.sources.table import Table
from axiolens.taxonomy import schwartz

_NOT_IN_2024 = "Universalism: objectivity"


class Run:
    """ValueEval'23: 0 or 1 for each value."""

    ids: tuple[str, ...] = (ID,)

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self.schema = self._with_ids(pa.field(name, pa.int64()) for name in analysis.names)

    def table(self, reads: Iterable[Read], inputs: Sequence[InputScan]) -> Table:
        ids = [list(map(Table(s.name, s.schema, []).index, self.ids)) for s in inputs]

        def rows() -> Iterator[Row]:
            for entry, _, reading in reads:
                cells = [entry.batch.column(c)[entry.offset].as_py() for c in ids[entry.source]]
                yield cells + self.cells(reading.all_means)

        return Table.from_rows("The run", self.schema, rows())

    def _with_ids(self, fields: Iterable[pa.Field]) -> pa.Schema:
        return pa.schema([*(pa.field(name, pa.string()) for name in self.ids), *fields])

    def cells(self, scores: Floats) -> Row:
        ((found, _),) = self._analysis.decide(scores[None])
        return [int(column in found) for column in range(scores.shape[1])]


class Run24(Run):
    """ValueEval'24: a score for each value, with the threshold at 0.5.

    A model with directions splits that score into attained and constrained, for both subtasks.
    """

    ids = ("Text-ID", "Sentence-ID")

    def __init__(self, analysis: Analysis) -> None:
        names = names_of_2024(analysis.names)
        self._columns = list(map(analysis.names.index, names))
        self._thresholds = analysis.thresholds[self._columns]
        if analysis.has_directions:
            names = [f"{name} {part}" for name in names for part in ("attained", "constrained")]
        self.schema = self._with_ids(map(score_field, names))

    def cells(self, scores: Floats) -> Row:
        return list(scores_of_2024(scores[:, self._columns], self._thresholds).ravel().tolist())


def scores_of_2024(scores: Floats, thresholds: Floats) -> Floats:
    """From [1 or 3, values] to [values, 1 or 2]: one score, or attained and constrained.

    That task counts a value as present in any direction. Attained is upheld, and constrained is
    threatened or opposed.
    """
    if len(scores) == 1:
        return centred_on_half(scores[0], thresholds)[:, None]
    appeals, threatened, opposed = scores
    present = centred_on_half((appeals + opposed).clip(max=1), thresholds)
    share = (appeals - threatened) / (appeals + opposed).clip(min=1e-12)
    attained = (present * share).round(DECIMALS)
    return np.stack([attained, (present - attained).round(DECIMALS)], axis=1)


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
