import runpy
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from studied import NAMES, VALUE, pick, said, scored_frame
from support import ROOT

from axiolens import AxiolensError, Detector, profile


@pytest.fixture(scope="module")
def survey():
    """Conservation rises with age, and the Town party is older."""
    random = np.random.default_rng(1)
    party = random.choice(["Town", "Country"], 600)
    age = random.integers(20, 60, 600) + 20 * (party == "Town")
    return scored_frame(
        600,
        score=0.1 + 0.006 * age + random.normal(0, 0.08, 600),
        **{"party": party, "age": age, "sex": random.choice(["f", "m"], 600)},
        **{"wt": random.uniform(0.5, 2, 600), "year": random.choice([2019, 2020, 2021], 600)},
    )


def groups(found):
    return found.figures.query("measure == 'words'")["group"].dropna().tolist()


def test_a_difference_that_age_explains_is_clear_only_unadjusted(survey):
    found = profile(survey, by="party", adjust=["Age", "sex"], weights="wt")
    raw = pick(found, "difference", group="Country")
    adjusted = pick(found, "adjusted difference", group="Country", adjusted_for="age; sex")
    fit = smf.wls(f"{VALUE} ~ party + age + sex", survey, weights=survey["wt"]).fit(cov_type="HC2")
    assert adjusted["estimate"] == pytest.approx(-fit.params["party[T.Town]"], rel=1e-4)
    assert adjusted["se"] == pytest.approx(fit.bse["party[T.Town]"], rel=0.01)
    assert raw["adjusted_p"] < 1e-6 and adjusted["adjusted_p"] > 0.05


def test_a_trend_is_a_slope_overall_and_in_each_group(survey):
    found = profile(survey, trend="age", by="party", adjust="sex")
    for group, rows in [(None, survey), ("Town", survey.query("party == 'Town'"))]:
        slope = pick(found, "slope", group=group, adjusted_for="sex")
        fit = smf.ols(f"{VALUE} ~ age + sex", rows).fit(cov_type="HC2")
        assert [slope["estimate"], slope["se"]] == pytest.approx(
            [fit.params["age"], fit.bse["age"]], rel=1e-4
        )
        assert slope["adjusted_p"] < 1e-6


@pytest.mark.parametrize(("true_gap", "clear"), [(0, False), (0.1, True), (-0.05, False)])
def test_a_difference_is_clear_only_if_it_holds_at_equal_length(true_gap, clear):
    random = np.random.default_rng(0)
    graduate = np.arange(4000) < 1500
    words = np.ceil(random.lognormal(1.5 + graduate, 0.8))
    by_length = 0.2 + 0.4 * words / (words + 10)
    score = by_length + true_gap * graduate + random.normal(0, 0.05, 4000)
    found = profile(scored_frame(4000, score=score, words=words, g=1 - graduate), by="g")
    raw = pick(found, "difference", group="0")
    levelled = pick(found, "adjusted difference", group="0", adjusted_for="length")
    assert raw["estimate"] > 0.02 and raw["p"] < 1e-6
    assert levelled["estimate"] == pytest.approx(true_gap, abs=0.004)
    assert (raw["adjusted_p"] < 0.05) == (levelled["adjusted_p"] < 0.05) == clear
    assert pick(found, "words", None, group="0")["estimate"] == pytest.approx(
        words[graduate].mean(), rel=1e-5
    )
    assert "differ in length" in said(found)


@pytest.mark.parametrize("spread", [0, 0.15])
def test_posts_against_letters_differ_though_length_cannot_be_told_apart(spread):
    random, long = np.random.default_rng(0), np.arange(200) % 2
    words = np.ceil(random.lognormal(2 + 2.5 * long, spread))
    score = 0.1 + 0.8 * (random.random(200) < 0.6 - 0.5 * long)
    found = profile(scored_frame(200, score=score, words=words, g=long), by="g")
    gap = pick(found, "difference", group="0")
    assert gap["adjusted_p"] < 1e-6 and gap["note"] == "cannot be told apart from length"
    assert "cannot be told apart from length" in found.to_html()


def test_length_explains_a_gap_away_where_the_data_show_it_despite_little_overlap():
    random, long = np.random.default_rng(0), np.arange(600) % 2
    words = np.ceil(random.lognormal(2 + 1.5 * long, 0.3))
    score = 0.15 * np.log(words) + random.normal(0, 0.05, 600)
    found = profile(scored_frame(600, score=score, words=words, g=long), by="g")
    gap = pick(found, "difference", group="0")
    assert gap["p"] < 1e-6 and gap["adjusted_p"] > 0.05


def test_silence_is_a_response_rate_and_no_score(survey):
    silent = (survey["party"] == "Town") & (survey["row"] % 2 == 0) | (survey["row"] == 1)
    frame = survey.assign(party=survey["party"].mask(survey["row"] == 1, "Mute"))
    frame.loc[silent, ["status", *NAMES]] = ["non-answer", *[np.nan] * 4]
    found = profile(frame, by="party")
    rates = {g: pick(found, "response rate", None, group=g) for g in groups(found)}
    assert rates["Town"]["estimate"] == pytest.approx(0.5, abs=0.06)
    asked = rates["Country"]["rows"]
    assert rates["Country"]["low"] == pytest.approx(asked / (asked + 1.96**2), rel=1e-5)
    assert rates["Mute"]["estimate"] == 0 and "differ in response rate" in said(found)
    assert set(found.figures["versus"].dropna()) == {"Town"}


def test_missing_cells_are_no_group_but_namibia_is_one():
    found = profile(scored_frame(60, g=["a", "b", "NA", "", None, " B"] * 10), by="g")
    assert groups(found) == ["a", "b"] and pick(found)["rows"] == 60
    assert "30 scored rows have no entry in 'g'" in said(found)
    assert groups(profile(scored_frame(60, g=["ZA", "NA", "BW"] * 20), by="g")) == [
        "BW",
        "NA",
        "ZA",
    ]


def test_rows_without_a_covariate_or_a_weight_are_counted_out(survey):
    gaps = survey.astype({"age": str, "wt": str})
    gaps.loc[:9, "age"], gaps.loc[10:14, "wt"] = "NA", "#N/A"
    found = profile(gaps, by="party", adjust="age", weights="wt")
    assert pick(found, "difference", group="Country")["rows"] == 585
    assert pick(found)["rows"] == 595
    assert pick(found, "adjusted difference", group="Country", adjusted_for="age")["rows"] == 585
    assert "5 scored rows have a missing weight" in said(found) and "10 scored rows" in said(found)


@pytest.mark.parametrize(
    "names", [["-1", "0.5", "2", "10"], ["Ward 1", "ward 2", "Ward 10"], ["5-9", "10-17", "18+"]]
)
def test_groups_come_in_their_natural_order(names):
    assert groups(profile(scored_frame(60, g=names[::-1] * (60 // len(names))), by="g")) == names


def test_an_ordered_category_keeps_its_order():
    levels = ["low", "middle", "high"]
    column = pd.Categorical(levels[::-1] * 10, levels, ordered=True)
    assert groups(profile(scored_frame(30, g=column), by="g")) == levels


def test_several_columns_are_crossed_and_each_group_has_its_periods(survey):
    found = profile(survey, by=["party", "sex"], over="year")
    assert groups(found) == ["Country / f", "Country / m", "Town / f", "Town / m"]
    cell = survey.query("party == 'Town' and sex == 'f' and year == 2020")
    point = pick(found, group="Town / f", period="2020")
    assert point["estimate"] == pytest.approx(cell[VALUE].mean(), rel=1e-5)
    assert pick(found, period="2020")["rows"] == (survey["year"] == 2020).sum()


@pytest.mark.parametrize(
    ("dates", "periods"),
    [
        (["2021-03-04", "2022-03-09", "NA"], ["2021", "2022"]),
        (["2021-01-01", "2021-04-01", "2021-10-01"], ["2021-Q1", "2021-Q2", "2021-Q4"]),
        (["14.03.2021", "2021-03-20 10:00", "2021-08-02"], ["2021-03", "2021-08"]),
        (["2021-12-30", "2022-01-02", ""], ["2021-12-30", "2022-01-02"]),
    ],
)
def test_periods_suit_the_dates(dates, periods):
    figures = profile(scored_frame(6, when=dates * 2), over="when").figures
    assert figures["period"].dropna().unique().tolist() == periods


def test_many_groups_are_each_compared_with_all_others(survey):
    frame = survey.assign(ward=survey["row"] % 10)
    gap = pick(profile(frame, by="ward"), "difference", group="3", versus="all others")
    means = frame.groupby(frame["ward"] == 3)[VALUE].mean()
    assert gap["estimate"] == pytest.approx(means[True] - means[False], rel=1e-4)


def test_cluster_ids_that_differ_in_case_stay_apart():
    found = profile(scored_frame(40, who=["R_a", "R_A", "007", "7"] * 10), cluster="who")
    assert pick(found)["clusters"] == 4 and "count as two clusters" in said(found)


def test_two_clusters_against_twenty_leave_about_one_degree_of_freedom():
    who = np.repeat(np.arange(22), 10)
    found = profile(scored_frame(220, who=who, g=who < 2), by="g", cluster="who")
    assert 1 < pick(found, "difference", group="False")["df"] < 1.3


@pytest.mark.parametrize(
    ("conditions", "query"),
    [
        (["party = town"], "party == 'Town'"),
        (["party!='Town'", "age>=30", "age<100"], "party != 'Town' and age >= 30"),
        (["year=2019.0", "year=2021", "age>9"], "year != 2020"),
        (["day<2020-06-01"], "year < 2021"),
        (["a=b>50"], "age > 50"),
        (["sex="], "row <= 7"),
    ],
)
def test_where_keeps_the_rows_that_meet_it(survey, conditions, query):
    frame = survey.assign(**{"a=b": survey["age"], "day": "14.03." + survey["year"].astype(str)})
    frame.loc[:6, "sex"] = "NA"
    assert pick(profile(frame, where=conditions))["rows"] == len(survey.query(query))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"by": "parti"}, "no column 'parti' for by=. Did you mean 'party'"),
        ({"by": 3}, "by= takes text"),
        ({"by": "wt"}, "600 groups"),
        ({"where": "party!=Twon"}, "Did you mean 'Town'"),
        ({"where": "party"}, "where= takes a column"),
        ({"where": "age>old"}, "write a number"),
        ({"where": "age>200"}, "No scored row"),
        ({"adjust": "age"}, "by=, trend= or over="),
        ({"by": "sex", "adjust": "Sex"}, "both compared and held equal"),
        ({"trend": "party"}, "trend= needs numbers. The column has none"),
        ({"trend": "year", "where": "year=2020"}, "different numbers"),
        ({"over": "year", "period": "week"}, "period= takes one of"),
        ({"precision": 3}, "coded="),
    ],
)
def test_mistakes_are_named_by_their_keywords(survey, options, cause):
    with pytest.raises(AxiolensError, match=cause):
        profile(survey, **options)


def test_a_word_among_many_numbers_does_not_make_them_categories(survey):
    frame = survey.assign(age=survey["age"].astype(str).mask(survey["row"] == 5, "refused"))
    with pytest.raises(AxiolensError, match="row 5: 'age' holds 'refused'"):
        profile(frame, by="party", adjust="age")


def test_frames_of_either_kind_and_files_give_the_commands_figures(cli, survey, tmp_path):
    survey.to_csv(table := tmp_path / "scored.csv", index=False)
    options = {"by": "party", "adjust": "age", "trend": "year", "weights": "wt", "where": "age>25"}
    flags = [word for name, given in options.items() for word in (f"--{name}", given)]
    cli("profile", table, *flags, "-o", tmp_path / "figures.parquet")
    expected = pl.read_parquet(tmp_path / "figures.parquet")
    assert profile(pl.from_pandas(survey), **options).figures.equals(expected)
    assert pl.from_pandas(profile(survey, **options).figures).equals(expected)
    assert pl.from_arrow(profile(table, **options).figures).equals(expected)
    assert "slope on year" not in (printed := cli("profile", table, *flags).out)
    assert "Country minus Town" in printed and "(response rate)" in printed
    assert "Slopes for one more of year with age held equal" in printed
    for figure in expected.filter(measure="slope")["estimate"]:
        assert f"{figure:+.2g} (" in printed


def test_thin_periods_are_called_chance(survey):
    frame = survey.assign(day=pd.date_range("2021-01-01", periods=len(survey), freq="2D"))
    assert "may be chance" in said(profile(frame, by="party", over="day"))
    assert "may be chance" not in said(profile(frame, by="party", over="day", period="quarter"))
    with pytest.raises(AxiolensError, match="write a whole date"):
        profile(frame, where="day>=2022")


def test_an_interviewer_who_has_only_a_name_does_not_count_unnoticed():
    frame = scored_frame(30).assign(speaker=["Jo", "Ann", "Ben"] * 10)
    assert "all speakers count: 'Ann', 'Ben', 'Jo'" in said(profile(frame))
    assert "all speakers" not in said(profile(frame, where="speaker!=Jo"))
    assert "all speakers" not in said(profile(frame, by="speaker"))


def test_clusters_are_named_for_what_they_are():
    frame = scored_frame(12, question=["a", "b"] * 6)
    frame = frame.assign(row=np.arange(12) // 2 + 1, document=[f"d-{i // 2}" for i in range(12)])
    assert "only 6 respondents" in said(profile(frame))
    assert "needs two respondents, so there is none" in said(profile(frame.head(2)))


def test_a_frame_knows_its_shipped_model_without_a_sidecar(detector):
    frame = pd.DataFrame(
        {"text": [f"We must keep our old customs alive for {n} years." for n in range(9)]}
    )
    coarse = Detector(level="higher-order").detect_frame(frame)
    found = profile(detector.detect_frame(frame), level="higher-order")
    assert pick(found)["estimate"] == pytest.approx(coarse[VALUE].mean(), abs=1e-4)
    assert "uncalibrated" not in said(found)


def test_the_example_finds_what_its_survey_was_made_to_show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["survey.py"])
    names = runpy.run_path(str(ROOT / "examples" / "survey.py"))
    for found in (names["found"], names["corrected"]):
        place = {"value": "Tradition", "group": "Country"}
        assert pick(found, "difference", **place)["high"] < 0
        assert pick(found, "adjusted difference", adjusted_for="age", **place)["adjusted_p"] > 0.05
    assert pick(names["found"], value="Tradition")["clusters"] <= 400
    assert "Tradition" in (tmp_path / "survey-report.html").read_text(encoding="utf-8")
