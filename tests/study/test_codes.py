"""The typed codes, and their way into sheets and back."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from studied import NAMES, VALUE, pick, said, scored_frame

from axiolens import AxiolensError, profile, sample
from axiolens.scored.table import ScoredTable
from axiolens.sources.frames import from_frame
from axiolens.sources.table import Table
from axiolens.sources.writing import save_table
from axiolens.study.coding.codes import Code, Coder, Codes, Draw, Mark, Text, Ticket, shares
from axiolens.study.coding.labels import read_labels
from axiolens.study.coding.layouts import coders_sheet, disagreements_sheet, final_table
from axiolens.study.coding.sampling import draw_texts
from axiolens.study.coding.sheets import open_sheet, read_codes

NO, YES, APPEAL, OPPOSED = Mark
TOPICS = ["Cost", "text", "-Noise"]
DRAW = Draw(3, 900, ("party", "age"), ("wave", 'May, by "post"'))


def line(row, *marks, **origin):
    text = Text(f"=Words of {row}", str(row), question="q1", stance="against", conclusion="Ban it")
    origin = origin or {"ticket": Ticket(DRAW, row)}
    return Code(text, dict(zip(TOPICS, marks, strict=False)), **origin)


ANA = Coder("Dr. Ana", [line(1, APPEAL, NO, NO), line(2, OPPOSED, NO), line(3, NO, NO, NO)])
BEN = Coder("Ben", [line(1, NO, APPEAL, NO), line(2, APPEAL, NO), line(9, NO, chosen=True)])
CODES = Codes([ANA, BEN], [Coder("settled", [line(1, APPEAL)])])


def through(path, table):
    save_table(Table.of(table), path)
    return open_sheet(path)


def test_an_unasked_category_is_no_no_and_a_dispute_is_a_share():
    expected = [[1, 0.5, 0], [0.5, 0, np.nan], [0, 0, 0], [0, np.nan, np.nan]]
    np.testing.assert_array_equal(shares(CODES.final(), TOPICS), expected)
    assert [final.unsettled for final in CODES.final()] == [["text"], ["Cost"], [], []]


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet"])
def test_codes_come_back_from_each_layout(tmp_path, kind):
    sheet = coders_sheet([*BEN.codes, line(4)], TOPICS, directions=True)
    (ben,) = read_codes([through(tmp_path / f"ben.{kind}", sheet)]).coders
    assert ben.codes == [*BEN.codes, line(4)]

    carried = pa.table({"Cost": ["low"] * 4, "draw": [1, 0, 1, 0], "party": list("abab")})
    table = final_table(CODES.final(), TOPICS, directions=True, carried=carried)
    assert table.column_names[-3:] == ["Cost (yours)", "draw (yours)", "party"]
    assert table["Cost"].to_pylist() == [1, None, 0, 0]
    assert read_codes([through(tmp_path / f"final.{kind}", table)]).final() == CODES.final()


def test_one_coder_without_directions_makes_every_mark_mean_either():
    old = Coder("Cy", [line(2, YES, NO)])
    final = Codes([ANA, BEN, old]).final()[1]
    assert final.mark("Cost") is YES and not final.disputed


def test_only_the_cells_that_were_asked_are_settled():
    sheet = disagreements_sheet([CODES.final()[1]], TOPICS)
    assert sheet["disagreement"][0].as_py() == "Cost: yes by Ben, opposed by Dr. Ana."
    sheet = sheet.set_column(sheet.column_names.index("Cost"), "Cost", [["-1"]])
    assert [code.marks for code in read_codes([Table.of(sheet)], TOPICS)] == [{"Cost": OPPOSED}]


def test_an_opposed_value_is_no_appeal_but_counts_beside_a_sheet_of_an_earlier_release():
    scored = scored_frame(200)
    sheet = sample(scored, 200)
    new = sheet.assign(**{VALUE: np.where(sheet["row"] <= 50, 1, -1)})
    assert pick(profile(scored, coded=new))["estimate"] == pytest.approx(0.25, abs=0.02)
    old = new.assign(**{VALUE: 1, "draw": new["draw"].str.removesuffix(", with opposed")})
    assert pick(profile(scored, coded=[new, old.head(20)]))["estimate"] == 1
    with pytest.raises(AxiolensError, match="holds '-'"):
        profile(scored, coded=sheet.assign(**{VALUE: "-"}))


def test_chosen_texts_correct_nothing():
    scored = scored_frame(200)
    sheet = sample(scored, 100).assign(**{VALUE: [1, 0] * 25 + [1] * 50})
    sheet.loc[50:, "draw"] = "chosen, with opposed"
    found = profile(scored, coded=sheet)
    assert pick(found).equals(pick(profile(scored, coded=sheet.head(50))))
    assert "50 coded texts were chosen" in said(found)
    with pytest.raises(AxiolensError, match="only a random sample"):
        profile(scored, coded=sheet.tail(50))


def test_each_waves_draw_is_weighted_by_its_wave():
    frame = pd.concat([scored_frame(900, wave="a"), scored_frame(100, seed=1, wave="b")])
    source = ScoredTable.of(Table.of(from_frame(frame)))
    drawn = [code for wave in "ab" for code in draw_texts(source, 40, within=("wave", wave))]
    sheet = coders_sheet(drawn, NAMES, directions=True).to_pandas()
    sheet[VALUE] = [0] * 40 + [1] * 40
    assert pick(profile(frame, coded=sheet))["estimate"] == pytest.approx(0.1, abs=0.02)
    assert pick(profile(frame, where="wave=a", coded=sheet.head(40)))["estimate"] == 0
    with pytest.raises(AxiolensError, match="no coded text yet"):
        profile(frame, coded=sheet.head(40))


def test_training_reads_a_sheet_without_its_blank_lines_and_no_value_is_no_label(tmp_path):
    scored = scored_frame(9).assign(text=[f"Words of text {i}" for i in range(9)])
    sheet = sample(scored, 9).assign(**{VALUE: [1, -1, None, 1] + [None] * 5})
    sheet.loc[2, "no value"] = 1
    sheet.to_csv(tmp_path / "sheet.csv", index=False)
    taxonomy, texts, notes = read_labels(tmp_path / "sheet.csv", None)
    assert taxonomy.level().names == NAMES and "left out 5 texts" in str(notes)
    assert [argument.premise for argument in texts.arguments] == list(sheet["text"][:4])
    assert texts.probabilities[taxonomy.main][:, NAMES.index(VALUE)].tolist() == [1, 0, 0, 1]


def test_training_reads_final_codes_and_none_of_their_other_columns(tmp_path):
    carried = pa.table({"female": [1, 0, 1, 0]})
    table = final_table(CODES.final(), TOPICS, directions=True, carried=carried)
    save_table(Table.of(table), tmp_path / "final.xlsx")
    taxonomy, texts, _ = read_labels(tmp_path / "final.xlsx", None)
    assert taxonomy.level().names == TOPICS and texts.arguments[0].conclusion == "Ban it"
    assert texts.probabilities[taxonomy.main].tolist() == [[1, 0.5, 0], [0, 0, 0]]
