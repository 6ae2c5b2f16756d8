"""Model-written articles, in the layouts of news archives."""

import pytest
from paper import docx, lines, paragraphs, pdf
from support import FAITH, NATURE, SAFETY, notes_of, read_csv, read_file, write_csv

BODY = f"{NATURE}\nROE: {SAFETY}"
COLUMNS = ["file", "headline", "date", "source", "text"]
NEXIS = f"""
                 {{n}} of 2 DOCUMENTS

                   The Marsh Post

               May {{n}}, 2021 Monday
                     Edition 1;
                      National

Herons come
back

BYLINE: Ana Roe and
Bo Poe

LENGTH: 24 words

{NATURE[:28]}
{NATURE[29:]}

ROE: {SAFETY}

GRAPHIC: A heron

LOAD-DATE: May 9, 2021

LANGUAGE: ENGLISH

            Copyright 2021 Marsh Media
"""
COVER = "Job Number: 1\nDocuments (2)\n1. Herons come back\nClient/Matter: -None-\nNews -None-\n"
UNI = f"""Herons come back
The Marsh Post
May {{n}}, 2021 Monday 6:10 PM GMT
Edition 1, National Edition
Copyright 2021 Marsh Media All Rights Reserved
Length:\xa024 words
Highlight: They were missed.
Body
{BODY}
Graphic
A heron
Classification
Language: ENGLISH
Load-Date: May 9, 2021
End of Document
"""
FACTIVA = f"""News
Herons come back
By Ana Roe, Environment Correspondent
1,024 words
{{n}} May 2021
18:10
The Marsh Post
MARPOS
12
English
Copyright 2021 Marsh Media
{BODY}
Document MARPOS002021050{{n}}eh5100001
"""
FIELDS = {"SE": "News", "HD": "Herons come back", "WC": "24 mots", "PD": "{n} mai 2021"}
FIELDS |= {"SN": "The Marsh Post", "LP": NATURE, "TD": f"ROE: {SAFETY}", "RE": "eurz : Europe"}
FIELDS |= {"AN": "Document MARPOS002021050{n}eh5100001"}
INDEXED = "".join(f"<tr><td><b>{k}</b>&nbsp;<td><p>{v}</p>" for k, v in FIELDS.items())
PROQUEST = f"""{"_" * 60}

Herons come back

Full text: {BODY}

Subject: Birds

Title: Herons come back

Publication title: The Marsh Post

Publication date: May {{n}}, 2021

ProQuest document ID: 1{{n}}

"""


def twice(article):
    return article.format(n=1) + article.format(n=2)


DOWNLOADS = {
    "nexis.txt": "Download Request: 1-2\nTerms: herons\n" + twice(NEXIS).replace("\n", "\r\n"),
    "nexis.rtf": "{\\rtf1 " + twice(NEXIS).replace("\n\n", "\\par ").replace("\n", " ") + "}",
    "uni.docx": docx(paragraphs(*(COVER + twice(UNI)).split("\n"))),
    "uni.pdf": pdf(lines(*(COVER + twice(UNI)).replace("\xa0", " ").split("\n"))),
    "factiva.rtf": "{\\rtf1 " + twice(FACTIVA).replace("\n", "\\par ") + "Search Summary}",
    "factiva.html": f"<h1>Factiva</h1><table>{twice(INDEXED)}</table>",
    "proquest.txt": twice(PROQUEST) + "_" * 60 + "\nContact ProQuest",
}
DOWNLOADS["nexis.rtf"] = (
    DOWNLOADS["nexis.rtf"].replace("Monday", "Monday\\par").replace("Media", "Media\\par")
)


@pytest.mark.parametrize("name", DOWNLOADS)
def test_each_article_gets_a_row_without_its_boilerplate(tmp_path, name):
    table = read_file(tmp_path, DOWNLOADS[name], name)
    assert table.columns == COLUMNS
    rows = [[name, "Herons come back", f"2021-05-0{n}", "The Marsh Post", BODY] for n in (1, 2)]
    assert list(table.rows()) == rows
    assert "each of 2 text(s)" in notes_of(table)


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("Montag 3. März 2021", "2021-03-03"),
        ("1er juillet 2021 jeudi", "2021-07-01"),
        ("4 de enero de 2021", "2021-01-04"),
        ("June 2021", "2021-06"),
    ],
)
def test_dates_are_written_alike(tmp_path, written, date):
    [row] = read_file(
        tmp_path, FACTIVA.replace("{n} May 2021", written).format(n=1), "a.txt"
    ).rows()
    assert row[2] == date


def test_an_odd_article_keeps_its_row_and_an_ordinary_text_stays_whole(tmp_path):
    odd = f"{UNI.format(n=1)}{FAITH}\nEnd of Document\n{UNI.format(n=2)}"
    assert [row[-1] for row in read_file(tmp_path, odd, "a.txt").rows()] == [BODY, FAITH, BODY]
    plain = f"{NATURE}\nDocument 1 of 2\n{FAITH}\nEnd of Document\n{'_' * 60}"
    assert list(read_file(tmp_path, plain, "a.txt").rows()) == [["a.txt", plain]]


def test_a_download_in_an_unknown_layout_is_split_with_a_note_or_kept_whole(tmp_path):
    text = f"{NATURE}\nEnd of Document\n" * 3
    table = read_file(tmp_path, text, "a.txt")
    assert list(table.rows()) == [["a.txt", NATURE]] * 3
    assert "3 article(s) have a layout that is not known" in notes_of(table)
    assert list(read_file(tmp_path, text, "a.txt", format="txt").rows()) == [["a.txt", text]]


def test_parlamint_gives_a_row_for_each_speech(tmp_path):
    speeches = {"ParlaMint-GB_2021-05-01.u1": "Order.", "ParlaMint-GB_2021-05-01.u2": NATURE}
    text = "".join(f"{name}\t{said} [[Applause]]\n" for name, said in speeches.items())
    table = read_file(tmp_path, text, "day.txt")
    assert table.columns == ["file", "id", "text"]
    assert {name: said for _, name, said in table.rows()} == speeches


def test_downloads_lie_among_other_documents_and_take_their_metadata(cli, tmp_path):
    (folder := tmp_path / "news").mkdir()
    (folder / "a.txt").write_text(twice(FACTIVA))
    (folder / "b.pdf").write_text("damaged")
    (folder / "Files (2)_doclist.txt").write_text(COVER)
    (folder / "c.txt").write_text(FAITH)
    about = write_csv(tmp_path / "about.csv", ["file", "date"], [["a", "x"], ["c", "z"]])
    cli("detect", folder, "--metadata", about, "-o", tmp_path / "out.csv")
    found = [(r["date"], r["date (metadata)"], r["status"]) for r in read_csv(tmp_path / "out.csv")]
    assert found == [
        ("2021-05-01", "x", "ok"),
        ("2021-05-02", "x", "ok"),
        ("", "", "unreadable (damaged)"),
        ("", "z", "ok"),
    ]
