"""From a user's file to a finding, through formats that change what they hold."""

import openpyxl
import pytest
from support import numbered_texts, read_csv, write_csv


@pytest.fixture
def manifestos(tmp_path):
    rows = [[("200106", "201005")[i % 2], text] for i, text in enumerate(numbered_texts(8))]
    return write_csv(tmp_path / "t.csv", ["date", "text"], rows)


@pytest.mark.parametrize("kind", ["sav", "dta"])
def test_a_scored_spss_or_stata_file_is_profiled_without_its_sidecar(cli, manifestos, kind):
    out, figures = manifestos.with_name(f"out.{kind}"), manifestos.with_name("figures.csv")
    cli("detect", manifestos, "-o", out)
    out.with_name(f"{out.name}.axiolens.json").unlink()
    cli("profile", out, "--over", "date", "--period", "year", "-o", figures)
    nature = [row for row in read_csv(figures) if row["value"] == "Universalism: nature"]
    assert {row["period"] for row in nature} - {""} == {"2001", "2010"}


def test_a_profile_says_that_filtered_rows_count(cli, manifestos):
    cli("detect", manifestos, "-o", out := manifestos.with_name("out.xlsx"))
    book = openpyxl.load_workbook(out)
    book.active.row_dimensions.group(2, 4, hidden=True)
    book.save(out)
    assert "3 hidden rows count too" in cli("profile", out).err
