import pytest

from axiolens.errors import InputError
from axiolens.sources.documents.metadata import match_metadata
from axiolens.sources.options import ReadOptions


@pytest.fixture
def join(tmp_path):
    """The column `party` for each file in order, and the notes."""

    def joined(files, table):
        for file in files:
            (tmp_path / "talks" / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "talks" / file).touch()
        (tmp_path / "about.csv").write_text(table, encoding="utf-8")
        inputs = [(tmp_path / "talks", "talks")]
        [about], notes = match_metadata(tmp_path / "about.csv", inputs, ReadOptions())
        return about["party"].to_pylist(), " ".join(map(str, notes))

    return joined


@pytest.mark.parametrize(
    ("file", "typed"),
    [
        ("2020/Dr. Lee.docx", "2020/Dr. Lee.docx"),
        ("2020/Dr. Lee.docx", " dr. lee "),
        ("2020/Dr. Lee.docx", "talks\\2020\\DR. LEE.DOCX"),
        ("2020/Dr. Lee.docx", "C:\\Data\\2020\\Dr. Lee"),
        ("Jose\u0301.srt.gz", "jos\u00e9"),
        ("007.pdf", "7"),
    ],
)
@pytest.mark.parametrize("column", ["File Name", "interview"])
def test_names_match_as_people_type_them(join, file, typed, column):
    assert join([file], f"party,{column}\nGreen,{typed}\n")[0] == ["Green"]


def test_what_did_not_match_is_named_on_both_sides(join):
    parties, notes = join(["a.txt", "b.txt"], "file,party\nc,Red\nb,Green\na.pdf,Blue\n")
    assert parties == [None, "Green"]
    assert "no row for 1 file(s): 'a.txt'" in notes
    assert "2 row(s) match no file: 'c', 'a.pdf'" in notes


def test_a_folder_in_the_name_tells_files_apart(join):
    files = ["a.txt", "new/a.txt", "new/b.txt"]
    parties, _ = join(files, "file,party\nnew/a,Red\na.txt,Green\nold/b,Blue\n")
    assert parties == ["Green", "Red", None]


def test_rows_for_another_waves_folder_do_not_match(join):
    parties, _ = join(["a.txt", "b.txt"], "file,party\nold/a,Red\ntalks/a,Green\nold/b,Blue\n")
    assert parties == ["Green", None]


@pytest.mark.parametrize(
    ("files", "table", "problem"),
    [
        (["a.pdf", "a.docx"], "file,party\na,Red\n", "may mean 'talks/a.docx', 'talks/a.pdf'"),
        (["x/a.txt", "y/a.txt"], "file,party\na.txt,Red\n", "may mean 'x/a.txt', 'y/a.txt'"),
        (["a.txt"], "file,party\na,Red\nA.txt,Green\n", "two rows for 'a.txt'"),
        (["a.txt"], "name,party\nb,Red\n", "names none of the files, such as 'a.txt'"),
        (["1.txt", "2.txt"], "id,rank,party\n1,2,Red\n2,1,Green\n", "names in 'id', 'rank'"),
    ],
)
def test_ambiguity_is_an_error(join, files, table, problem):
    with pytest.raises(InputError, match=problem):
        join(files, table)
