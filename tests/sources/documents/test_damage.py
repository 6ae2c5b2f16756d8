import random
from contextlib import suppress

import pytest
from paper import docx, lines, odt, paragraphs, pdf
from support import NATURE, read_file

from axiolens.errors import InputError

NEWS = f"1 of 1 DOCUMENTS\n\nPost\n\nMay 1, 2021\n\nLENGTH: 9 words\n\n{NATURE}\n\nLOAD-DATE: x\n"
FILES = {
    "t.docx": docx(paragraphs(NATURE), packing=0),
    "t.odt": odt(f"<p>{NATURE}</p>"),
    "t.rtf": rb"{\rtf1\ansicpg1252{\fonttbl\f1\fcharset204 A;}\f1\'e4\u8364?{\footnote\bin1 x}}",
    "t.pdf": pdf(lines(NATURE)),
    "t.html": f"<title/><div class=menu><a href=a>A</a></div><table><td><b>{NATURE}".encode(),
    "t.vtt": f"WEBVTT\n\n00:00.000 --> 00:01.000\n<v Ann>{NATURE}".encode(),
    "nexis.txt": NEWS.encode(),
    "factiva.txt": b"A\n9 words\n1 May 2021\n9:00\nPost\nSo.\nDocument POSTXX0020210501eh5100001",
}


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_gives_rows_or_a_message(tmp_path, monkeypatch, name):
    monkeypatch.setattr("axiolens.sources.documents.pdf.trial", lambda _: 0)  # to save time
    chance, whole, read = random.Random(0), FILES[name], 0
    for _ in range(100):
        at, other = (chance.randrange(len(whole)) for _ in range(2))
        patch = whole[other : other + (length := chance.choice([1, 1, 8]))]
        damaged = whole[:at] + patch + whole[at + chance.choice([length, length, 20]) :]
        with suppress(InputError):
            assert list(read_file(tmp_path, damaged, name).rows())
            read += 1
    assert read
