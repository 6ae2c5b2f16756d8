from datetime import date

import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from support import notes_of

from axiolens.errors import InputError
from axiolens.sources import spss_stata
from axiolens.sources.dispatch import read_table
from axiolens.sources.table import Table
from axiolens.sources.writing import save_table

READERS = {"sav": pyreadstat.read_sav, "dta": pyreadstat.read_dta}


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
