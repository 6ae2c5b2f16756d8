"""PDF files: the lines of each page, as PDFium finds them. It runs no script and opens no link."""

import ctypes
import math
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from axiolens.errors import listing
from axiolens.sources.documents.document import (
    Cause,
    Document,
    check_length,
    has_password,
    too_large,
    unreadable,
)
from axiolens.sources.documents.downloads import parts_of
from axiolens.sources.documents.headers_footers import Line, without_headers_footers
from axiolens.sources.documents.line_ends import running_text
from axiolens.sources.documents.pdf_trial import LIMITS, MAX_PAGES, trial
from axiolens.sources.documents.runs import Run, marked

MAX_BYTES = 500_000_000
_FEW_WORDS = 10  # what a scanner or an archive stamps on a page
_MANY_SHAPES = 200  # on a page without text, whose letters were turned into outlines
_GRID = 10_000
_LINE_END_HYPHEN = "\x02"
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe for threads


def read_pdf(path: Path, name: str) -> Document:
    if path.stat().st_size > MAX_BYTES:
        raise too_large(name, f"{MAX_BYTES // 10**6} MB")
    path.open("rb").close()  # to tell a file that may not be opened from a damaged one
    problem = f"{name} is damaged or is not a PDF. Save or download it again."
    if ended := trial(path):
        if ended not in LIMITS:
            raise unreadable(Cause.DAMAGED, problem)
        raise unreadable(Cause.TOO_LARGE, f"Reading {name} takes over {LIMITS[ended]}. Split it.")
    pages, pictured, characters = [], [], 0
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(path)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise too_large(name, f"{MAX_PAGES:,} pages")
            is_form = pdf.get_formtype() != raw.FORMTYPE_NONE
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as text_page:
                    check_length(name, characters := characters + text_page.count_chars())
                    lines = list(_lines(page, text_page))
                    garbled = _is_garbled(lines)
                    pages.append([] if garbled else lines)
                    drawn = not lines and raw.FPDFPage_CountObjects(page) > _MANY_SHAPES
                    pictured.append(1.0 if garbled or drawn else _pictured(page))
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise has_password(name) from error
        raise unreadable(Cause.DAMAGED, problem) from error
    return _document(pages, pictured, name, is_form)


def _document(pages: list[list[Line]], pictured: list[float], name: str, is_form: bool) -> Document:
    bodies = without_headers_footers(pages)
    words = [sum(len(line.text.split()) for line in body) for body in bodies]
    scans = [
        number
        for number, (count, share) in enumerate(zip(words, pictured, strict=True), 1)
        if (share > 0.5 and count < _FEW_WORDS) or (share > 0.1 and not count)
    ]
    if scans and sum(words) == sum(words[number - 1] for number in scans):
        return Document.scanned(name)
    notes = []
    if scans:
        notes.append(
            f"{name} is partly scanned: {len(scans):,} of {len(pages):,} pages "
            f"({listing(scans)}) are pictures, whose words were not read."
        )
    if is_form:
        notes.append(f"{name} is a form, whose fields were not read. Print it to a new PDF first.")
    kept = bodies if any(bodies) else pages  # what is all of the text is no header
    lines = marked([Run(line.text, line.is_bold) for page in kept for line in page])
    if not parts_of(text := "\n".join(lines)):  # whose fields are told by their lines
        text = running_text(lines).replace("** **", " ")
    return Document(text, notes=tuple(notes))


def _lines(page: pdfium.PdfPage, text_page: pdfium.PdfTextPage) -> Iterator[Line]:
    # Only character by character do the positions in the text match those on the page.
    handle = text_page.raw
    codes = (raw.FPDFText_GetUnicode(handle, i) for i in range(text_page.count_chars()))
    text = "".join(chr(code) if 0 < code <= 0x10FFFF else "\ufffd" for code in codes)
    text = re.sub(r"(?<=.)(?:\r\n| )(?=.)", lambda gap: _mended(text_page, gap), text)
    for found in re.finditer(rf"[^\s{_LINE_END_HYPHEN}][^\r\n{_LINE_END_HYPHEN}]*.?", text):
        first = found.start()
        angle = math.degrees(raw.FPDFText_GetCharAngle(handle, first)) % 90
        if 25 < angle < 65:  # a watermark
            continue
        said = found[0].replace(_LINE_END_HYPHEN, "-").replace("\0", "").strip()
        said = said.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        left, bottom, right, top = text_page.get_charbox(first, loose=True)
        edges = sorted([_depth(page, left, top), _depth(page, right, bottom)])
        is_bold = all(_is_bold(text_page, at) for at in (first, first + len(found[0].rstrip()) - 1))
        yield Line(said, edges[0], edges[1], _is_artifact(text_page, first), is_bold)


def _mended(text_page: pdfium.PdfTextPage, gap: re.Match[str]) -> str:
    """PDFium may take a narrow column for vertical writing, and break its lines in wrong places.

    A break within a word gives way to as many NULs, so that positions stay as they are.
    """
    before, after = gap.start() - 1, gap.end()
    if raw.FPDFText_IsGenerated(text_page.raw, gap.start()) != 1:
        return gap[0]
    if 1 < math.degrees(raw.FPDFText_GetCharAngle(text_page.raw, before)) < 359:
        return gap[0]
    _, bottom, right, top = text_page.get_charbox(before, loose=True)
    next_left, next_bottom, _, next_top = text_page.get_charbox(after, loose=True)
    height = max(top - bottom, next_top - next_bottom)
    level = min(top, next_top) - max(bottom, next_bottom) > 0.3 * height
    if gap[0] == " ":
        return " " if level else "\n"
    return "\0\0" if level and -0.3 * height < next_left - right < 0.1 * height else gap[0]


def _depth(page: pdfium.PdfPage, x: float, y: float) -> float:
    """How far down a point lies on the page as it is shown, from 0 to 1."""
    across, down = ctypes.c_int(), ctypes.c_int()
    raw.FPDF_PageToDevice(page, 0, 0, _GRID, _GRID, 0, x, y, across, down)
    return down.value / _GRID


def _is_artifact(text_page: pdfium.PdfTextPage, index: int) -> bool:
    """Word and other programs mark their headers and footers so."""
    item = raw.FPDFText_GetTextObject(text_page, index)
    for number in range(raw.FPDFPageObj_CountMarks(item)):
        name, size = (ctypes.c_ushort * 16)(), ctypes.c_ulong()
        mark = raw.FPDFPageObj_GetMark(item, number)
        raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), size)
        if bytes(name).decode("utf-16-le", "replace").rstrip("\0") == "Artifact":
            return True
    return False


def _is_bold(text_page: pdfium.PdfTextPage, index: int) -> bool:
    """By the font's name, since its stated weight is often a guess."""
    font = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text_page.raw, index, font, len(font), None)
    return b"bold" in font.value.lower()


def _is_garbled(lines: list[Line]) -> bool:
    """A font that does not say which letters it draws gives no more text than a picture does."""
    text = "".join(line.text for line in lines)
    unknown = sum(unicodedata.category(c) in ("Cc", "Co", "Cn") or c == "\ufffd" for c in text)
    return 4 * unknown > len(text)


def _pictured(page: pdfium.PdfPage) -> float:
    """The share of a page that its images cover."""
    width, height = page.get_size()
    area = 0.0
    for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = (image.container or image).get_bounds()
        area += (right - left) * (top - bottom)
    return area / max(1.0, float(width * height))
