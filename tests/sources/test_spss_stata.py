import os
from datetime import date, datetime, time, timedelta
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from support import notes_of

from axiolens.errors import InputError
from axiolens.sources import spss_stata
from axiolens.sources.cells import cell_text
from axiolens.sources.dispatch import read_table
from axiolens.sources.stored_times import clock_of, read_times
from axiolens.sources.table import Table
from axiolens.sources.writing import save_table

READERS = {"sav": pyreadstat.read_sav, "dta": pyreadstat.read_dta}


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    """Starting a Python for each file would make these tests ten times slower."""
    monkeypatch.setattr(spss_stata, "call_apart", lambda function, _: function())


@pytest.fixture(params=READERS)
def survey(request, tmp_path):
    """The last respondent's side is a missing code, and only the scale's end has a label."""
    path, sav = tmp_path / f"survey.{request.param}", request.param == "sav"
    side = pd.Series([1, 2, 9 if sav else "a"], dtype=float if sav else object)
    frame = pd.DataFrame({"side": side, "scale": [0, 4, 7], "q1": ["Café", "", "Parks"]})
    options = {
        "column_labels": {"q1": "What matters?"},
        "variable_value_labels": {"side": {1: "Left", 2: "Right"}, "scale": {0: "Not at all"}},
    }
    if sav:
        pyreadstat.write_sav(frame, path, missing_ranges={"side": [9]}, **options)
    else:
        pyreadstat.write_dta(frame, path, missing_user_values={"side": ["a"]}, **options)
    return path


def test_labels_and_missing_codes_are_read(survey):
    table = read_table(survey)
    assert list(table.rows()) == [["Left", 0, "Café"], ["Right", 4, None], [None, 7, "Parks"]]
    assert table.labels == {"q1": "What matters?"}
    assert "'scale'" in notes_of(table)


@pytest.mark.parametrize("kind", READERS)
def test_codes_and_labels_go_out_again(survey, kind):
    save_table(read_table(survey), out := survey.with_name(f"out.{kind}"))
    frame, about = READERS[kind](out)
    assert frame["side"].tolist()[:2] == [1, 2]
    assert about.variable_value_labels["side"] == {1: "Left", 2: "Right"}
    assert about.column_names_to_labels["q1"] == "What matters?"


@pytest.mark.parametrize("kind", READERS)
def test_missing_codes_go_out_again_or_a_note_says_that_they_cannot(survey, kind):
    save_table(table := read_table(survey), out := survey.with_name(f"out.{kind}"))
    code = READERS[kind](out, user_missing=True, output_format="dict")[0]["side"][2]
    own = out.suffix == survey.suffix
    assert code == ({"sav": 9, "dta": "a"}[kind] if own else None)
    assert ("missing codes of 'side'" in notes_of(table)) != own


def test_ranges_texts_and_labels_that_are_missing_go_out_again(tmp_path):
    ranges = [{"lo": 90.0, "hi": float("inf")}, -1.0]
    for kind, cells, options in [
        ("sav", [-1.0, 3.5, 97.0, None], {"missing_ranges": {"x": ranges}}),
        ("sav", ["-9", "12", ""], {"missing_ranges": {"x": ["-9"]}}),
        ("sav", ["-99", "A long answer " * 40 + "."], {"missing_ranges": {"x": ["-99"]}}),
        ("dta", ["a", "z"], {"missing_user_values": {"x": ["a", "z"]}}),
        ("dta", ["b", 2.5, None], {"missing_user_values": {"x": ["b"]}}),
    ]:
        labels = {"x": {1: "One", "a": "Refused", "c": "Unused"}} if kind == "dta" else {}
        if labels:
            options["missing_user_values"]["x"] += ["a", "c"]
        table = stored(tmp_path, kind, cells, variable_value_labels=labels, **options)
        assert cells_of(table)[0] is None
        save_table(table, tmp_path / f"out.{kind}")
        (old, was), (new, now) = (
            READERS[kind](tmp_path / f"{name}.{kind}", user_missing=True, output_format="dict")
            for name in ("in", "out")
        )
        assert (new, now.missing_ranges) == (old, was.missing_ranges)
        assert now.variable_value_labels == was.variable_value_labels


def test_no_valid_cell_is_declared_missing(tmp_path):
    schema = stored(tmp_path, "sav", [1.0], missing_ranges={"x": [9]}).schema
    save_table(Table.from_rows("", schema, [[1], [9]]), tmp_path / "out.sav")
    assert cells_of(read_table(tmp_path / "out.sav")) == [1, 9]


def test_stata_keeps_spaces_at_the_end_and_for_spss_a_note_says_so(tmp_path):
    table = Table.from_rows("", ["text"], [["Parks  "], [" "]])
    save_table(table, tmp_path / "t.dta")
    assert (cells_of(read_table(tmp_path / "t.dta")), table.notes) == (["Parks  ", " "], [])
    save_table(table, tmp_path / "t.sav")
    assert "spaces at the end of some texts in 'text'" in notes_of(table)


def test_a_reader_that_crashes_gives_a_message(tmp_path, monkeypatch):
    monkeypatch.undo()
    assert cells_of(stored(tmp_path, "sav", ["Parks"])) == ["Parks"]
    monkeypatch.setattr(spss_stata, "partial", lambda *_: partial(os._exit, 139))
    with pytest.raises(InputError, match="may be damaged"):
        read_table(tmp_path / "in.sav")


@pytest.mark.parametrize("kind", READERS)
def test_names_are_made_valid_and_come_back_from_their_labels(tmp_path, kind):
    names = [
        "Power: dominance",
        "Power_dominance",
        "with",
        "2020",
        "x" * 70 + " a",
        "x" * 70 + " b",
    ]
    cells = [0.25, 2**60 + 1, "é" * 3000, date(2020, 3, 4), 3, "b"]
    save_table(Table.of(pa.table([[c, None] for c in cells], names)), out := tmp_path / f"t.{kind}")
    about = READERS[kind](out, metadataonly=True)[1]
    assert about.column_names[:4] == ["Power_dominance_2", "Power_dominance", "v_with", "v_2020"]
    assert about.column_labels[0] == "Power: dominance"
    table = read_table(out)
    assert table.columns == names
    assert list(table.rows()) == [[0.25, str(2**60 + 1), *cells[2:]], [None] * 6]


@pytest.mark.parametrize("kind", READERS)
def test_numbers_from_a_text_file_become_numbers_and_ids_do_not(tmp_path, kind):
    table = Table.from_rows("", ["id", "weight"], [["007", "1.50"], ["108", "NA"]])
    save_table(table, tmp_path / f"t.{kind}")
    assert list(read_table(tmp_path / f"t.{kind}").rows()) == [["007", 1.5], ["108", None]]


def test_a_text_that_spss_would_cut_is_refused(tmp_path):
    table = Table.from_rows("", ["text"], [["word " * 7000]])
    with pytest.raises(InputError, match="per='passage'"):
        save_table(table, tmp_path / "t.sav")
    save_table(table, tmp_path / "t.dta")
    assert next(read_table(tmp_path / "t.dta").rows())[0].split() == ["word"] * 7000


def test_a_file_past_the_limit_is_refused(survey, monkeypatch):
    monkeypatch.setattr(spss_stata, "MAX_CELLS", 8)
    with pytest.raises(InputError, match="limit of 8 cells"):
        read_table(survey)


def stored(folder, kind, cells, display=None, name="x", **options):
    write = pyreadstat.write_sav if kind == "sav" else pyreadstat.write_dta
    formats = {name: display} if display else {}
    write(pd.DataFrame({name: cells}), folder / f"in.{kind}", variable_format=formats, **options)
    return read_table(folder / f"in.{kind}")


def cells_of(table):
    return [row[0] for row in table.rows()]


SPSS_DAY = (date(2019, 7, 1) - date(1582, 10, 14)).days * 86_400
TIMES = [
    *(
        ("sav", form, SPSS_DAY, date(2019, 7, 1))
        for form in ("DATE9", "ADATE10", "EDATE8", "JDATE7")
    ),
    *(("sav", form, SPSS_DAY, date(2019, 7, 1)) for form in ("SDATE10", "QYR6", "MOYR8", "WKYR10")),
    ("sav", "DATE11", SPSS_DAY + 60, datetime(2019, 7, 1, 0, 1)),
    ("sav", "DATETIME23.2", SPSS_DAY + 0.37, datetime(2019, 7, 1, 0, 0, 0, 370_000)),
    ("sav", "YMDHMS19", SPSS_DAY + 1, datetime(2019, 7, 1, 0, 0, 1)),
    ("sav", "TIME8", 3600, time(1)),
    ("sav", "DTIME12", 93_600, timedelta(hours=26)),
    ("sav", "MTIME8", -90, timedelta(seconds=-90)),
    ("sav", "WKDAY9", 3, 3),
    *(("dta", form, 366, date(1961, 1, 1)) for form in ("%td", "%d", "%-td", "%tdMon_DD,_CCYY")),
    ("dta", "%tw", 52 * 40 + 1, date(2000, 1, 8)),
    ("dta", "%tmMon_CCYY", -1, date(1959, 12, 1)),
    ("dta", "%tq", 161, date(2000, 4, 1)),
    ("dta", "%th", 81, date(2000, 7, 1)),
    ("dta", "%ty", 1999, 1999),
    ("dta", "%tcCCYY-NN-DD_HH:MM", 86_400_500, datetime(1960, 1, 2, 0, 0, 0, 500_000)),
    ("dta", "%tC", 21_915 * 86_400_000 + 27_000, datetime(2020, 1, 1)),
    ("dta", "%tcHH:MM", 60_000, time(0, 1)),
]


@pytest.mark.parametrize(("kind", "display", "count", "moment"), TIMES)
def test_every_format_of_time_is_read_and_written(tmp_path, kind, display, count, moment):
    table = stored(tmp_path, kind, [float(count), None], display)
    assert cells_of(table) == [moment, None]
    for other in (*READERS, "parquet", "xlsx"):
        save_table(table, tmp_path / f"out.{other}")
        assert cell_text(cells_of(read_table(tmp_path / f"out.{other}"))[0]).removesuffix(
            "T00:00:00"
        ) == cell_text(moment).removesuffix("T00:00:00")
    frame, about = READERS[kind](tmp_path / f"out.{kind}", disable_datetime_conversion=True)
    assert (frame["x"][0], about.original_variable_types["x"]) == (
        pytest.approx(count, abs=1e-4),
        display,
    )


def test_a_quarter_is_one_in_the_other_program_and_a_week_that_it_lacks_is_a_day(tmp_path):
    for display, count, expected in [
        ("QYR8", SPSS_DAY, "%tq"),
        ("WKYR10", SPSS_DAY + 183 * 86_400, "%td"),
    ]:
        save_table(stored(tmp_path, "sav", [float(count)], display), tmp_path / "out.dta")
        assert pyreadstat.read_dta(tmp_path / "out.dta")[1].original_variable_types["x"] == expected


@pytest.mark.parametrize(
    ("display", "moment"),
    [
        ("YYMMDD10", date(1960, 1, 3)),
        ("E8601DT19", datetime(1960, 1, 1, 0, 0, 2)),
        ("TOD8", time(0, 0, 2)),
    ],
)
def test_the_formats_of_sas(display, moment):
    assert read_times([2], clock_of("sas7bdat", display)) == [moment]
    assert clock_of("sas7bdat", "BEST12") is None


@pytest.mark.parametrize(
    ("kind", "display"), [("sav", "DATETIME20"), ("sav", "TIME8"), ("dta", "%td"), ("dta", "%tm")]
)
def test_a_time_out_of_range_is_empty_with_a_note(tmp_path, kind, display):
    table = stored(tmp_path, kind, [100.0, 1e18, -1e300], display)
    assert [cell is None for cell in cells_of(table)] == [False, True, True]
    assert "'x' are out of range" in notes_of(table)


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize(
    "cells", [["1.1", "1.10"], ["2.50", "3.1"], ["1", "1.0"], ["0.1234567890123456789"]]
)
def test_a_text_that_a_number_would_change_stays_text(tmp_path, kind, cells):
    save_table(Table.from_rows("", ["item"], [[cell] for cell in cells]), tmp_path / f"t.{kind}")
    assert cells_of(read_table(tmp_path / f"t.{kind}")) == cells


@pytest.mark.parametrize("kind", READERS)
def test_a_text_that_would_be_cut_at_a_nul_is_refused(tmp_path, kind):
    with pytest.raises(InputError, match="row 2, 'text' holds a NUL"):
        save_table(Table.from_rows("", ["text"], [["a"], ["b\0c"]]), tmp_path / f"t.{kind}")


def test_labels_reach_the_other_program_whole(tmp_path):
    ends = {"class": {1: "Low", 7: "High"}}
    options = {"name": "class", "variable_value_labels": ends, "column_labels": ["é" * 80]}
    save_table(stored(tmp_path, "sav", [1.0, 3, 4, 5], **options), tmp_path / "out.dta")
    about = pyreadstat.read_dta(tmp_path / "out.dta")[1]
    assert (about.variable_value_labels, about.column_labels) == (ends, ["é" * 80])
    long = {1: "ж" * 70, 2: "ж" * 70 + " not"}
    table = stored(tmp_path, "dta", [1, 2], variable_value_labels={"x": long})
    save_table(table, tmp_path / "out.sav")
    assert cells_of(read_table(tmp_path / "out.sav")) == list(long.values())
    assert "written as text" in notes_of(table)


def test_a_portable_file_is_read(tmp_path):
    pyreadstat.write_por(pd.DataFrame({"N": [1.0], "SAID": ["Parks"]}), tmp_path / "t.por")
    assert list(read_table(tmp_path / "t.por").rows()) == [[1, "Parks"]]


def test_a_sas_file_is_read():
    """ReadStat's command wrote this one, since pyreadstat cannot. It gives no formats."""
    table = read_table(Path(__file__).with_name("answers.sas7bdat"))
    assert list(table.rows()) == [[23450, "Keep the café open."], [None, "More parks"]]
    assert table.labels == {"said": "Why?"}
