"""What a finding is about: its phrases, its questions, its columns and its direction."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from studied import NAMES, VALUE, pick, said, scored_frame, with_model

from axiolens import AxiolensError, aggregate, profile, sample
from axiolens.scored.sidecar import sidecar_path
from axiolens.study import outcomes
from axiolens.study.phrases import phrases_in

ROWS = np.arange(800)
LUCK = np.random.default_rng(2).random(800)


def test_phrases_set_each_groups_texts_with_the_value_apart(cli, tmp_path):
    town, has = ROWS % 2, np.where(ROWS % 2, 0.6, 0.2) > LUCK
    about = np.where(has, np.where(town, "the night buses", "our parish church"), "dull weather")
    frame = scored_frame(800, score=0.1 + 0.8 * has, place=np.where(town, "Town", "Country"))
    frame["text"] = "We all care about " + pd.Series(about) + ", says " + frame["text"]
    found = profile(frame, by="place")
    phrases = found.figures.query("measure == 'key phrase'")
    assert dict(zip(phrases["group"], phrases["phrase"], strict=True)) == {
        "Country": "parish church",
        "Town": "night buses",
    }
    assert len(phrases) == 2 and (phrases["estimate"] > 2).all()
    folded = (
        found.to_html().partition("<bdi>night buses</bdi></summary>")[2].partition("</details>")[0]
    )
    assert folded.count("the night buses, says") == 3 and "place: Town; row " in folded
    frame.to_csv(path := tmp_path / "scored.csv", index=False)
    assert "Typical of Town: night buses" in cli("profile", path, "--by", "place").out


def test_a_slope_has_the_phrases_of_its_ends():
    age, has = 20 + ROWS % 60, 0.2 + ROWS % 60 / 100 > LUCK
    frame = scored_frame(800, score=0.1 + 0.8 * has, age=age)
    frame["text"] = pd.Series(np.where(age > 50, "Our parish, ", "Our festival, ")) + frame["text"]
    phrases = profile(frame, trend="age").figures.query("measure == 'key phrase'")
    assert phrases[["group", "phrase"]].to_numpy().tolist() == [
        ["higher age", "parish"],
        ["lower age", "festival"],
    ]


def test_a_long_texts_phrases_come_from_its_evidence_and_lead_there():
    side, filler = ROWS[:40] % 2, "And so it goes on. " * 100
    frame = scored_frame(40, score=0.6 + 0.3 * side + 0.05 * LUCK[:40], words=500, g=side)
    aside, point = np.where(side, "Taxes. ", "Roads. "), np.where(side, "Old hymns", "New flags")
    frame["text"] = pd.Series(aside) + filler + point + ". " + frame["text"]
    start = len(filler) + 7
    found = profile(frame.assign(evidence=f'{{"{VALUE}": [[{start}, {start + 9}]]}}'), by="g")
    assert found.figures["phrase"].dropna().tolist() == ["new flags", "old hymns"]
    assert "… Old hymns" in found.to_html().partition("<bdi>old hymns</bdi>")[2][:200]


def test_a_phrase_stays_within_its_clause_and_has_no_function_word_at_its_ends():
    assert phrases_in("The cost of living, isn\u2019t it 2 high?") == {
        "cost",
        "living",
        "cost of living",
        "high",
    }
    assert "环 境" in phrases_in("保护环境。")


def test_the_question_that_carries_a_difference_is_named():
    person, worries = ROWS // 2, ROWS % 2
    score = 0.1 + 0.3 * worries + 0.2 * worries * (person % 2) + 0.2 * LUCK
    frame = scored_frame(
        800, score=score, g=person % 2, question=np.where(worries, "worries", "hopes")
    )
    found = profile(frame.assign(row=person, document=[f"{0:012x}-{p}" for p in person]), by="g")
    gaps = found.figures.query("measure == 'difference in a question'").set_index("question")
    assert gaps["estimate"].to_dict() == pytest.approx({"hopes": 0, "worries": -0.2}, abs=0.015)
    for name, column in [("question", "question"), ("group", "g")]:
        expected = smf.ols(f"{VALUE} ~ C({column})", frame).fit().rsquared
        assert pick(found, f"variance by {name}")["estimate"] == pytest.approx(expected, rel=1e-4)
    assert "It shows in 1 of 2 questions: “worries” (+" in found.to_html()


@pytest.mark.parametrize("extra", [0, 0.1])
def test_two_columns_give_each_ones_effect_and_their_interaction_ahead_of_the_pairs(extra):
    random = np.random.default_rng(0)
    party = random.choice(["a", "b"], 800)
    sex = np.where(random.random(800) < np.where(party == "a", 0.8, 0.3), "f", "m")
    score = 0.3 + (0.2 + extra * (party == "a")) * (sex == "f") + random.normal(0, 0.1, 800)
    frame = scored_frame(800, score=score, party=party, sex=sex)
    found = profile(frame, by=["party", "sex"])
    own = pick(found, "adjusted difference", group="a", adjusted_for="sex")
    additive = smf.ols(f"{VALUE} ~ party + sex", frame).fit()
    assert own["estimate"] == pytest.approx(-additive.params["party[T.b]"], rel=1e-4)
    both = pick(found, "interaction", group="a minus b", versus="f minus m")
    crossed = smf.ols(f"{VALUE} ~ party * sex", frame).fit(cov_type="HC2")
    term = "party[T.b]:sex[T.m]"
    assert both[["estimate", "se"]].tolist() == pytest.approx(
        [crossed.params[term], crossed.bse[term]], rel=1e-4
    )
    assert (own["adjusted_p"] < 0.05) == (both["adjusted_p"] < 0.05) == bool(extra)
    html = found.to_html()
    titles = [
        "by party, within",
        "by sex, within",
        "change with sex?",
        "Differences by party and sex",
    ]
    assert list(map(html.index, titles)) == sorted(map(html.index, titles))


def test_an_interaction_of_many_groups_is_one_test_that_survives_an_empty_cell():
    party, age = ROWS % 7, ROWS % 3
    score = 0.3 + 0.3 * (party == 5) * (age == 2) + 0.2 * LUCK
    frame = scored_frame(800, score=score, party=party, age=age).query("party + age > 0")
    tests = profile(frame, by=["party", "age"]).figures.query("measure == 'interaction'")
    assert tests["value"].tolist() == NAMES
    ((value, group),) = tests.query("adjusted_p < 0.05")[["value", "group"]].to_numpy()
    assert (value, group) == (VALUE, "5 minus all others")


@pytest.fixture(scope="module")
def directed():
    """Both groups appeal alike. One sees the value threatened, and the other also opposes it."""
    side, appeals = ROWS % 2, LUCK < 0.4
    opposes = ~appeals & (LUCK > 0.8) & (side == 0)
    frame = scored_frame(800, score=0.05 + 0.9 * appeals, g=side)
    added = {"opposed": np.where(opposes, VALUE, "")}
    for direction, own in [("threatened", 0.9 * appeals * side), ("opposed", 0.9 * opposes)]:
        added |= {f"{direction}: {n}": own if n == VALUE else 0.01 * LUCK for n in NAMES}
    after = ["words", "document", "model"]
    return pd.concat([frame.drop(columns=after), pd.DataFrame(added), frame[after]], axis=1)


@pytest.mark.parametrize(
    ("direction", "gap", "meaning"),
    [
        (None, 0, "Opposing a value does not count"),
        ("upheld", 0.36, "that serves the value"),
        ("threatened", -0.36, "see a value as threatened"),
        ("opposed", 0.18, "oppose a value"),
    ],
)
def test_a_direction_is_studied_by_itself(directed, direction, gap, meaning):
    found = profile(directed, by="g", direction=direction)
    row = pick(found, "difference", group="0")
    assert row["estimate"] == pytest.approx(gap, abs=0.06) and (row["adjusted_p"] < 0.05) == bool(
        gap
    )
    assert row["direction"] == (direction or "appeal") and meaning in found.to_html()


@pytest.mark.parametrize(
    ("direction", "title"),
    [(None, "of each"), ("upheld", "of upholding each"), ("opposed", "of opposition to each")],
)
def test_a_charts_title_names_the_direction(directed, direction, title):
    assert f"Mean score {title} value" in profile(directed, direction=direction).to_html()


def test_the_report_says_what_is_opposed_and_what_is_threatened(directed):
    found = profile(directed)
    for way in ("threatened", "opposed"):
        share = pick(found, "direction", direction=way)["estimate"]
        assert share == pytest.approx(directed[f"{way}: {VALUE}"].mean(), rel=1e-4)
    html = found.to_html()
    assert f"most often oppose {VALUE} (" in html and f"as threatened: {VALUE} (" in html
    noisy = directed.assign(opposed="", **{f"opposed: {VALUE}": 0.03})
    assert "No value is opposed in enough" in profile(noisy).to_html()
    listed = directed[[name for name in directed if ": " not in name]]
    share = pick(profile(listed), "direction", direction="opposed")["estimate"]
    assert share == pytest.approx((directed["opposed"] == VALUE).mean())
    with pytest.raises(AxiolensError, match="again with directions=True"):
        profile(listed, direction="opposed")


@pytest.mark.parametrize("direction", ["upheld", "threatened", "opposed"])
def test_what_is_threatened_does_not_depend_on_the_direction_studied(
    directed, direction, monkeypatch
):
    monkeypatch.setattr(outcomes, "noise_levels", lambda _, level: np.full(len(level.names), 0.05))
    only_threatened = directed.assign(
        opposed="", **{f"opposed: {VALUE}": 0.0, f"threatened: {VALUE}": directed[VALUE]}
    )
    html = profile(only_threatened, direction=direction).to_html()
    assert f"Most often seen as threatened: {VALUE} (" in html
    assert f"Hardly found here as {direction}: " in html


def test_a_value_that_is_hardly_found_as_opposed_is_not_named_as_opposed(directed, monkeypatch):
    monkeypatch.setattr(outcomes, "noise_levels", lambda _, level: np.full(len(level.names), 0.1))
    few = np.arange(len(directed)) % 25 == 0
    faint = {"opposed": np.where(few, VALUE, ""), f"opposed: {VALUE}": np.where(few, 0.52, 0.01)}
    html = profile(directed.assign(**faint), direction="opposed").to_html()
    assert "No value is opposed in enough" in html and "most often oppose" not in html


def test_a_models_figures_for_values_do_not_pass_for_those_of_a_direction(directed, tmp_path):
    path = with_model(directed, tmp_path, directions=True)
    sidecar = json.loads(sidecar_path(path).read_bytes())
    sidecar["columns"] |= {name: name for name in directed if name.startswith(("opp", "threat"))}
    sidecar_path(path).write_text(json.dumps(sidecar))
    caveat = "not how well it tells upheld, threatened and opposed apart"
    assert profile(path, direction="opposed").to_html().count(caveat) == 2  # also in the methods
    assert caveat not in profile(with_model(scored_frame(50), tmp_path)).to_html()


def test_sample_asks_for_the_marks_that_its_sheet_will_be_read_for(directed, cli, tmp_path):
    directed.to_csv(scored := tmp_path / "scored.csv", index=False)
    told = cli("sample", scored, "-n", "20", "-o", tmp_path / "sheet.csv").err
    assert "appeals to, -1 under each that it opposes" in told
    (codebook := tmp_path / "codebook.csv").write_text("name,description\nCost,Rent\nTrust,Lies\n")
    told = cli("sample", scored, "-n", "20", "--codebook", codebook, "-o", tmp_path / "own.csv").err
    assert "draws on, or under 'no value'" in told


def test_tables_and_sheets_of_earlier_releases_keep_their_meaning(directed):
    old = profile(scored_frame(50))
    assert pick(old)["direction"] == "appeal or opposition" and "Attacking a" in old.to_html()
    with pytest.raises(AxiolensError, match="by a model that tells directions apart"):
        profile(scored_frame(50), direction="opposed")
    sheet = sample(directed, 200)[["row", "text", "draw"]]
    rows = directed.iloc[sheet["row"] - 1]
    sheet[VALUE] = ((rows[VALUE] > 0.5).astype(int) - (rows["opposed"] == VALUE)).to_numpy()
    opposed = pick(profile(directed, coded=sheet, direction="opposed"))
    assert opposed["estimate"] == pytest.approx((directed["opposed"] == VALUE).mean(), abs=0.02)
    earlier = profile(
        directed, coded=sheet.drop(columns="draw").assign(**{VALUE: sheet[VALUE].abs()})
    )
    assert (
        pick(earlier)["direction"] == "appeal or opposition" and "Attacking a" in earlier.to_html()
    )
    assert "how it was drawn" not in said(earlier)


@pytest.mark.parametrize("with_sidecar", [True, False])
def test_a_directed_models_table_is_read_back(directed_model, cli, tmp_path, with_sidecar):
    texts, scored = directed_model.with_name("directed.csv"), tmp_path / "scored.csv"
    pd.read_csv(texts)[["text"]].to_csv(texts := tmp_path / "texts.csv")
    cli("detect", texts, "-m", directed_model, "--any-language", "--directions", "-o", scored)
    if not with_sidecar:
        scored.with_name("scored.csv.axiolens.json").unlink()
    table, means = pd.read_csv(scored), aggregate(scored).to_pandas()
    figures = (
        profile(scored, direction="opposed").figures.to_pandas().query("measure == 'prevalence'")
    )
    names = [f"opposed: {value}" for value in figures["value"]]
    assert names == [name for name in table if name.startswith("opposed: ")]
    assert figures["estimate"].tolist() == pytest.approx(table[names].mean().tolist(), rel=1e-4)
    assert means[names].equals(table[names]) and "opposed" not in means
