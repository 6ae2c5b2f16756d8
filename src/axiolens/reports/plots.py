"""Three kinds of plot that fit any width. They know numbers and labels, and nothing of a study."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from axiolens.reports.drawing import (
    GRID,
    LINE_HEIGHT,
    PAPER,
    QUIET,
    STRIPE,
    Box,
    Drawing,
    Line,
    Marks,
    Spot,
    Text,
    segments,
    text_width,
    wrapped,
)
from axiolens.reports.plot_parts import GAP, Scale, Series, add_axis_title, add_legend
from axiolens.reports.wording import plain
from axiolens.stats.arrays import Floats

_LEAST_PANEL = 170
_MOST_MARKED = 40


@dataclass(frozen=True)
class Panel:
    title: str
    series: Sequence[Series]
    rug: Floats | None = None
    """[any, rows] numbers, each drawn as a short stroke."""


def dot_plot(
    rows: Sequence[str], panels: Sequence[Panel], axis: str, unit: str, width: float
) -> Drawing:
    """A row of dots and intervals for each label. Panels share a scale, and stack if they must."""
    drawing = Drawing(width)
    add_legend(drawing, [series for panel in panels for series in panel.series])
    left = min(max(text_width(plain(row)) for row in rows), 0.36 * width) + GAP
    labels = [wrapped(plain(row), left - GAP) for row in rows]
    across = min(len(panels), max(1, int((width - left) // _LEAST_PANEL)))
    each = (width - left) / across
    numbers = [part for panel in panels for part in _numbers(panel.series)]
    numbers += [panel.rug for panel in panels if panel.rug is not None]
    scale = Scale.of(numbers, max(4, int(each // 48)))
    deep = 7 * max(len(panel.series) for panel in panels)
    heights = np.array([max(deep + 6, LINE_HEIGHT * len(label) + 5) for label in labels])

    for first in range(0, len(panels), across):
        beside = panels[first : first + across]
        titles = [wrapped(panel.title, each - GAP) if panel.title else [] for panel in beside]
        room = LINE_HEIGHT * max(map(len, titles)) + 4
        edges = drawing.height + room + np.append(0, heights.cumsum())
        middles = edges[:-1] + heights / 2
        for row, label in enumerate(labels):
            if row % 2 == 0:
                drawing.add(Box(0, edges[row], width, heights[row], STRIPE))
            drawing.write(4, middles[row], label)
            drawing.spots.append(Spot((0, edges[row], width, heights[row]), rows[row]))
        for column, (panel, title) in enumerate(zip(beside, titles, strict=True)):
            start, end = left + column * each + GAP, left + (column + 1) * each - GAP - 4
            drawing.write((start + end) / 2, drawing.height + room / 2, title, "middle")
            ticks = scale.place(scale.ticks, start, end)
            zero = ticks[scale.ticks == 0]
            drawing.add(
                segments((ticks, ticks), (edges[0], edges[-1]), GRID),
                segments((zero, zero), (edges[0], edges[-1]), QUIET),
            )
            for x, label_text in zip(ticks, scale.labels(unit), strict=True):
                drawing.add(Text(x, edges[-1] + 11, label_text, "middle", QUIET))
            _dots(drawing, panel, scale, (start, end), middles, rows)
        drawing.height = edges[-1] + 22
        add_axis_title(drawing, axis, left)
    return drawing


def line_plot(
    titles: Sequence[str],
    series: Sequence[Series],
    times: Floats,
    time_labels: Sequence[str],
    axis: str,
    unit: str,
    width: float,
) -> Drawing:
    """A small panel for each title, with its own scale. A line breaks where it has NaN."""
    drawing = Drawing(width)
    add_legend(drawing, series)
    across = min(len(titles), max(1, int(width // _LEAST_PANEL)))
    each, tall = width / across, 260 if len(titles) == 1 else 80 if across > 2 else 90
    shares = (times - times[0]) / np.ptp(times) if len(times) > 1 else np.full(1, 0.5)
    # Where periods stand well apart, the series step aside so that each interval shows.
    apart = min(2, 0.4 * (each - 56) * np.diff(shares).min(initial=1) / len(series))
    shifts = apart * (np.arange(len(series)) - (len(series) - 1) / 2)
    for first in range(0, len(titles), across):
        heads = [wrapped(plain(title), each - 6) for title in titles[first : first + across]]
        room = LINE_HEIGHT * max(map(len, heads))
        top = drawing.height + room + 12
        for column, head in enumerate(heads):
            panel, left, right = first + column, column * each + 44, (column + 1) * each - 12
            drawing.write(column * each + 2, drawing.height + room / 2 + 2, head)
            scale = Scale.of([part[panel] for part in _numbers(series)], max(3, tall // 40))
            ticks = scale.place(scale.ticks, top + tall, top)
            drawing.add(segments((left - 4, right + 4), (ticks, ticks), GRID))
            for y, label in zip(ticks, scale.labels(unit), strict=True):
                drawing.add(Text(left - 7, y, label, "end", QUIET))
            x = left + shares * (right - left)
            _time_ticks(drawing, x, time_labels, top + tall + 4, (left - 40, right + 10))
            whole = column * each, drawing.height, each, top + tall - drawing.height
            drawing.spots.append(Spot(whole, titles[panel]))
            for one, shift in zip(series, shifts, strict=True):
                marks = _trace(drawing, one, panel, x + shift, scale, (top + tall, top))
                drawing.spots += [
                    Spot((x[i] + shift - 4, y - 4, 8, 8), titles[panel], one.group, time_labels[i])
                    for i, y in marks
                ]
        drawing.height = top + tall + 30
    add_axis_title(drawing, axis, 0)
    return drawing


def circle_plot(
    spokes: Sequence[str], series: Sequence[Series], axis: str, unit: str, width: float
) -> Drawing:
    """A closed line for each series. Where labels have no room, spokes are numbered."""
    drawing = Drawing(width)
    add_legend(drawing, series)
    margin = max(map(text_width, spokes)) + 12
    numbered = width / 2 - margin < 120
    radius = min(150, width / 2 - (30 if numbered else margin))
    x0, y0 = width / 2, drawing.height + radius + 34
    angles = (np.arange(len(spokes)) + 0.5) * 2 * np.pi / len(spokes)
    east, south = np.sin(angles), -np.cos(angles)
    scale = Scale.of([one.value for one in series], 4)
    hub = radius / 5 if scale.low < 0 else 0
    rings, turn = scale.place(scale.ticks, hub, radius), np.linspace(0, 2 * np.pi, 61)
    drawing.add(segments((x0, x0 + radius * east), (y0, y0 + radius * south), GRID))
    for ring, tick in zip(rings, scale.ticks, strict=True):
        colour = GRID if tick else QUIET
        drawing.add(Line(x0 + ring * np.sin(turn), y0 + ring * np.cos(turn), colour))
    for one in series:
        reach = scale.place(one.value, hub, radius)
        x, y = x0 + reach * east, y0 + reach * south
        drawing.add(Line(np.append(x, x[0]), np.append(y, y[0]), one.colour, 1.6))
        drawing.add(Marks(x, y, one.colour, one.marker))
        drawing.spots += _spots(x, y, spokes, one.group)
    for ring, label in zip(rings, scale.labels(unit), strict=True):
        if ring:
            size = text_width(label)
            drawing.add(Box(x0 - size / 2, y0 - ring - 6, size, 12, PAPER))
            drawing.add(Text(x0, y0 - ring, label, "middle", QUIET))
    for number, (spoke, dx, dy) in enumerate(zip(spokes, east, south, strict=True), 1):
        if numbered:
            drawing.add(
                Text(x0 + (radius + 16) * dx, y0 + (radius + 16) * dy, str(number), "middle")
            )
        else:
            # Labels crowd at the top and the bottom, so there they stand further out.
            y = y0 + (radius + 8) * dy + 18 * dy**15
            drawing.add(Text(x0 + (radius + 8) * dx, y, spoke, "start" if dx > 0 else "end"))
    drawing.height = y0 + radius + 36
    add_axis_title(drawing, axis, 0)
    if numbered:
        _key(drawing, spokes)
    return drawing


def _numbers(series: Sequence[Series]) -> list[Floats]:
    return [part for one in series for part in (one.value, *(one.interval or ()))]


def _dots(
    drawing: Drawing,
    panel: Panel,
    scale: Scale,
    span: tuple[float, float],
    middles: Floats,
    rows: Sequence[str],
) -> None:
    if panel.rug is not None:
        x = scale.place(panel.rug, *span)
        drawing.add(segments((x, x), (middles - 6, middles + 6), QUIET, opacity=0.5))
    for position, series in enumerate(panel.series):
        y = middles + 7 * (position - (len(panel.series) - 1) / 2)
        if series.interval:
            low, high = (scale.place(end, *span) for end in series.interval)
            drawing.add(segments((low, high), (y, y), series.colour, 1.4))
        x = scale.place(series.value, *span)
        solid = np.ones(len(x), bool) if series.filled is None else series.filled
        drawing.add(
            Marks(x[solid], y[solid], series.colour, series.marker),
            Marks(x[~solid], y[~solid], series.colour, series.marker, filled=False),
        )
        drawing.spots += _spots(x, y, rows, series.group)


def _spots(xs: Floats, ys: Floats, values: Sequence[str], group: str | None) -> list[Spot]:
    marks = zip(xs, ys, values, strict=True)
    return [Spot((x - 8, y - 3.5, 16, 7), v, group) for x, y, v in marks if np.isfinite(x)]


def _trace(
    drawing: Drawing, series: Series, panel: int, x: Floats, scale: Scale, span: tuple[float, float]
) -> list[tuple[int, float]]:
    """Draw one line, and return the position and height of each point that has a mark."""
    y = scale.place(series.value[panel], *span)
    if series.interval:
        low, high = (scale.place(end[panel], *span) for end in series.interval)
        drawing.add(segments((x, x), (low, high), series.colour, 2, opacity=0.3))
    drawing.add(Line(x, y, series.colour, 1.3))
    gaps = np.isnan(np.pad(y, 1, constant_values=np.nan))
    marked = (gaps[:-2] & gaps[2:]) | (len(x) <= max(_MOST_MARKED, float(np.ptp(x)) / 6))
    solid = np.ones(len(x), bool) if series.filled is None else series.filled[panel]
    for chosen, filled in ((marked & solid, True), (marked & ~solid, False)):
        drawing.add(Marks(x[chosen], y[chosen], series.colour, series.marker, filled))
    return [(i, y[i]) for i in np.flatnonzero(marked & np.isfinite(y)).tolist()]


def _time_ticks(
    drawing: Drawing, x: Floats, labels: Sequence[str], y: float, bounds: tuple[float, float]
) -> None:
    """The last and the first period, and those between that have room."""
    taken: list[tuple[float, float]] = []
    for i in dict.fromkeys([len(x) - 1, *range(len(x))]):
        size = text_width(labels[i])
        start = min(x[i] - size / 2, bounds[1] - size)
        if i == 0 and taken:
            start = max(bounds[0], min(start, taken[0][0] - size - 4))
        if i == 0 or all(start > b + 12 or start + size < a - 12 for a, b in taken):
            taken.append((start, start + size))
            drawing.add(Line([x[i], x[i]], [y - 2, y + 2], QUIET))
            drawing.add(Text(start + size / 2, y + 10, labels[i], "middle", QUIET))


def _key(drawing: Drawing, labels: Sequence[str]) -> None:
    """The numbered labels, in two columns."""
    half, top = math.ceil(len(labels) / 2), drawing.height
    for x, first in ((0, 0), (drawing.width / 2, half)):
        y = top
        for number, label in enumerate(labels[first : first + half], first + 1):
            lines = wrapped(label, drawing.width / 2 - 24)
            drawing.add(Text(x + 17, y + LINE_HEIGHT / 2, str(number), "end", QUIET))
            drawing.write(x + 22, y + LINE_HEIGHT * len(lines) / 2, lines)
            y += LINE_HEIGHT * len(lines) + 2
        drawing.height = max(drawing.height, y + 2)
