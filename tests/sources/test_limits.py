"""Small files that unpack to far more. The allowance is lowered, so that a failure does no harm."""

import gzip
import zipfile
from datetime import date

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from support import notes_of, read_file

from axiolens.errors import InputError
from axiolens.sources import json_files, limits
from axiolens.sources.archives import unpack
from axiolens.sources.dispatch import read_table

LONG = "More parks. " * 2500


@pytest.fixture(autouse=True)
def small_allowance(monkeypatch):
    monkeypatch.setattr(limits, "ALLOWANCE", 1_000_000)


def ods(path, rows="", cell="", text=LONG):
    table = f"""<table:table table:name="A"><table:table-row {rows}><table:table-cell
    office:value-type="string" {cell}><text:p>{text}</text:p></table:table-cell></table:table-row>
    </table:table>"""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml", f"<office:document-content>{table}</office:document-content>"
        )


def shared_string(path):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write_column(0, 0, ["text", *[LONG] * 1000])


def merged_cell(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["id", *range(1000)])
        sheet.write(0, 1, "text")
        sheet.merge_range(1, 1, 1000, 1, LONG)


def dictionary(path, nested=False):
    cells = pa.DictionaryArray.from_arrays([0] * 1000, [LONG * 10])
    cells = pa.ListArray.from_arrays([0, 1000], cells) if nested else cells
    pq.write_table(pa.table({"text": cells}), path, compression="zstd", store_schema=False)


MAKERS = {
    "rows.ods": lambda path: ods(path, rows='table:number-rows-repeated="1000"'),
    "columns.ods": lambda path: ods(path, cell='table:number-columns-repeated="1000"'),
    "spaces.ods": lambda path: ods(path, text='<text:s text:c="30000000"/>'),
    "shared.xlsx": shared_string,
    "merged.xlsx": merged_cell,
    "dictionary.parquet": dictionary,
    "list.parquet": lambda path: dictionary(path, nested=True),
    "nulls.parquet": lambda path: pq.write_table(
        pa.table({"text": pa.nulls(10**7)}), path, row_group_size=10**7
    ),
    "shared.dta": lambda path: pd.DataFrame({"text": [LONG] * 1000}).to_stata(path, version=118),
    "blank.csv.gz": lambda path: path.write_bytes(gzip.compress(b"text\n" + b"\n" * 10**7)),
    "parts.csv.gz": lambda path: path.write_bytes(
        gzip.compress(b"\n" * 10**7) + gzip.compress(b"a")
    ),
}


@pytest.mark.parametrize("name", MAKERS)
def test_what_a_file_unpacks_to_counts(tmp_path, name, monkeypatch):
    monkeypatch.setattr("axiolens.sources.spss_stata.call_apart", lambda function, _: function())
    MAKERS[name](tmp_path / name)
    with pytest.raises(InputError, match="unpacks to more than"):
        read_table(tmp_path / name).read_all()


def test_a_zip_file_is_refused_before_anything_is_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", b"\n" * 10**7)
    with pytest.raises(InputError, match="unpacks to more than"):
        unpack(tmp_path / "t.zip", "t.zip", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_objects_of_a_json_file_count(tmp_path, monkeypatch):
    monkeypatch.setattr(json_files, "MAX_JSON_OBJECTS", 5)
    with pytest.raises(InputError, match="5 objects"):
        read_file(tmp_path, '[{"text": "a"}' + ",{}" * 5 + "]", "t.json")


@pytest.mark.parametrize(
    ("number", "form"), [(-1e15, "yyyy-mm-dd"), (-3, "d mmm"), (4e6, 14), (5e12, "[h]:mm")]
)
def test_a_workbooks_date_out_of_range_is_empty_with_a_note(tmp_path, capfd, number, form):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["text", "when", "sum"])
        sheet.write(1, 0, "Parks")
        sheet.write(1, 1, number, book.add_format({"num_format": form}))
        sheet.write(1, 2, number, book.add_format({"num_format": '[Red]0 "days"'}))
    table = read_table(tmp_path / "t.xlsx")
    assert list(table.rows()) == [["Parks", None, number]]
    assert "'B2' are out of range" in notes_of(table) and not capfd.readouterr().err


def test_a_parquet_date_out_of_range_is_empty_with_a_note(tmp_path):
    pq.write_table(pa.table({"when": pa.array([1, 10**8], pa.date32())}), tmp_path / "t.parquet")
    table = read_table(tmp_path / "t.parquet")
    assert list(table.rows()) == [[date(1970, 1, 2)], [None]]
    assert "out of range" in notes_of(table)
