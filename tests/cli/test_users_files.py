"""Nothing of the user's is lost, left behind or run as a formula."""

import codecs
import csv
import io
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import psutil
import pytest
import tiny
from support import AXIOLENS, NATURE, numbered_texts, read_csv, unavailable, write_csv

from axiolens.files import atomic_folder

RUN = ["detect", "arguments.csv", "--layout", "run"]
WRITERS = {
    "detect": ["detect", "raw.csv"],
    "run": RUN,
    "profile": ["profile", "scored.csv"],
    "sample": ["sample", "scored.csv", "-n", 3],
}


@pytest.fixture
def study(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = list(enumerate(numbered_texts(6)))
    write_csv(Path("raw.csv"), ["id", "text"], rows)
    write_csv(Path("arguments.csv"), ["Argument ID", "Premise"], rows)
    cli("detect", "raw.csv", "-o", "scored.csv")


def add_column(path):
    rows = [{**row, "my code": 1} for row in read_csv(path)]
    write_csv(path, list(rows[0]), [row.values() for row in rows])


@pytest.mark.parametrize("command", WRITERS.values(), ids=WRITERS)
def test_another_file_is_replaced_only_by_force(cli, study, command):
    mine = write_csv(Path("mine.csv"), ["id", "answer"], [[1, NATURE]])
    before = mine.read_bytes()
    assert "--force" in cli(*command, "-o", mine, fails=True).error
    assert mine.read_bytes() == before
    cli(*command, "-o", mine, "--force")
    assert mine.read_bytes() != before


@pytest.mark.parametrize("command", WRITERS.values(), ids=WRITERS)
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_own_output_is_replaced_and_keeps_its_permissions(cli, study, command, name):
    cli(*command, "-o", name)
    for path in (written := list(Path().glob("out.*"))):
        path.chmod(0o600)
    cli(*command, "-o", name)
    assert {path.stat().st_mode & 0o777 for path in written} == {0o600}


@pytest.mark.parametrize("command", WRITERS.values(), ids=WRITERS)
def test_own_output_that_a_user_has_added_to_is_kept(cli, study, command):
    cli(*command, "-o", "out.csv")
    add_column(Path("out.csv"))
    assert "--force" in cli(*command, "-o", "out.csv", fails=True).error


def test_a_scored_table_without_its_sidecar_is_known_by_its_columns(cli, study):
    Path("bare.csv").write_text(cli("detect", "raw.csv", "--per", "passage").out, encoding="utf-8")
    shutil.copy("bare.csv", "edited.csv")
    add_column(Path("edited.csv"))
    cli("detect", "raw.csv", "-o", "bare.csv")
    assert "--force" in cli("detect", "raw.csv", "-o", "edited.csv", fails=True).error


def test_a_coded_sheet_survives_every_command(cli, study):
    cli(*WRITERS["sample"], "-o", "sheet.csv")
    rows = read_csv(Path("sheet.csv"))
    rows[-1]["Tradition"] = 1
    before = write_csv(Path("sheet.csv"), list(rows[0]), [r.values() for r in rows]).read_bytes()
    for command in WRITERS.values():
        cli(*command, "-o", "sheet.csv", fails=True)
    assert Path("sheet.csv").read_bytes() == before


def test_a_report_replaces_a_report_but_no_other_page(cli, study):
    for _ in range(2):
        cli("profile", "scored.csv", "-o", "report.html")
    Path("report.html").write_text("<!doctype html><title>Values in my thesis</title>")
    assert "--force" in cli("profile", "scored.csv", "-o", "report.html", fails=True).error
    assert "my thesis" in Path("report.html").read_text()


def test_a_run_does_not_replace_gold_labels(cli, study):
    cli(*RUN, "-o", "run.tsv")
    Path("run.tsv").rename("labels-validation.tsv")
    assert "--force" in cli(*RUN, "-o", "labels-validation.tsv", fails=True).error


def test_not_even_force_replaces_an_input(cli, study):
    assert "an input" in cli("detect", "raw.csv", "-o", "raw.csv", "--force", fails=True).error


def test_download_keeps_a_file_that_the_user_has_changed(cli, tmp_path):
    (tmp_path / "labels-training.tsv").write_text("my corrections")
    said = cli("download", "-o", tmp_path, "--source", "http://127.0.0.1:1", fails=True)
    assert "--force" in said.error


@pytest.mark.parametrize("name", ["notes.txt", "job.json", "shards"])
def test_a_users_own_resume_folder_is_left_alone(cli, study, name):
    (mine := Path("out.csv.resume", name)).parent.mkdir()
    mine.write_text("{}")
    assert "in the way" in cli("detect", "raw.csv", "-o", "out.csv", fails=True).error
    assert mine.exists()


def test_an_option_of_one_value_cannot_be_given_twice(cli, study):
    said = cli("detect", "raw.csv", "-o", "a.csv", "--output=b.csv", fails=True)
    assert "takes one value" in said.err and not list(Path().glob("[ab].csv"))
    cli("profile", "scored.csv", "-q", "-q", "-o", "a.csv", "-o", "b.csv")


def test_files_for_people_have_a_byte_order_mark(cli, study):
    marked = {}
    for name, command in WRITERS.items():
        cli(*command, "-o", f"{name}.tsv")
        marked[name] = Path(f"{name}.tsv").read_bytes().startswith(codecs.BOM_UTF8)
    assert marked == {"detect": True, "run": False, "profile": True, "sample": True}
    cli("detect", "raw.csv", "-o", "out.jsonl")
    assert Path("out.jsonl").read_bytes()[:1] == b"{"
    assert cli("detect", "raw.csv").out.startswith("id,")


def test_no_formula_runs_in_libreoffice_whichever_separator_it_assumes(cli, tmp_path):
    if not (office := shutil.which("soffice")):
        unavailable("needs LibreOffice on the PATH")
    texts = ["no;=1+1;really", "tab\t=2+2\t", "=3+3", "a,=4+4,", "one\n=5+5\ntwo", 'so;"=6+6;']
    raw = write_csv(tmp_path / "raw.csv", ["id", "text"], enumerate(texts))
    cli("detect", raw, "--text-column", "text", "-o", tmp_path / "out.csv")
    cli("detect", raw, "--text-column", "text", "-o", tmp_path / "tabs.tsv")
    for separator in ",;\t":
        folder = tmp_path / str(ord(separator))
        reading = f"--infilter=Text - txt - csv (StarCalc):{ord(separator)},34,76"
        options = [f"-env:UserInstallation={(tmp_path / 'office').as_uri()}", "--headless", reading]
        files = [raw, tmp_path / "out.csv", tmp_path / "tabs.tsv"]
        convert = ["--convert-to", "xlsx", "--outdir", folder]
        subprocess.run([office, *options, *convert, *files], check=True, capture_output=True)
        formulas = {
            path.stem: any(
                c.data_type == "f" for row in openpyxl.load_workbook(path).active for c in row
            )
            for path in folder.glob("*.xlsx")
        }
        assert formulas == {"raw": True, "out": False, "tabs": False}


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_text_in_the_temporary_folder(tmp_path, number):
    command, environment = [*AXIOLENS, "detect"], os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment) as running:
        running.stdin.write(NATURE.encode() * 5000)
        while not any(path.stat().st_size for path in tmp_path.glob("*/*")):
            assert running.poll() is None
            time.sleep(0.02)
        running.send_signal(number)
        running.communicate()  # closes the pipe, in case the signal came just before a read
        assert running.returncode == 128 + number
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["r.xlsx", "r.csv", "r.parquet", "r.html"])
def test_a_full_disk_gets_one_line(study, tmp_path, name):
    """The output's disk is full, while the temporary folder has room."""
    (tmp_path / "small").mkdir()
    fill = "mount -t tmpfs -o size=4k none small && head -c 4096 /dev/zero > small/full"
    if subprocess.run(["unshare", "-rm", "sh", "-c", fill], capture_output=True).returncode:
        unavailable("needs a mount namespace")
    command = [*AXIOLENS, "profile", "scored.csv", "-q", "-o", f"small/{name}"]
    script = f'{fill} && "$@"; ls -A small'
    done = subprocess.run(
        ["unshare", "-rm", "sh", "-c", script, "sh", *command], capture_output=True, text=True
    )
    assert "No space left" in done.stderr and len(done.stderr.splitlines()) == 1, done.stderr
    assert done.stdout == "full\n"


@pytest.fixture
def windows_rules(monkeypatch):
    """Windows deletes and renames no open file, and renames nothing onto a folder."""

    def strict(call, renames):
        def checked(*paths, **options):
            folder = options.get("dir_fd")
            base = Path(f"/proc/self/fd/{folder}").resolve() if folder else Path()
            paths_meant = [(base / os.fsdecode(path)).resolve() for path in paths]
            held = [Path(file.path) for file in psutil.Process().open_files()]
            for path in paths_meant:
                assert not any(file.is_relative_to(path) for file in held), f"{path} is open"
            assert not (renames and paths_meant[1].is_dir()), f"{paths[1]} is a folder"
            return call(*paths, **options)

        return checked

    for name in ("unlink", "rename", "replace"):
        monkeypatch.setattr(os, name, strict(getattr(os, name), name != "unlink"))


@pytest.mark.parametrize("fails", [False, True])
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_standard_input_under_the_rules_of_windows(
    cli, tmp_path, windows_rules, monkeypatch, fails, name
):
    csv.writer(table := io.StringIO()).writerows([["text"], *[[NATURE]] * 500])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(table.getvalue().encode())))
    options = ["--input-format", "csv", "--text-column", "wrong" if fails else "text"]
    cli("detect", "-", *options, "-o", tmp_path / name, fails=fails)
    assert (tmp_path / name).exists() != fails


def test_training_into_a_folder_takes_only_what_it_made(tmp_path, bert, labelled, windows_rules):
    (output := tmp_path / "mine").mkdir(0o700)
    (notes := tmp_path / "mine.checkpoint" / "notes.txt").parent.mkdir()
    notes.write_text("mine")
    for seed in (1, 2):
        tiny.train(bert, labelled, output, {"training.epochs": 1, "seed": seed})
    assert '"seed": 2' in (output / "axiolens.json").read_text(encoding="utf-8")
    assert list(notes.parent.iterdir()) == [notes]
    assert output.stat().st_mode & 0o777 == 0o700
    with pytest.raises(ValueError, match="also an input"):
        tiny.train(output, labelled, output)
    notes.rename(output / "notes.txt")
    with pytest.raises(ValueError, match=r"'notes.txt'.*force"):
        tiny.train(bert, labelled, output)


def test_a_folder_that_is_written_into_keeps_the_users_files(tmp_path):
    (output := tmp_path / "out").mkdir()
    for name in ("mine", "earlier", "again"):
        (output / name).write_text("old")
    with atomic_folder(output, ["earlier"]) as draft:
        (draft / "again").write_text("new")
    assert {path.name: path.read_text() for path in output.iterdir()} == {
        "mine": "old",
        "again": "new",
    }
    assert list(tmp_path.iterdir()) == [output]
