"""Every figure of a profile as one tidy table."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa

from axiolens.study.findings import (
    HARDLY_FOUND,
    About,
    Coding,
    Difference,
    Figure,
    Finding,
    Mean,
    Prevalence,
    Profile,
)

_WORDS, _NUMBERS, _COUNTS = pa.string(), pa.float64(), pa.int64()
SCHEMA = pa.schema(
    {
        **dict.fromkeys(["measure", "value", "group", "versus", "period"], _WORDS),
        **dict.fromkeys(["estimate", "low", "high", "uncorrected"], _NUMBERS),
        **dict.fromkeys(["effect_size", "p", "adjusted_p"], _NUMBERS),
        **dict.fromkeys(["rows", "clusters", "coded"], _COUNTS),
        **dict.fromkeys(["note", "adjusted_for"], _WORDS),
        **dict.fromkeys(["se", "df"], _NUMBERS),
        **dict.fromkeys(["direction", "per", "question", "phrase"], _WORDS),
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
        if "value" in block:
            block = {"direction": str(profile.meaning)} | block
        for name, column in cells.items():
            entry = block.get(name)
            column += list(entry) if isinstance(entry, list | np.ndarray) else [entry] * rows
    for field in SCHEMA:
        if field.type == _NUMBERS:
            cells[field.name] = list(map(_rounded, cells[field.name]))
    return pa.table(cells, SCHEMA)


def _blocks(profile: Profile) -> Iterator[Block]:
    each_value, options = {"value": profile.names}, profile.options
    named = [(None, profile.overall), *((group.name, group) for group in profile.groups)]
    if profile.ranks is not None:
        yield each_value | {"measure": "rank", "estimate": profile.ranks}
    for name, group in named[profile.ranks is not None :]:
        yield each_value | _prevalence(profile, group.prevalence) | {"group": name}
    for period in profile.periods:
        place: Block = {"group": period.group and period.group.name, "period": period.name}
        yield each_value | _prevalence(profile, period.prevalence) | place
    for gap in profile.main_effects:
        yield from _difference(profile, gap)
    for both in profile.interactions:
        group_of, versus = ([" minus ".join(own[i]) for own in both.sides] for i in (0, 1))
        for block in _finding(both.finding, options.adjust):
            yield (
                each_value | block | {"measure": "interaction", "group": group_of, "versus": versus}
            )
    for gap in profile.differences:
        yield from _difference(profile, gap)
    for slope in profile.slopes:
        place = {
            "group": slope.group and slope.group.name,
            "per": slope.step or slope.column,
        }
        for block in _finding(slope.finding, options.adjust):
            yield each_value | block | place | {"measure": "slope"}
        upper, lower = (" / ".join(filter(None, [place["group"], end])) for end in slope.ends)
        for i, about in slope.about.items():
            value = {"value": [profile.names[i]]}
            yield from (place | value | block for block in _phrases(about, (upper, lower)))
    for way, part in profile.directions.items():
        yield each_value | _figure(part) | {"measure": "direction", "direction": str(way)}
    for name, shares in profile.explained.items():
        yield each_value | {"measure": f"variance by {name}", "estimate": shares}
    if profile.coding:
        for block in _coding(profile.coding, asked=options.precision is not None):
            yield each_value | {"coded": profile.overall.prevalence.basis.coded} | block
    for name, group in named:
        for measure, mean in [("words", group.words), ("response rate", group.response_rate)]:
            if mean:
                yield _figure(mean) | {"measure": measure, "group": name}


def _difference(profile: Profile, gap: Difference) -> Iterator[Block]:
    place = {"value": profile.names, "group": gap.first.name, "versus": gap.versus}
    raw, *levelled = _finding(gap.raw, gap.within)
    measure = "adjusted difference" if gap.within else "difference"
    yield place | raw | {"measure": measure, "effect_size": gap.effect_size}
    adjusted = _finding(gap.adjusted, gap.within + profile.options.adjust) if gap.adjusted else []
    for block in [*levelled, *adjusted]:
        yield place | block | {"measure": "adjusted difference"}
    sides = gap.first.name, gap.versus
    for i, about in sorted(gap.about.items()):
        place["value"] = [profile.names[i]]
        for name, part in about.questions.items():
            yield place | _figure(part) | {"measure": "difference in a question", "question": name}
        yield from (place | block for block in _phrases(about, sides))


def _phrases(about: About, sides: tuple[str, str]) -> Iterator[Block]:
    for phrases, (group, versus) in zip(about.phrases, (sides, sides[::-1]), strict=True):
        for phrase in phrases:
            said = {"phrase": phrase.words, "estimate": phrase.z, "rows": phrase.texts}
            yield said | {"measure": "key phrase", "group": group, "versus": versus}


def _figure(figure: Figure | Mean) -> Block:
    interval = {"estimate": figure.value, "low": figure.low, "high": figure.high}
    return interval | {"se": figure.se, "df": figure.df} | asdict(figure.basis)


def _prevalence(profile: Profile, part: Prevalence) -> Block:
    measure = "prevalence" if profile.ranks is None else "mean rank"
    return _figure(part) | {
        "measure": f"centred {measure}" if profile.options.centre else measure,
        "uncorrected": part.uncorrected if profile.coding else None,
        "note": [
            _lack(part, i) or (HARDLY_FOUND if absent else None)
            for i, absent in enumerate(profile.hardly_found)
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
        | {"note": [_note(finding, effect, i) for i in range(len(effect.p))]}
        for effect, names in effects
        if effect
    ]


def _lack(figure: Figure, value: int) -> str | None:
    if math.isnan(figure.value[value]):
        return "no estimate: the rows do not determine it"
    return "no interval: fewer than two clusters" if math.isnan(figure.low[value]) else None


def _note(finding: Finding, effect: Figure, value: int) -> str | None:
    if finding.hardly_found[value]:
        return HARDLY_FOUND
    if lack := _lack(effect, value):
        return lack
    if finding.tied_to_length[value]:
        return "cannot be told apart from length"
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
