"""A drawing as a PDF for a paper: vectors, with its fonts embedded as TrueType."""

import io
import unicodedata
from typing import Any, Literal

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.text import Text as Label
from matplotlib.transforms import Affine2D

from axiolens.reports.drawing import FONT, FONT_SIZE, PAPER, Box, Drawing, Line, Marks, Shape, Text

_PIXELS_PER_INCH = 96
_POINTS = 72 / _PIXELS_PER_INCH
_ALIGNMENT: dict[str, Literal["left", "center", "right"]] = {
    "start": "left",
    "middle": "center",
    "end": "right",
}
_ISOLATES = dict.fromkeys(map(ord, "\N{FIRST STRONG ISOLATE}\N{POP DIRECTIONAL ISOLATE}"))


def to_pdf(drawing: Drawing, title: str) -> bytes | None:
    """None if this computer has no font for some of the text."""
    text = "".join(shape.text for shape in drawing.shapes if isinstance(shape, Text))
    if not (fonts := _fonts_for(text)):
        return None
    style: dict[Any, Any] = {"pdf.fonttype": 42, "text.parse_math": False, "font.family": fonts}
    file = io.BytesIO()
    with matplotlib.style.context(["default", style]):
        figure = Figure((drawing.width / _PIXELS_PER_INCH, drawing.height / _PIXELS_PER_INCH))
        flipped = Affine2D().scale(1 / drawing.width, -1 / drawing.height).translate(0, 1)
        for order, shape in enumerate(drawing.shapes):
            artist = _artist(shape)
            artist.set_transform(flipped + figure.transFigure)
            artist.set_zorder(order)
            figure.add_artist(artist)
        figure.savefig(file, format="pdf", metadata={"Title": title, "CreationDate": None})
    return file.getvalue()


def _fonts_for(text: str) -> list[str]:
    """The usual font, and installed ones for the scripts that it lacks."""
    lacking = {ord(c) for c in set(text) if unicodedata.category(c) != "Cf"}
    # matplotlib's own Last Resort font has a placeholder for every character.
    installed = {
        entry.name: entry.fname
        for entry in fontManager.ttflist
        if (entry.style, entry.weight) == ("normal", 400) and "Last Resort" not in entry.name
    }
    fonts = []
    for name in dict.fromkeys([FONT, *sorted(installed)]):
        try:
            font = get_font(installed[name])
        except (OSError, RuntimeError, ValueError):  # damaged, or removed since it was listed
            continue
        covered = {code for code in lacking if font.get_char_index(code)}
        if covered:
            fonts.append(name)
        if not (lacking := lacking - covered):
            return fonts
    return []


def _left_to_right(text: str) -> str:
    """matplotlib shifts the letters after an isolate, so one mark sets the line's direction."""
    bare = text.translate(_ISOLATES)
    return text if bare == text else f"\N{LEFT-TO-RIGHT MARK}{bare}"


def _artist(shape: Shape) -> Artist:
    match shape:
        case Line():
            x, y = np.broadcast_arrays(shape.x, shape.y)
            return Line2D(
                x,
                y,
                color=shape.colour,
                linewidth=shape.width * _POINTS,
                alpha=shape.opacity,
                solid_capstyle="butt",
            )
        case Marks():
            x, y = np.broadcast_arrays(shape.x, shape.y)
            return Line2D(
                x,
                y,
                color=shape.colour,
                linestyle="",
                marker=shape.marker,
                markersize=(5 if shape.marker in "sD" else 6) * _POINTS,
                markeredgewidth=_POINTS,
                markerfacecolor=shape.colour if shape.filled else PAPER,
            )
        case Box():
            return Rectangle((shape.x, shape.y), shape.width, shape.height, fc=shape.colour, lw=0)
        case Text():
            return Label(
                shape.x,
                shape.baseline,
                _left_to_right(shape.text),
                color=shape.colour,
                horizontalalignment=_ALIGNMENT[shape.anchor],
                fontsize=FONT_SIZE * _POINTS,
            )
