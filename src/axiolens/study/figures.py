"""Every figure of a profile as one tidy table."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa

from axiolens.study.findings import Coding, Figure, Finding, Mean, Prevalence, Profile

_WORDS, _NUMBERS, _COUNTS = pa.string(), pa.float64(), pa.int64()
SCHEMA = pa.schema(
    {
        **dict.fromkeys(["measure", "value", "group", "versus", "period"], _WORDS),
        **dict.fromkeys(["estimate", "low", "high", "uncorrected"], _NUMBERS),
        **dict.fromkeys(["effect_size", "p", "adjusted_p"], _NUMBERS),
        **dict.fromkeys(["rows", "clusters", "coded"], _COUNTS),
        **dict.fromkeys(["note", "adjusted_for"], _WORDS),
        **dict.fromkeys(["se", "df"], _NUMBERS),
    }
)
LENGTH = "length"

Block = dict[str, Any]
"""Some rows of the table. A cell that is a list or an array has an entry for each."""


def figures(profile: Profile) -> pa.Table:
    """A row for each figure, rounded to six digits."""
    cells: dict[str, list[Any]] = {name: [] for name in SCHEMA.names}
    for block in _blocks(profile):
        rows = len(block.get("value", [None]))
        for name, column in cells.items():
            entry = block.get(name)
            column += list(entry) if isinstance(entry, list | np.ndarray) else [entry] * rows
    for field in SCHEMA:
        if field.type == _NUMBERS:
            cells[field.name] = list(map(_rounded, cells[field.name]))
    return pa.table(cells, SCHEMA)


def _blocks(profile: Profile) -> Iterator[Block]:
    each_value, question = {"value": profile.names}, profile.question
    named = [(None, profile.overall), *((group.name, group) for group in profile.groups)]
    for name, group in named:
        yield each_value | _prevalence(profile, group.prevalence) | {"group": name}
    for period in profile.periods:
        place: Block = {"group": period.group and period.group.name, "period": period.name}
        yield each_value | _prevalence(profile, period.prevalence) | place
    for gap in profile.differences:
        place = each_value | {"group": gap.first.name, "versus": gap.versus}
        raw, *levelled = _finding(gap.raw, ())
        yield place | raw | {"measure": "difference", "effect_size": gap.effect_size}
        adjusted = _finding(gap.adjusted, question.adjust) if gap.adjusted else []
        for block in [*levelled, *adjusted]:
            yield place | block | {"measure": "adjusted difference"}
    for slope in profile.slopes:
        for block in _finding(slope.finding, question.adjust):
            yield (
                each_value | block | {"measure": "slope", "group": slope.group and slope.group.name}
            )
    if profile.coding:
        for block in _coding(profile.coding, asked=question.precision is not None):
            yield each_value | {"coded": profile.overall.prevalence.basis.coded} | block
    for name, group in named:
        for measure, mean in [("words", group.words), ("response rate", group.response_rate)]:
            if mean:
                yield _figure(mean) | {"measure": measure, "group": name}


def _figure(figure: Figure | Mean) -> Block:
    interval = {"estimate": figure.value, "low": figure.low, "high": figure.high}
    return interval | {"se": figure.se, "df": figure.df} | asdict(figure.basis)


def _prevalence(profile: Profile, part: Prevalence) -> Block:
    return _figure(part) | {
        "measure": "centred prevalence" if profile.question.centre else "prevalence",
        "uncorrected": part.uncorrected if profile.coding else None,
        "note": [
            _lack(part, i) or ("too rare for the interval to hold" if rare else None)
            for i, rare in enumerate(part.too_rare)
        ],
    }


def _finding(finding: Finding, held_equal: tuple[str, ...]) -> list[Block]:
    effects = [(finding.effect, held_equal), (finding.at_equal_length, (*held_equal, LENGTH))]
    return [
        _figure(effect)
        | {
            "p": effect.p,
            "adjusted_p": finding.adjusted_p,
            "adjusted_for": "; ".join(names) or None,
        }
        | {"note": [_lack(effect, i) or _doubt(finding, i) for i in range(len(effect.p))]}
        for effect, names in effects
        if effect
    ]


def _lack(figure: Figure, value: int) -> str | None:
    if math.isnan(figure.value[value]):
        return "no estimate: the rows do not determine it"
    return "no interval: fewer than two clusters" if math.isnan(figure.low[value]) else None


def _doubt(finding: Finding, value: int) -> str | None:
    if finding.too_rare[value]:
        return "too rare to test"
    levelled = finding.at_equal_length
    if levelled and finding.effect.p[value] < 0.05 and not levelled.p[value] < 0.05:
        return "not clear among texts of equal length"
    return None


def _coding(coding: Coding, *, asked: bool) -> Iterator[Block]:
    for measure, estimates in coding.model.items():
        yield {"measure": f"agreement {measure}", "estimate": estimates}
    if coding.alpha is not None:
        yield {"measure": "coder agreement", "estimate": coding.alpha, "coded": coding.coded_twice}
    for coder, alpha in coding.alpha_of.items():
        place = {"group": coder, "versus": "other coders", "coded": None}
        yield {"measure": "coder agreement", "estimate": alpha} | place
    if asked:
        short = [None if math.isfinite(n) else "all texts are too few" for n in coding.more_to_code]
        yield {"measure": "more to code", "estimate": coding.more_to_code, "note": short}


def _rounded(number: float | None) -> float | None:
    return None if number is None or not math.isfinite(number) else float(f"{number:.6g}")
