import csv
import gzip

import pytest
from support import notes_of, read_file

from axiolens.errors import InputError
from axiolens.sources import limits, text
from axiolens.sources.cells import MAX_CELL_CHARACTERS
from axiolens.sources.dispatch import ReadOptions, files_of, read_table

ROWS = [["007", "Parks matter, to all"], ["008", "Keep the café open"]]
CLEAN = 'id,text\n007,"Parks matter, to all"\n008,Keep the café open\n'
TABS = "id\ttext\n007\tParks matter, to all\n008\tKeep the café open"


def rows(tmp_path, content, name="t.csv", **options):
    return list(read_file(tmp_path, content, name, **options).rows())


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("id,text", "ID,Text"),
        CLEAN.replace("008", "id,text\n008"),
        "Survey of the town\n\n" + CLEAN,
        "Survey of the town,\n" + CLEAN,
        'id,text\n007,"Parks matter, to all",\n008,Keep the café open,\n',
        "id;text\n007;Parks matter, to all\n008;Keep the café open",
        "sep=;\nid;text\n007;Parks matter, to all\n008;Keep the café open",
        '"id" "text"\n007 "Parks matter, to all"\n008 "Keep the café open"',
        TABS,
        TABS.encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    assert rows(tmp_path, content) == ROWS


@pytest.mark.parametrize("size", [1, 2, 3, 7])
def test_lines_do_not_depend_on_where_the_bytes_are_cut(tmp_path, monkeypatch, size):
    monkeypatch.setattr(text, "_CHUNK_BYTES", size)
    lines = ["café\r\n", "\r", "😀\n", "\n", "end"]
    (tmp_path / "t").write_bytes("".join(lines).encode("utf-16"))
    assert list(text.read_lines(tmp_path / "t", "t", None)) == lines


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_another_encoding_is_shown_on_its_line_and_must_be_named(tmp_path, encoding):
    with pytest.raises(InputError, match="line 3") as caught:
        rows(tmp_path, CLEAN.encode(encoding))
    after_its_name = str(caught.value).split(f"encoding={encoding!r}")[1].split("encoding=")[0]
    assert "Keep the café open" in after_its_name
    assert caught.value.setting == "encoding"
    assert rows(tmp_path, CLEAN.encode(encoding), encoding=encoding) == ROWS


def test_a_late_bad_byte_gets_its_line(tmp_path):
    with pytest.raises(InputError, match="line 40002,"):
        rows(tmp_path, b"id,text\n" + b"1,More parks\n" * 40_000 + b"2,caf\xe9\n")


def test_a_byte_order_mark_outranks_a_named_encoding(tmp_path):
    assert rows(tmp_path, CLEAN.encode("utf-8-sig"), encoding="cp1252") == ROWS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", 'id,text\n1,fine\n2,"never closed\n3,lost\n', "line 3: a quote"),
        ("t.csv", 'id,text\n1,"open\n2,"next" one\n', "line 2: a quote"),
        ("t.csv", 'id,text\n1,"Open\n2,Yes, sure\n3,A 3" blade"\n', "line 2: a quote"),
        ("t.csv", 'id,text\nR1,"Open\nR2,Sure\nR3,No more than 3"\n', "would merge rows"),
        ("t.csv", 'text;side\n"Open;Left\nSure;Right\nOnly 3";Left\n', "would merge rows"),
        ("t.csv", "id,text\n1,fine\n2,well\n3,one, two\n", "line 4: 3 cells"),
        ("t.csv", "id,Q1\n1,Yes, we can\n2,No, never\n3,Well, so so\n", "line 2: 3 cells"),
        ("t.csv", "", "is empty"),
        ("t.csv", CLEAN.encode("utf-16-le"), "encoding='utf-16-le'"),
        ("t.csv", b"PK\x03\x04\x14\x00\x06\x00\xff\xfe", "not a text file: it is a zip archive"),
        ("t.txt", b"%PDF-1.7\n\xe2\xe3", "it is a PDF"),
        ("t.csv", b"\x00\x00\x00\x18ftyp\xff\x00\x01", "a binary file"),
        ("t.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-9], "unfinished gzip"),
        ("t.xlsx", CLEAN, "not an xlsx"),
        ("t.xlsx.gz", gzip.compress(b"PK", mtime=0), "Unpack it"),
        ("t.parquet", CLEAN, "not a Parquet"),
        ("t.sav", CLEAN, "not an SPSS"),
        ("t.dta", CLEAN, "not a Stata"),
        ("t.wk1", CLEAN, r"a \.wk1 file.*input_format="),
        ("t.qdpx", CLEAN, "export the sources"),
    ],
    ids=lambda part: ascii(part[:20]),
)
def test_a_bad_file_gets_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        rows(tmp_path, content, name)


@pytest.mark.parametrize(
    "cell", ["Dear sir,\nThanks, Ann", "It costs\n2,000 dollars", "Colours:\nred,green", "a\n\nb"]
)
def test_a_quoted_text_of_several_lines_is_one_row(tmp_path, cell):
    assert rows(tmp_path, f'id,text\n1,"{cell}"\n2,No\n') == [["1", cell], ["2", "No"]]


def test_a_stray_nul_does_not_make_a_file_binary(tmp_path):
    assert rows(tmp_path, "id,text\n1,Parks\0\n") == [["1", "Parks\0"]]


def test_one_column_keeps_its_commas(tmp_path):
    assert rows(tmp_path, "text\nYes, we can\nNo\n") == [["Yes, we can"], ["No"]]


@pytest.mark.parametrize("separator", "\t, ")
def test_rs_row_names_get_a_column(tmp_path, separator):
    content = '"side"|"text"\n"1"|"Left"|"More parks"\n"2"|NA|"Fewer cars"\n'
    table = read_file(tmp_path, content.replace("|", separator))
    assert table.columns == ["", "side", "text"]
    assert list(table.rows()) == [["1", "Left", "More parks"], ["2", "NA", "Fewer cars"]]


@pytest.mark.parametrize("said", ['A "free" town', 'They say "free"', '"Free", they say'])
def test_rs_backslash_before_a_quote_is_read_however_late_it_comes(tmp_path, said):
    escaped = said.replace('"', '\\"')
    content = '"id","text"\n' + '1,"Parks"\n' * 300 + f'2,"{escaped}"\n3,"End"\n'
    assert rows(tmp_path, content)[-2:] == [["2", said], ["3", "End"]]


@pytest.mark.parametrize("content", [TABS, TABS.encode("utf-16"), CLEAN, "Title\n" + TABS])
def test_a_table_in_a_txt_file_is_a_table(tmp_path, content):
    table = read_file(tmp_path, content, "t.txt")
    assert (list(table.rows()), "input_format='txt'" in notes_of(table)) == (ROWS, True)


@pytest.mark.parametrize(
    "content",
    [
        "\tWe begin here.\n\tAnd we go on.\n",
        "Ann:\tWhy?\nBo:\tBecause.\n",
        "I\tWhy?\nR\tBecause.\nI\tAnd then?\n",
        "1\tWe hold these truths to be plain.\n2\tAnd we shall keep to them.\n",
        "Well, we came.\nThen, we left.\n",
    ],
)
def test_prose_with_tabs_or_commas_stays_one_text(tmp_path, content):
    assert rows(tmp_path, content, "t.txt") == [["t.txt", content]]


def test_a_cell_beyond_the_csv_modules_own_limit_is_read_whole(tmp_path):
    assert len(rows(tmp_path, "id,text\n1," + "word " * 40_000)[0][1]) == 200_000


def test_input_past_a_limit_is_refused(tmp_path, monkeypatch):
    csv.field_size_limit(MAX_CELL_CHARACTERS)  # other tests raise it for the whole process
    with pytest.raises(InputError, match="limit of 10,000,000"):
        rows(tmp_path, "id,text\n1," + "x" * (MAX_CELL_CHARACTERS + 1))
    monkeypatch.setattr(limits, "ALLOWANCE", 0)
    monkeypatch.setattr(limits, "MAX_RATIO", 10)
    with pytest.raises(InputError, match="10 times its size"):
        rows(tmp_path, gzip.compress(b"text\n" + b"a\n" * 5000), "t.csv.gz")
    monkeypatch.setattr(text, "MAX_LINE_CHARACTERS", 50)
    with pytest.raises(InputError, match="line longer"):
        rows(tmp_path, "x" * 100, "t.jsonl")


def test_a_folder_gives_a_row_for_each_text_file_and_names_the_rest(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("b.txt", "sub/a.txt", "c.png", ".hidden.txt"):
        (tmp_path / name).write_text(f"In {name}")
    table = read_table(tmp_path)
    assert list(table.rows()) == [["b.txt", "In b.txt"], ["sub/a.txt", "In sub/a.txt"]]
    assert "left out 1 file(s): 'c.png'" in notes_of(table)


@pytest.mark.parametrize(("name", "content"), [("a.csv", CLEAN), ("a.txt", TABS)])
def test_a_readme_does_not_turn_a_folder_of_tables_into_one_of_texts(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    for other in ("README.md", "LICENSE.txt", "a.csv.axiolens.json"):
        (tmp_path / other).write_text("About these answers.")
    files, notes = files_of(tmp_path, ReadOptions())
    assert (files, "README.md" in notes[0]) == ([tmp_path / name], True)


SAID = [
    "Parks matter a lot to me.",
    "Keep the café.",
    "We need more buses.",
    "I want peace.",
]


@pytest.mark.parametrize(
    ("head", "starts"),
    [
        (",kind,said\n", ["0,text", "1,photo", "2,photo", "3,photo"]),
        (",kind,said\n", ["a,photo", "b,Text", "c,Text", "d,photo"]),
        ('"kind","said"\n', ['"1","photo"', '"2","text"', '"3","photo"', '"4","photo"']),
        ("", ["1,post", "2,comment", "3,post", "4,post"]),
        ("Name,Things that matter the most to me in life\n", ["Al", "Bo", "Cy", "Di"]),
    ],
)
def test_no_answer_is_taken_for_the_header_nor_the_header_for_an_answer(tmp_path, head, starts):
    content = head + "".join(f"{a},{b}\n" for a, b in zip(starts, SAID, strict=True))
    assert [row[-1] for row in rows(tmp_path, content)] == SAID


@pytest.mark.parametrize(
    "first", ["Prefer not to say,north,Why should I care?", ",south,Why should I?,Who knows?"]
)
def test_a_first_respondent_who_asks_back_is_no_header(tmp_path, first):
    below = "".join(f"{age},south,{said},\n" for age, said in enumerate(SAID * 2, 20))
    assert len(rows(tmp_path, f"age,region,q7,q8\n{first}\n{below}")) == 9


def test_a_text_that_a_bare_line_break_cuts_gets_a_note(tmp_path):
    table = read_file(tmp_path, f"{TABS}\nfor all of us\n009\tPeace", "t.tsv")
    assert len(list(table.rows())) == 4
    assert "fewer cells than the header, as on line 4." in notes_of(table)


def test_prose_with_a_comma_in_each_line_is_no_table(tmp_path):
    speech = "Speech, Berlin\nWe came, we saw\nPeace matters, always"
    assert rows(tmp_path, speech, "t.txt") == [["t.txt", speech]]


def test_a_readme_among_documents_is_not_scored(tmp_path):
    for name in ("README.md", "ann.txt", "notes.txt"):
        (tmp_path / name).write_text("Peace matters.")
    table = read_table(tmp_path)
    assert [row[0] for row in table.rows()] == ["ann.txt", "notes.txt"]
    assert "'README.md'" in notes_of(table)


@pytest.mark.parametrize(
    "said", [['"Stay,', 'and plant."', '"No," I said.'], ['"Never closed', "Fine", "End"]]
)
@pytest.mark.parametrize("before", [0, 300])
def test_a_tsv_file_without_quoting_keeps_its_quotes(tmp_path, said, before):
    data = [[str(i), text] for i, text in enumerate(["Parks"] * before + said)]
    content = "start\ttext\n" + "".join("\t".join(row) + "\n" for row in data)
    assert rows(tmp_path, content, "t.tsv") == data


def test_a_tsv_file_with_quoting_keeps_its_line_breaks(tmp_path):
    content = 'id\ttext\n1\t"One\n""two"""\n2\tThree\n'
    assert rows(tmp_path, content, "t.tsv") == [["1", 'One\n"two"'], ["2", "Three"]]
