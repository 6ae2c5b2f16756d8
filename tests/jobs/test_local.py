import subprocess
import sys

import pytest
from filelock import FileLock
from support import NATURE, numbered_texts, write_csv

from axiolens.errors import InputError
from axiolens.jobs.job import Job, Settings
from axiolens.jobs.local import run_locally
from axiolens.models.onnx_scorer import OnnxScorer
from axiolens.models.scorer import NetworkScorer
from axiolens.progress import Reporter

FIRST_CHUNK = 64
KILLED_AT_THE_SECOND_CHUNK = """
import os, sys
from axiolens.cli import main
from axiolens.models.onnx_scorer import OnnxScorer
calls = iter([OnnxScorer.begin, lambda *_: os.kill(os.getpid(), 9)])
OnnxScorer.begin = lambda *arguments: next(calls)(*arguments)
main(sys.argv[1:])
"""
WITH_A_FULL_DISK = """
import resource, sys
from axiolens.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))
main(sys.argv[1:])
"""


def run(table, output, **settings):
    return run_locally(Job([table], Settings(**settings)), output, "csv", Reporter())


@pytest.fixture
def table(tmp_path):
    return write_csv(tmp_path / "in.csv", ["text"], [[text] for text in numbered_texts(200)])


def broken_off(code, table):
    output = table.with_name("out.csv")
    command = [sys.executable, "-c", code, "detect", table, "-o", output]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode and "Traceback" not in done.stderr
    assert not output.exists()
    return output


@pytest.mark.parametrize(
    "code", [KILLED_AT_THE_SECOND_CHUNK, WITH_A_FULL_DISK], ids=["kill", "disk"]
)
def test_a_broken_job_goes_on_and_equals_an_unbroken_one(table, tmp_path, code, monkeypatch):
    output = broken_off(code, table)
    scored, begin = [], NetworkScorer.begin
    monkeypatch.setattr(
        NetworkScorer, "begin", lambda self, texts: scored.extend(texts) or begin(self, texts)
    )
    run(table, output)
    assert 0 < len(scored) <= 200 - FIRST_CHUNK
    run(table, tmp_path / "whole.csv")
    assert output.read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert not list(tmp_path.glob("*.resume"))


@pytest.mark.parametrize("change", ["input", "options", "model"])
def test_a_change_is_noticed_and_never_mixed_in(table, tmp_path, tiny_model, capsys, change):
    output = broken_off(KILLED_AT_THE_SECOND_CHUNK, table)
    settings = {"options": {"level": "4"}, "model": {"model": str(tiny_model)}}.get(change, {})
    if change == "input":
        table.write_text(table.read_text().replace("police", "trees"))
    run(table, output, **settings)
    assert f"The {change} changed" in capsys.readouterr().err
    run(table, tmp_path / "whole.csv", **settings)
    assert output.read_bytes() == (tmp_path / "whole.csv").read_bytes()


def test_repeated_texts_are_scored_once(tmp_path, monkeypatch):
    seen, begin = [], OnnxScorer.begin
    monkeypatch.setattr(OnnxScorer, "begin", lambda s, batch: seen.extend(batch) or begin(s, batch))
    summary = run(write_csv(tmp_path / "in.csv", ["text"], [[NATURE]] * 500), tmp_path / "out.csv")
    assert (len(seen), summary.statuses["ok"]) == (1, 500)


def test_two_runs_cannot_write_one_output(table, tmp_path):
    with (
        FileLock(tmp_path / "out.csv.resume" / "lock"),
        pytest.raises(InputError, match="Another run"),
    ):
        run(table, tmp_path / "out.csv")
