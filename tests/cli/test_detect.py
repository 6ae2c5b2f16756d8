import json
import re
import subprocess

import pyarrow.parquet as pq
import pytest
from support import AXIOLENS, GERMAN, NATURE, ROOT, SAFETY, read_csv, write_csv

from axiolens.models.folder import ModelFolder
from axiolens.sources.dispatch import read_table
from axiolens.sources.formats import WRITABLE

VALUE = "Universalism: nature"


@pytest.fixture
def table(tmp_path):
    rows = [["007", NATURE], ["008", ""], ["009", GERMAN], ["010", "=1+1"], ["011", NATURE]]
    return write_csv(tmp_path / "in.csv", ["id", "text"], rows)


def test_the_readme_shows_real_output(cli):
    readme, lines = (ROOT / "README.md").read_text(encoding="utf-8"), cli("detect", "--example").out
    score = r"(\d\.\d\d)"
    parts = re.split(score, lines)
    shown = re.search(score.join(map(re.escape, parts[::2])), readme)
    assert shown
    # A score's last digit may differ between processors.
    found = list(map(float, parts[1::2]))
    assert list(map(float, shown.groups())) == pytest.approx(found, abs=0.03)


def test_one_text(cli):
    assert VALUE in cli("detect", "--text", NATURE, "--evidence", "words").out
    assert json.loads(cli("detect", "--text", NATURE, "--json").out)["values"][0] == VALUE
    assert "--any-language" in cli("detect", "--text", GERMAN).out


def test_standard_input_is_a_text_a_line():
    done = subprocess.run(
        [*AXIOLENS, "detect", "--json"],
        input=f"{NATURE}\n\n{SAFETY}\n",
        capture_output=True,
        text=True,
    )
    assert [json.loads(line)["status"] for line in done.stdout.splitlines()] == [
        "ok",
        "empty",
        "ok",
    ]


@pytest.mark.parametrize("kind", WRITABLE)
def test_every_format_keeps_every_row(cli, detector, table, tmp_path, kind):
    said = cli("detect", table, "-o", tmp_path / f"out.{kind}").err
    out = read_table(tmp_path / f"out.{kind}")
    rows = list(out.rows())
    assert out.columns == [
        "id",
        "text",
        "row",
        "status",
        "values",
        *detector.thresholds,
        "opposed",
        "words",
        "document",
        "model",
    ]
    assert [row[0] for row in rows] == ["007", "008", "009", "010", "011"]
    assert [row[3] for row in rows] == ["ok", "empty", "not English (de)", "no words", "ok"]
    assert list(map(float, rows[0][5:-4])) == list(detector.detect(NATURE).scores.values())
    assert "Scored 2 of 5" in said and "1 not English (de)" in said
    sidecar = json.loads((tmp_path / f"out.{kind}.axiolens.json").read_text())
    assert (sidecar["format"], sidecar["model"]["hash"]) == (1, ModelFolder.open("default").hash)
    assert len(list(tmp_path.iterdir())) == 3


def test_parquet_scores_are_floats(cli, table, tmp_path):
    cli("detect", table, "-o", tmp_path / "out.parquet")
    assert pq.read_schema(tmp_path / "out.parquet").field(VALUE).type == "double"


def test_taken_names_get_a_prefix(cli, tmp_path):
    table = write_csv(tmp_path / "in.csv", ["text", "Status", "Face"], [[NATURE, "mine", "too"]])
    cli("detect", table, "-o", tmp_path / "out.csv")
    (row,) = read_csv(tmp_path / "out.csv")
    assert (row["Status"], row["Face"], row["axiolens status"]) == ("mine", "too", "ok")
    assert float(row["axiolens Face"]) < 0.5


def test_several_files_become_one_table(cli, table, tmp_path):
    (tmp_path / "more.jsonl").write_text(json.dumps({"Text": SAFETY, "age": 30}))
    cli("detect", table, tmp_path / "more.jsonl", "-o", tmp_path / "out.csv")
    last = read_csv(tmp_path / "out.csv")[-1]
    assert (last["text"], last["age"], last["row"], last["id"]) == (SAFETY, "30", "1", "")
    assert last["source"].endswith("more.jsonl")


def test_a_folder_of_tables_names_what_it_leaves_out(cli, table, tmp_path):
    (tmp_path / "old.rds").touch()
    assert "left out 'old.rds'" in cli("detect", tmp_path).err


def test_a_stance_of_another_kind_stops_only_those_who_ask_for_it(cli, tmp_path):
    table = write_csv(tmp_path / "t.csv", ["text", "conclusion", "stance"], [[NATURE, "b", "none"]])
    asked = cli("detect", table, "--stance-column", "stance", fails=True)
    assert '--conclusion-column ""' in asked.error
    assert VALUE in cli("detect", table).out.splitlines()[1]


def test_a_speech_by_passage(cli, data, detector, tmp_path):
    speech = data / "examples" / "sotu-2016-obama.txt"
    cli("detect", speech, "--per", "passage", "-o", tmp_path / "out.jsonl")
    rows = list(map(json.loads, (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()))
    text = speech.read_bytes().decode()
    assert all(text[row["start"] : row["end"]] == row["text"] for row in rows)
    words = [row["words"] for row in rows]
    mean = sum(row[VALUE] * count for row, count in zip(rows, words, strict=True)) / sum(words)
    assert mean == pytest.approx(detector.detect(text).scores[VALUE], abs=1e-4)


def test_the_default_model_reaches_its_cards_figure(cli, data, tmp_path):
    folder, run = data / "valueeval23", tmp_path / "run.tsv"
    cli("detect", folder / "arguments-validation.tsv", "--layout", "run", "-o", run)
    f1 = json.loads(cli("evaluate", run, folder / "labels-validation.tsv", "--json").out)["f1"]
    card = ModelFolder.open("default").manifest.validation["category"]["argument"]["f1"]
    assert f1 == pytest.approx(card, abs=0.015)


def test_a_2024_run_has_its_threshold_at_a_half(cli, detector, tmp_path):
    rows = [["EN_1", 1, NATURE], ["DE_1", 1, GERMAN], ["EN_1", 2, ""]]
    table = write_csv(tmp_path / "s.tsv", ["Text-ID", "Sentence-ID", "Text"], rows, delimiter="\t")
    cli("detect", table, "--layout", "run24", "-o", tmp_path / "run.tsv")
    run = read_csv(tmp_path / "run.tsv")
    names, ways = list(detector.thresholds)[:19], ("attained", "constrained")
    assert list(run[0]) == ["Text-ID", "Sentence-ID", *(f"{n} {w}" for n in names for w in ways)]
    assert all(cell for row in run for cell in row.values())
    found = {n for n in names if sum(float(run[0][f"{n} {way}"]) for way in ways) >= 0.5}
    assert found == set(detector.detect(NATURE).values) - {"Universalism: objectivity"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nowhere.csv"], "There is no file nowhere.csv"),
        (["in.csv", "--text-column", "txt"], "Did you mean 'text'"),
        (["in.csv", "-o", "out.doc"], "'.csv'"),
        (["in.csv", "-o", "in.csv"], "also an input"),
        ([".", "-o", "out.csv"], "a part of the input"),
        (["in.csv", "--layout", "run"], "no column 'Argument ID'"),
        (["in.csv", "--model", "best"], "There is no model 'best'"),
        (["stance.csv", "-o", "out.csv"], "row 2: The stance 'unsure'"),
    ],
)
def test_a_mistake_gets_one_message_and_no_output(cli, table, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    rows = [["a", "b", "against"], ["a", "b", "unsure"]]
    write_csv(tmp_path / "stance.csv", ["Premise", "Conclusion", "Stance"], rows)
    assert cause in cli("detect", *words, fails=True).error
    assert len(list(tmp_path.iterdir())) == 2


def test_values(cli, taxonomy_file):
    assert len(cli("values", "--level", "54").out.splitlines()) == 55
    assert "The forest." in cli("values", "--taxonomy", taxonomy_file).out
