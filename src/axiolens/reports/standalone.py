"""A chart as a file, which must be understood without the page around it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from axiolens.reports.drawing import INK, LINE_HEIGHT, QUIET, Box, Drawing, Shape, Text, wrapped

_GAP = 10


def with_notes(chart: Drawing, title: str, notes: Sequence[str]) -> Drawing:
    """The chart between its title and its notes."""
    whole = Drawing(chart.width)
    _paragraph(whole, title, INK)
    top = whole.height + _GAP
    whole.add(*(_lowered(shape, top) for shape in chart.shapes))
    whole.height = top + chart.height
    for note in notes:
        _paragraph(whole, note, QUIET)
    return whole


def _paragraph(drawing: Drawing, text: str, colour: str) -> None:
    lines = wrapped(text, drawing.width - 8)
    tall = LINE_HEIGHT * len(lines)
    drawing.write(4, drawing.height + 2 + tall / 2, lines, colour=colour)
    drawing.height += tall + 6


def _lowered(shape: Shape, by: float) -> Shape:
    if isinstance(shape, Box | Text):
        return replace(shape, y=shape.y + by)
    return replace(shape, y=np.add(shape.y, by))
