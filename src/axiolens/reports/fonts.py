"""Fonts, and a line of text as glyphs of those fonts. Lengths are in ems."""

import os
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, groupby
from pathlib import Path

import regex
import uharfbuzz as hb
from bidi import get_display

FONT = "DejaVu Sans"
"""It comes with axiolens, and is wider than a browser's usual fonts: what fits in it, fits."""
FONT_FOLDERS = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
    *("${WINDIR}/Fonts", "${LOCALAPPDATA}/Microsoft/Windows/Fonts"),
)
_MARK, _INVISIBLE = regex.compile(r"\p{M}"), regex.compile(r"\p{Default_Ignorable_Code_Point}")


class NoFontError(Exception):
    """This computer has no font for a character."""


@dataclass(frozen=True)
class Glyph:
    font: hb.Font
    id: int
    text: str
    """The letters that it stands for, from left to right."""
    advance: float
    offset: tuple[float, float]


_Piece = tuple[int, list[Glyph]]
"""An embedding level, and glyphs of that level."""


@cache
def advance(character: str) -> float:
    """A character's width in the usual font, or a generous guess if that lacks it."""
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    font = _usual_font()
    if glyph := font.get_nominal_glyph(ord(character)):
        return float(font.get_glyph_h_advance(glyph) / font.face.upem)
    return 1.25 if unicodedata.category(character) == "So" else 1


def glyphs_of(line: str) -> list[Glyph]:
    """From left to right, as a browser sets the line in a page that runs from left to right."""
    pieces = [
        (level, _shaped("".join(character for _, character in piece), font, level % 2 == 1))
        for (level, font, _), piece in groupby(_styled(line), key=lambda pair: pair[0])
    ]
    # Rule L2 of the Unicode bidirectional algorithm: reverse each level, from the deepest.
    for depth in range(max((level for level, _ in pieces), default=0), 0, -1):
        pieces = _reversed_from(depth, pieces)
    return [glyph for _, glyphs in pieces for glyph in glyphs]


def _reversed_from(depth: int, pieces: list[_Piece]) -> list[_Piece]:
    runs = groupby(pieces, key=lambda piece: piece[0] >= depth)
    return [piece for deep, run in runs for piece in list(run)[:: -1 if deep else 1]]


def _styled(line: str) -> Iterator[tuple[tuple[int, hb.Font, bool], str]]:
    """Each character with what must be alike in a piece that is shaped at once."""
    style = 0, _usual_font(), False
    for character, level in zip(line, _levels(line), strict=True):
        # Invisible controls stay with the letter before them, as do marks that its font has.
        stays = _MARK.match(character) and style[1].get_nominal_glyph(ord(character))
        if not (stays or _INVISIBLE.match(character)):
            style = level, _font_for(character), unicodedata.bidirectional(character) == "AL"
        yield style, character


def _levels(line: str) -> list[int]:
    """Each character's embedding level, which is odd where text runs from right to left."""
    if line.isascii():
        return [0] * len(line)
    # python-bidi gives levels only in this report, with one for each byte of UTF-8.
    report = str(get_display(line, base_dir="L", debug=True))
    levels = regex.findall(r"\d+", report.rpartition("levels: [")[2].partition("]")[0])
    return [int(levels[end - 1]) for end in accumulate(len(c.encode()) for c in line)]


def _shaped(text: str, font: hb.Font, right_to_left: bool) -> list[Glyph]:
    buffer, em = hb.Buffer(), font.face.upem
    buffer.add_codepoints(list(map(ord, text)))
    buffer.direction = "rtl" if right_to_left else "ltr"
    buffer.cluster_level = hb.BufferClusterLevel.MONOTONE_CHARACTERS
    buffer.flags = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    if not buffer.glyph_infos:
        return []
    starts = sorted({info.cluster for info in buffer.glyph_infos})
    unread = {a: text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)}
    # A glyph that is some character's own stands for it, even as a mirrored bracket.
    own = {font.get_nominal_glyph(ord(character)): character for character in text + "()[]{}<>"}
    glyphs = []
    for info, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        cluster = "".join(c for c in unread.pop(info.cluster, "") if c.isprintable())
        offset = at.x_offset / em, at.y_offset / em
        letters = own.get(info.codepoint, cluster[::-1] if right_to_left else cluster)
        glyphs.append(Glyph(font, info.codepoint, letters, at.x_advance / em, offset))
    return glyphs


@cache
def _usual_font() -> hb.Font:
    return hb.Font(hb.Face(Path(__file__).with_name("DejaVuSans.ttf").read_bytes()))


def _font_for(character: str) -> hb.Font:
    if _usual_font().get_nominal_glyph(ord(character)):
        return _usual_font()
    for font in _installed_fonts(FONT_FOLDERS):
        if font.get_nominal_glyph(ord(character)):
            return font
    raise NoFontError(character)


@cache
def _installed_fonts(folders: tuple[str, ...]) -> list[hb.Font]:
    """Those that have outlines, with the plainest first."""
    files = [
        file
        for folder in folders
        for file in sorted(_expanded(folder).rglob("*.[otOT][tT]?"))
        # macOS's Last Resort font has a placeholder for every character.
        if file.is_file() and os.access(file, os.R_OK) and "LastResort" not in file.name
    ]
    faces = [hb.Face(hb.Blob.from_file_path(file)) for file in files]
    fonts = [hb.Font(face) for face in faces if {"glyf", "CFF "} & set(face.table_tags)]
    return sorted(
        (font for font in fonts if not {"COLR", "sbix", "SVG "} & set(font.face.table_tags)),
        key=lambda font: (
            font.get_style_value(hb.StyleTag.ITALIC),
            abs(font.get_style_value(hb.StyleTag.WEIGHT) - 400),
        ),
    )


def _expanded(folder: str) -> Path:
    """Unlike `Path.expanduser`, this also works for a user without a home, as in a container."""
    return Path(os.path.expanduser(os.path.expandvars(folder)))  # noqa: PTH111
