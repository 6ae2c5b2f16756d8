import random
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from studied import NAMES, VALUE, as_released, pick, said, scored_frame

from axiolens import AxiolensError, profile, sample
from axiolens.stats.agreement import krippendorff_alpha
from axiolens.study.coding.codebook import codebook
from axiolens.study.coding.matching import likeness
from axiolens.taxonomy import schwartz

ROWS = 3000
SMALL = np.arange(ROWS) < 300
TRUTH = np.random.default_rng(5).random(ROWS) < np.where(SMALL, 0.8, 0.25)


@pytest.fixture(scope="module")
def scored():
    """The model is too high, and blind to the difference between the groups."""
    noise = np.random.default_rng(1).normal(0, 0.15, ROWS)
    score = 0.45 + 0.3 * (TRUTH & ~SMALL) + noise
    return scored_frame(
        ROWS, score=score, g=np.where(SMALL, "few", "many"), age=np.arange(ROWS) % 50
    )


def coded(sheet, truth=TRUTH):
    has = truth[sheet["row"].to_numpy(int) - 1]
    return sheet.assign(**{VALUE: np.where(has, 1, None), "no value": np.where(has, None, 1)})


def released_sheet(scored, size, seed=1):
    draw = random.Random(seed).random
    return scored.iloc[np.argsort([draw() for _ in range(ROWS)])[:size]][["row", "text"]]


def test_a_sheet_is_blind_and_a_larger_one_begins_with_it(scored):
    sheet = sample(scored, 100, by="g")
    assert list(sheet) == ["row", "text", *NAMES, "no value", "draw"]
    assert sheet[NAMES].isna().all(axis=None) and sheet["draw"].str.endswith("by g").all()
    assert (sheet["row"] <= 300).sum() == 50
    assert sample(scored, 200, by="g").head(100).equals(sheet)


def test_a_sample_by_group_is_weighted_back(scored):
    sheet = coded(sample(scored, 400, by="g"))
    found = profile(scored, by="g", adjust="age", trend="row", coded=sheet)
    overall = pick(found)
    assert overall["low"] < TRUTH.mean() < overall["high"] < 0.4 < sheet[VALUE].count() / 400
    for gap in (
        pick(found, "difference", group="few"),
        pick(found, "adjusted difference", group="few", adjusted_for="age"),
    ):
        assert gap["low"] < 0.55 < gap["high"] and gap["adjusted_p"] < 1e-6
    assert pick(found, "slope", adjusted_for="age")["high"] < 0
    with pytest.raises(AxiolensError, match="drawn by 'g'"):
        profile(scored.drop(columns="g"), coded=sheet)


def test_a_value_that_the_coders_hardly_found_is_not_tested(scored):
    found = profile(scored, by="g", centre=True, coded=coded(sample(scored, 200)))
    gaps = found.figures.query("measure == 'difference'").set_index("value")
    assert gaps.loc[VALUE, "adjusted_p"] < 0.05
    assert (gaps.drop(VALUE)["note"] == "hardly found here").all()
    assert gaps.drop(VALUE)[["p", "adjusted_p"]].isna().all(axis=None)


def test_a_value_that_is_common_in_a_small_group_and_rare_elsewhere_is_a_finding(scored):
    truth = np.random.default_rng(0).random(ROWS) < np.where(SMALL, 0.7, 0.01)
    found = profile(scored, by="g", coded=coded(sample(scored, 300), truth))
    assert pick(found, group="few")["coded"] < 40
    assert pick(found, "difference", group="few")["adjusted_p"] < 1e-4


@pytest.mark.parametrize("size", [300, ROWS])
@pytest.mark.parametrize("draw", [sample, released_sheet])
def test_a_sheet_from_which_lines_were_deleted_is_refused(scored, draw, size):
    sheet = coded(draw(scored, size))
    with pytest.raises(AxiolensError, match="deleted"):
        profile(scored, coded=sheet[sheet[VALUE].notna() | (sheet["row"] % 3 == 0)])
    stopped_early = profile(scored, coded=sheet.head(200).sort_values("text"))
    assert pick(stopped_early)["coded"] == 200 and "how it was drawn" not in said(stopped_early)


def test_a_sheet_of_unknown_origin_is_taken_with_a_warning_unless_its_scores_give_it_away(scored):
    sheet = coded(released_sheet(scored, 300, seed=77))
    assert "does not say how it was drawn" in said(profile(scored, coded=sheet))
    with pytest.raises(AxiolensError, match="not a random sample"):
        profile(scored, coded=sheet[sheet[VALUE].notna()])


@pytest.mark.parametrize("draw", [sample, released_sheet])
def test_a_skipped_text_is_refused(scored, draw):
    sheet = coded(draw(scored, 50))
    sheet.loc[sheet.index[7], [VALUE, "no value"]] = None
    with pytest.raises(AxiolensError, match=f"row {sheet['row'].iloc[7]} has no mark"):
        profile(scored, coded=sheet)


def test_a_text_is_coded_even_if_the_scores_of_its_only_value_were_deleted(scored):
    other = NAMES[0]
    sheet = coded(sample(scored, 100))
    sheet.loc[sheet.index[:50:5], [other, VALUE, "no value"]] = [1, None, None]
    fewer = profile(scored.drop(columns=other), coded=sheet)
    assert pick(fewer)["coded"] == 100
    assert pick(fewer)["estimate"] == pytest.approx(pick(profile(scored, coded=sheet))["estimate"])

    sheet.loc[sheet.index[80:], [VALUE, "no value"]] = None
    sheet.insert(2, "my round", 1)
    assert pick(profile(scored, coded=sheet))["coded"] == 80


def test_a_sample_stands_for_a_part_of_its_table_but_not_for_more(scored):
    sheet, many = coded(sample(scored, 200)), scored[~SMALL]
    part = profile(scored, where="g=many", coded=sheet)
    assert pick(profile(many, coded=sheet)).equals(pick(part))
    assert pick(part)["coded"] == (sheet["row"] > 300).sum()
    with pytest.raises(AxiolensError, match="drawn from 300 rows"):
        profile(scored, coded=coded(sample(scored[SMALL], 100)))


def test_a_sample_of_one_wave_stands_for_that_wave_alone(scored):
    sheet = coded(sample(scored, 200, by="g"))
    later = scored_frame(ROWS, seed=1, g="few", age=scored["age"])
    waves = pd.concat([scored.assign(wave=1), later.assign(wave=2)])
    alone = pick(profile(scored, coded=sheet))
    assert pick(profile(waves, where="wave=1", coded=sheet)).equals(alone)
    with pytest.raises(AxiolensError, match="drawn from 3,000 rows"):
        profile(waves, where="age<20", coded=sheet)


def test_groups_that_were_drawn_by_may_be_renamed_but_not_merged(scored):
    frame = scored.assign(g=np.where(SMALL, 0, 1 + scored["row"] % 3))
    sheet = coded(sample(frame, 200, by="g"))
    renamed = frame.assign(g=9 - frame["g"]).iloc[::-1]
    estimate = pick(profile(frame, coded=sheet))["estimate"]
    assert pick(profile(renamed, coded=sheet))["estimate"] == pytest.approx(estimate)
    with pytest.raises(AxiolensError, match="drawn by 'g', whose groups have changed"):
        profile(frame.assign(g=frame["g"] // 2), coded=sheet)


def test_uncoded_lines_that_were_filled_with_zeros_stay_uncoded(scored):
    sheet = coded(sample(scored, 200))
    sheet.loc[120:, [VALUE, "no value"]] = None
    filled = profile(scored, coded=sheet.fillna(0).astype({VALUE: int, "no value": int}))
    assert filled.figures.equals(profile(scored, coded=sheet).figures)
    assert "80 texts have no mark" in said(filled)


def test_a_row_under_the_header_is_not_answered_with_an_option_of_detect(scored, tmp_path):
    header, lines = coded(sample(scored, 20)).fillna(0).to_csv(index=False).split("\n", 1)
    (path := tmp_path / "anna.csv").write_text(f"{header}\nnumber,,a,b,c,d,e,\n{lines}")
    with pytest.raises(AxiolensError, match="second row of headings"):
        profile(scored, coded=path)


def test_a_size_is_a_whole_number(scored):
    assert len(sample(scored, np.int64(5), seed=np.int64(2))) == 5
    with pytest.raises(AxiolensError, match="size= takes a whole number"):
        sample(scored, 0.1)


@pytest.mark.parametrize("spelling", ["{}.0", "{},00"])
def test_row_numbers_may_be_saved_with_decimals(scored, spelling):
    sheet = coded(sample(scored, 50))
    respelt = sheet.assign(row=sheet["row"].map(spelling.format))
    assert profile(scored, coded=respelt).figures.equals(profile(scored, coded=sheet).figures)


def test_stacked_tables_with_the_same_texts_can_be_coded():
    waves = pd.concat([as_released(scored_frame(40)).assign(source=wave) for wave in (1, 2)])
    sheet = sample(waves, 80)
    second = sheet["source"] == "2"
    found = profile(waves, by="source", coded=sheet.assign(**{VALUE: second.astype(int)}))
    assert [pick(found, group=wave)["estimate"] for wave in "12"] == [0, 1]


def test_texts_are_compared_in_any_script():
    assert likeness("Мы должны беречь природу", "Свобода важнее всего") < 0.5
    assert likeness("我们必须保护环境", "自由最重要") < 0.5
    assert likeness("?? ?????? ??????", "Мы должны беречь") == 1
    assert likeness("The cafÃ© isnâ€™t what it was", "The café isn\u2019t what it was") > 0.8


def test_coders_share_a_sample_out_disagree_and_settle(cli, scored, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scored.to_csv("scored.csv", index=False)
    cli("sample", "scored.csv", "-n", 300, "-o", "sheet.xlsx")
    sheet = pd.read_excel("sheet.xlsx", engine="openpyxl")
    careless = TRUTH ^ (np.arange(ROWS) % 5 == 0)
    coded(sheet[:200]).to_excel("anna.xlsx", index=False)
    coded(sheet[100:], careless).to_csv("ben.csv", index=False)
    both = sheet["row"].to_numpy()[100:200] - 1
    command = ["profile", "scored.csv", "--coded", "anna.xlsx", "--coded", "ben.csv"]
    assert "Among the people" in cli(*command, "--disagreements", "settle.xlsx").out
    cli(*command, "--disagreements", "settle.xlsx")

    found = profile(scored, coded=["anna.xlsx", "ben.csv"])
    alpha = krippendorff_alpha(np.array([TRUTH[both], careless[both]], float)[..., None])
    assert pick(found, "coder agreement")["estimate"] == pytest.approx(alpha[0], rel=1e-5)
    by_coder = [pick(found, "coder agreement", group=c)["estimate"] for c in ("anna", "model")]
    assert by_coder[0] == pytest.approx(alpha[0], rel=1e-5) and by_coder[1] < by_coder[0]
    assert pick(found)["coded"] == 300

    book = openpyxl.load_workbook("settle.xlsx")
    page = book.worksheets[0]
    disputes = [cell for row in page for cell in row if cell.value == "?"]
    assert len(disputes) == (both % 5 == 0).sum() and "by ben" in page["C2"].value
    for cell in disputes:
        cell.value = int(TRUTH[page.cell(cell.row, 1).value - 1])
    book.save("settle.xlsx")
    assert "--force" in cli(*command, "--disagreements", "settle.xlsx", fails=True).error
    settled = profile(scored, coded=["anna.xlsx", "ben.csv", "settle.xlsx"])
    agreed = pd.concat([coded(sheet[:200]), coded(sheet[200:], careless)])
    assert pick(settled).equals(pick(profile(scored, coded=agreed)))
    assert pick(settled, "coder agreement").equals(pick(found, "coder agreement"))
    assert "coders differ" in said(found) and "coders differ" not in said(settled)
    assert "no sample" in cli(*command[:3], "settle.xlsx", fails=True).error
    assert "twice" in cli(*command[:5], Path("anna.xlsx").resolve(), fails=True).error


def test_the_workbook_is_made_for_coding(cli, tmp_path):
    frame = scored_frame(3).assign(text=["=1+1", "<r>bold</r>", "Very long. " * 4000])
    frame.to_parquet(tmp_path / "scored.parquet")
    command = ["sample", tmp_path / "scored.parquet", "-n", 3, "-o", tmp_path / "sheet.xlsx"]
    for _ in range(2):
        cli(*command)
    book = openpyxl.load_workbook(tmp_path / "sheet.xlsx")
    page, guide = book.worksheets
    texts = {"".join(cell.value or "" for cell in row[1:4]) for row in page.iter_rows(min_row=2)}
    assert texts == set(frame["text"]) and all(cell.data_type != "f" for cell in page["B"])
    assert page.freeze_panes == "C2" and page["B2"].alignment.wrap_text
    assert len(page.data_validations.dataValidation) == len(NAMES) + 1
    assert {VALUE, "examples (model-written)"} <= {cell.value for row in guide for cell in row}
    for row in (2, 3, 4):
        page.cell(row, 7, 1)
    book.save(tmp_path / "sheet.xlsx")
    assert "--force" in cli(*command, fails=True).error
    assert pick(profile(frame, coded=tmp_path / "sheet.xlsx"))["estimate"] == 1


def test_the_workbook_sets_each_script_as_it_is_read(tmp_path):
    texts = ["1. המשפחה שלי", "My word is שלום", "家" * 120, "a" * 120]
    sample(scored_frame(4).assign(text=texts), 4, output=tmp_path / "sheet.xlsx")
    page = openpyxl.load_workbook(tmp_path / "sheet.xlsx").worksheets[0]
    hebrew, english, wide, narrow = (next(c for c in page["B"] if c.value == t) for t in texts)
    assert (hebrew.alignment.horizontal, hebrew.alignment.readingOrder) == ("right", 2)
    assert english.alignment.horizontal == "left"
    assert page.row_dimensions[wide.row].height > 1.5 * page.row_dimensions[narrow.row].height


@pytest.mark.parametrize("level", schwartz().levels, ids=lambda level: level.name)
def test_every_value_has_a_definition_and_examples(level):
    book = codebook(schwartz(), level)
    assert all(book["definition"]) and all(
        "\n" in cell for cell in book["examples (model-written)"]
    )


def test_coding_as_many_more_as_advised_gives_the_precision(scored):
    first = profile(scored, coded=coded(sample(scored, 200)), precision=3)
    more = int(pick(first, "more to code")["estimate"])
    assert f"code about {more} more" in said(first)
    then = pick(profile(scored, coded=coded(sample(scored, 200 + more))))
    assert (then["high"] - then["low"]) / 2 == pytest.approx(0.03, rel=0.1)
