"""A drawing as a PDF for a paper. Its letters are outlines, so it needs no font.

matplotlib lays out the text. Its own PDF writer would take longer than the rest of a report.
"""

import io
import unicodedata
from typing import Any

import numpy as np
import pydyf
from matplotlib.colors import to_rgb
from matplotlib.font_manager import fontManager, get_font
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.textpath import TextToPath
from matplotlib.transforms import Affine2D

from axiolens.reports.drawing import FONT, FONT_SIZE, PAPER, Box, Drawing, Line, Marks, Text, runs

_POINTS_PER_PIXEL = 72 / 96
_EM = 100
"""The size at which outlines are taken from a font."""
_BEFORE_ANCHOR = {"start": 0, "middle": 0.5, "end": 1}


def to_pdf(drawing: Drawing, title: str) -> bytes | None:
    """None if this computer has no font for some of the text."""
    text = "".join(shape.text for shape in drawing.shapes if isinstance(shape, Text))
    if not (fonts := _fonts_for(text)):
        return None
    page = _Page(drawing.width, drawing.height, fonts)
    for shape in drawing.shapes:
        page.content.push_state()
        page.content.set_color_rgb(*to_rgb(shape.colour))
        page.content.set_color_rgb(*to_rgb(shape.colour), stroke=True)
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
    """In a drawing's own coordinates. The outline of each letter and marker is stored once."""

    def __init__(self, width: float, height: float, fonts: list[str]) -> None:
        self._size = [_POINTS_PER_PIXEL * width, _POINTS_PER_PIXEL * height]
        self.content = pydyf.Stream(compress=True)
        self.content.set_matrix(_POINTS_PER_PIXEL, 0, 0, -_POINTS_PER_PIXEL, 0, self._size[1])
        self.content.set_line_join(1)
        self._font = get_font(fonts)
        self._font.set_size(_EM, 72)
        self._glyphs: dict[str, Any] = {}
        self._forms: dict[str, tuple[str, pydyf.Stream]] = {}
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
        if marks.marker not in self._forms:
            style, size = MarkerStyle(marks.marker), 5 if marks.marker in "sD" else 6
            path = style.get_path().transformed(
                style.get_transform() + Affine2D().scale(size, -size)
            )
            self._store(marks.marker, path).fill_and_stroke()
        if not marks.filled:
            self.content.set_color_rgb(*to_rgb(PAPER))
        for run in runs(marks):
            for point in run:
                self._place(marks.marker, point)

    def text(self, text: Text) -> None:
        line = f"\N{LEFT-TO-RIGHT MARK}{text.text}"  # as in SVG, whichever script it starts with
        placed, _, _ = TextToPath().get_glyphs_with_font(self._font, line, self._glyphs)
        inked = [(glyph, x, y) for glyph, x, y, _ in placed if len(self._glyphs[glyph][0])]
        width = max((x + self._glyphs[glyph][0][:, 0].max() for glyph, x, _ in inked), default=0)
        scale = FONT_SIZE / _EM
        left = text.x - scale * width * _BEFORE_ANCHOR[text.anchor]
        self.content.set_matrix(scale, 0, 0, -scale, left, text.baseline)
        for glyph, x, y in inked:
            if glyph not in self._forms:
                self._store(glyph, Path(*self._glyphs[glyph])).fill()
            self._place(glyph, f"{x:.1f} {y:.1f}")

    def finished(self, title: str) -> bytes:
        document, file = pydyf.PDF(), io.BytesIO()
        document.info["Title"] = pydyf.String(title)
        for stream in (self.content, *(form for _, form in self._forms.values())):
            document.add_object(stream)
        forms = pydyf.Dictionary({name: form.reference for name, form in self._forms.values()})
        page = {
            "Type": "/Page",
            "Parent": document.pages.reference,
            "MediaBox": pydyf.Array([0, 0, *self._size]),
            "Contents": self.content.reference,
            "Resources": pydyf.Dictionary({"XObject": forms, "ExtGState": self._opacities}),
        }
        document.add_page(pydyf.Dictionary(page))
        document.write(file, version=b"1.5")  # the newest that pdfLaTeX has long included
        return file.getvalue()

    def _store(self, key: str, path: Path) -> pydyf.Stream:
        """An outline, which the caller still has to paint."""
        bounds = pydyf.Array([-4 * _EM, -4 * _EM, 8 * _EM, 4 * _EM])
        form = pydyf.Stream(extra={"Subtype": "/Form", "BBox": bounds}, compress=True)
        self._forms[key] = f"f{len(self._forms)}", form
        at = np.zeros(2)
        for points, code in path.iter_segments(simplify=False):
            if code == Path.CURVE3:  # PDF has only cubic curves
                control, end = points[:2], points[2:]
                points = np.concatenate([(at + 2 * control) / 3, (end + 2 * control) / 3, end])
            numbers, at = points.round(2).tolist(), points[-2:]
            if code == Path.MOVETO:
                form.move_to(*numbers)
            elif code == Path.LINETO:
                form.line_to(*numbers)
            elif code == Path.CLOSEPOLY:
                form.close()
            else:
                form.curve_to(*numbers)
        return form

    def _place(self, key: str, point: str) -> None:
        self.content.stream.append(f"q 1 0 0 1 {point} cm /{self._forms[key][0]} Do Q")


def _fonts_for(text: str) -> list[str]:
    """The file of the usual font, and of installed ones for the scripts that it lacks."""
    lacking = {ord(c) for c in set(text) if unicodedata.category(c) != "Cf"}
    # matplotlib's own Last Resort font has a placeholder for every character.
    installed = {
        entry.name: entry.fname
        for entry in fontManager.ttflist
        if (entry.style, entry.weight) == ("normal", 400) and "Last Resort" not in entry.name
    }
    files = []
    for name in dict.fromkeys([FONT, *sorted(installed)]):
        try:
            font = get_font(installed[name])
        except (OSError, RuntimeError):  # damaged, or removed since it was listed
            continue
        if covered := {code for code in lacking if font.get_char_index(code)}:
            files.append(installed[name])
            lacking -= covered
        if not lacking:
            return files
    return []
