"""What a profile holds. Every array has an entry for each value, in the order of `Profile.names`.

Shares and their differences run from 0 to 1, not to 100. NaN is a figure that cannot be had.
"""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

import pyarrow as pa

from axiolens.errors import Note
from axiolens.scored.sidecar import ModelNote
from axiolens.stats.arrays import Flags, Floats, Ints
from axiolens.study.options import ProfileOptions, Step
from axiolens.taxonomy import Level, Taxonomy

FALSE_DISCOVERY_RATE = 0.05
MOST_GROUPS_IN_PAIRS = 8
"""With more groups, each is compared with `REST`."""
REST = "all others"
MODEL = "model"
HARDLY_FOUND = "hardly found here"


class Meaning(StrEnum):
    """What a text must do to a value to count."""

    EITHER = "appeal or opposition"
    """Of models and sheets that do not tell directions apart."""
    APPEAL = "appeal"
    UPHELD = "upheld"
    THREATENED = "threatened"
    OPPOSED = "opposed"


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


@dataclass(frozen=True)
class Effect(Figure):
    """A difference or a slope."""

    p: Floats


@dataclass(frozen=True)
class Finding:
    """An effect, and whether it is significant."""

    effect: Effect
    at_equal_length: Effect | None
    """The same among texts of equal length, where the compared texts may differ in length."""
    adjusted_p: Floats
    """Adjusted over all tests of the profile. It is the only verdict."""
    hardly_found: Flags
    """The value does not rise above the model's noise in these rows, so no test was made."""
    tied_to_length: Flags
    """The compared texts differ so much in length that its part cannot be told apart."""

    @property
    def significant(self) -> Flags:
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
    effective_size: float
    """Kish's, of its respondents or documents under their weights."""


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
    about: str = ""
    """Such as "against “We should ban cars”", since the score rests on that too."""


@dataclass(frozen=True)
class Phrase:
    """Words that one group's texts with a value have more often than another's."""

    words: str
    z: float
    """Of the weighted log-odds ratio."""
    texts: int
    """How many of those that were read have them."""
    examples: list[Example]


@dataclass(frozen=True)
class About:
    """What a finding in one value is about."""

    phrases: tuple[list[Phrase], list[Phrase]]
    """Of the first group and of the second."""
    questions: dict[str, Mean]
    """The difference among the answers to each question, if there are several."""


@dataclass(frozen=True)
class Difference:
    """The first group minus the second."""

    first: Group
    second: Group | None
    """None for all other groups together."""
    raw: Finding
    """On the same rows as `adjusted`."""
    adjusted: Finding | None
    """With the columns of `adjust` held equal."""
    effect_size: Floats
    """Of the raw difference, in `Profile.effect_measure`."""
    means: tuple[Floats, Floats]
    """The two sides of the raw difference."""
    within: tuple[str, ...] = ()
    """For one column's own effect: the other columns of `by`, over whose groups it is averaged."""
    about: dict[int, About] = field(default_factory=dict)
    """For the positions of values in which it is significant."""

    @property
    def findings(self) -> list[Finding]:
        return [self.raw, self.adjusted] if self.adjusted else [self.raw]

    def leading(self, value: int) -> Finding:
        """What holds after the adjustment that was asked for comes first."""
        return self.adjusted if self.adjusted and self.adjusted.significant[value] else self.raw

    def weight(self, value: int) -> tuple[bool, float]:
        """By which the differences in one value are ranked."""
        leading = self.leading(value)
        return leading is self.adjusted, abs(leading.effect.value[value])

    @property
    def versus(self) -> str:
        return self.second.name if self.second else REST


@dataclass(frozen=True)
class Interaction:
    """Whether the differences by one column of `by` change with another."""

    columns: tuple[str, str]
    finding: Finding
    """Its p-values are of all differences of differences at once. Its effect is the surest one."""
    sides: list[tuple[tuple[str, str], tuple[str, str]]]
    """For each value: the two entries of each column that this effect sets against each other."""


@dataclass(frozen=True)
class Slope:
    """The change in prevalence for one more of a column, with those of `adjust` held equal."""

    column: str
    step: Step | None
    """Its unit, for the dates of `over`. None for the numbers of `trend`."""
    group: Group | None
    """None for all rows."""
    finding: Finding
    span: tuple[float, float]
    """The least and the greatest number."""
    clustered: bool
    """Whether rows with the same number stray together, and so count as one cluster."""
    about: dict[int, About] = field(default_factory=dict)
    """For the positions of values in which it is significant."""

    @property
    def ends(self) -> tuple[str, str]:
        """The names of the upper and the lower third, whose phrases `about` has."""
        upper, lower = ("later", "earlier") if self.step else ("higher", "lower")
        return f"{upper} {self.column}", f"{lower} {self.column}"


@dataclass(frozen=True)
class Period:
    start: date
    name: str
    group: Group | None
    """None for all rows."""
    prevalence: Prevalence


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
    cross_fitted: bool
    """Whether the model has learnt from coded rows, and their held-out scores stand in."""
    refitted: tuple[str, ...]
    """The values whose scores were refitted to the sample before it corrected them."""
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
    options: ProfileOptions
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
    meaning: Meaning
    ranks: Ints | None
    """The values' order by mean score, from 1, if the model is uncalibrated and nothing is coded.
    Every figure is then of the texts' percentile ranks, not of their scores."""
    hardly_found: Flags
    """The values that rise above the model's noise in no group."""
    noise_known: bool
    per_passage: bool
    clustered_by: list[str]
    """The columns whose entries are clusters, whether they were named or found."""
    copies: int
    """How many documents are one cluster with an earlier one, whose words they repeat."""
    statuses: Counter[str]
    """Of the rows that `where` kept."""
    languages: list[str]
    """The codes of the scored rows' common languages, if the model reads several."""
    overall: Group
    groups: list[Group]
    """In their natural order. Rows that lack a group are in none."""
    differences: list[Difference]
    main_effects: list[Difference]
    """Of each column by itself, if `by` has several."""
    interactions: list[Interaction]
    slopes: list[Slope]
    """On `trend`, and then over time."""
    directions: dict[Meaning, Prevalence]
    """Of all rows, for each direction that the table shows. Coded texts do not correct these."""
    appealed: Flags
    """The values whose appeals rise above the noise, whichever direction is studied."""
    opposed: Flags
    """The values that some texts list as opposed, and that rise above the noise in that."""
    explained: dict[str, Floats]
    """With several questions: the share of each value's variance by question, and by group."""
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
        return "Cohen's d" if self.options.centre else "Cohen's h"

    @property
    def trend_slopes(self) -> list[Slope]:
        return [slope for slope in self.slopes if not slope.step]

    @property
    def time_slopes(self) -> list[Slope]:
        return [slope for slope in self.slopes if slope.step]

    @property
    def findings(self) -> list[Finding]:
        """Everything that was tested."""
        compared = [f for gap in (*self.main_effects, *self.differences) for f in gap.findings]
        compared += [interaction.finding for interaction in self.interactions]
        return compared + [slope.finding for slope in self.slopes]
