import numpy as np
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import unavailable

from axiolens.reports import fonts
from axiolens.reports.drawing import Drawing, Text, text_width
from axiolens.reports.pdf import to_pdf
from axiolens.reports.wording import plain


def pdf_of(line, anchor="start"):
    return to_pdf(Drawing(400, 40, [Text(200, 20, line, anchor)]), "A chart")


def copied(pdf):
    return pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range()


def inked_columns(pdf):
    picture = pypdfium2.PdfDocument(pdf)[0].render(96 / 72).to_numpy()
    return np.flatnonzero((picture[..., 0] < 128).any(0))


@pytest.mark.parametrize(
    "line", ["Office (efficiency) \N{MINUS SIGN}5%", "Ελλάδα", "קבוצה שנייה", "مجموعة بلا اسم"]
)
def test_text_can_be_copied_without_any_installed_font(line, monkeypatch):
    monkeypatch.setattr(fonts, "FONT_FOLDERS", ())
    pdf = pdf_of(plain(line))
    assert copied(pdf) == line
    assert len(pdf) < 10_000  # only the glyphs that it uses


def test_an_installed_font_supplies_chinese_and_korean():
    if not (pdf := pdf_of("北京 minus 서울")):
        unavailable("needs a font for Chinese and Korean")
    assert copied(pdf) == "北京 minus 서울"
    ink = inked_columns(pdf)
    assert ink[0] < 203 and ink[-1] > 200 + text_width("北京 minus 서")


def test_a_script_without_a_font_gets_no_pdf_of_empty_boxes(monkeypatch, tmp_path):
    (tmp_path / "damaged.ttf").write_bytes(b"no font")
    (tmp_path / "empty.otf").touch()
    monkeypatch.setattr(fonts, "FONT_FOLDERS", (str(tmp_path), str(tmp_path / "absent")))
    assert pdf_of("北京") is None


def test_right_to_left_names_are_ordered_mirrored_and_joined():
    def seen(line):
        return [glyph.text for glyph in fonts.glyphs_of(line)]

    assert seen(f"a {plain('אב 12 (ג)')} 3") == list("a (ג) 12 בא 3")
    alone, joined = (fonts.glyphs_of(word) for word in ("ب", "ببب"))
    assert len({glyph.id for glyph in alone + joined}) == 4


@pytest.mark.parametrize(("anchor", "before"), [("start", 0), ("middle", 0.5), ("end", 1)])
def test_text_stands_where_the_layout_expects_it(anchor, before):
    line = "Universalism: concern"
    ink, left = inked_columns(pdf_of(line, anchor)), 200 - before * text_width(line)
    assert [ink[0], ink[-1]] == pytest.approx([left, left + text_width(line)], abs=3)


@given(st.text("ab ()[]\\%/<12é\u0301אב\u0644\u0627\u064e\u200c\u200d\u2068\ufe0f", max_size=12))
def test_no_letter_of_a_name_is_lost(name):
    letters = set(name) & set("אב\u0644\u0627b12")
    assert letters <= set(copied(pdf_of(f"x {plain(name)}")))
