"""What a job reads, and what it may replace."""

import json
import os
import zipfile
from dataclasses import asdict

import pandas as pd
import pyreadstat
import pytest
from pydantic import TypeAdapter
from support import FAITH, NATURE, SAFETY, numbered_texts, read_csv, write_csv

from axiolens.errors import InputError
from axiolens.jobs.inputs import Source
from axiolens.jobs.job import Job, Settings
from axiolens.jobs.output import Output
from axiolens.models.onnx_scorer import OnnxScorer
from axiolens.sources import isolation, spss_stata
from axiolens.sources.options import Description, ReadOptions


def texts(job):
    return [argument.premise for argument, _ in job.inputs.records()]


@pytest.fixture
def waves(tmp_path):
    (folder := tmp_path / "waves").mkdir()
    for name, encoding in (("one.csv", "cp1252"), ("two.csv", "utf-8")):
        (folder / name).write_text(f'town,text\nZürich,"{NATURE}"\n', encoding=encoding)
    return folder


def test_a_stored_description_is_obeyed_where_a_guess_would_differ(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text(f"Harbour survey\n\nid;why;how\n1;{SAFETY};Bus\n2;{FAITH};Tram\n")
    found = Job([path], Settings()).inputs.sources[0].options
    stored = TypeAdapter(Description).validate_json(json.dumps(asdict(found)))
    assert (stored, stored.skip_rows, stored.text_columns) == (found, 2, ("why",))
    path.write_text(f"id;text;x\n\nid;why;how\n1;Rent;{SAFETY}\n2;Work;{FAITH}\n")
    assert texts(Job([Source(path, "t", stored)], Settings())) == ["Rent", "Work"]


def test_each_file_has_its_own_encoding(cli, waves, tmp_path):
    def detect(*encodings, fails=False):
        options = [word for encoding in encodings for word in ("--encoding", encoding)]
        return cli("detect", waves, *options, "-o", tmp_path / "out.csv", fails=fails).error

    assert "--encoding one.csv=cp1252" in detect(fails=True)
    assert "--encoding two.csv=utf-8" in detect("cp1252", fails=True)
    assert "No input is called 'three.csv'" in detect("three.csv=cp1252", fails=True)
    for encodings in (["one.csv=cp1252"], ["cp1252", "t*.csv=utf-8"]):
        detect(*encodings)
        assert [row["town"] for row in read_csv(tmp_path / "out.csv")] == ["Zürich"] * 2


@pytest.mark.parametrize(
    "files",
    [
        {"export/a.csv": f"id,text\n1,{SAFETY}\n2,{FAITH}\n", "__MACOSX/export/._a.csv": "\0"},
        {"../a.txt": SAFETY, "talks\\b.txt": FAITH},
    ],
)
def test_a_zip_file_is_a_folder(tmp_path, files):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    (scratch := tmp_path / "scratch").mkdir()
    job = Job([tmp_path / "t.zip"], Settings(), "t.zip", scratch=scratch)
    assert texts(job) == [SAFETY, FAITH]
    assert job.inputs.scans[0].name.startswith("t.zip")


def test_a_slow_format_is_read_once(cli, tmp_path, monkeypatch):
    pyreadstat.write_sav(pd.DataFrame({"text": [SAFETY, FAITH]}), tmp_path / "in.sav")
    reads = []
    monkeypatch.setattr(spss_stata, "call_apart", lambda read, name: reads.append(name) or read())
    cli("detect", tmp_path / "in.sav", "-o", tmp_path / "out.csv")
    assert [row["text"] for row in read_csv(tmp_path / "out.csv")] == [SAFETY, FAITH]
    assert len(reads) == 1


@pytest.fixture
def meanwhile(monkeypatch):
    """Do something when the model is first called."""

    def plan(action):
        actions, begin = [action], OnnxScorer.begin
        monkeypatch.setattr(
            OnnxScorer, "begin", lambda *given: (actions and actions.pop()(), begin(*given))[1]
        )

    return plan


def test_an_input_that_is_saved_again_stops_the_run(cli, meanwhile, tmp_path):
    rows = [[text] for text in numbered_texts(70)]
    table = write_csv(tmp_path / "in.csv", ["text"], rows)
    meanwhile(lambda: write_csv(table, ["text"], rows[:30]))
    assert (
        "in.csv was changed" in cli("detect", table, "-o", tmp_path / "out.csv", fails=True).error
    )
    assert not (tmp_path / "out.csv").exists()


def test_a_file_that_appears_at_the_outputs_name_stays(cli, meanwhile, tmp_path):
    table, output = write_csv(tmp_path / "in.csv", ["text"], [[NATURE]]), tmp_path / "out.csv"
    meanwhile(lambda: output.write_text("id,mine\n1,2\n"))
    assert "not this command's own" in cli("detect", table, "-o", output, fails=True).error
    assert output.read_text() == "id,mine\n1,2\n"
    assert not (tmp_path / "out.csv.axiolens.json").exists()


def test_a_column_that_was_put_into_a_table_without_its_sidecar_stays(cli, tmp_path):
    table, output = write_csv(tmp_path / "in.csv", ["text"], [[NATURE]]), tmp_path / "out.csv"
    for _ in range(2):
        cli("detect", table, "-o", output)
        (tmp_path / "out.csv.axiolens.json").unlink()
    (row,) = read_csv(output)
    row = {"text": NATURE, "my code": "3"} | row
    write_csv(output, row, [row.values()])
    assert "--force" in cli("detect", table, "-o", output, fails=True).error


def test_an_isolated_job_opens_no_file_of_the_users_again(waves, tmp_path, monkeypatch):
    sources = [
        Source(waves / "one.csv", "one", ReadOptions(encoding="cp1252")),
        Source(waves / "two.csv", "two"),
    ]
    monkeypatch.setattr(Source, "inspect", None)
    assert texts(Job(sources, Settings(), scratch=tmp_path, isolate=True)) == [NATURE] * 2
    with pytest.raises(InputError, match="line 2") as caught:
        Job([waves / "one.csv"], Settings(), scratch=tmp_path, isolate=True)
    assert caught.value.setting == "encoding"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ((os._exit, 134), "failed"),
        ((int, "a private text"), "failed"),
        ((exec, "kept = b'x' * 400_000_000\nwhile True: pass"), "0.3 GB of memory"),
        ((exec, "while True: pass"), "2 seconds"),
    ],
)
def test_a_reader_that_crashes_or_runs_away_ends_alone(waves, monkeypatch, capfd, call, cause):
    monkeypatch.setattr(isolation, "MEMORY", 300_000_000)
    monkeypatch.setattr(isolation, "SECONDS", 2)
    with pytest.raises(InputError, match=cause):
        isolation.isolated(*call, files=[waves])
    assert list(isolation.read_isolated(waves / "two.csv").rows()) == [["Zürich", NATURE]]
    assert "private" not in capfd.readouterr().err


def test_a_zip_from_macos_keeps_its_names(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "t.zip", "w") as archive:
        entry = zipfile.ZipInfo("Zoe__.txt")
        entry.create_system = 3
        archive.writestr(entry, SAFETY)
    path.write_bytes(path.read_bytes().replace(b"Zoe__", "Zoe\u0308".encode()))
    table = Job([path], Settings(), scratch=tmp_path).inputs.sources[0].open().table
    assert list(table.rows()) == [["Zo\xeb.txt", SAFETY]]


def test_a_zip_is_refused_for_a_cluster_before_that_is_reached(tmp_path):
    zipfile.ZipFile(path := tmp_path / "t.zip", "w").close()
    Output(tmp_path / "shards", ray="local").check([path], Settings())
    with pytest.raises(InputError, match="a folder that they share"):
        Output(tmp_path / "shards", ray="auto").check([path], Settings())


def test_a_respondent_who_looks_like_a_footnote_can_be_scored(cli, tmp_path):
    rows = [[SAFETY, 30], [FAITH, 41], [f"Note: {NATURE}", ""]]
    write_csv(path := tmp_path / "t.csv", ["text", "age"], rows)
    assert "row 3 for a total" in cli("detect", path).err
    cli("detect", path, "--no-totals", "-o", tmp_path / "out.csv")
    assert [row["status"] for row in read_csv(tmp_path / "out.csv")] == ["ok"] * 3


@pytest.mark.parametrize("second", [[8, 9], [8]])
def test_missing_codes_follow_their_rows_unless_the_waves_disagree(cli, tmp_path, second):
    for name, ages, declared in (("a", [9, 30], [8, 9]), ("b", [8, 9], second)):
        frame = pd.DataFrame({"age": ages, "q1": [SAFETY, FAITH], "q2": [NATURE, "-9"]})
        ranges = {"age": declared, "q2": ["-9"]}
        pyreadstat.write_sav(frame, tmp_path / f"{name}.sav", missing_ranges=ranges)
    files, texts = sorted(tmp_path.glob("*.sav")), ["--text-column", "q1", "--text-column", "q2"]
    notes = cli("detect", *files, *texts, "-o", out := tmp_path / "out.sav").err
    ages = pyreadstat.read_sav(out, user_missing=True, output_format="dict")[0]["age"]
    assert ages[::2] == ages[1::2] == ([9, 30, 8, 9] if 9 in second else [None, 30, None, 9])
    assert "missing codes of " + ("'text'," if 9 in second else "'age', 'text',") in notes
