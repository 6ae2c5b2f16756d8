"""A drawing as a PDF for a paper. It embeds its fonts, and its text can be selected."""

import io
import unicodedata
from itertools import chain, groupby

import pydyf

from axiolens.reports.drawing import (
    CORNERS,
    FONT_SIZE,
    PAPER,
    RADIUS,
    Box,
    Drawing,
    Line,
    Marker,
    Marks,
    Text,
    runs,
)
from axiolens.reports.fonts import Glyph, NoFontError, glyphs_of
from axiolens.reports.pdf_fonts import Subset

_POINTS_PER_PIXEL = 72 / 96
_BEFORE_ANCHOR = {"start": 0, "middle": 0.5, "end": 1}
_HANDLE = 0.5523  # of a Bézier curve that draws a quarter of a circle of radius 1


def to_pdf(drawing: Drawing, title: str) -> bytes | None:
    """None if this computer has no font for some of the text."""
    lines = [shape.text for shape in drawing.shapes if isinstance(shape, Text)]
    try:
        page = _Page(drawing.width, drawing.height, {line: glyphs_of(line) for line in lines})
    except NoFontError:
        return None
    for shape in drawing.shapes:
        page.content.push_state()
        page.content.set_color_rgb(*_rgb(shape.colour))
        page.content.set_color_rgb(*_rgb(shape.colour), stroke=True)
        match shape:
            case Line():
                page.line(shape)
            case Marks():
                page.marks(shape)
            case Box():
                page.content.rectangle(shape.x, shape.y, shape.width, shape.height)
                page.content.fill()
            case Text():
                page.text(shape)
        page.content.pop_state()
    return page.finished(title)


class _Page:
    """In a drawing's own coordinates."""

    def __init__(self, width: float, height: float, lines: dict[str, list[Glyph]]) -> None:
        self._size = [_POINTS_PER_PIXEL * width, _POINTS_PER_PIXEL * height]
        self.content = pydyf.Stream(compress=True)
        self.content.set_matrix(_POINTS_PER_PIXEL, 0, 0, -_POINTS_PER_PIXEL, 0, self._size[1])
        self.content.set_line_join(1)
        self._lines, used = lines, list(chain(*lines.values()))
        fonts = dict.fromkeys(glyph.font for glyph in used)
        self._subsets = {font: Subset([g for g in used if g.font is font]) for font in fonts}
        self._opacities = pydyf.Dictionary()

    def line(self, line: Line) -> None:
        state = f"opacity{line.opacity:g}"
        self._opacities[state] = pydyf.Dictionary({"CA": line.opacity})
        self.content.set_state(state)
        self.content.set_line_width(line.width)
        strokes = [f"{run[0]} m {' l '.join(run[1:])} l" for run in runs(line) if len(run) > 1]
        if strokes:
            self.content.stream += strokes
            self.content.stroke()

    def marks(self, marks: Marks) -> None:
        if not marks.filled:
            self.content.set_color_rgb(*_rgb(PAPER))
        outline = _outline(marks.marker)
        for run in runs(marks):
            self.content.stream += [f"q 1 0 0 1 {point} cm {outline} b Q" for point in run]

    def text(self, text: Text) -> None:
        glyphs = self._lines[text.text]
        width = FONT_SIZE * sum(glyph.advance for glyph in glyphs)
        left = text.x - width * _BEFORE_ANCHOR[text.anchor]
        self.content.begin_marked_content("Span", _actual_text(text.text))
        self.content.begin_text()
        self.content.set_text_matrix(1, 0, 0, -1, left, text.baseline)
        for (font, rise), piece in groupby(glyphs, lambda glyph: (glyph.font, glyph.offset[1])):
            self.content.set_font_size(self._subsets[font].name, FONT_SIZE)
            self.content.set_text_rise(FONT_SIZE * rise)
            self.content.show_text("".join(map(self._subsets[font].shown, piece)))
        self.content.end_text()
        self.content.end_marked_content()

    def finished(self, title: str) -> bytes:
        document, file = pydyf.PDF(), io.BytesIO()
        document.info["Title"] = pydyf.String(title)
        document.add_object(self.content)
        fonts = {subset.name: subset.embed(document) for subset in self._subsets.values()}
        resources = {"Font": pydyf.Dictionary(fonts), "ExtGState": self._opacities}
        page = {
            "Type": "/Page",
            "Parent": document.pages.reference,
            "MediaBox": pydyf.Array([0, 0, *self._size]),
            "Contents": self.content.reference,
            "Resources": pydyf.Dictionary(resources),
        }
        document.add_page(pydyf.Dictionary(page))
        document.write(file, version=b"1.5")  # the newest that pdfLaTeX has long included
        return file.getvalue()


def _actual_text(line: str) -> pydyf.Dictionary | None:
    """For scripts such as Hindi's, whose glyphs do not stand in the order of their letters.

    Viewers turn right-to-left glyphs round by themselves, and would turn this round too.
    """
    if line.isascii() or {"R", "AL"} & set(map(unicodedata.bidirectional, line)):
        return None
    return pydyf.Dictionary({"ActualText": pydyf.String(line)})


def _rgb(colour: str) -> list[float]:
    return [part / 255 for part in bytes.fromhex(colour.removeprefix("#"))]


def _outline(marker: Marker) -> str:
    if marker == "o":
        r, h = RADIUS, round(_HANDLE * RADIUS, 2)
        return (
            f"{r} 0 m {r} {h} {h} {r} 0 {r} c -{h} {r} -{r} {h} -{r} 0 c "
            f"-{r} -{h} -{h} -{r} 0 -{r} c {h} -{r} {r} -{h} {r} 0 c"
        )
    first, *rest = (f"{x} {y}" for x, y in CORNERS[marker])
    return f"{first} m {' l '.join(rest)} l"
