import json
import re

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from axiolens.sources.cells import cell_text
from axiolens.sources.dispatch import read_table
from axiolens.sources.formats import WRITABLE
from axiolens.sources.table import Table
from axiolens.sources.writing import guarded, save_table, unguarded


def saved(path, texts):
    rows = [[f"00{i}", text, "x"] for i, text in enumerate(texts)]
    save_table(Table.from_rows("", ["id", "text", "more"], rows), path)
    return rows


# SPSS and Stata keep no spaces at the end of a text.
@pytest.mark.parametrize("kind", [kind for kind in WRITABLE if kind not in ("sav", "dta")])
@settings(max_examples=25)
@given(st.lists(st.text(st.sampled_from('ab ,;"\t\n\r=-@<>&é😀\x0b')), min_size=1, max_size=4))
def test_any_text_comes_back_from_any_format(tmp_path_factory, kind, texts):
    path = tmp_path_factory.getbasetemp() / f"round-trip.{kind}"
    rows = saved(path, texts)
    assert [[unguarded(cell_text(cell)) for cell in row] for row in read_table(path).rows()] == rows


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1", " =1"])
def test_a_formula_is_made_text(text):
    assert guarded(text).startswith("'") and unguarded(guarded(text)) == text


@pytest.mark.parametrize("text", ["-1", "+2.5", "-1e-3", "-4%", "a=b"])
def test_a_number_is_left_alone(text):
    assert guarded(text) == text


@given(st.text(st.sampled_from("a1 ,;|\"'\t\n=-@"), min_size=1))
def test_a_formula_after_any_other_separator_is_made_text(text):
    written = guarded("a" + text, "\t")
    assert not re.search(r'[,;|\t\n][" ]*[=@-]', written)
    assert unguarded(written) == "a" + text


def test_a_formula_in_a_workbook_is_typed_as_text(tmp_path):
    saved(tmp_path / "t.xlsx", ["=1+1"])
    cell = openpyxl.load_workbook(tmp_path / "t.xlsx").active["B2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_text_too_long_for_excel_is_not_cut(tmp_path):
    rows = saved(tmp_path / "t.xlsx", ["word 😀 " * 12_000])
    assert list(read_table(tmp_path / "t.xlsx").rows()) == rows


@pytest.mark.parametrize("kind", WRITABLE)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, kind):
    def rows():
        yield ["a"]
        raise OSError("No space left")

    (path := tmp_path / f"t.{kind}").write_text("old")
    with pytest.raises(OSError, match="No space"):
        save_table(Table.from_rows("", ["text"], rows()), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_cells_of_mixed_types_keep_them(tmp_path):
    records = [
        {"age": 30, "user": {"tags": [1]}, "id": 2**70},
        {"age": "no", "user": None, "id": 1},
    ]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))
    save_table(read_table(tmp_path / "in.jsonl"), tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == (tmp_path / "in.jsonl").read_text()
    save_table(read_table(tmp_path / "in.jsonl"), tmp_path / "out.xlsx")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["A2"].value == 30
