"""A study that grows."""

import shlex
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from support import FAITH, NATURE, SAFETY, read_csv, write_csv

from axiolens.app.record import Setup
from axiolens.app.store import Store

CARES = "Self-transcendence"


def scored_rows(client, study, folder):
    found = client.ask(f"{study}/findings", {"asked": {}})
    file = folder / "rows.csv"
    file.write_bytes(client.ask(f"{study}/scored.csv", {"asked": {}, "stamp": found["stamp"]}))
    return read_csv(file)


def test_a_wave_has_its_own_file_name_encoding_and_questions_and_the_studys_settings(app, tmp_path):
    client, file = app.client, tmp_path / "answers.csv"
    first = [["Zürich", 1, NATURE], ["Bern", 2, "refused to say"], ["Bern", 3, FAITH]]
    study = client.scored(write_csv(file, ["town", "id", "why"], first), missing=["refused to say"])
    before = scored_rows(client, study, tmp_path)
    lines = [
        "Ort,id,q7,hope",
        f'Zürich,x,"{SAFETY}",refused to say',
        f'Bern,y,"{FAITH}","{NATURE}"',
    ]
    file.write_bytes("\n".join(lines).encode("cp1252"))

    wave = client.add(file, study=study)
    assert "Encoding" in client.ask(f"{wave}/preview", {})["problem"]["detail"]
    assert "Another wave" in client.refused(f"{wave}/wave", {"name": "wave 1"})
    client.ask(f"{wave}/wave", {"name": "May"})
    own = {"files": {file.name: {"encoding": "cp1252"}}, "text_column": ["q7", "hope"]}
    twice = own | {"renamed": {"q7": "why", "hope": "why"}}
    assert "Two text columns" in client.ask(f"{wave}/preview", twice)["problem"]["detail"]
    client.score(wave, **own, renamed={"q7": "why", "Ort": "town"}, per="passage")

    rows = scored_rows(client, study, tmp_path)
    assert [(r["wave"], r["town"], r["id"], r["question"], r["status"]) for r in rows] == [
        ("Wave 1", "Zürich", "1", "why", "ok"),
        ("Wave 1", "Bern", "2", "why", "missing"),
        ("Wave 1", "Bern", "3", "why", "ok"),
        ("May", "Zürich", "x", "why", "ok"),
        ("May", "Zürich", "x", "hope", "missing"),
        ("May", "Bern", "y", "why", "ok"),
        ("May", "Bern", "y", "hope", "ok"),
    ]
    assert [row["Tradition"] for row in rows[:3]] == [row["Tradition"] for row in before]
    assert rows[5]["text"] == FAITH and rows[5]["Tradition"] == rows[2]["Tradition"]
    (listed,) = (own for own in client.ask("studies") if study.endswith(own["id"]))
    assert (listed["texts"], listed["scored"]) == (7, 5)
    client.delete(wave)
    assert scored_rows(client, study, tmp_path) == before


def test_a_wave_may_be_another_sheet_of_the_same_workbook(app, tmp_path):
    with xlsxwriter.Workbook(book := tmp_path / "waves.xlsx") as workbook:
        workbook.add_worksheet("A").write_column(0, 0, ["answer", NATURE, FAITH])
        workbook.add_worksheet("B").write_column(0, 0, ["reply", SAFETY])
    client = app.client
    study = client.scored(book, sheet="A")
    wave = f"studies/{client.ask(f'{study}/waves', {})['id']}"
    client.score(wave, files={book.name: {"sheet": "B"}})
    rows = scored_rows(client, study, tmp_path)
    assert [row["answer"] for row in rows] == [NATURE, FAITH, SAFETY] and "question" not in rows[0]


def test_the_codes_stay_and_the_sample_grows_to_stand_for_both_waves(
    app, study, cli, tmp_path, monkeypatch
):
    client, asked = app.client, {"coded": True, "level": "higher-order"}
    client.ask(f"{study}/sample", {"size": 20, "level": "4"})
    client.code(study, "Ana", [[]] * 20)
    (sheet := tmp_path / "a.xlsx").write_bytes(
        client.ask(f"{study}/sheet", kind="coder", coder="Ana")
    )
    later = [[f"{NATURE} So say {i} more."] for i in range(30)]
    client.score(wave := client.add(write_csv(tmp_path / "b.csv", ["answer"], later), study=study))
    assert "already" in client.take_in(study, sheet, "Ana")["said"]
    assert "Draw and code more texts under “Coding”" in client.refused(
        f"{study}/findings", {"asked": asked}
    )
    client.ask(f"{study}/findings", {"asked": asked | {"where": ["wave=Wave 1"]}})

    assert client.ask(f"{study}/agreement")["tables"]
    overview = client.ask(f"{study}/coding")
    assert (overview["coders"][0]["coded"], overview["for_all_waves"]) == (20, 30)
    client.ask(f"{study}/sample", overview["draw"] | {"size": 30})
    client.code(study, "Ana", [[CARES]] * 5, first=21)
    assert "So say" in client.ask(f"{study}/code", coder="Ana", position=30)["text"]
    assert "sample has texts" in client.delete(wave).text
    found, figures = client.figures(study, asked, tmp_path)
    (cares,) = (r for r in read_csv(figures) if (r["measure"], r["value"]) == ("prevalence", CARES))
    assert float(cares["estimate"]) == pytest.approx(30 / 91, abs=0.06)  # 5 of 25 are coded so

    (export := tmp_path / "export.zip").write_bytes(client.ask(f"{study}/export"))
    on_screen = figures.read_bytes()
    assert client.figures(client.add(export), asked, tmp_path)[1].read_bytes() == on_screen
    monkeypatch.chdir(client.unpack(study, tmp_path / "export"))
    cli(*shlex.split(found["commands"][-1].replace("report.html", "figures.csv"))[1:])
    assert Path("figures.csv").read_bytes() == on_screen

    Store(app.studies).get(study.removeprefix("studies/")).change(setup=Setup(model="withdrawn"))
    assert client.ask(f"{study}/model") == {"installed": False}
    assert "no longer installed" in client.refused(f"{study}/waves", {})
    client.score(copy := f"studies/{client.ask(f'{study}/copy', {})['id']}")
    assert client.figures(copy, asked, tmp_path)[1].read_bytes() == on_screen


def test_spss_gets_its_missing_codes_back_unless_the_waves_disagree(app, tmp_path):
    def wave(name, side, trust, missing):
        texts = [f"{text} So says {name}." for text in (NATURE, FAITH, SAFETY)]
        frame = pd.DataFrame({"source": side, "trust": trust, "why": texts})
        ranges = {"source": [8, 9], "trust": [missing]}
        pyreadstat.write_sav(frame, path := tmp_path / f"{name}.sav", missing_ranges=ranges)
        return path

    def download(name, json=None):
        (path := tmp_path / "out.sav").write_bytes(client.ask(f"{study}/{name}.sav", json))
        cells, about = pyreadstat.read_sav(path, user_missing=True, output_format="dict")
        side = "source_yours" if name == "final" else "source"
        assert len(about.missing_ranges[side]) == 2
        return cells[side], cells["trust"], cells["row"]

    client, screen = app.client, {"asked": {}, "stamp": ""}
    study = client.scored(wave("Ann", [1, 9, 8], [-1, 2, 3], -1))
    assert download("scored", screen) == download("aggregate", screen)
    assert download("scored", screen)[:2] == ([1, 9, 8], [-1, 2, 3])
    assert download("scored", screen | {"asked": {"where": ["trust>2"]}})[0] == [8]
    client.ask(f"{study}/sample", {"size": 3, "level": "4"})
    client.code(study, "Ana", [[]] * 3)
    side, _, rows = download("final")
    assert dict(zip(rows, side, strict=True)) == {1: 1, 2: 9, 3: 8}

    client.score(client.add(wave("Bo", [9, 2, 2], [4, 99, 5], 99), study=study))
    assert download("scored", screen)[:2] == ([1, 9, 8, 9, 2, 2], [None, 2, 3, 4, None, 5])
