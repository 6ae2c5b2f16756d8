"""A scored table as arrays. Of its texts, only a few examples are kept."""

import re
import unicodedata
from array import array
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axiolens.errors import InputError
from axiolens.models.decisions import Floats
from axiolens.profiles.coding import Coded, read_coded, same_text
from axiolens.profiles.dates import without_time
from axiolens.profiles.levels import at_level, choose_level
from axiolens.profiles.question import Question
from axiolens.tables import scored
from axiolens.tables.scored_reading import Key, ScoredTable, label, number
from axiolens.tables.table import Row, cell_text
from axiolens.taxonomy import Level, Taxonomy

EXAMPLES = 3
LONGEST_WHOLE = 800  # characters of an example that is shown whole


class Example(NamedTuple):
    score: float
    text: str
    key: Key
    found: bool


@dataclass
class Factor:
    """A column of names, as numbers. Names that differ only in case or spacing are one."""

    names: list[str] = field(default_factory=list)
    _codes: "array[int]" = field(default_factory=lambda: array("q"))
    _numbers: dict[str, int] = field(default_factory=dict)

    def extend(self, names: list[str]) -> None:
        for name in names:
            key = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
            code = self._numbers.setdefault(key, len(self.names))
            if code == len(self.names):
                self.names.append(name)
            self._codes.append(code)

    @property
    def codes(self) -> NDArray[np.int64]:
        return np.frombuffer(self._codes, np.int64)


@dataclass(frozen=True)
class Sample:
    """The coded rows."""

    rows: NDArray[np.intp]
    gold: NDArray[np.bool_]
    found: NDArray[np.bool_]


@dataclass(frozen=True)
class Corpus:
    name: str
    sidecar: scored.Sidecar | None
    taxonomy: Taxonomy
    level: Level
    per_passage: bool
    statuses: Counter[str]
    scores: Floats
    weights: Floats
    clusters: NDArray[np.int64]
    groups: Factor
    times: Factor
    sample: Sample | None
    examples: dict[str, list[Example]]
    notes: list[str]


def read_corpus(path: Path, question: Question) -> Corpus:
    source = ScoredTable.open(path, question.reading, question.text_column)
    level = choose_level(source, question.level)
    named = (question.by, question.over, question.cluster, question.weights)
    by, over, cluster, weight = (source.table.index(name) if name else None for name in named)
    coded = (
        read_coded(question.coded, source, level, question.coded_reading)
        if question.coded
        else None
    )
    matcher = _Matcher(coded, source, level) if coded else None
    per_passage = scored.START in source.ours
    groups, times, clusters = Factor(), Factor(), Factor()
    examples: dict[str, list[Example]] = {name: [] for name in level.names}
    weights = None if weight is None else _Weights(source, weight)
    parts, count = [], 0
    for block in source.blocks():
        parts.append(at_level(source.scores(block), source, level).astype(np.float32))
        _keep_examples(examples, parts[-1], block, source, level)
        if by is not None:
            groups.extend([label(row[by]) for row in block])
        if over is not None:
            times.extend([without_time(label(row[over])) for row in block])
        if weights:
            weights.extend(block)
        if per_passage or cluster is not None:
            # A row with a blank cluster is still one with the rest of its document.
            documents = [f"\0{key.source}\0{key.row}" for key in source.keys(block)]
            given = [""] * len(block) if cluster is None else [label(row[cluster]) for row in block]
            clusters.extend([name or own for name, own in zip(given, documents, strict=True)])
        if matcher:
            matcher.look_in(block, count)
        count += len(block)
    if not count:
        raise InputError(f"{path} has no row with the status 'ok', so there is nothing to profile.")
    scores, notes = np.vstack(parts), source.table.notes + (coded.notes if coded else [])
    if level is not source.level and not source.sidecar:
        notes.append(
            f"Warning: without the table's sidecar, the level {level.name!r} is uncalibrated."
        )
    if coded:
        if question.centre and len(coded.values) < len(level.values):
            raise InputError(f"--centre needs every value coded, and {coded.name} lacks some.")
        level = level.model_copy(update={"values": tuple(level.values[i] for i in coded.values)})
        scores = scores[:, coded.values]
    if not source.text_columns:
        notes.append("Found no column of texts, so there are no examples. --text-column names one.")
    return Corpus(
        name=path.resolve().name,
        sidecar=source.sidecar,
        taxonomy=source.taxonomy,
        level=level,
        per_passage=per_passage,
        statuses=source.statuses,
        scores=scores,
        weights=weights.checked() if weights else np.ones(count),
        clusters=clusters.codes if clusters.names else np.arange(count),
        groups=groups,
        times=times,
        sample=matcher.sample() if matcher else None,
        examples=examples,
        notes=notes,
    )


class _Weights:
    """A column of survey weights. What a comma means shows only in the column as a whole."""

    def __init__(self, source: ScoredTable, column: int) -> None:
        self._source, self._column = source, column
        self._weights = array("d")
        self._spellings: dict[str, str] = {}

    def extend(self, block: list[Row]) -> None:
        for row in block:
            cell = row[self._column]
            if not 0 <= (weight := number(cell)) < 1e100:
                raise InputError(
                    f"{self._source.where(row)}: the weight is {cell_text(cell)[:40]!r}. "
                    "Every scored row needs a number, 0 or more."
                )
            self._weights.append(weight)
            self._spellings[_comma_use(label(cell))] = label(cell)

    def checked(self) -> Floats:
        if not any(self._weights):
            name = self._source.table.columns[self._column]
            raise InputError(f"Every weight in the column {name!r} is 0.")
        if self._spellings.keys() == {"none", "unclear"}:
            raise InputError(
                f"In the weight {self._spellings['unclear']!r}, the comma may mark thousands or "
                "decimals. Write the weights without commas."
            )
        return np.array(self._weights)


def _comma_use(typed: str) -> str:
    if "," not in typed:
        return "none"
    return "unclear" if re.fullmatch(r"[1-9]\d{0,2},\d{3}", typed) else "decimal"


def _keep_examples(
    examples: dict[str, list[Example]],
    scores: Floats,
    block: list[Row],
    source: ScoredTable,
    level: Level,
) -> None:
    """Each value's highest-scoring different texts: with the value, or long enough to hide it."""
    best = np.argsort(-scores, axis=0, stable=True)[: 4 * EXAMPLES].T.tolist()
    for column, (kept, rows) in enumerate(zip(examples.values(), best, strict=True)):
        for position in rows:
            score, row = float(scores[position, column]), block[position]
            if len(kept) == EXAMPLES and score <= kept[-1].score:
                break
            text = source.text(row)
            found = source.found(row, level)[column]
            if text and all(text != e.text for e in kept) and (found or len(text) > LONGEST_WHOLE):
                kept.append(Example(score, text, source.keys([row])[0], found))
                kept[:] = sorted(kept, key=lambda example: -example.score)[:EXAMPLES]


class _Matcher:
    """Finds the coded texts among the scored rows."""

    def __init__(self, coded: Coded, source: ScoredTable, level: Level) -> None:
        self._coded, self._source, self._level = coded, source, level
        self._wanted = {key: line for line, key in enumerate(coded.keys)}
        self._rows = np.zeros(len(coded.keys), np.intp)
        self._found = np.zeros((len(coded.keys), len(level.values)), bool)

    def look_in(self, block: list[Row], first: int) -> None:
        for position, (row, key) in enumerate(zip(block, self._source.keys(block), strict=True)):
            line = self._wanted.get(key)
            if line is not None and same_text(self._coded.texts[line], self._source.text(row)):
                self._rows[line] = first + position
                self._found[line] = self._source.found(row, self._level)
                del self._wanted[key]

    def sample(self) -> Sample:
        for key in self._wanted:
            raise InputError(
                f"{self._coded.name} has a text for row {key.row} that {self._source.table.name} "
                "does not have there. Use the table that the sheet was drawn from."
            )
        return Sample(self._rows, self._coded.flags, self._found[:, self._coded.values])
