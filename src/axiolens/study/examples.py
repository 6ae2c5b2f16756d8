"""Texts that show what a value's scores mean in this corpus."""

import json
from collections.abc import Iterable

import numpy as np
import regex

from axiolens.argument import AGAINST, Argument
from axiolens.scored import columns
from axiolens.scored.table import ScoredTable
from axiolens.study.coding.codes import Text
from axiolens.study.corpus import Corpus
from axiolens.study.findings import Example, Examples, Extent, Group
from axiolens.study.outcomes import Outcomes
from axiolens.taxonomy import Value

STRONGEST, TYPICAL = 3, 2
LONGEST_EXAMPLE = 600
_LOOKED_AT = 50
_LONGEST_WORD = 50
_LAST_STOP = regex.compile(r"[\p{Sentence_Terminal}\n]", regex.REVERSE)


def example(
    corpus: Corpus, outcomes: Outcomes, groups: list[Group], at: int, value: int, words: str = ""
) -> Example:
    """The scored row at this position as an example of the value at that one, or of some words."""
    source, row = corpus.source, corpus.rows[at]
    shown, extent = _excerpt(source, row, outcomes.level.values[value], words)
    group = [*groups, None][corpus.grouping.codes[at]]
    score = float(outcomes.scores[at, value])
    return Example(shown, extent, score, source.place(row), group, argued_about(source, row))


def argument_at(source: ScoredTable, row: int) -> Argument:
    *stance, conclusion = [source.cell(row, column) for column in source.layout.context] or [""]
    return Text(source.text(row), stance="".join(stance), conclusion=conclusion).argument


def argued_about(source: ScoredTable, row: int) -> str:
    if not source.layout.context or not (argument := argument_at(source, row)).conclusion:
        return ""
    return f"{'against' if argument.stance == AGAINST else 'for'} “{argument.conclusion}”"


def examples_of(corpus: Corpus, outcomes: Outcomes, groups: list[Group]) -> dict[str, Examples]:
    """Different texts for each value, among the scored rows that list it."""
    source, level, scores, listed = corpus.source, outcomes.level, outcomes.scores, outcomes.listed

    def choose(value: int, candidates: Iterable[int], count: int, seen: set[str]) -> list[Example]:
        chosen: list[Example] = []
        for position in candidates:
            if (text := source.text(corpus.rows[position]).strip()) and text not in seen:
                seen.add(text)
                chosen.append(example(corpus, outcomes, groups, position, value))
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


def _excerpt(source: ScoredTable, row: int, value: Value, words: str) -> tuple[str, Extent]:
    text = source.text(row)
    if len(text) <= LONGEST_EXAMPLE:
        return text.strip(), Extent.WHOLE
    start, extent = 0, Extent.OPENING
    spans = evidence_of(source, row, value)
    found = [start for start, _ in spans]
    if words:
        pattern = regex.compile(regex.escape(words), regex.IGNORECASE)
        hits = (pattern.search(text, *span) for span in [*spans, (0, len(text))])
        found = [hit.start() for hit in hits if hit] + found
    if found and 0 <= found[0] < len(text):
        # A single word is shown from the start of its sentence.
        earliest = max(found[0] - LONGEST_EXAMPLE // 2, 0)
        stop = _LAST_STOP.search(text, earliest, found[0])
        start, extent = (stop.end() if stop else found[0] if earliest else 0), Extent.EVIDENCE
    part = text[start:].strip()
    if len(part) > LONGEST_EXAMPLE:
        space = part.rfind(" ", LONGEST_EXAMPLE - _LONGEST_WORD, LONGEST_EXAMPLE)
        part = part[: space if space > 0 else LONGEST_EXAMPLE]  # some scripts have no spaces
        part += " …"
    return (f"… {part}" if start else part), extent


def evidence_of(source: ScoredTable, row: int, value: Value) -> list[tuple[int, int]]:
    """The spans of the evidence for a value, or for its members."""
    if columns.EVIDENCE not in source.layout.ours:
        return []
    try:
        spans = json.loads(source.cell(row, source.layout.ours[columns.EVIDENCE]))
        names = [name for name in (value.name, *value.members) if name in spans]
        return [(int(start), int(end)) for name in names for start, end in spans[name]]
    except (ValueError, TypeError):  # someone has edited the cell
        return []
