"""From a sample of unscored texts to corrected findings, where no text measures what it taught."""

import random

import numpy as np
import pandas as pd
import pytest
import tiny
from scipy import sparse
from support import GERMAN, read_csv, write_csv

import axiolens
from axiolens import AxiolensError
from axiolens.stats.refitting import Refit

NAMES = list(tiny.CUES)
CODEBOOK = pd.DataFrame({"name": NAMES, "description": list(tiny.CUES.values())})


@pytest.fixture(scope="module")
def answers():
    chance = random.Random(0)
    words = [chance.choices([*tiny.FILLER, *tiny.CUES.values()], k=9) for _ in range(600)]
    return pd.DataFrame({"party": ["a", "b"] * 300, "text": map(" ".join, words)})


def marked(sheet, rule=lambda text, name: tiny.CUES[name] in text):
    marks = {name: [int(rule(text, name)) for text in sheet["text"]] for name in NAMES}
    return sheet.assign(**marks, **{"no value": 1 - np.max(list(marks.values()), 0)})


def figure(findings, measure):
    return findings.figures.query("measure == @measure").estimate.to_numpy()


def test_an_unscored_input_gives_the_rows_that_its_scored_table_gives(cli, tmp_path):
    rows = [[f"We need {n} more trees.", "" if n % 3 else "don't know"] for n in range(20)]
    rows[4][1] = "Our old customs must be kept."
    raw, scored = write_csv(tmp_path / "raw.csv", ["q1", "q2"], rows), tmp_path / "scored.csv"
    questions = ["--text-column", "q1", "--text-column", "q2"]
    cli("detect", raw, *questions, "-o", scored)
    cli("sample", raw, *questions, "-n", 21, "-o", tmp_path / "a.csv")
    cli("sample", scored, "-n", 21, "-o", tmp_path / "b.csv")
    assert read_csv(tmp_path / "a.csv") == read_csv(tmp_path / "b.csv")


def test_a_codebooks_sheet_has_its_categories_and_texts_in_any_language(cli, tmp_path):
    raw = write_csv(tmp_path / "raw.csv", ["text"], [[GERMAN], ["The rent is too high."]])
    book = write_csv(tmp_path / "book.csv", ["name", "examples"], [["Cost", "Rent; Bills"]])
    cli("sample", raw, "--codebook", book, "-n", 2, "-o", tmp_path / "sheet.xlsx")
    sheet, guide = pd.read_excel(tmp_path / "sheet.xlsx", None, engine="openpyxl").values()
    assert list(sheet) == ["row", "text", "Cost", "no value", "draw"]
    assert "Rent\nBills" in guide.to_numpy() and "A topic" not in guide.to_string()
    ran = cli("learn", "--coded", tmp_path / "sheet.xlsx", "-o", tmp_path / "m", fails=True)
    assert "not coded yet" in ran.error


def test_one_random_sample_teaches_and_corrects(tmp_path, bert, answers):
    luck = random.Random(1)
    sheet = marked(axiolens.sample(answers, 80, codebook=CODEBOOK), lambda *_: luck.random() < 0.4)
    detector = axiolens.learn(codebook=CODEBOOK, coded=sheet, encoder=bert, output=tmp_path / "m")
    scored = detector.detect_frame(answers)
    found = axiolens.profile(scored, coded=sheet)
    assert "cross-validation" in " ".join(found.notes) and "Zrnic" in found.to_html()

    # The codes are noise. The model has learnt some of it by heart, which must not count as skill.
    card = axiolens.Detector(tmp_path / "m")._folder.manifest.validation["value"]["premise"]
    held_out = [card["per_value"][name]["f1"] for name in NAMES]
    assert figure(found, "agreement f1") == pytest.approx(held_out, abs=1e-3)
    swapped = dict(zip(NAMES, NAMES[::-1], strict=True))
    moved = axiolens.profile(scored[[swapped.get(name, name) for name in scored]], coded=sheet)
    assert figure(moved, "prevalence") == pytest.approx(figure(found, "prevalence")[::-1])
    errors = found.figures.query("measure == 'prevalence'").se
    assert (errors > 0.9 * sheet[NAMES].sem().to_numpy()).all()
    assert not {*axiolens.sample(scored, 500).row} & {*sheet.row}


def test_texts_of_a_training_table_are_neither_drawn_nor_measured(tmp_path, bert, answers):
    money = pd.DataFrame({"party": "a", "text": ["forest"] * 30})
    answers = pd.concat([answers, money], ignore_index=True)
    first = marked(axiolens.sample(answers, 200, codebook=CODEBOOK))
    table = first[["text", *NAMES]]
    scored = axiolens.learn(coded=table, encoder=bert, output=tmp_path / "m").detect_frame(answers)
    with pytest.raises(AxiolensError, match=r"has learnt from .* Draw a new sample"):
        axiolens.profile(scored, coded=first)
    with pytest.raises(AxiolensError, match="has learnt from all but"):
        axiolens.sample(scored, 500)

    second = marked(axiolens.sample(scored, 150, by="party", seed=2))
    assert {*second.text} & {*first.text} == {"forest"}  # which many people gave
    assert axiolens.profile(scored, coded=second).figures.coded.max() == 150
    both = marked(axiolens.sample(answers, 300, codebook=CODEBOOK))
    assert "neither measure nor correct" in " ".join(axiolens.profile(scored, coded=both).notes)


def test_a_refit_learns_a_word_that_the_model_misses(tmp_path, answers):
    scored = axiolens.Detector(any_language=True).detect_frame(answers)
    sheet = axiolens.sample(scored, 150)
    sheet["Face"] = sheet.text.str.contains("town").astype(int)
    sheet["no value"] = 1 - sheet["Face"]
    found = axiolens.profile(scored, coded=sheet)
    face = found.figures.query("measure == 'prevalence' and value == 'Face'").iloc[0]
    assert face.se < 0.8 * sheet.Face.sem() and "kernel ridge" in found.to_html()
    assert face.low < answers.text.str.contains("town").mean() < face.high
    assert face.uncorrected == pytest.approx(scored.Face.mean(), abs=1e-5)


def test_a_refit_never_sees_a_rows_own_code():
    random = np.random.default_rng(0)
    scores, codes = random.random((50, 2)), random.integers(2, size=(50, 2)).astype(float)
    words = sparse.csr_array((random.random((50, 40)) < 0.1) / 2)
    refit = Refit.of(scores, words, codes, np.ones(50))
    codes[7] = 1 - codes[7]
    other = Refit.of(scores, words, codes, np.ones(50))
    assert other.left_out[7] == pytest.approx(refit.left_out[7])
    assert other.left_out[8] != pytest.approx(refit.left_out[8])
    assert np.abs(refit.predict(scores, words) - refit.left_out).mean() < 0.1
