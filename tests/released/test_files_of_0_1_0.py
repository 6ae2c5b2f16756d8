"""What commit ea51d8c stored opens, whole. That commit wrote the tables and models in files/."""

import shutil
import tomllib
from pathlib import Path

import pytest
from support import read_csv, write_csv

from axiolens import Detector

FILES = Path(__file__).with_name("files")
NATURE = "Universalism: nature"


@pytest.fixture(autouse=True)
def among_the_files(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FILES, tmp_path / "files"))


def prevalences(path):
    rows = [row for row in read_csv(Path(path)) if row["measure"] == "prevalence"]
    return {(row["value"], row["group"]): float(row["estimate"]) for row in rows}


@pytest.mark.parametrize("with_sidecar", [True, False])
def test_a_scored_table_gives_the_figures_that_it_gave(cli, with_sidecar):
    if not with_sidecar:
        Path("scored.csv.axiolens.json").unlink()
    cli("profile", "scored.csv", "--by", "party", "-o", "now.csv")
    assert prevalences("now.csv") == pytest.approx(prevalences("figures.csv"), abs=1e-4)


def test_a_scored_workbook_gives_a_report(cli):
    cli("profile", "scored-4.xlsx", "--over", "year", "-o", "now.html", "-o", "now.csv")
    assert len({value for value, _ in prevalences("now.csv")}) == 4
    assert "Self-transcendence" in Path("now.html").read_text(encoding="utf-8")


def test_a_coded_sheet_corrects_its_table(cli):
    cli("profile", "scored.csv", "--coded", "coded.csv", "-o", "now.csv")
    support = {
        row["value"]: float(row["estimate"])
        for row in read_csv(Path("now.csv"))
        if row["measure"] == "agreement support"
    }
    assert support[NATURE] == sum(row[NATURE] == "1" for row in read_csv(Path("coded.csv")))


@pytest.mark.parametrize(
    ("folder", "scores"),
    [("model-int8", [0.02096, 1, 0.02135]), ("model-torch", [0.00149, 0.99986, 0.00254])],
)
def test_a_model_folder_scores_as_it_did(folder, scores):
    found = Detector(folder, any_language=True).detect("think about the forest now")
    expected = dict(zip(["Faith", "Nature", "Safety"], scores, strict=True))
    assert found.scores == pytest.approx(expected, abs=2e-3)


def test_a_recipe_keeps_every_setting():
    from axiolens.training.recipe import read_recipe

    read = read_recipe("recipe.toml").model_dump(mode="json", exclude_unset=True)
    assert read == tomllib.loads(Path("recipe.toml").read_text(encoding="utf-8"))


def test_a_taxonomy_keeps_every_value(cli):
    stored = tomllib.loads(Path("taxonomy.toml").read_text(encoding="utf-8"))["values"]
    shown = cli("values", "--taxonomy", "taxonomy.toml").out
    assert stored and all(value["name"] in shown for value in stored)


@pytest.mark.parametrize(
    "command",
    [
        "detect answers.csv -o scored.csv",
        "detect answers.csv -o scored-4.xlsx",
        "detect arguments.csv --layout run -o run.tsv",
        "profile scored.csv -o figures.csv",
        "profile scored.csv -o report.html",
        "sample scored.csv -n 5 -o blank.csv",
    ],
)
def test_a_script_can_be_run_again_over_its_outputs(cli, command):
    write_csv(Path("arguments.csv"), ["Argument ID", "Premise"], [["A2", "Keep us safe."]])
    output = Path(command.split()[-1])
    before = output.read_bytes()
    cli(*command.split())
    assert output.read_bytes() != before
