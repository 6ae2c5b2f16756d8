"""A drawing as plain shapes, and as SVG.

Charts are laid out here, since each is drawn for a phone as well as for a page, and a plotting
library takes ten times as long for that. Lengths are pixels from the top left.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from html import escape
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from axiolens.reports.fonts import FONT, advance

FONT_SIZE, LINE_HEIGHT = 12, 14
INK, QUIET, GRID, STRIPE, PAPER = "#111827", "#4b5563", "#d9dde3", "#f4f5f7", "#ffffff"
_ISOLATE, _END_OF_ISOLATE = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"

Anchor = Literal["start", "middle", "end"]
Marker = Literal["o", "s", "D", "^", "v", "<", ">", "p"]
RADIUS = 3
"""Of the marker "o". The others have corners, which are measured from their centre."""
CORNERS: dict[Marker, list[tuple[float, float]]] = {
    "s": [(-2.7, -2.7), (2.7, -2.7), (2.7, 2.7), (-2.7, 2.7)],
    "D": [(0, -3.6), (3.6, 0), (0, 3.6), (-3.6, 0)],
    "^": [(0, -3.4), (3.2, 2.6), (-3.2, 2.6)],
    "v": [(0, 3.4), (3.2, -2.6), (-3.2, -2.6)],
    "<": [(-3.4, 0), (2.6, 3.2), (2.6, -3.2)],
    ">": [(3.4, 0), (-2.6, 3.2), (-2.6, -3.2)],
    "p": [(0, -3.4), (3.2, -1.1), (2, 2.7), (-2, 2.7), (-3.2, -1.1)],
}
MARKERS: tuple[Marker, ...] = ("o", *CORNERS)


@dataclass(frozen=True)
class Line:
    """It breaks wherever a coordinate is NaN."""

    x: ArrayLike
    y: ArrayLike
    colour: str
    width: float = 1
    opacity: float = 1


@dataclass(frozen=True)
class Marks:
    x: ArrayLike
    y: ArrayLike
    colour: str
    marker: Marker = "o"
    filled: bool = True


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    colour: str


@dataclass(frozen=True)
class Text:
    """One line, whose middle is at `y`."""

    x: float
    y: float
    text: str
    anchor: Anchor = "start"
    colour: str = INK

    @property
    def baseline(self) -> float:
        return self.y + 0.35 * FONT_SIZE


Shape = Line | Marks | Box | Text
Link = Callable[[str, str | None, str | None], str]
"""From the names of a value, a group and a period to an address."""


@dataclass(frozen=True)
class Spot:
    """An area that stands for a value, and perhaps for one group and one period."""

    box: tuple[float, float, float, float]
    """Left, top, width and height."""
    value: str
    group: str | None = None
    period: str | None = None


@dataclass
class Drawing:
    """It grows downwards: `height` is where the next part starts."""

    width: float
    height: float = 0
    shapes: list[Shape] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)

    def add(self, *shapes: Shape) -> None:
        self.shapes += shapes

    def write(
        self, x: float, y: float, lines: list[str], anchor: Anchor = "start", colour: str = INK
    ) -> None:
        """Add lines of text, whose middle is at `y`."""
        first = y - (len(lines) - 1) * LINE_HEIGHT / 2
        for number, line in enumerate(lines):
            self.add(Text(x, first + number * LINE_HEIGHT, line, anchor, colour))

    def to_svg(self, title: str, link: Link | None = None) -> str:
        """An `<svg>` element that is also a whole file. It needs no style sheet.

        Args:
            title: For those who cannot see it.
            link: Makes rows and marks lead somewhere.
        """
        parts = [*map(_element, self.shapes), *(_anchor(s, link) for s in self.spots if link)]
        role = "group" if link else "img"
        width, height = f"{self.width:.0f}", f"{self.height:.0f}"
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" role="{role}" font-size="{FONT_SIZE}" '
            f"font-family=\"Helvetica, Arial, '{FONT}', sans-serif\">"
            f"<title>{escape(title)}</title>{''.join(parts)}</svg>"
        )

    def to_file(self, title: str) -> str:
        """As SVG on white, since a file may be shown on a dark page."""
        paper = Box(0, 0, self.width, self.height, PAPER)
        return replace(self, shapes=[paper, *self.shapes]).to_svg(title)


def segments(
    x: tuple[ArrayLike, ArrayLike],
    y: tuple[ArrayLike, ArrayLike],
    colour: str,
    width: float = 1,
    opacity: float = 1,
) -> Line:
    """Straight strokes, each from an entry of `x[0], y[0]` to the same entry of `x[1], y[1]`."""
    x0, x1, y0, y1, gap = np.broadcast_arrays(*x, *y, np.nan)
    xs, ys = np.stack([x0, x1, gap], -1).ravel(), np.stack([y0, y1, gap], -1).ravel()
    return Line(xs, ys, colour, width, opacity)


def text_width(text: str) -> float:
    return FONT_SIZE * sum(map(advance, text))


def wrapped(text: str, width: float) -> list[str]:
    """Lines that fit, broken at spaces where there are any."""
    lines = []
    while (end := _fitting(text, width)) < len(text):
        space = text.rfind(" ", 1, end + 1)
        cut = space if space > 0 else end
        lines.append(text[:cut])
        text = text[cut:].lstrip(" ")
    lines.append(text)
    # Each line is set by itself, so a right-to-left name that runs on has to be isolated again.
    for number in range(len(lines) - 1):
        if lines[number].count(_ISOLATE) > lines[number].count(_END_OF_ISOLATE):
            lines[number + 1] = _ISOLATE + lines[number + 1]
    return lines


def _fitting(text: str, width: float) -> int:
    ends = FONT_SIZE * np.cumsum([advance(character) for character in text])
    return max(1, int(np.searchsorted(ends, width + 0.01)))


def _element(shape: Shape) -> str:
    match shape:
        case Line():
            faint = f' opacity="{shape.opacity:g}"' if shape.opacity < 1 else ""
            path = "".join(f"M{' '.join(run)}" for run in runs(shape) if len(run) > 1)
            return (
                f'<path d="{path}" fill="none" stroke="{shape.colour}" '
                f'stroke-width="{shape.width:g}" stroke-linejoin="round"{faint}/>'
            )
        case Marks():
            outline = _outline(shape.marker)
            path = "".join(f"M{point}{outline}" for run in runs(shape) for point in run)
            fill = shape.colour if shape.filled else PAPER
            return f'<path d="{path}" fill="{fill}" stroke="{shape.colour}"/>'
        case Box():
            return (
                f'<rect x="{shape.x:.1f}" y="{shape.y:.1f}" width="{shape.width:.1f}" '
                f'height="{shape.height:.1f}" fill="{shape.colour}"/>'
            )
        case Text():
            return (
                f'<text x="{shape.x:.1f}" y="{shape.baseline:.1f}" text-anchor="{shape.anchor}" '
                f'fill="{shape.colour}">{escape(shape.text)}</text>'
            )


def _outline(marker: Marker) -> str:
    """A path that starts at the marker's centre."""
    if marker == "o":
        half = f"a{RADIUS} {RADIUS} 0 1 0"
        return f"m-{RADIUS} 0{half} {2 * RADIUS} 0{half}-{2 * RADIUS} 0z"
    steps = np.diff([(0, 0), *CORNERS[marker]], axis=0)
    return f"m{' '.join(f'{step:.2g}' for step in steps.flat)}z"


def _anchor(spot: Spot, link: Link) -> str:
    about, (x, y, width, height) = (spot.value, spot.group, spot.period), spot.box
    return (
        f'<a href="{escape(link(*about))}"><title>{escape(", ".join(filter(None, about)))}</title>'
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
        'fill="transparent"/></a>'
    )


def runs(shape: Line | Marks) -> Iterator[list[str]]:
    """The points between NaNs, each as "x y"."""
    points = np.column_stack(np.broadcast_arrays(shape.x, shape.y)).round(1)
    run: list[str] = []
    for (x, y), known in zip(points.tolist(), np.isfinite(points).all(1), strict=True):
        if known:
            run.append(f"{x:g} {y:g}")
        else:
            yield run
            run = []
    yield run
