from datetime import date

import openpyxl
import pytest

from axiolens.errors import InputError
from axiolens.tables import delimited, text
from axiolens.tables.columns import TextColumns
from axiolens.tables.reading import ReadOptions, read_table

ROWS = [["007", "Parks matter, to all"], ["008", "Keep the café open"]]
CLEAN = 'id,text\n007,"Parks matter, to all"\n008,Keep the café open\n'


def read(tmp_path, content, name="t.csv", **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    table = read_table(path, ReadOptions(**options))
    column = TextColumns.find(table).text
    return table.columns, column, list(table.rows)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("id,text", "ID,Text"),
        "Survey of the town\n\n" + CLEAN,
        "Survey of the town,\n" + CLEAN,
        'id,text\n007,"Parks matter, to all",\n008,Keep the café open,\n',
        "id;text\n007;Parks matter, to all\n008;Keep the café open",
        "sep=;\nid;text\n007;Parks matter, to all\n008;Keep the café open",
        "id\ttext\n007\tParks matter, to all\n008\tKeep the café open",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    assert read(tmp_path, content)[1:] == (1, ROWS)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(tmp_path, encoding):
    with pytest.raises(InputError, match="--encoding"):
        read(tmp_path, CLEAN.encode(encoding))
    assert read(tmp_path, CLEAN.encode(encoding), encoding=encoding)[2] == ROWS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", 'id,text\n1,fine\n2,"never closed\n3,lost\n', "line 3: a quote"),
        ("t.csv", 'id,text\n1,"open\n2,"next" one\n', "line 2: a quote"),
        ("t.csv", "id,text\n1,fine\n2,well\n3,one, two\n", "line 4: 3 cells"),
        ("t.tsv", 'id\ttext\n1\t"One.\n2\tTwo."\n3\tThree.\n', "line 2: a quote"),
        ("t.csv", "", "is empty"),
        ("t.csv", "why,how\nthis is why we do it,this is how we do it\n", "'why', 'how'"),
        ("t.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not valid JSON"),
        ("t.jsonl", "[" * 100_000, "too deeply nested"),
        ("t.xlsx", CLEAN, "not an xlsx"),
        ("t.parquet", CLEAN, "not a Parquet"),
        ("t.docx", CLEAN, "--input-format"),
    ],
    ids=lambda part: part[:20],
)
def test_a_bad_file_gets_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content, name)


@pytest.mark.parametrize(
    "content",
    ["Open answers\ntext\nMore parks", "Survey,Saved,2024,\nid,a,b,text\n1,2,3,More parks"],
)
def test_a_title_that_is_nearly_as_wide_as_the_table(tmp_path, content):
    _, column, rows = read(tmp_path, content)
    assert [row[column] for row in rows] == ["More parks"]


def test_one_column_keeps_its_commas(tmp_path):
    assert read(tmp_path, "text\nYes, we can\nNo\n")[2] == [["Yes, we can"], ["No"]]


def test_the_one_column_of_prose_is_the_text(tmp_path):
    assert read(tmp_path, "who,Q7\nAnn Lee,I would like more parks in town\n")[1] == 1


def test_a_cell_beyond_the_csv_modules_own_limit_is_read_whole(tmp_path):
    assert len(read(tmp_path, "id,text\n1," + "word " * 40_000)[2][0][1]) == 200_000


def test_input_past_a_limit_is_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="limit of 10,000,000"):
        read(tmp_path, "id,text\n1," + "x" * (delimited.MAX_CELL_CHARACTERS + 1))
    monkeypatch.setattr(text, "MAX_LINE_CHARACTERS", 50)
    with pytest.raises(InputError, match="line longer"):
        read(tmp_path, "x" * 100, "t.jsonl")


def test_json_lines_may_bring_a_key_late(tmp_path):
    columns, _, rows = read(tmp_path, '{"text": "a"}\n\n{"text": "b", "n": 2}\n', "t.jsonl")
    assert (columns, rows) == (["text", "n"], [["a", None], ["b", 2]])


def test_a_workbook_with_a_title_ids_and_two_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Answers")
    for row in (["Survey"], [], ["id", "when", "text"], [7, date(2020, 3, 4), "More parks"]):
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="--sheet"):
        read_table(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx", ReadOptions(sheet="answers"))
    assert list(table.rows) == [["007", date(2020, 3, 4), "More parks"]]


def test_a_folder_gives_a_row_for_each_text_file_and_names_the_rest(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("b.txt", "sub/a.txt", "c.pdf", ".hidden.txt"):
        (tmp_path / name).write_text(f"In {name}")
    table = read_table(tmp_path)
    assert list(table.rows) == [["b.txt", "In b.txt"], ["sub/a.txt", "In sub/a.txt"]]
    assert "left out 1 file" in table.notes[0]
