"""Every figure of a profile as one tidy table."""

import math
from collections.abc import Iterator
from typing import Any

from axiolens.profiles.prevalence import Prevalence
from axiolens.profiles.profile import Profile
from axiolens.tables.table import Table

COLUMNS: dict[str, Any] = {
    **dict.fromkeys(["measure", "value", "group", "versus", "period"], str),
    **dict.fromkeys(
        ["estimate", "low", "high", "uncorrected", "effect_size", "p", "adjusted_p"], float
    ),
    **dict.fromkeys(["rows", "clusters", "coded"], int),
    "note": str,
}


def tidy_table(profile: Profile) -> Table:
    rows = (
        [_cell(record.get(name), kind) for name, kind in COLUMNS.items()]
        for record in _records(profile)
    )
    return Table("The profile", list(COLUMNS), rows, COLUMNS)


def _records(profile: Profile) -> Iterator[dict[str, Any]]:
    names = list(enumerate(profile.corpus.level.names))
    parts: list[tuple[dict[str, str], Prevalence]] = [({}, profile.overall)]
    parts += [({"group": name}, part) for name, part in profile.groups.items()]
    parts += [({"period": name}, part) for (_, name), part in profile.periods.items()]
    for where, part in parts:
        for i, name in names:
            yield where | {
                "measure": "centred prevalence" if profile.question.centre else "prevalence",
                "value": name,
                "estimate": part.value[i],
                "low": part.low[i],
                "high": part.high[i],
                "uncorrected": part.uncorrected[i] if profile.corpus.sample else None,
                "rows": part.rows,
                "clusters": part.clusters,
                "coded": part.coded,
                "note": _note(part.low[i], part.too_rare[i]),
            }
    for gap in profile.differences:
        for i, name in names:
            yield {
                "measure": "difference",
                "value": name,
                "group": gap.first,
                "versus": gap.second,
                "estimate": gap.value[i],
                "low": gap.low[i],
                "high": gap.high[i],
                "effect_size": gap.effect[i],
                "p": gap.p[i],
                "adjusted_p": gap.adjusted_p[i],
                "note": _note(gap.low[i], gap.too_rare[i]),
            }
    for measure, figures in profile.agreement.items():
        for i, name in names:
            coded = profile.overall.coded
            yield {
                "measure": f"agreement {measure}",
                "value": name,
                "estimate": figures[i],
                "coded": coded,
            }


def _note(low: float, too_rare: bool) -> str | None:
    if math.isnan(low):
        return "no interval: fewer than two clusters"
    return "too rare for the interval to hold" if too_rare else None


def _cell(entry: Any, kind: Any) -> Any:
    if entry is None or (kind is float and math.isnan(entry)):
        return None
    return float(f"{entry:.6g}") if kind is float else kind(entry)
