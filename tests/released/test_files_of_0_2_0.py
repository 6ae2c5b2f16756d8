"""What commit 60d35a7 stored opens, whole. That commit wrote everything in files/0.2.0/."""

import shutil
import tomllib
from pathlib import Path

import pytest
from support import read_csv

from axiolens import Detector

FILES = Path(__file__).with_name("files") / "0.2.0"
SHEETS = ["--coded", "anna.xlsx", "--coded", "ben.xlsx", "--coded", "settle.xlsx"]


@pytest.fixture(autouse=True)
def among_the_files(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FILES, tmp_path / "files"))


def figures(path, measure, column="estimate"):
    rows = [row for row in read_csv(Path(path)) if row["measure"] == measure and row[column]]
    assert rows
    return {(row["value"], row["group"]): float(row[column]) for row in rows}


@pytest.mark.parametrize("table", ["scored.csv", "scored.xlsx", "scored.sav"])
@pytest.mark.parametrize("with_sidecar", [True, False])
def test_a_survey_gives_the_figures_that_it_gave(cli, table, with_sidecar):
    if not with_sidecar:
        Path(f"{table}.axiolens.json").unlink()
    cli("profile", table, "--by", "party", "--weights", "weight", "-o", "now.csv")
    for measure in ("prevalence", "difference", "response rate"):
        then = figures("figures.csv", measure)
        assert figures("now.csv", measure) == pytest.approx(then, abs=1e-4)
    for column in ("rows", "clusters"):
        then = figures("figures.csv", "prevalence", column)
        assert figures("now.csv", "prevalence", column) == then


def test_passages_are_all_read(cli):
    cli("profile", "passages.parquet", "--by", "party", "-o", "now.csv")
    then = figures("passage-figures.csv", "prevalence", "rows")
    assert figures("now.csv", "prevalence", "rows") == then
    # That release gave a short passage as much weight as a long one.
    then = figures("passage-figures.csv", "prevalence")
    assert figures("now.csv", "prevalence") == pytest.approx(then, abs=0.03)


def test_coders_sheets_and_their_settlement_correct_a_table_as_they_did(cli):
    cli("profile", "scored.xlsx", *SHEETS, "-o", "now.csv")
    for measure in ("prevalence", "agreement support", "coder agreement"):
        then = figures("coded-figures.csv", measure)
        assert figures("now.csv", measure) == pytest.approx(then, abs=1e-4)


@pytest.mark.parametrize(
    ("folder", "scores"),
    [
        ("model-classifier", [0.01278, 1, 0.08144]),
        pytest.param("model-label-graph", [0.2192, 0.99997, 0.00014], id="label-graph-on-torch"),
        ("model-nli", [0.00021, 0.99964, 0.00022]),
    ],
)
def test_a_model_folder_scores_as_it_did(folder, scores):
    found = Detector(folder, any_language=True).detect("think about the forest now")
    expected = dict(zip(["Faith", "Nature", "Safety"], scores, strict=True))
    assert found.scores == pytest.approx(expected, abs=2e-3)
    assert list(found.values) == ["Nature"]


@pytest.mark.parametrize("name", sorted(file.name for file in (FILES / "recipes").iterdir()))
def test_a_copy_of_a_recipe_keeps_every_setting(name):
    from axiolens.training.recipe import read_recipe

    stored = tomllib.loads(Path("recipes", name).read_text(encoding="utf-8"))
    left_open = [] if "backbone" in stored else ['members=["one", "two"]']
    if "distil" in stored and "teachers" not in stored["distil"]:
        left_open.append("distil.teachers=accurate")
    read = read_recipe(f"recipes/{name}", left_open).model_dump(mode="json")
    for key, setting in stored.items():
        parts = setting.items() if isinstance(setting, dict) else [(None, setting)]
        for part, wanted in parts:
            assert (read[key][part] if part else read[key]) in (wanted, [wanted]), (key, part)


@pytest.mark.parametrize(
    "command",
    [
        "detect survey.csv --text-column hopes -o scored.csv",
        "detect survey.csv --text-column hopes -o scored.xlsx",
        "detect survey.csv --text-column hopes -o passages.parquet",
        "profile scored.csv -o figures.csv",
        "profile scored.csv -o report.html",
        "sample scored.xlsx -n 5 -o blank.xlsx",
    ],
)
def test_a_script_can_be_run_again_over_its_outputs(cli, command):
    output = Path(command.split()[-1])
    before = output.read_bytes()
    cli(*command.split())
    assert output.read_bytes() != before


def test_a_coders_sheet_is_not_replaced(cli):
    assert "--force" in cli("sample", "scored.xlsx", "-n", 5, "-o", "anna.xlsx", fails=True).error
    assert Path("anna.xlsx").read_bytes() == (FILES / "anna.xlsx").read_bytes()
