"""Columns mean what their users mean."""

import numpy as np
import pandas as pd
import pytest
from studied import VALUE, pick, said, scored_frame

from axiolens import AxiolensError, profile
from axiolens.study.missing_codes import undeclared_codes

ROWS = np.arange(700)


@pytest.fixture(scope="module")
def survey():
    age = 18 + ROWS % 61
    score = 0.1 + 0.005 * age + np.random.default_rng(0).normal(0, 0.1, 700)
    return scored_frame(700, score=score, age=age, pid=1 + ROWS % 7, female=ROWS % 2 * 1.0)


def sizes(found):
    words = found.figures.query("measure == 'words'").dropna(subset="group")
    return list(zip(words["group"], words["rows"], strict=True))


@pytest.mark.parametrize("regions", [3, 50])
def test_numbered_regions_are_categories(regions):
    random = np.random.default_rng(0)
    party = np.arange(1000) % 2
    region = np.where(party * (random.random(1000) < 0.6), 2, random.integers(1, regions + 1, 1000))
    score = 0.3 + 0.3 * (region == 2) + random.normal(0, 0.1, 1000)
    found = profile(
        scored_frame(1000, score=score, party=party, region=region), by="party", adjust="region"
    )
    assert pick(found, "adjusted difference", group="0", adjusted_for="region")["adjusted_p"] > 0.05
    assert f"as {regions} categories" in said(found)


@pytest.mark.parametrize(
    "options",
    [
        {"trend": "age"},
        {"by": "female", "adjust": "age"},
        {"where": "age>=30"},
        {"by": "age", "recode": "age: Young=..39; Old=40.."},
    ],
)
def test_a_code_for_no_answer_stops_until_it_is_declared(survey, options):
    frame = survey.assign(age=survey["age"].mask(ROWS == 4, 999))
    with pytest.raises(AxiolensError, match=r"18 to 78, but also holds 999.*missing='999'"):
        profile(frame, **options)
    blank = survey.assign(age=survey["age"].mask(ROWS == 4))
    for written in (frame, frame.astype({"age": float}).astype({"age": str})):
        assert profile(written, missing=999, **options).figures.equals(
            profile(blank, **options).figures
        )


def test_a_real_number_that_looks_like_a_code_can_be_kept(survey):
    frame = survey.assign(age=survey["age"].mask(ROWS == 4, 999))
    assert "to 999." in said(profile(frame, trend="age", recode="age: 999=999"))


@pytest.mark.parametrize(
    ("numbers", "codes"),
    [
        ([*range(18, 80), -9, -99], [-99, -9]),
        ([*range(18, 80), -1], [-1]),
        ([*range(1, 6), 98, 99], [98, 99]),
        ([*range(1, 6), 8, 9], [8, 9]),
        ([*range(11), -8, -9], [-9, -8]),
        ([*range(-3, 4), -99], [-99]),
        ([0, 900, 4000, 52_000, -1, 999_999], [-1, 999_999]),
        ([*range(1950, 2000), 9999], [9999]),
        ([*range(18, 100)], []),
        ([*range(18, 90), 99], []),
        ([*range(-5, 6)], []),
        ([*range(1, 11)], []),
        ([-1, 0, 1], []),
        ([-1, 0, 1, 2, 3], []),
        ([0, 1, 2, 3, 9, 15], []),
        ([-12.5, -9, 3, 8, 20], []),
        ([5, 40, 999, 1500], []),
    ],
)
def test_codes_are_told_from_numbers(numbers, codes):
    assert undeclared_codes(np.array(numbers, float)).tolist() == codes


def test_a_gap_that_goes_with_the_missing_rows_is_not_credited_to_the_covariate():
    random, rows = np.random.default_rng(0), np.arange(1000)
    silent = rows < 412
    score = 0.3 + 0.3 * silent * (rows % 2) + random.normal(0, 0.1, 1000)
    frame = scored_frame(
        1000, score=score, g=rows % 2, income=np.where(silent, np.nan, random.random(1000))
    )
    found = profile(frame, by="g", adjust="income")
    raw = pick(found, "difference", group="0")
    assert raw["rows"] == 588 and raw["adjusted_p"] > 0.05
    assert "412 scored rows have no entry in 'income'" in said(found)


@pytest.mark.parametrize(
    "entries",
    [
        [1_234_567_890_123_456_789 + i for i in range(3)],
        ["1.1", "1.10", "1.100"],
        ["7", "007", "7e0"],
    ],
)
def test_where_keeps_entries_apart_that_are_one_float(entries):
    frame = scored_frame(30, key=entries * 10)
    for entry in entries:
        assert pick(profile(frame, where=f"key={entry}"))["rows"] == 10


def test_spellings_of_a_group_go_under_the_commonest_and_na_may_be_a_region():
    frame = scored_frame(60, party=["Green.", "Green", "Green", "C++", "C", "green "] * 10)
    assert sizes(profile(frame, by="party")) == [("C", 10), ("C++", 10), ("Green", 40)]
    assert sizes(profile(scored_frame(60, r=["NA", "EMEA"] * 30), by="r")) == [
        ("EMEA", 30),
        ("NA", 30),
    ]


def test_dates_that_are_all_the_same_are_no_series():
    with pytest.raises(AxiolensError, match="Every date in 'sent' is 1980-01-01"):
        profile(scored_frame(6, sent="1980-01-01 00:00:00"), over="sent")


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("pid: Right=5..7; Left=1..3", [("Right", 300), ("Left", 300), ("4", 100)]),
        ("PID: Left=1,2, 3; =4; Right=5..", [("Left", 300), ("Right", 300)]),
        ("pid: Strong=1, 7, 9; Other=*;", [("Strong", 200), ("Other", 500)]),
        ("female: Men=0; Women=1", [("Men", 350), ("Women", 350)]),
    ],
)
def test_groups_are_merged_banded_and_named(survey, rules, expected):
    assert sizes(profile(survey, by=rules.partition(":")[0], recode=rules)) == expected


def test_a_banded_column_is_still_a_number_and_where_knows_both_names(survey, cli, tmp_path):
    options = {"recode": ["age: Young=..39; Old=40..", "pid: Left=1..3"], "trend": "age"}
    found = profile(survey, where=["age=Old", "age<70", "pid=Left", "pid!=2"], **options)
    kept = survey.query("40 <= age < 70 and pid in (1, 3)")
    assert pick(found, "slope")["estimate"] == pytest.approx(
        np.polyfit(kept["age"], kept[VALUE], 1)[0], rel=1e-4
    )
    survey.to_csv(path := tmp_path / "scored.csv", index=False)
    assert "Men" in cli("profile", path, "--by", "female", "--recode", "female: Men=0; Women=1").out
    assert "female “0” minus female “1”" in profile(path, by="female").to_html()


def test_labels_are_recoded_by_their_words_or_their_codes():
    levels = ["Yes, often", "Yes", "No"]
    frame = scored_frame(30, q=pd.Categorical(levels * 10, levels, ordered=True))
    for rules in ("q: Yes=Yes, often", "q: Yes=1..2"):
        assert sizes(profile(frame, by="q", recode=rules)) == [("Yes", 20), ("No", 10)]


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("pid", "takes a column and names"),
        ("pid: Left", "takes a column and names"),
        ("pd: Left=1", "no column 'pd' for recode="),
        ("pid: Left=1..4; Right=4..7", "'4' in 'pid' belongs to both"),
        ("pid: Left=one", "no entry 'one'"),
        ("pid: Left=1-3", "no entry '1-3'"),
        ("pid: Left=10..30", "No rule"),
        (["pid: a=1", "pid: b=2"], "twice"),
    ],
)
def test_a_mistake_in_a_rule_is_named(survey, rules, cause):
    with pytest.raises(AxiolensError, match=cause):
        profile(survey, by="pid", recode=rules)
