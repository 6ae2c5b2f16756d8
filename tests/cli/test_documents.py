import pickle

import pytest
from paper import OLD_OFFICE, SCAN, docx, lines, paragraphs, pdf
from support import FAITH, NATURE, SAFETY, read_csv, write_csv

from axiolens.jobs.job import Job, Settings
from axiolens.sources.documents import pdf as pdf_reader


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "talks").mkdir()
    return tmp_path / "talks"


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def test_every_format_scores_alike_and_no_file_stops_the_folder(cli, folder, tmp_path):
    readable = {
        "a.DOCX": docx(paragraphs(NATURE)),
        "a.html": f"<nav>{SAFETY}</nav><p>{NATURE}",
        "a.pdf": pdf(lines(NATURE[:28], NATURE[29:])),
        "a.srt": f"1\n00:00:00,000 --> 00:00:01,000\n{NATURE}",
        "a.txt": NATURE,
        "a.vtt": f"WEBVTT\n\n00:00.000 --> 00:01.000\n{NATURE}",
    }
    unread = {
        "b.doc": (OLD_OFFICE, "unreadable (format)"),
        "b.docx": (b"PK", "unreadable (damaged)"),
        "b.pdf": (pdf("", locked=True), "unreadable (password)"),
        "b.txt": (b"caf\xe9 au lait", "unreadable (encoding)"),
        "c.pdf": (pdf(SCAN), "scanned"),
    }
    fill(folder, readable | {name: content for name, (content, _) in unread.items()})
    fill(folder, dict.fromkeys(["talk.mp3", "a_files/ad.html", "~$a.docx", ".git/x.txt"], "x"))
    told = cli("detect", folder, "-o", tmp_path / "out.csv").err
    rows = read_csv(tmp_path / "out.csv")
    statuses = dict.fromkeys(readable, "ok") | {name: s for name, (_, s) in unread.items()}
    assert {row["file"]: row["status"] for row in rows} == statuses
    assert len({row["Universalism: nature"] for row in rows[: len(readable)]}) == 1
    assert all(name in told for name in [*unread, "talk.mp3", "ad.html", "--encoding"])
    assert "~$" not in told


def test_it_is_an_error_only_if_nothing_can_be_read(cli, folder):
    fill(folder, {"a.pdf": b"x", "b.doc": OLD_OFFICE})
    assert "a.pdf is damaged" in cli("detect", folder / "a.pdf", fails=True).error
    assert "None of the 2 documents" in cli("detect", folder, fails=True).error
    assert "None of the 2 documents" in cli("detect", *folder.iterdir(), fails=True).error
    fill(folder, {"c.txt": NATURE})
    assert "unreadable (damaged)" in cli("detect", *folder.iterdir()).out


def test_a_survey_beside_its_questionnaire_is_read_as_a_table(cli, folder):
    fill(folder, {"answers.csv": f"text\n{SAFETY}\n", "questions.pdf": pdf(lines(FAITH))})
    done = cli("detect", folder)
    assert SAFETY in done.out
    assert "left out 'questions.pdf'" in done.err


@pytest.mark.parametrize("one_by_one", [False, True])
def test_metadata_and_speakers_reach_each_passage(cli, folder, tmp_path, one_by_one):
    talk = paragraphs(f"Interviewer: {FAITH}", f"Ann: {NATURE}")
    fill(folder, {"Ann.docx": docx(talk), "bo.pdf": pdf(SCAN), "cy.txt": SAFETY})
    inputs = sorted(folder.iterdir()) if one_by_one else [folder]
    rows = [["bo", "Red", FAITH], ["ANN", "Green", SAFETY], ["dee", "Blue", NATURE]]
    about = write_csv(folder / "about.csv", ["file", "party", "text"], rows)
    out = tmp_path / "out.csv"
    told = cli("detect", *inputs, "--metadata", about, "--per", "passage", "-o", out).err
    assert [(r["party"], r["speaker"], r["text"], r["status"]) for r in read_csv(out)] == [
        ("Green", "Interviewer", FAITH, "interviewer"),
        ("Green", "Ann", NATURE, "ok"),
        ("Red", "", "", "scanned"),
        ("", "", SAFETY, "ok"),
    ]
    assert "'cy.txt'" in told
    assert "'dee'" in told
    assert "left out" not in told


def test_metadata_is_for_documents_and_is_never_replaced(cli, folder, tmp_path):
    fill(folder, {"a.txt": NATURE})
    about = write_csv(tmp_path / "about.csv", ["file", "party"], [["a", "Red"]])
    assert "is not one" in cli("detect", about, "--metadata", about, fails=True).error
    cli("detect", folder, "--metadata", about, "-o", about, "--force", fails=True)
    assert read_csv(about) == [{"file": "a", "party": "Red"}]


def test_a_job_parses_each_file_once_and_can_be_sent_to_another_process(folder, monkeypatch):
    fill(folder, {"a.pdf": pdf(lines(NATURE))})
    parsed, read_pdf = [], pdf_reader.read_pdf
    monkeypatch.setattr(pdf_reader, "read_pdf", lambda *a: parsed.append(a) or read_pdf(*a))
    inputs = Job([folder], Settings()).inputs
    assert [argument.premise for argument, _ in inputs.records()] == [NATURE]
    assert len(parsed) == 1
    assert [a.premise for a, _ in pickle.loads(pickle.dumps(inputs)).records()] == [NATURE]
