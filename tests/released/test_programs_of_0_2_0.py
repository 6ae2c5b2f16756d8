"""The commands and programs that the docs of commit 60d35a7 added still run."""

import shlex
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from support import FAITH, NATURE, SAFETY, numbered_texts, read_csv, write_csv

import axiolens

NATURAL = "Universalism: nature"
FIGURES = """measure value group versus period estimate low high uncorrected effect_size p
adjusted_p rows clusters coded note adjusted_for se df"""
INTERVIEW = f"""Interviewer: What matters to you?
Ann: {NATURE}
Interviewer: And besides that?
Ann: {FAITH}
"""


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda command: cli(*shlex.split(command))


@pytest.fixture
def survey():
    texts = numbered_texts(120)
    rows = [
        ["ab"[i % 2], 20 + i, 1 + i % 5, 1 + i % 3 / 2, texts[i], texts[60 + i]] for i in range(60)
    ]
    return pd.DataFrame(rows, columns=["party", "age", "education", "weight", "hopes", "worries"])


def rows_of(measure):
    return [row for row in read_csv(Path("figures.csv")) if row["measure"] == measure]


def code(blank, name, disagrees=False):
    book = openpyxl.load_workbook(blank)
    header, *lines = book.worksheets[0].rows
    names = [cell.value for cell in header]
    for number, line in enumerate(lines):
        found = ("forests" in line[names.index("text")].value) != (disagrees and number == 0)
        line[names.index(NATURAL if found else "no value")].value = 1
    book.save(name)


def test_a_survey(run, survey):
    survey.to_excel("survey.xlsx", index=False)
    run("detect survey.xlsx --text-column hopes --text-column worries -o scored.xlsx")
    run("profile scored.xlsx --by party --weights weight -o report.html -o figures.csv")
    assert set(FIGURES.split()) <= rows_of("difference")[0].keys()
    assert (rows_of("prevalence")[0]["rows"], rows_of("prevalence")[0]["clusters"]) == ("120", "60")
    run('profile scored.xlsx --by party --where question=hopes --where "age>=30" -o figures.csv')
    assert rows_of("prevalence")[0]["rows"] == "50"
    run("profile scored.xlsx --by party --adjust age --adjust education -o figures.csv")
    assert "age; education" in {row["adjusted_for"] for row in rows_of("adjusted difference")}
    run("profile scored.xlsx --trend age --adjust education -o figures.csv")
    assert len({row["value"] for row in rows_of("slope")}) == 20


def test_two_coders(run, survey):
    survey.to_excel("survey.xlsx", index=False)
    run("detect survey.xlsx --text-column hopes --text-column worries -o scored.xlsx")
    run("sample scored.xlsx -n 40 --by party -o to-code.xlsx")
    code("to-code.xlsx", "anna.xlsx")
    code("to-code.xlsx", "ben.xlsx", disagrees=True)
    both = "profile scored.xlsx --coded anna.xlsx --coded ben.xlsx"
    run(f"{both} --disagreements settle.xlsx")
    book = openpyxl.load_workbook("settle.xlsx")
    (disputed,) = (cell for line in book.worksheets[0].rows for cell in line if cell.value == "?")
    disputed.value = 1
    book.save("settle.xlsx")
    run(f"{both} --coded settle.xlsx -o report.html -o figures.csv")
    assert rows_of("prevalence")[0]["coded"] == "40"
    agreement = {(r["value"], r["group"]): r["estimate"] for r in rows_of("coder agreement")}
    assert 0.9 < float(agreement[NATURAL, ""]) < 1


def test_a_study_from_python(run, survey):
    scored = axiolens.Detector().detect_frame(survey, text_column=["hopes", "worries"])
    found = axiolens.profile(scored, by="party", adjust=["age", "education"], weights="weight")
    assert isinstance(found.figures, pd.DataFrame) and set(FIGURES.split()) <= set(found.figures)
    assert found.notes and all(isinstance(note, str) for note in found.notes)
    assert NATURAL in found.to_html()
    assert len(axiolens.sample(scored, 40, by="party", output="to-code.xlsx")) == 40
    code("to-code.xlsx", "anna.xlsx")
    shutil.copy("anna.xlsx", "ben.xlsx")
    corrected = axiolens.profile(scored, by="party", coded=["anna.xlsx", "ben.xlsx"]).figures
    assert corrected["coded"].max() == 40


def test_spss_and_missing_answers(run):
    answers = pd.DataFrame({"q7": [NATURE, "-99"], "q8": ["not shown", SAFETY]})
    pyreadstat.write_sav(answers, "survey.sav")
    run("detect survey.sav --text-column q7 --text-column q8 -o scored.sav")
    assert list(pyreadstat.read_sav("scored.sav")[0]["question"]) == ["q7", "q8"] * 2
    write_csv(Path("survey.csv"), ["text"], [[NATURE], ["-99"], ["not shown"]])
    run('detect survey.csv --missing -99 --missing "not shown" -o scored.csv')
    assert [row["status"] for row in read_csv(Path("scored.csv"))] == ["ok", "missing", "missing"]
    detector = axiolens.Detector(missing=["-99"], score_non_answers=True)
    assert [detector.detect(text).status for text in ("-99", "don't know")] == ["missing", "ok"]


def test_interviews(run):
    Path("interviews").mkdir()
    for name in ("one", "two"):
        Path("interviews", f"{name}.txt").write_text(INTERVIEW)
    people = pd.DataFrame({"file": ["one.txt", "two.txt"], "town": ["Ayr", "Bath"]})
    people.to_excel("participants.xlsx", index=False)
    run("detect interviews/ --metadata participants.xlsx --per passage -o passages.csv")
    rows = [row for row in read_csv(Path("passages.csv")) if row["speaker"] == "Ann"]
    assert [row["town"] for row in rows] == ["Ayr", "Ayr", "Bath", "Bath"]
    run('profile passages.csv --where "speaker!=Interviewer" -o figures.csv')
    assert rows_of("prevalence")[0]["rows"] == "4"


def test_an_error_names_the_keyword_at_fault(survey):
    with pytest.raises(axiolens.AxiolensError) as caught:
        axiolens.Detector().detect_frame(survey, text_column=["hopes", "hopes"])
    assert caught.value.setting == "text_column"
