"""Texts that show what a value's scores mean in this corpus."""

import json
from collections.abc import Callable, Iterable

import numpy as np
import regex

from axiolens.scored import columns
from axiolens.scored.table import ScoredTable
from axiolens.stats.arrays import Flags, Floats
from axiolens.study.corpus import Corpus
from axiolens.study.findings import Example, Examples, Extent, Group
from axiolens.taxonomy import Level, Value

STRONGEST, TYPICAL = 3, 2
LONGEST_EXAMPLE = 600
_LOOKED_AT = 50
_LONGEST_WORD = 50
_LAST_STOP = regex.compile(r"[\p{Sentence_Terminal}\n]", regex.REVERSE)


def examples_of(
    corpus: Corpus,
    level: Level,
    scores: Floats,
    listed: Flags,
    group_of: Callable[[int], Group | None],
) -> dict[str, Examples]:
    """Different texts for each value, among the scored rows that list it."""
    source = corpus.source

    def choose(value: int, candidates: Iterable[int], count: int, seen: set[str]) -> list[Example]:
        chosen: list[Example] = []
        for position in candidates:
            row = corpus.rows[position]
            if (text := source.text(row).strip()) and text not in seen:
                seen.add(text)
                shown, extent = _excerpt(source, row, level.values[value])
                score = float(scores[position, value])
                chosen.append(Example(shown, extent, score, source.place(row), group_of(position)))
            if len(chosen) == count:
                break
        return chosen

    examples = {}
    for value, name in enumerate(level.names):
        rows = np.flatnonzero(listed[:, value] & bool(source.layout.texts))
        ranked = rows[np.argsort(-scores[rows, value], stable=True)]
        middle = len(ranked) // 2
        seen: set[str] = set()
        examples[name] = Examples(
            strongest=choose(value, ranked[:_LOOKED_AT], STRONGEST, seen),
            typical=choose(value, ranked[middle : middle + _LOOKED_AT], TYPICAL, seen),
        )
    return examples


def _excerpt(source: ScoredTable, row: int, value: Value) -> tuple[str, Extent]:
    text = source.text(row)
    if len(text) <= LONGEST_EXAMPLE:
        return text.strip(), Extent.WHOLE
    start, extent = 0, Extent.OPENING
    if (found := _evidence(source, row, value)) and 0 <= found[0] < len(text):
        # A single word is shown from the start of its sentence.
        earliest = max(found[0] - LONGEST_EXAMPLE // 2, 0)
        stop = _LAST_STOP.search(text, earliest, found[0])
        start, extent = (stop.end() if stop else found[0] if earliest else 0), Extent.EVIDENCE
    part = text[start:].strip()
    if len(part) > LONGEST_EXAMPLE:
        space = part.rfind(" ", LONGEST_EXAMPLE - _LONGEST_WORD, LONGEST_EXAMPLE)
        part = part[: space if space > 0 else LONGEST_EXAMPLE]  # some scripts have no spaces
    return part, extent


def _evidence(source: ScoredTable, row: int, value: Value) -> list[int]:
    """Where the evidence for a value, or for its members, starts."""
    if columns.EVIDENCE not in source.layout.ours:
        return []
    try:
        spans = json.loads(source.cell(row, source.layout.ours[columns.EVIDENCE]))
        names = [name for name in (value.name, *value.members) if name in spans]
        return [int(start) for name in names for start, _ in spans[name]]
    except (ValueError, TypeError):  # someone has edited the cell
        return []
