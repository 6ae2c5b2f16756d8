import pytest
from paper import OLD_OFFICE, docx, paragraphs, run, text_of
from support import FAITH, NATURE, SAFETY, read_file

from axiolens.argument import Argument
from axiolens.errors import InputError
from axiolens.texts.passages import passages_of
from axiolens.texts.screening import Screen
from axiolens.texts.speakers import parse


def table(*rows):
    cells = ("".join(f"<tc>{paragraphs(cell)}</tc>" for cell in row) for row in rows)
    return "<tbl>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</tbl>"


def test_the_text_is_what_accepting_all_changes_leaves(tmp_path):
    body = (
        f"<p>{run('We ')}<del><r><delText>hate</delText></r></del><ins>{run('lo')}</ins>"
        f"{run('ve')}<moveFrom>{run(' moved')}</moveFrom><r><rPr><vanish/></rPr><t>hidden</t></r>"
        f"<r><instrText>HYPERLINK x</instrText></r><hyperlink>{run(' rivers.')}</hyperlink></p>"
        f"<p><pPr><tabs><tab/></tabs><rPr><del/></rPr></pPr>{run('One ')}</p>{paragraphs('line.')}"
        f"<p><moveTo>{run('self')}<r><noBreakHyphen/><t>re</t><softHyphen/></r></moveTo>"
        f"{run('spect')}</p><tbl><tr><trPr><del/></trPr><tc>{paragraphs('gone')}</tc></tr></tbl>"
    )
    assert text_of(tmp_path, docx(body), "t.docx") == "We love rivers.\nOne line.\nself-respect"


@pytest.mark.parametrize("options", [{}, {"namespace": "http://purl.oclc.org/ooxml/main"}])
def test_tables_boxes_and_notes_are_text_but_headers_are_not(tmp_path, options):
    box = f"<txbxContent>{paragraphs('In a box.')}</txbxContent>"
    twice = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    body = (
        f'<p><pPr><pStyle w:val="TOC1"/></pPr>{run("Chapter 3")}</p>'
        f"<p>{run('Be')}<r><mc:AlternateContent>{twice}</mc:AlternateContent></r>{run('fore.')}</p>"
        f"{table(['Cell one', 'Cell two'])}"
        f"<sdt><sdtContent>{paragraphs('Filled.')}</sdtContent></sdt>"
    )
    parts = {kind: paragraphs(kind) for kind in ("header", "footer", "comments", "footnotes")}
    text = text_of(tmp_path, docx(body, **parts, **options), "t.docx")
    assert text == "Before.\nIn a box.\nCell one\tCell two\nFilled.\nfootnotes"


def style(name, inside):
    return f'<style w:styleId="{name}">{inside}</style>'


def test_styles_and_what_word_generates_are_understood(tmp_path):
    styles = style("Verzeichnis1", '<name w:val="toc 1"/>') + style("Quiet", "<rPr><vanish/></rPr>")
    styles += style("Hint", '<basedOn w:val="Quiet"/>') + style("Loop", '<basedOn w:val="Loop"/>')
    emoji = "<mc:Choice><symEx/></mc:Choice><mc:Fallback><t>\U0001f60a</t></mc:Fallback>"
    body = (
        f'<p><pPr><pStyle w:val="Verzeichnis1"/></pPr>{run("Aims 2")}</p>'
        f'<p><pPr><pStyle w:val="Hint"/></pPr>{run("Write here.")}</p>'
        f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{paragraphs('Click')}</sdtContent></sdt>"
        f'<p><pPr><framePr w:dropCap="drop"/></pPr>{run("F")}</p>'
        f'<p><pPr><pStyle w:val="Loop"/></pPr>{run("amily ")}'
        '<r><rPr><rStyle w:val="Hint"/></rPr><t>Hidden.</t></r>'
        f"<r><mc:AlternateContent>{emoji}</mc:AlternateContent></r></p>"
    )
    notice = f'<footnote w:type="continuationNotice">{paragraphs("(goes on)")}</footnote>'
    file = docx(body, styles=styles, footnotes=notice)
    assert text_of(tmp_path, file, "t.docx") == "Family \U0001f60a"


def test_labels_that_numbering_makes_are_text_and_bullets_are_not(tmp_path):
    numbering = "".join(
        f'<abstractNum w:abstractNumId="{n}"><lvl w:ilvl="0"><lvlText w:val="{label}"/></lvl>'
        f'</abstractNum><num w:numId="{n}"><abstractNumId w:val="{n}"/></num>'
        for n, label in enumerate(["Q%1:", "Respondent:", "o", "%1."], 1)
    )
    numbered = '<pPr><numPr><numId w:val="{}"/></numPr></pPr>'.format
    styled = '<pPr><pStyle w:val="Answer"/></pPr>'
    kinds = [numbered(1), styled, numbered(1), numbered(3), numbered(4)]
    body = "".join(f"<p>{kind}{run('So.')}</p>" for kind in kinds)
    file = docx(body, numbering=numbering, styles=style("Answer", numbered(2)))
    assert text_of(tmp_path, file, "t.docx") == "Q1: So.\nRespondent: So.\nQ2: So.\nSo.\nSo."


TURNS = [("Okafor, Ada (Guest)", NATURE), ("bo's phone", SAFETY), ("Okafor, Ada (Guest)", FAITH)]


@pytest.mark.parametrize(
    "layout",
    [
        "0:0:1.0 --> 0:0:3.250\n{name}\n{words}",
        "{name}   0:03\n{words}",
        "[{name}] 10:00:01\n{words}",
        "00:00:01 {name}\n{words}",
        "00:12\t{name}\t{words}",
        "{name}\t{words}",
    ],
)
def test_speakers_of_exported_transcripts_are_found(tmp_path, layout):
    turns = [layout.format(name=name, words=words) for name, words in TURNS]
    if "\t" in layout:
        body = table(["Speaker", "Text"], *(turn.split("\t") for turn in turns))
    else:
        body = paragraphs(*turns, "Bo stopped transcription").replace("\n", "</t><br/><t>")
    _, passages = passages_of(Argument(text_of(tmp_path, docx(body), "t.docx")), Screen())
    expected = [("Ada Okafor", NATURE), ("bo's phone", SAFETY), ("Ada Okafor", FAITH)]
    assert [(passage.speaker, passage.text) for passage in passages] == expected


def test_the_date_of_a_teams_meeting_is_no_speaker(tmp_path):
    turns = [line for name, words in TURNS for line in (f"{name}   0:03", words)]
    text = text_of(tmp_path, docx(paragraphs("March 4, 2024, 2:02PM", *turns)), "t.docx")
    assert list(parse(text).said()) == ["Ada Okafor", "bo's phone"]


def test_verses_timetables_and_sorted_tables_are_no_transcripts(tmp_path):
    day = ["9:00 Welcome", NATURE, "10:00 Coffee", SAFETY, "11:00 Panel", FAITH]
    day += [line for verse in ("9:20", "5:30", "3:16", "1:10") for line in (f"John {verse}", FAITH)]
    rows = [["North", NATURE], ["North", SAFETY], ["South", FAITH], ["South", NATURE]]
    text = text_of(tmp_path, docx(paragraphs(*day) + table(*rows)), "t.docx")
    assert text == "\n".join([*day, *map("\t".join, rows)])
    assert not parse(text).said()


def test_a_file_of_pictures_alone_is_scanned(tmp_path):
    found = read_file(tmp_path, docx("<p><r><drawing><blip/></drawing></r></p>"), "t.docx")
    assert list(found.rows()) == [["t.docx", ""]]
    assert found.unread == {1: "scanned"}


ENTITY = '<!DOCTYPE d [<!ENTITY e SYSTEM "other.txt">]>'


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (lambda: docx(paragraphs(NATURE))[:300], "is damaged"),
        (lambda: docx("<p>" * 101 + "</p>" * 101), "is damaged"),
        (lambda: docx(paragraphs("&e;"), prologue=ENTITY), "is damaged"),
        (lambda: OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "has a password"),
        (lambda: OLD_OFFICE + "WordDocument".encode("utf-16-le"), "is an old .doc file"),
        (lambda: docx("<p/>" * 4_000_001, packing=0), "limit of 4,000,000 tags"),
        (lambda: docx("<p/>" * 3_999_950, packing=0, styles="<a/>" * 99), "4,000,000 tags"),
        (lambda: docx("<p/>" * 5_000_000), "limit of 200 times its packed size"),
    ],
)
def test_refusals_name_their_cause(tmp_path, make, problem):
    (tmp_path / "other.txt").write_text(SAFETY)
    with pytest.raises(InputError, match=problem):
        text_of(tmp_path, make(), "t.docx")
