"""The commands and programs in the docs of commit ea51d8c still run.

The long commands, which are only parsed here, include those of commit 60d35a7.
"""

import io
import json
import pickle
import shlex
import shutil
import sys
from operator import attrgetter
from pathlib import Path

import openpyxl
import pytest
import typer
from support import FAITH, NATURE, ROOT, SAFETY, numbered_texts, read_csv, write_csv

from axiolens.cli import app

SCORING = """
detect --example
detect --text "We owe our children a living planet." --evidence words
detect --text "It keeps us safe." --conclusion "We should fund the police" --stance "in favor of"
detect answers.xlsx -o scored.xlsx
detect answers.xlsx --sheet Wave2 -o scored.xlsx
profile scored.xlsx --by party -o report.html
detect speeches/ --per passage -o passages.parquet
detect --json
values --level basic
"""
STUDY = """
detect sotu-2000-2021.csv --per passage -o passages.csv
profile passages.csv --by party --over year -o report.html -o figures.csv
profile passages.csv --by party --cluster name -o report.html
sample passages.csv -n 30 -o to-code.xlsx
"""
TRAINING = """
train classifier --data data -o my-model
train own-labels --data coded.xlsx -o my-own-model
train own-corpus --data data -o student --set distil.texts=my-corpus.csv
train label-graph --data data -o graph --set training.epochs=1
train zero-shot --taxonomy examples/own-values.toml -o my-values
tune classifier --data data -o search --trials 10
train own-labels --data coded.xlsx --set data.extra=llm-labels.csv -o my-model
train label-graph --data data -o graph --set distil.teachers=accurate --set distil.limit=9000
train label-graph-paper --data data -o graph --set training.select=last --set training.batch_size=8
train multilingual --data data -o m --set distil.teachers=accurate --set distil.translations=t.tsv
"""
# These need a network or minutes, and the tests of their own packages run them on small inputs.
OTHERS = """
download -o data
download --model accurate -o accurate-offline
app
serve
detect corpus/ --ray local -o shards
detect /shared/corpus/ --ray HEAD:6379 -o /shared/shards
profile shards --by country -o report.html
detect answers.csv --model my-values -o scored.csv
"""


def commands(script):
    return [shlex.split(line) for line in script.strip().splitlines()]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_scoring(cli, monkeypatch):
    book = openpyxl.Workbook()
    book.active.title = "Wave2"
    for row in [["party", "text"], *zip("ab" * 6, numbered_texts(12), strict=True)]:
        book.active.append(row)
    book.save("answers.xlsx")
    Path("speeches").mkdir()
    Path("speeches/one.txt").write_text(" ".join(numbered_texts(15)))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(NATURE.encode())))
    printed = [cli(*words).out for words in commands(SCORING)]
    assert "Universalism: nature" in printed[1] and "Security: societal" in printed[2]
    assert json.loads(printed[-2])["status"] == "ok"
    assert all(Path(name).stat().st_size for name in ("report.html", "passages.parquet"))


def test_a_study(cli):
    texts = numbered_texts(120)
    rows = [[2000 + i, "ABCD"[i % 4], "xy"[i % 2], " ".join(texts[i::8])] for i in range(8)]
    write_csv(Path("sotu-2000-2021.csv"), ["year", "name", "party", "text"], rows)
    for words in commands(STUDY):
        cli(*words)
    assert {"row", "status", "values", "start", "end"} <= read_csv(Path("passages.csv"))[0].keys()
    documented = "measure value group versus period estimate low high uncorrected effect_size p"
    documented += " adjusted_p rows clusters coded note"
    assert set(documented.split()) <= read_csv(Path("figures.csv"))[0].keys()
    book = openpyxl.load_workbook("to-code.xlsx")
    header, *lines = book.worksheets[0].rows
    column = [cell.value for cell in header].index("Tradition")
    for line in lines:
        line[column].value = 1
    book.save("to-code.xlsx")
    cli(*shlex.split("profile passages.csv --by party --coded to-code.xlsx -o report.html"))


def test_a_run_and_its_evaluation(cli, data):
    Path("data").mkdir()
    for name in ("arguments-validation.tsv", "labels-validation.tsv"):
        lines = (data / "valueeval23" / name).read_bytes().splitlines(keepends=True)
        Path("data", name).write_bytes(b"".join(lines[::20]))
    shutil.copytree(ROOT / "src/axiolens/models/shipped/default", "my-model")
    detect = "detect data/arguments-validation.tsv --model my-model --layout run -o run.tsv"
    cli(*detect.split())
    assert "Official F1: 0." in cli("evaluate", "run.tsv", "data/labels-validation.tsv").out


@pytest.mark.parametrize("words", commands(TRAINING) + commands(OTHERS), ids=" ".join)
def test_a_long_command_is_still_understood(words):
    from axiolens.training.recipe import read_recipe

    command = typer.main.get_command(app).commands[words[0]]
    given = command.make_context(words[0], words[1:]).params
    if "recipe" in given:
        recipe = read_recipe(given["recipe"], given["overrides"] or ())
        for override in given["overrides"] or ():
            key, wanted = override.split("=")
            assert wanted in str(attrgetter(key)(recipe))


def test_python():
    import pandas

    from axiolens import Argument, AxiolensError, Detector

    detector = Detector()
    found = detector.detect("We owe our children a living planet.", evidence="words")
    assert found.status == "ok" and detector.calibrated
    assert found.scores[found.values[0]] == max(found.scores.values())
    span = found.evidence[found.values[0]][0]
    assert "We owe our children a living planet."[span.start : span.end] == span.text
    assert span.weight > 0
    argument = Argument("It keeps us safe.", "We should fund the police", "in favor of")
    societal = [
        detector.detect(x).scores["Security: societal"] for x in (argument, argument.premise)
    ]
    assert societal[0] > max(0.5, societal[1])  # the conclusion was read
    assert [f.status for f in detector.detect_many(iter([NATURE, ""]))] == ["ok", "empty"]
    frame = pandas.DataFrame({"text": [NATURE, SAFETY]}, index=[7, 3])
    assert list(detector.detect_frame(frame).index) == [7, 3]
    basic = Detector("default", level="basic", any_language=True, threads=4)
    assert len(pickle.loads(pickle.dumps(basic)).detect(FAITH).scores) == 10
    with pytest.raises(AxiolensError):
        Detector("path/to/model")


def test_the_adapters():
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    from axiolens.integrations.pyvalues import AxiolensClassifier
    from axiolens.integrations.sklearn import ValueTransformer

    pipeline = make_pipeline(ValueTransformer(fill_value=0), LogisticRegression())
    assert list(pipeline.fit([NATURE, SAFETY], [0, 1]).predict([SAFETY])) == [1]
    found = AxiolensClassifier().classify_for_refined_values("We owe our children a living planet.")
    assert found.universalism_nature > 0.5 > found.hedonism
