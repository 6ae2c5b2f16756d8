"""What all plots share: series, scales, legends and the titles of axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from axiolens.reports.drawing import (
    LINE_HEIGHT,
    MARKERS,
    QUIET,
    Drawing,
    Line,
    Marker,
    Marks,
    text_width,
    wrapped,
)
from axiolens.reports.wording import MINUS
from axiolens.stats.arrays import Flags, Floats

# Okabe and Ito's colours, which readers with any colour vision can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888")
NO_GROUP = len(_COLOURS)
"""The first style for a series that is no group. Its colours never stand for one."""
_OTHER_COLOURS = ("#4a2fb0", "#9a8fd6", "#6b4a1f", "#b8935a")
GAP = 14


@dataclass(frozen=True)
class Series:
    """Arrays have an entry for each row of the plot or, in `line_plot`, a row for each panel."""

    label: str
    style: int
    """Which colour and marker it has."""
    value: Floats
    interval: tuple[Floats, Floats] | None = None
    filled: Flags | None = None
    """Which marks are solid, if not all."""
    group: str | None = None
    """The name of the one group, comparison or direction that it is about."""

    @property
    def colour(self) -> str:
        return (*_COLOURS, *_OTHER_COLOURS)[self.style]

    @property
    def marker(self) -> Marker:
        return MARKERS[self.style % NO_GROUP]


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: Floats

    @classmethod
    def of(cls, numbers: Sequence[Floats], most_ticks: int, including: float = 0) -> Self:
        known = np.concatenate([[including], *(part[np.isfinite(part)] for part in numbers)])
        low, high = known.min(), known.max()
        if high - low < 1e-9:
            high = low + 1
        least = (high - low) / most_ticks
        power = 10 ** math.floor(math.log10(least))
        step = next(n * power for n in (1, 2, 2.5, 5, 10) if n * power >= least)
        ticks = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
        if len(ticks) < 2:
            return cls.of(numbers, most_ticks + 1, including)
        return cls(low, high, ticks)

    def place(self, numbers: Floats, start: float, end: float) -> Floats:
        return start + (end - start) * (numbers - self.low) / (self.high - self.low)

    def labels(self, unit: str) -> list[str]:
        return [f"{tick:z.4g}{unit}".replace("-", MINUS) for tick in self.ticks]


def add_legend(drawing: Drawing, series: Sequence[Series]) -> None:
    """Entries run on in rows, and a long one wraps."""
    entries = {one.style: one for one in series if one.label}
    x, tallest = 0.0, 0
    for _, one in sorted(entries.items()):
        lines = wrapped(one.label, drawing.width - 28)
        size = 24 + max(map(text_width, lines))
        if x and x + size > drawing.width:
            x, drawing.height, tallest = 0, drawing.height + tallest + 3, 0
        y, tall = drawing.height + 9, LINE_HEIGHT * len(lines)
        drawing.add(Line([x + 2, x + 18], [y, y], one.colour, 1.4))
        drawing.add(Marks([x + 10], [y], one.colour, one.marker))
        drawing.write(x + 24, drawing.height + 2 + tall / 2, lines)
        x, tallest = x + size + GAP, max(tallest, tall)
    if entries:
        drawing.height += tallest + 10


def add_axis_title(drawing: Drawing, title: str, left: float) -> None:
    if text_width(title) > drawing.width - left:
        left = 0
    lines = wrapped(title, drawing.width - 4)
    tall = LINE_HEIGHT * len(lines)
    drawing.write((left + drawing.width) / 2, drawing.height + tall / 2, lines, "middle", QUIET)
    drawing.height += tall + 8
