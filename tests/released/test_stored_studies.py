"""A study that the app of commit 60d35a7 made. Its export holds the study's folder as it was."""

import zipfile

import openpyxl
import pytest
from support import ROOT, read_csv
from workspace import running_app

STORED = ROOT / "tests/released/files/study-format-1"
CARES, KEEPS = "Self-transcendence", "Conservation"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    studies = tmp_path_factory.mktemp("released") / "studies"
    zipfile.ZipFile(STORED / "export.zip").extractall(studies / ("a" * 12))
    with running_app(studies) as running:
        yield running


def prevalences(path):
    rows = (row for row in read_csv(path) if row["measure"] in ("prevalence", "coder agreement"))
    return {(r["measure"], r["value"], r["group"]): float(r["estimate"] or -9) for r in rows}


@pytest.mark.parametrize("exported", [False, True])
def test_a_study_opens_with_all_its_codes_and_their_meaning(app, tmp_path, exported):
    client = app.client
    study = client.add(STORED / "export.zip") if exported else f"studies/{'a' * 12}"
    overview = client.ask(f"{study}/coding")
    assert [(c["name"], c["coded"]) for c in overview["coders"]] == [
        ("Dr. Ana", 12),
        ("Ben", 6),
        ("Cy", 0),
    ]
    assert (overview["disputed"], overview["directions"]) == (4, False)
    assert client.ask(f"{study}/disputes")[0]["settled"] == {KEEPS: "no"}

    asked = client.ask(study)["asked"]
    screen = {"asked": asked, "stamp": client.ask(f"{study}/findings", {"asked": asked})["stamp"]}
    (figures := tmp_path / "figures.csv").write_bytes(client.ask(f"{study}/figures.csv", screen))
    assert prevalences(figures) == pytest.approx(prevalences(STORED / "figures.csv"), abs=1e-5)

    sheet = zipfile.ZipFile(STORED / "export.zip").extract("coding/Ben.xlsx", tmp_path)
    assert "already" in client.take_in(study, tmp_path / "coding/Ben.xlsx", "Ben")["said"]
    client.ask(f"{study}/sample", overview["draw"] | {"size": 20})
    client.code(study, "Cy", [[CARES]])
    (tmp_path / "now.xlsx").write_bytes(client.ask(f"{study}/sheet", kind="blank"))
    then, now = (
        [(row[0], row[-1]) for row in openpyxl.load_workbook(book)["texts"].values]
        for book in (sheet, tmp_path / "now.xlsx")
    )
    assert now[:15] == then and len(now) == 21
