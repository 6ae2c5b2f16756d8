"""A value that is not there has no finding."""

import numpy as np
import pandas as pd
import pytest
from studied import NAMES, VALUE, as_released, pick, said, scored_frame, with_model
from support import ROOT

from axiolens import profile, sample
from axiolens.scored.released import released_model
from axiolens.study.noise import noise_levels
from axiolens.taxonomy import schwartz

ROWS = 2000
SIDE, LUCK = np.arange(ROWS) % 2, np.random.default_rng(3).random(ROWS)
TOPICAL = 0.02 + 0.01 * SIDE + 0.01 * LUCK
NOISE = {"higher-order": dict.fromkeys(NAMES, 0.06)}


def gap(found):
    return pick(found, "difference", group="0")


@pytest.mark.parametrize("centre", [False, True])
def test_a_gap_in_the_noise_gets_no_verdict(tmp_path, centre):
    path = with_model(scored_frame(ROWS, score=TOPICAL, g=SIDE), tmp_path, noise=NOISE)
    found = profile(path, by="g", trend="row", centre=centre)
    for row in (gap(found), pick(found, "slope")):
        assert (
            row["note"] == "hardly found here" and np.isnan(row[["p", "adjusted_p"]].tolist()).all()
        )
    assert f"Hardly found here: {VALUE}." in found.to_html()


@pytest.mark.parametrize(
    "score",
    [TOPICAL + 0.1 * SIDE, np.where(SIDE * (LUCK < 0.035), 0.9, 0.01)],
    ids=["one group's mean rises above it", "a few texts state it plainly"],
)
def test_a_value_that_rises_above_the_noise_is_tested(tmp_path, score):
    path = with_model(scored_frame(ROWS, score=score, g=SIDE), tmp_path, noise=NOISE)
    assert gap(profile(path, by="g"))["adjusted_p"] < 0.001


def test_a_coded_sample_shows_a_value_that_the_model_misses(tmp_path):
    path = with_model(scored_frame(ROWS, score=TOPICAL, g=SIDE), tmp_path, noise=NOISE)
    sheet = sample(path, 200).to_pandas()[["row", "text", "draw"]]
    sheet[VALUE] = (SIDE * (LUCK < 0.4))[sheet["row"] - 1]
    assert gap(profile(path, by="g", coded=sheet))["adjusted_p"] < 0.001


@pytest.mark.parametrize("stamp", ["default@944b7865", None])
def test_a_released_models_table_needs_no_sidecar(stamp):
    frame = scored_frame(ROWS, score=TOPICAL, g=SIDE)
    frame = frame.assign(model=stamp) if stamp else as_released(frame)
    assert gap(profile(frame, by="g"))["note"] == "hardly found here"


def test_an_unknown_models_noise_is_not_made_up():
    found = profile(scored_frame(ROWS, score=TOPICAL, g=SIDE), by="g")
    assert gap(found)["adjusted_p"] < 0.05 and "noise is not known" in said(found)


def test_the_noise_of_a_model_that_stored_none_is_bounded_closely_by_its_validation():
    random, level = np.random.default_rng(0), schwartz().level("higher-order")
    scores = random.beta([0.2, 0.5, 1, 0.1], [2, 2, 1.5, 1], (200_000, 4))
    gold, found = random.random(scores.shape) < scores, scores > 0.35
    hits = (gold & found).sum(0)
    columns = {
        "precision": hits / found.sum(0),
        "recall": hits / gold.sum(0),
        "support": gold.sum(0),
    }
    figures = {"arguments": len(gold), "per_value": pd.DataFrame(columns, NAMES).to_dict("index")}
    model = released_model("default").model_copy(update={"validation": {level.name: figures}})
    excess = noise_levels(model, level) / np.mean(scores, 0, where=~gold)
    assert ((excess > 1) & (excess < 1.25)).all()


def test_a_sidecar_of_the_first_release_gives_a_noise_level():
    found = profile(ROOT / "tests/released/files/scored.csv", by="party")
    assert pick(found, value="Face")["note"] == "hardly found here"
    assert pd.isna(pick(found, value="Universalism: nature")["note"])


def test_an_uncalibrated_model_gives_ranks_until_a_sample_corrects_it(tmp_path, cli):
    frame = scored_frame(ROWS, score=0.9 + 0.05 * SIDE + 0.01 * LUCK, g=SIDE)
    found = profile(path := with_model(frame, tmp_path, calibrated=False), by="g")
    assert "prevalence" not in found.figures["measure"].to_pylist()
    assert pick(found, "rank")["estimate"] == 1
    assert pick(found, "mean rank", group="1")["estimate"] == pytest.approx(0.75)
    assert gap(found)["estimate"] == pytest.approx(-0.5) and gap(found)["adjusted_p"] < 1e-6
    html = found.to_html()
    assert (
        "(75.0 against 25.0)" in html
        and "revalence" not in html
        and "rank 1" in cli("profile", path).out
    )
    sheet = sample(path, 200).to_pandas()[["row", "text", "draw"]]
    sheet[VALUE] = (LUCK < 0.06)[sheet["row"] - 1].astype(int)
    corrected = pick(profile(path, coded=sheet))
    assert corrected["low"] < 0.06 < corrected["high"] < 0.2
