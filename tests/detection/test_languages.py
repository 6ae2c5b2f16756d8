"""A model that reads several languages, by each way in."""

import json

import httpx
import pandas as pd
import pytest
from servers import started
from support import CHINESE, FINNISH, GERMAN, NATURE, read_csv, write_csv

import axiolens
from axiolens import Detector
from axiolens.models.folder import ModelFolder
from axiolens.scored.table import open_scored

TEXTS = [NATURE, GERMAN, CHINESE, FINNISH, "Weiß nicht", ""]
STATUSES = ["ok", "ok", "ok", "other language (fi)", "non-answer", "empty"]
CODES = ["en", "de", "zh", "fi", None, None]


@pytest.fixture
def table(tmp_path):
    return write_csv(tmp_path / "t.csv", ["id", "text"], enumerate(TEXTS))


def test_a_folder_that_names_no_languages_reads_english_and_names_none(detector):
    assert ModelFolder.open("default").manifest.languages == ("en",)
    assert [found.language for found in detector.detect_many([NATURE, GERMAN])] == [None, None]
    assert "language" not in detector.detect_frame(pd.DataFrame({"text": TEXTS}))


def test_the_command(cli, polyglot, table, tmp_path):
    said = cli("detect", table, "-m", polyglot, "--evidence", "words", "-o", tmp_path / "s.csv").err
    rows = read_csv(tmp_path / "s.csv")
    assert [row["status"] for row in rows] == STATUSES
    assert [row["language"] or None for row in rows] == CODES
    assert list(rows[0])[-5:] == ["evidence", "language", "words", "document", "model"]
    assert "1 in Finnish" in said and "English" not in said
    one = cli("detect", "--text", GERMAN, "-m", polyglot, "--json").out
    assert json.loads(one)["language"] == "de"
    assert "language" not in json.loads(cli("detect", "--text", NATURE, "--json").out)


def test_python_by_text_and_by_passage(polyglot, detector):
    polyglot = Detector(polyglot)
    assert [(f.status, f.language) for f in polyglot.detect_many(TEXTS)] == list(
        zip(STATUSES, CODES, strict=True)
    )
    assert polyglot.detect(NATURE).scores == detector.detect(NATURE).scores
    frame = pd.DataFrame(
        {"text": [f"{NATURE} {GERMAN} {GERMAN} {GERMAN} {FINNISH}"], "language": "?"}
    )
    assert polyglot.detect_frame(frame)["axiolens language"].tolist() == ["de"]
    passages = polyglot.detect_frame(frame, per="passage")
    assert passages["axiolens language"].tolist() == ["en", "de", "de", "de", "fi"]


def test_the_server(polyglot, tmp_path):
    with started(["serve", "--port", 0, "--model", polyglot], tmp_path) as server:
        reply = httpx.post(f"{server.url}/v1/detect/batch", json={"texts": TEXTS}, timeout=60)
    assert [result["status"] for result in reply.json()["results"]] == STATUSES
    assert [result.get("language") for result in reply.json()["results"]] == CODES


def test_the_column_is_ours_without_the_sidecar_and_a_users_own_is_not(cli, polyglot, table):
    ours, theirs = table.with_name("ours.csv"), table.with_name("theirs.csv")
    ours.write_text(cli("detect", table, "-m", polyglot).out, encoding="utf-8")
    assert "language" in open_scored(ours).layout.ours
    figures = axiolens.profile(ours, by="language").figures
    assert {"de", "en", "zh"} <= set(figures["group"].to_pylist())
    Detector().detect_frame(pd.read_csv(table)).assign(language="en").to_csv(theirs, index=False)
    assert "language" not in open_scored(theirs).layout.ours
    assert "--force" in cli("detect", table, "-o", theirs, fails=True).error
