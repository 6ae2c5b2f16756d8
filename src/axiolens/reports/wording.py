"""How numbers, groups and a study's own terms are written, wherever they appear."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from axiolens.stats.arrays import Ints
from axiolens.study.findings import REST, Difference, Group, Interaction, Profile, Slope
from axiolens.study.recoding import GivenName
from axiolens.taxonomy import name_key

MINUS, UNKNOWN = "\N{MINUS SIGN}", "\N{EN DASH}"
_LONGEST_NAME = 100
_WORDS_OF_A_LONG_TEXT = 50
_WHOLE_NUMBER = re.compile(r"^(-?\d+)\.0$")
_DIRECTIONS = {
    "upheld": ("upholding", ""),
    "threatened": ("threat", " to"),
    "opposed": ("opposition", " to"),
}
_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"


def number(figure: float, pattern: str = "z.2f", unit: str = "") -> str:
    return f"{figure:{pattern}}{unit}".replace("-", MINUS) if math.isfinite(figure) else UNKNOWN


def points(share: float, *, signed: bool = True) -> str:
    """In hundredths. A figure that is small but not zero keeps its sign and a digit."""
    decimals = 2 if 0 < abs(100 * share) < 0.1 else 1
    return number(100 * share, f"{'+' if signed else ''}z.{decimals}f")


def p_value(p: float) -> str:
    """Never rounded across the 0.05 that decides a finding."""
    if p < 0.001:
        return "p < 0.001"
    return "p < 0.05" if 0.0495 <= p < 0.05 else f"p = {p:.3f}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}" if count == 1 else f"{count:,.0f} {noun}s"


def joined(parts: Iterable[str], most: int = 1000) -> str:
    """Such as "a, b and c", or "a, b and 4 more"."""
    listed = list(parts)
    if len(listed) > most + 1:
        listed = [*listed[:most], f"{len(listed) - most:,} more"]
    return " and ".join(filter(None, [", ".join(listed[:-1]), *listed[-1:]]))


def plain(name: str) -> str:
    """A user's name for something, on one line, which cannot reorder the words around it."""
    if len(name) > _LONGEST_NAME:  # long names tend to differ at one of their ends
        name = f"{name[: _LONGEST_NAME - 41]}…{name[-40:]}"
    shown = "".join(c if c.isprintable() or c in _JOINERS else " " for c in name)
    shown = " ".join(shown.split())
    if any(unicodedata.bidirectional(c) in ("R", "AL") for c in shown):
        return f"\N{FIRST STRONG ISOLATE}{shown}\N{POP DIRECTIONAL ISOLATE}"
    return shown


def quoted(name: str) -> str:
    return f"“{plain(name)}”"


def conditions(where: Iterable[str]) -> str:
    """Several `=` on one column are alternatives."""
    parts: dict[str, list[str]] = {}
    for condition in where:
        equal = re.match(r"([^<>!=]*)=", condition)
        parts.setdefault(name_key(equal[1]) if equal else condition, []).append(quoted(condition))
    either = "either " if len(parts) > 1 else ""
    return joined(either * (len(own) > 1) + " or ".join(own) for own in parts.values())


def group_label(group: Group | None) -> str:
    """For a legend or a table, such as "party: Town, sex: F". None is the rest of a comparison."""
    if group is None:
        return "all other groups"
    labels = [
        plain(entry) if _names_itself(column, entry) else f"{plain(column)}: {plain(_shown(entry))}"
        for column, entry in group.labels.items()
    ]
    return ", ".join(labels) or "All"


def group_phrase(group: Group | None) -> str:
    """For a sentence, such as "party “Town” with sex “F”"."""
    if group is None:
        return "all other groups together"
    return " with ".join(_entry_phrase(*label) for label in group.labels.items())


def corners(both: Interaction, value: int) -> list[str]:
    """The two entries of each column that an interaction sets against each other."""
    sides = zip(both.columns, both.sides[value], strict=True)
    return [_entry_phrase(column, entry) for column, side in sides for entry in side]


def _entry_phrase(column: str, entry: str) -> str:
    if entry is REST:
        return f"all other groups by {plain(column)}"
    if _names_itself(column, entry):
        return quoted(entry)
    return f"{plain(column)} {quoted(_shown(entry))}"


def _shown(entry: str) -> str:
    """pandas writes whole numbers as 1.0 once a column has a gap."""
    return _WHOLE_NUMBER.sub(r"\1", entry)


def _names_itself(column: str, entry: str) -> bool:
    """As "Ward 2" does in the column "ward", and as a name does that the user gave it."""
    return isinstance(entry, GivenName) or entry.casefold().startswith(f"{column.casefold()} ")


def by_prevalence(profile: Profile) -> Ints:
    """The order of the values in sentences, charts and tables."""
    order = -profile.overall.prevalence.value if profile.ranks is None else profile.ranks
    return np.argsort(order, stable=True)


def comparison_label(gap: Difference) -> str:
    second = group_phrase(gap.second) if gap.second else group_label(None)
    return f"{group_phrase(gap.first)} minus {second}"


@dataclass(frozen=True)
class Terms:
    """The words that depend on how a profile was made."""

    profile: Profile

    @property
    def row(self) -> str:
        return "passage" if self.profile.per_passage else "text"

    @property
    def ranked(self) -> bool:
        return self.profile.ranks is not None

    @property
    def is_share(self) -> bool:
        """Whether a mean may be read as a share of the rows."""
        model = self.profile.model
        return not self.centred and bool(self.profile.coding or (model and model.calibrated))

    @property
    def share_of(self) -> str:
        """A long text's score is a mean over its passages, whereas coders judge it whole."""
        words = self.profile.overall.words
        long = words is None or words.value > _WORDS_OF_A_LONG_TEXT
        if long and not self.profile.per_passage and not self.profile.coding:
            return "a text's passages"
        return f"{self.row}s"

    @property
    def centred(self) -> bool:
        return self.profile.options.centre

    @property
    def measure(self) -> str:
        name = "centred score" if self.centred else "prevalence" if self.is_share else "mean score"
        if self.ranked:
            return "centred rank" if self.centred else "mean rank"
        if direction := self.profile.options.direction:
            name += f" of {_DIRECTIONS[direction][0]}"
        return f"corrected {name}" if self.profile.coding else name

    def measure_of(self, what: str) -> str:
        """Such as "prevalence of Face" or "prevalence of opposition to Face"."""
        direction = self.profile.options.direction
        return f"{self.measure}{_DIRECTIONS[direction][1] if direction else ' of'} {what}"

    @property
    def unit(self) -> str:
        return "%" if self.is_share else ""

    @property
    def axis(self) -> str:
        if self.centred:
            return f"{self.measure.capitalize()}: points above the {self.row}'s own mean"
        scale = f"in % of {self.share_of}" if self.is_share else "out of 100"
        return f"{self.measure.capitalize()}, {scale}"

    @property
    def points(self) -> str:
        return "percentage points" if self.is_share else "points"

    @property
    def held_equal(self) -> str:
        return f"with {self.covariates} held equal" if self.covariates else ""

    @property
    def covariates(self) -> str:
        return joined(map(plain, self.profile.options.adjust))

    def step(self, slopes: list[Slope]) -> float:
        """A round rise in the slopes' column for which to give them, such as 10 years of age."""
        low, high = slopes[0].span
        if not high > low or high - low == 1 or slopes[0].step not in (None, "day"):
            return 1
        return float(10 ** math.floor(math.log10((high - low) / 2)))

    def per_step(self, slopes: list[Slope]) -> str:
        step, unit = self.step(slopes), slopes[0].step
        if unit:
            return f"a {unit}" if step == 1 else f"in {counted(step, unit)}"
        return f"for each rise of {step:,.12g} in {plain(slopes[0].column)}"

    def level(self, mean: float) -> str:
        """A prevalence, a mean score or a centred score."""
        return points(mean) if self.centred else number(100 * mean, "z.1f", self.unit)
