"""The charts of a profile."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import numpy as np
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from axiolens.reports.svg import COLOURS, GREY, as_svg
from axiolens.study.findings import Difference, Prevalence

_WIDTH = 8.0  # inches
_INCHES_PER_LETTER = 0.068
_MARKERS = "osD^vPX*"


def short(name: str, most: int = 34) -> str:
    name = " ".join("".join(c if c.isprintable() else " " for c in name[: 4 * most]).split())
    return name if len(name) <= most else f"{name[: most - 1]}…"


@as_svg
def circle_chart(names: Sequence[str], parts: Mapping[str, Prevalence]) -> Figure:
    """Neighbours on the circle go together, and opposite values pull against each other."""
    figure = Figure((_WIDTH, 5.6))
    axes: Any = figure.add_axes((0.2, 0.17, 0.6, 0.69), polar=True)
    axes.set_theta_zero_location("N")
    axes.set_theta_direction(-1)
    angles = (np.arange(len(names)) + 0.5) * 2 * np.pi / len(names)
    lines = []
    for colour, marker, part in zip(COLOURS, _MARKERS, parts.values(), strict=False):
        ring = np.append(angles, angles[0]), np.append(part.value, part.value[0])
        lines += axes.plot(*ring, marker=marker, markersize=3.5, color=colour)
        axes.fill(*ring, color=colour, alpha=0.2 / len(parts))
    values = np.nan_to_num([part.value for part in parts.values()])
    axes.set_ylim(1.3 * min(0, values.min()), max(1.08 * values.max(), 0.01))
    axes.set_xticks(
        angles,
        [textwrap.fill(name.replace(": ", ":\n"), 30, replace_whitespace=False) for name in names],
    )
    for angle, text in zip(angles, axes.get_xticklabels(), strict=True):
        text.set(ha="left" if math.sin(angle) > 0 else "right", fontsize=8)
        if abs(math.sin(angle)) < 0.2:
            text.set(va="bottom" if math.cos(angle) > 0 else "top")
    axes.set_rlabel_position(0)
    axes.yaxis.set(major_locator=MaxNLocator(4), major_formatter=PercentFormatter(1))
    axes.tick_params(axis="y", labelcolor=GREY, labelsize=8)
    if len(parts) > 1:
        figure.legend(lines, list(map(short, parts)), loc="lower center", ncols=4)
    return figure


@as_svg
def prevalence_chart(
    names: Sequence[str], parts: Mapping[str, Prevalence], order: Sequence[int], title: str
) -> Figure:
    figure, (axes,) = _rows_of_values(
        [names[i] for i in order], 1, 0.14 + 0.08 * len(parts), top=0.5 if len(parts) > 1 else 0.1
    )
    shifts = (np.arange(len(parts)) - (len(parts) - 1) / 2) * 0.7 / len(parts)
    dots = []
    for colour, marker, shift, part in zip(COLOURS, _MARKERS, shifts, parts.values(), strict=False):
        rows = np.arange(len(order)) + shift
        axes.hlines(rows, part.low[order], part.high[order], color=colour, linewidth=1.2)
        dots += axes.plot(part.value[order], rows, marker, markersize=4, color=colour)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel(title)
    if len(parts) > 1:
        figure.legend(dots, list(map(short, parts)), loc="upper center", ncols=4)
    return figure


@as_svg
def difference_chart(names: Sequence[str], differences: Sequence[Difference]) -> Figure:
    order = np.argsort(-np.nan_to_num(differences[0].raw.effect.value))
    figure, panels = _rows_of_values([names[i] for i in order], len(differences), 0.22, top=0.5)
    for axes, gap in zip(panels, differences, strict=True):
        rows, clear = np.arange(len(order)), gap.raw.clear[order]
        effect = gap.raw.effect
        colours = [COLOURS[1] if sure else GREY for sure in clear]
        faces = [COLOURS[1] if sure else "white" for sure in clear]
        axes.hlines(
            rows, 100 * effect.low[order], 100 * effect.high[order], color=colours, linewidth=1.2
        )
        axes.scatter(
            100 * effect.value[order], rows, 20, edgecolors=colours, facecolors=faces, zorder=3
        )
        axes.axvline(0, color="black", linewidth=0.8)
        axes.set_title(f"{short(gap.first.name, 24)}\nminus {short(gap.versus, 20)}", fontsize=9)
        axes.set_xlabel("Percentage points")
    return figure


@as_svg
def time_chart(names: Sequence[str], periods: Mapping[tuple[date, str], Prevalence]) -> Figure:
    columns = min(4, len(names))
    rows = math.ceil(len(names) / columns)
    height = 1.35 * rows + 0.4
    figure = Figure((_WIDTH, height))
    grid = figure.add_gridspec(
        rows,
        columns,
        left=0.06,
        right=0.98,
        top=1 - 0.3 / height,
        bottom=0.4 / height,
        hspace=0.45,
        wspace=0.32,
    )
    days = date2num([day for day, _ in periods])
    margin = max(0.04 * (days[-1] - days[0]), 1)
    for i, name in enumerate(names):
        axes = figure.add_subplot(grid[i], xlim=(days[0] - margin, days[-1] + margin))
        value, low, high = np.array([(p.value[i], p.low[i], p.high[i]) for p in periods.values()]).T
        axes.vlines(days, low, high, color=COLOURS[0], alpha=0.3, linewidth=2)
        axes.plot(days, value, ".-", color=COLOURS[0], linewidth=1, markersize=3)
        bottom, top = axes.get_ylim()
        axes.set_ylim(min(0, bottom), top + 0.08 * abs(top))
        axes.set_title(short(name, 30), fontsize=8, loc="left", y=1)
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:z.3g}%")
        if i + columns < len(names):
            axes.set_xticks([])
        else:
            ticks = AutoDateLocator(minticks=2, maxticks=5)
            axes.xaxis.set(major_locator=ticks, major_formatter=ConciseDateFormatter(ticks))
            axes.xaxis.get_offset_text().set_fontsize(7)
        axes.tick_params(labelsize=7)
    return figure


def _rows_of_values(
    names: Sequence[str], panels: int, row_inches: float, top: float
) -> tuple[Figure, Any]:
    """Margins are worked out here, since matplotlib's own layout would double the drawing time."""
    labels = list(map(short, names))
    height = top + 0.55 + row_inches * len(labels)
    figure = Figure((_WIDTH, height))
    left = (0.3 + _INCHES_PER_LETTER * max(map(len, labels))) / _WIDTH
    margins = {"left": left, "right": 0.98, "top": 1 - top / height, "bottom": 0.55 / height}
    row = figure.subplots(1, panels, squeeze=False, sharex=True, gridspec_kw=margins)[0]
    for axes in row:
        axes.set(ylim=(len(labels) - 0.5, -0.5), yticks=[])
        for stripe in range(0, len(labels), 2):
            axes.axhspan(stripe - 0.5, stripe + 0.5, color="#f3f4f6", linewidth=0, zorder=0)
        axes.grid(axis="x")
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
    row[0].set_yticks(range(len(labels)), labels)
    return figure, row
