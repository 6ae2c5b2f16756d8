"""From a reading to the cells that each output layout adds to a row."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from axiolens.argument import Argument
from axiolens.detection.analysis import Analysis, Evidence, Item, carry_out, in_chunks
from axiolens.detection.reading import Reading
from axiolens.errors import InputError
from axiolens.models.decisions import Floats
from axiolens.models.scorer import Scorer
from axiolens.tables import scored
from axiolens.tables.table import Row, Score
from axiolens.texts.passages import Passage


def read_each(
    items: Iterable[tuple[Argument, Item]],
    analysis: Analysis,
    scorer: Scorer,
    evidence: Evidence | None = None,
) -> Iterator[tuple[Reading, Item]]:
    for chunk in in_chunks(items):
        plan = analysis.plan([argument for argument, _ in chunk], evidence)
        yield from zip(carry_out(plan, scorer), (item for _, item in chunk), strict=True)


@dataclass(frozen=True)
class ScoredRows:
    """The columns of the layout `scores`."""

    analysis: Analysis
    per_passage: bool = False
    evidence: Evidence | None = None
    speakers: bool = False
    """Whether passages name their speaker, as they do when some text is a transcript."""

    def __post_init__(self) -> None:
        if self.per_passage and self.evidence:
            raise InputError(
                "Evidence is given for each text. Ask for it or for passages, not both."
            )

    @property
    def columns(self) -> list[tuple[str, Any]]:
        """Each column's name and type."""
        return [
            *[(scored.ROW, int), (scored.STATUS, str), (scored.VALUES, str)],
            *[(name, Score) for name in self.analysis.names],
            *([(scored.START, int), (scored.END, int)] if self.per_passage else []),
            *([(scored.SPEAKER, str)] if self.per_passage and self.speakers else []),
            *([(scored.EVIDENCE, str)] if self.evidence else []),
        ]

    def cells(self, number: int, reading: Reading) -> Iterator[tuple[Passage | None, Row]]:
        """One row, or one for each passage."""
        if self.per_passage and reading.passages:
            rows = iter(reading.scores)
            for passage in reading.all_passages:
                if passage.status == scored.OK:
                    scores = next(rows)
                    cells = self._scored(scores, self.analysis.found(scores))
                else:
                    cells = self._unscored(passage.status)
                speaker = [passage.speaker] if self.speakers else []
                yield passage, [number, *cells, passage.start, passage.end, *speaker]
        elif reading.status != scored.OK:
            yield None, [number, reading.status, ""] + [None] * (len(self.columns) - 3)
        else:
            spans = {name: [[s.start, s.end] for s in v] for name, v in reading.evidence.items()}
            evidence = [json.dumps(spans, ensure_ascii=False)] if self.evidence else []
            yield None, [number, *self._scored(reading.mean, reading.found), *evidence]

    def _scored(self, scores: Floats, found: list[int]) -> Row:
        values = "; ".join(self.analysis.names[column] for column in found)
        return [scored.OK, values, *scores.tolist()]

    def _unscored(self, status: str) -> Row:
        return [status, "", *(None for _ in self.analysis.names)]
