"""What a profile holds. Every array has an entry for each value, in the order of `Profile.names`.

Shares and their differences run from 0 to 1, not to 100. NaN is a figure that cannot be had.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

import pyarrow as pa

from axiolens.errors import Note
from axiolens.scored.sidecar import ModelNote
from axiolens.stats.arrays import Flags, Floats
from axiolens.study.options import ProfileOptions
from axiolens.taxonomy import Level, Taxonomy

FALSE_DISCOVERY_RATE = 0.05
MOST_GROUPS_IN_PAIRS = 8
"""With more groups, each is compared with `REST`."""
REST = "all others"
MODEL = "model"


@dataclass(frozen=True)
class Basis:
    """What a figure rests on."""

    rows: int
    clusters: int
    coded: int


@dataclass(frozen=True)
class Figure:
    """An estimate for each value, with its 95% interval."""

    value: Floats
    low: Floats
    high: Floats
    se: Floats
    df: float
    basis: Basis


@dataclass(frozen=True)
class Prevalence(Figure):
    uncorrected: Floats
    """The model's own mean, which is `value` unless texts were coded."""
    too_rare: Flags
    """Few coded texts have the value, or few lack it."""


@dataclass(frozen=True)
class Effect(Figure):
    """A difference or a slope."""

    p: Floats


@dataclass(frozen=True)
class Finding:
    """An effect, and whether it is clear."""

    effect: Effect
    at_equal_length: Effect | None
    """The same among texts of equal length, where the compared texts may differ in length."""
    adjusted_p: Floats
    """For both effects at once, adjusted over all tests of the profile."""
    too_rare: Flags
    """Too few coded texts for a test, so none was made."""

    @property
    def clear(self) -> Flags:
        return self.adjusted_p < FALSE_DISCOVERY_RATE


@dataclass(frozen=True)
class Mean:
    """One number with its 95% interval."""

    value: float
    low: float
    high: float
    se: float
    df: float
    basis: Basis


@dataclass(frozen=True)
class Group:
    """Some rows, or all of them."""

    name: str
    """Its labels, joined by " / "."""
    labels: dict[str, str]
    """From each column of `by`, as the table spells it, to this group's entry."""
    prevalence: Prevalence
    words: Mean | None
    """Of a scored row. None if the table has neither counts nor texts."""
    response_rate: Mean
    """The share of texts that could be scored. Its basis counts texts, scored or not."""


@dataclass(frozen=True)
class Difference:
    """The first group minus the second."""

    first: Group
    second: Group | None
    """None for all other groups together."""
    raw: Finding
    adjusted: Finding | None
    """With the columns of `adjust` held equal."""
    effect_size: Floats
    """Of the raw difference, in `Profile.effect_measure`."""

    @property
    def versus(self) -> str:
        return self.second.name if self.second else REST


@dataclass(frozen=True)
class Slope:
    """The change in prevalence for one more of `trend`, with the columns of `adjust` held equal."""

    group: Group | None
    """None for all rows."""
    finding: Finding
    span: tuple[float, float]
    """The least and the greatest number in `trend`."""


@dataclass(frozen=True)
class Period:
    start: date
    name: str
    group: Group | None
    """None for all rows."""
    prevalence: Prevalence


class Extent(StrEnum):
    """How much of a text an example shows."""

    WHOLE = "whole"
    EVIDENCE = "evidence"
    """The part of a long text in which the value was found."""
    OPENING = "opening"
    """Of a long text that was scored without evidence. The value may lie further on."""


@dataclass(frozen=True)
class Example:
    text: str
    extent: Extent
    score: float
    place: str
    """Such as "row 17" or "wave2.csv, row 17, q3"."""
    group: Group | None


@dataclass(frozen=True)
class Examples:
    """Texts that list a value: those with the highest scores, and some from the middle."""

    strongest: list[Example]
    typical: list[Example]


@dataclass(frozen=True)
class Coding:
    """What the coded sample showed."""

    coders: list[str]
    """The names of their sheets."""
    verified: bool
    """Whether the sheets are known to be a whole random draw."""
    stratified_by: list[str]
    model: dict[str, Floats]
    """The model against the coders: precision, recall, f1, kappa and support."""
    alpha: Floats | None
    """Krippendorff's alpha among the people. None if no text was coded twice."""
    alpha_of: dict[str, Floats]
    """Each coder's alpha against the other people. The last is `MODEL`."""
    coded_twice: int
    disputed: int
    """Texts on which the coders differ."""
    unsettled: int
    """Those of them in which a value still counts by the share of coders who marked it."""
    disagreements: pa.Table
    """The sheet in which to settle them."""
    precision: float
    """The half-width of interval to plan for, in percentage points."""
    more_to_code: Floats
    """For that precision overall. Infinite where coding every text would not reach it."""


@dataclass(frozen=True)
class Profile:
    """All that a report, a table of figures or a screen needs."""

    name: str
    question: ProfileOptions
    """With its columns as the table spells them."""
    column_labels: dict[str, str]
    """The wording of those columns that have one."""
    taxonomy: Taxonomy
    level: Level
    """Without the values that the coders left out."""
    model: ModelNote | None
    """With its figures on its own validation data, not on this corpus."""
    model_name: str | None
    """Known even where `model` is not, unless the table is from the first release."""
    scored_with: str | None
    """The version of axiolens."""
    per_passage: bool
    statuses: Counter[str]
    """Of the rows that `where` kept."""
    languages: list[str]
    """The codes of the scored rows' common languages, if the model reads several."""
    overall: Group
    groups: list[Group]
    """In their natural order. Rows that lack a group are in none."""
    differences: list[Difference]
    slopes: list[Slope]
    periods: list[Period]
    """Those of all rows in order, and then each group's."""
    coding: Coding | None
    examples: dict[str, Examples]
    notes: list[Note]
    """How the table was read."""
    warnings: list[Note]
    """What a reader of the figures must know."""

    @property
    def names(self) -> list[str]:
        return self.level.names

    @property
    def effect_measure(self) -> str:
        return "Cohen's d" if self.question.centre else "Cohen's h"

    @property
    def findings(self) -> list[Finding]:
        """Everything that was tested."""
        compared = [f for gap in self.differences for f in (gap.raw, gap.adjusted) if f]
        return compared + [slope.finding for slope in self.slopes]
