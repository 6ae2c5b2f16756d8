import pytest
from paper import docx, line, odt, paragraphs, pdf, text_of
from support import NATURE, read_file

from axiolens.errors import InputError
from axiolens.texts.speakers import parse

HEAD = r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial;}}"


@pytest.mark.parametrize("name", ["t.rtf", "t.doc"])
def test_rtf_gives_what_its_page_shows(tmp_path, name):
    body = (
        r"{\info{\title Draft}}{\header Page\par}{\*\generator Pen;}"
        r"{\field{\*\fldinst { TOC \\o}}{\fldrslt Aims\tab 2\par}}"
        "Caf\\'e9 {\\f1\\'e4\\'e0} \\u8364? \\u-10179?\\u-8694? \\{a\\} li\r\nne{\\v hidden}"
        r"{\deleted gone}{\footnote A note.}{\pict\bin2 }}}\rquote s\par "
        r'{\listtext 1.\tab}{\field{\*\fldinst HYPERLINK "x"}{\fldrslt Link}}\par '
        r"{\listtext Q:\tab}Why?\par\trowd one\cell\cell two\cell\row}"
    )
    expected = "Café да € \U0001f60a {a} line\u2019s\nLink\nQ:\tWhy?\none\ttwo\nA note."
    assert text_of(tmp_path, HEAD + body, name) == expected


def test_odt_gives_what_its_page_shows(tmp_path):
    styles = (
        '<style name="H"><text-properties display="none"/></style>'
        '<style name="T" parent-style-name="H"/>'
        '<list-style name="L"><list-level-style-number num-prefix="Q" num-suffix=":"/></list-style>'
    )
    body = (
        "<tracked-changes><p>gone</p></tracked-changes><table-of-content><p>Aims</p></table-of-content>"
        '<p>We<s c="2000000000"/>lo<span>ve</span><span style-name="T">hidden</span>\n  them'
        "<note><note-citation>1</note-citation><note-body><p>A note.</p></note-body></note>"
        "<annotation><p>Check</p></annotation>.</p>"
        '<list style-name="L"><list-item><p>Why?</p></list-item></list>'
        "<table><table-row><table-cell><p>one</p></table-cell>"
        '<table-cell number-columns-repeated="99999999"/><table-cell><p>two</p></table-cell>'
        "</table-row></table>"
    )
    assert (
        text_of(tmp_path, odt(body, styles), "t.odt") == "We love them.\nQ: Why?\none\ttwo\nA note."
    )


BOLD = '<style name="B"><text-properties font-weight="bold"/></style>'
IN_BOLD = {
    "t.docx": docx(f"<p><r><rPr><b/></rPr><t>Why?</t></r></p>{paragraphs(NATURE)}" * 2),
    "t.odt": odt(f'<p style-name="B">Why?</p><p>{NATURE}</p>' * 2, BOLD),
    "t.rtf": HEAD + rf"\b Why?\b0\par {NATURE}\par " * 2 + "}",
    "t.html": f"<p><strong>Why</strong>?<p>{NATURE}" * 2,
    "t.pdf": pdf("".join(line("Why?", y, "B") + line(NATURE, y - 14) for y in (600, 572))),
}


@pytest.mark.parametrize("name", IN_BOLD)
def test_questions_in_bold_type_are_a_speakers_in_every_format(tmp_path, name):
    said = parse(text_of(tmp_path, IN_BOLD[name], name)).said()
    assert said == {"bold": ["Why?"] * 2, "plain": [NATURE] * 2}


def test_bold_headings_leave_no_mark(tmp_path):
    assert (
        text_of(tmp_path, HEAD + r"{\b Aims}\par So.\par " * 2 + "}", "t.rtf")
        == "Aims\nSo.\nAims\nSo."
    )


def test_pictures_alone_are_scanned(tmp_path):
    assert read_file(tmp_path, HEAD + r"{\pict 00ff}}", "t.rtf").unread == {1: "scanned"}
    assert read_file(tmp_path, odt("<p><image/></p>"), "t.odt").unread == {1: "scanned"}


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("t.rtf", HEAD + NATURE, "is damaged"),
        ("t.rtf", NATURE, "is not RTF"),
        ("t.rtf", HEAD + "{" * 4_000_001, "limit of 4,000,000 tags"),
        ("t.odt", docx(paragraphs(NATURE)), "is not an OpenDocument text"),
        (
            "t.odt",
            odt("", manifest="<file-entry><encryption-data/></file-entry>"),
            "has a password",
        ),
    ],
    ids=range(5),
)
def test_refusals_name_their_cause(tmp_path, name, content, problem):
    with pytest.raises(InputError, match=problem):
        text_of(tmp_path, content, name)
