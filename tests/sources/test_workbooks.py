import shutil
import subprocess
import zipfile
from datetime import date

import openpyxl
import pytest
from support import notes_of, unavailable

from axiolens.errors import InputError
from axiolens.sources import limits, long_cells, workbooks
from axiolens.sources.dispatch import ReadOptions, read_table
from axiolens.sources.options import Description
from axiolens.sources.table import Table
from axiolens.sources.writing import save_table


def book_of(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def opened(book, folder, **options):
    book.save(folder / "t.xlsx")
    return read_table(folder / "t.xlsx", ReadOptions(**options))


def test_a_workbook_with_a_title_ids_and_two_sheets(tmp_path):
    book = book_of([["Read me"]])
    sheet = book.create_sheet("Answers")
    for row in (["Survey"], [], ["id", "when", "text"], [7, date(2020, 3, 4), "More parks"]):
        sheet.append([None, *row])
    sheet["B4"].number_format = "000"
    with pytest.raises(InputError, match="sheet="):
        opened(book, tmp_path)
    table = opened(book, tmp_path, sheet="answers")
    assert list(table.rows()) == [["007", date(2020, 3, 4), "More parks"]]


def merged_and_filtered():
    rows = [["Wards"], ["ward", "n", "text"], ["North", 1, "a"], [None, 2, "b"], [None, 3, "c"]]
    book = book_of(rows)
    book.active.merge_cells("A1:C1")
    book.active.merge_cells("A3:A4")
    book.active.row_dimensions[5].hidden = True
    return book, [["North", 1, "a"], ["North", 2, "b"], [None, 3, "c"]]


def test_merged_cells_fill_their_rows_and_hidden_rows_get_a_note(tmp_path):
    book, rows = merged_and_filtered()
    table = opened(book, tmp_path)
    assert (list(table.rows()), "1 hidden row" in notes_of(table)) == (rows, True)


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_libreoffices_formats_read_alike(tmp_path, monkeypatch, kind):
    if not shutil.which("soffice"):
        unavailable("needs LibreOffice on the PATH")
    book, rows = merged_and_filtered()
    book.save(tmp_path / "t.xlsx")
    book_of([["More parks. " * 2500]] * 2000).save(tmp_path / "large.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", kind, "t.xlsx", "large.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    table = read_table(tmp_path / f"t.{kind}")
    assert list(table.rows()) == rows
    assert ("1 hidden row" in notes_of(table)) == (kind == "ods")
    monkeypatch.setattr(limits, "ALLOWANCE", 0)
    monkeypatch.setattr(limits, "MAX_RATIO", 100)
    with pytest.raises(InputError, match="unpacks to more than"):
        workbooks.describe_workbook(tmp_path / f"large.{kind}", "", Description(kind=kind), ())


def test_a_merged_heading_is_a_part_of_each_name_below_it(tmp_path):
    rows = [
        ["No.", "Why?", None],
        [None, "Stay", "Leave"],
        *([i, "Parks", "Rent"] for i in range(4)),
    ]
    book = book_of(rows)
    book.active.merge_cells("A1:A2")
    book.active.merge_cells("B1:C1")
    table = opened(book, tmp_path)
    assert (table.columns, list(table.rows())) == (["No.", "Why? - Stay", "Why? - Leave"], rows[2:])


def test_errors_are_missing_and_formulas_with_no_value_get_a_note(tmp_path):
    table = opened(book_of([["id", "text"], [1, "#DIV/0!"], [2, '=A1&"x"'], [3, "a"]]), tmp_path)
    assert list(table.rows()) == [[1, "#N/A"], [2, None], [3, "a"]]
    assert "formulas in 'B3' have no stored value" in notes_of(table)


def test_strict_open_xml_opens(tmp_path):
    book_of([["id", "text"], [1, "More parks"]]).save(tmp_path / "t.xlsx")
    usual, strict = b"schemas.openxmlformats.org/%s/2006/", b"purl.oclc.org/ooxml/%s/"
    with (
        zipfile.ZipFile(tmp_path / "t.xlsx") as old,
        zipfile.ZipFile(tmp_path / "strict.xlsx", "w") as new,
    ):
        for part in old.namelist():
            content = old.read(part)
            for schema in (b"spreadsheetml", b"officeDocument"):
                content = content.replace(usual % schema, strict % schema)
            new.writestr(part, content)
    assert list(read_table(tmp_path / "strict.xlsx").rows()) == [[1, "More parks"]]


@pytest.mark.parametrize(
    ("start", "checked"),
    [("", True), ("same " * 8000, True), ("", False)],
    ids=["own", "same", "old"],
)
def test_long_texts_survive_sorting(tmp_path, start, checked):
    rows = [[word, start + f"{word} 😀 " * 9000] for word in ("one", "two")]
    rows.append(["short", rows[0][1][:200]])
    save_table(Table.from_rows("", ["id", "text"], rows), tmp_path / "t.xlsx")
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    book.active.move_range("A2:B2", rows=3)
    book.active.delete_rows(2)
    if not checked:  # as version 0.1 wrote it
        book[long_cells.SHEET].delete_cols(4)
    assert list(opened(book, tmp_path).rows()) == [*rows[1:], rows[0]]


def test_a_workbook_past_a_limit_is_refused(tmp_path, monkeypatch):
    book = book_of([["id", "text"], [1, "More parks"]])
    book.active["XFD1048576"] = "stray"
    with pytest.raises(InputError, match="XFD1048576"):
        opened(book, tmp_path)
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="limit of 2 GB"):
        read_table(tmp_path / "t.xlsx")


def test_a_row_that_holds_only_an_error_is_kept(tmp_path):
    table = opened(book_of([["text"], ["#REF!"], ["a"], ["#N/A"]]), tmp_path)
    assert list(table.rows()) == [["#N/A"], ["a"], ["#N/A"]]
