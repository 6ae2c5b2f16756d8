"""Whatever a file holds, it is read or refused with a message. The examples once failed."""

import json
import os
import re
import zipfile
from contextlib import suppress
from datetime import date

import pytest
import xlsxwriter
from hypothesis import example, given, settings
from hypothesis import strategies as st

from axiolens.errors import InputError
from axiolens.jobs.inputs import Inputs, Source
from axiolens.sources.options import ReadOptions

fuzz = settings(max_examples=int(os.environ.get("AXIOLENS_FUZZ", 60)), report_multiple_bugs=True)
PIECES = [
    *(
        ",",
        ";",
        "\t",
        "|",
        " ",
        '"',
        '""',
        '\\"',
        "\n",
        "\n",
        "\n",
        "\r",
        "\0",
        "\ufeff",
        "sep=;\n",
    ),
    *(
        "text",
        "id",
        "1",
        "2.5",
        "NA",
        "Why?",
        "Ann:",
        "Total",
        "We want more parks.",
        "a/b",
        "{",
        "[",
    ),
    *(
        "StartDate",
        "ResponseId",
        "Respondent ID",
        "Collector ID",
        "Open-Ended Response",
        "Response",
    ),
    *('{"ImportId":1}', "stance", "conclusion", "Source: x", "…"),
]
KEYS = st.sampled_from(["text", "data", "messages", "a", "a.b", "", "\ud83d"])
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from([*PIECES, "\ud83d a b"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=12,
)
COUNTS = st.sampled_from([None, None, 0, 1, 2])
MARKUP = ["", "0", "-1", "1e999", "nan", "99999999999", "A", "XFE1", "é1", "s", "e", "d", "b", "<"]
ODS = """<office:document-content><table:table table:name="A"><table:table-row><table:table-cell
office:value-type="string" table:number-rows-spanned="1"><text:p>text<text:s text:c="1"/></text:p>
</table:table-cell></table:table-row><table:table-row table:number-rows-repeated="2">
<table:table-cell office:value-type="date" office:date-value="2020-01-02"/><table:table-cell
office:value-type="time" office:time-value="PT30H00M00S" table:number-columns-repeated="2"/>
<table:table-cell office:value-type="float" office:value="3"/></table:table-row></table:table>
</office:document-content>"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def read_or_refused(path, **options):
    """And a file that passes the check before scoring gives those very rows afterwards."""
    inputs = None
    with suppress(InputError):
        inputs = Inputs.scan([Source(path, path.name, ReadOptions(**options))], (), None)
    if inputs:
        assert len(list(inputs.records())) == inputs.scans[0].rows


@fuzz
@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
    st.sampled_from(["csv", "tsv", "txt"]),
    COUNTS,
    COUNTS,
)
@example("\0,text\n1,Why?", "csv", None, None)
def test_text_tables(folder, content, kind, skip_rows, header_rows):
    (path := folder / f"t.{kind}").write_text(content, encoding="utf-8", newline="")
    read_or_refused(path, skip_rows=skip_rows, header_rows=header_rows)


@fuzz
@given(
    st.lists(st.lists(st.sampled_from(["", *PIECES[15:]]), max_size=4), max_size=7), COUNTS, COUNTS
)
def test_headers(folder, rows, skip_rows, header_rows):
    with xlsxwriter.Workbook(path := folder / "grid.xlsx", {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for y, row in enumerate(rows):
            sheet.write_row(y, 0, row)
    read_or_refused(path, skip_rows=skip_rows, header_rows=header_rows)


@fuzz
@given(st.lists(JSON, min_size=1, max_size=3), st.sampled_from(["json", "jsonl"]))
def test_json(folder, values, kind):
    (path := folder / f"t.{kind}").write_text("\n".join(map(json.dumps, values)))
    read_or_refused(path)


@pytest.fixture(scope="module")
def books(folder):
    with xlsxwriter.Workbook(folder / "seed.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["text", "when", "sum"])
        sheet.merge_range(1, 0, 2, 0, "We want more parks.")
        sheet.write(1, 1, date(2020, 1, 2), book.add_format({"num_format": "yyyy-mm-dd"}))
        sheet.write(2, 2, "=1+1", book.add_format({"num_format": "000"}), 2)
    with zipfile.ZipFile(folder / "seed.xlsx") as archive:
        xlsx = {name: archive.read(name).decode() for name in archive.namelist()}
    ods = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": ODS}
    return {"xlsx": xlsx, "ods": ods | {"META-INF/manifest.xml": "<manifest:manifest/>"}}


@fuzz
@given(
    st.sampled_from(
        ["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/sharedStrings.xml", "content.xml"]
    ),
    st.lists(st.tuples(st.integers(0, 99), st.sampled_from(MARKUP)), max_size=2),
)
def test_workbooks(folder, books, part, changes):
    """Values of attributes and of cells are replaced."""
    kind = "ods" if part == "content.xml" else "xlsx"
    pieces = re.split(r'((?<==")[^"]*|(?<=<v>)[^<]*)', books[kind][part])
    for at, value in changes:
        pieces[1 + 2 * (at % (len(pieces) // 2))] = value
    with zipfile.ZipFile(path := folder / f"t.{kind}", "w") as archive:
        for name, content in (books[kind] | {part: "".join(pieces)}).items():
            archive.writestr(name, content)
    read_or_refused(path)
