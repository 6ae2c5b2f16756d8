"""Uploads, the preview, and exports that come back."""

import json
import shutil
import zipfile
from collections import Counter

import pytest
from servers import started
from support import FAITH, GERMAN, NATURE, SAFETY, numbered_texts, write_csv
from workspace import Client

from axiolens.app.commands import quoted
from axiolens.detection.advice import recommend
from axiolens.models.folder import ModelFolder

INTERVIEW = f"Jane: What about nature and the climate?\nTom: {SAFETY}\nJane: Why?\nTom: {FAITH}\n"


def test_the_preview_names_the_languages_and_the_model_for_them(app, tmp_path):
    table = write_csv(tmp_path / "t.csv", ["text"], [[GERMAN]] * 30 + [[NATURE], ["-"]])
    seen = app.client.ask(f"{(study := app.client.add(table))}/preview", {})
    assert [tuple(language.values()) for language in seen["languages"]] == [
        ("German", 30, False),
        ("English", 1, True),
    ]
    assert seen["advice"]["model"] == "multilingual" and "this computer" in seen["advice"]["said"]
    assert 0 < seen["seconds"]["default"] < seen["seconds"]["accurate"]
    better = app.client.ask(f"{study}/preview", {"model": "multilingual"})
    assert better["advice"] is None and better["languages"][0]["read"]


@pytest.mark.parametrize(
    ("languages", "seconds", "model"),
    [
        ({"en": 500}, 2, "accurate"),
        ({"en": 100_000, "de": 9}, 300, None),
        ({"en": 5}, 0.1, None),
        ({"en": 200, "de": 20}, 1, "multilingual"),
        ({"en": 40, "fi": 300}, 1, None),
    ],
)
def test_which_model_is_recommended(languages, seconds, model):
    advice = recommend(ModelFolder.open("default"), Counter(languages), seconds)
    assert (advice and advice.model) == model


def test_the_command_gives_the_same_advice(cli, tmp_path):
    table = write_csv(tmp_path / "t.csv", ["text"], [[text] for text in numbered_texts(30)])
    said = cli("detect", table, "-o", tmp_path / "out.csv").err
    assert "Use --model accurate, which is right more often" in said and "this computer" in said


def test_the_preview_lists_the_speakers_and_the_interviewer_is_left_out(app, tmp_path):
    (file := tmp_path / "talk.txt").write_text(INTERVIEW)
    seen = app.client.ask(f"{(study := app.client.add(file))}/preview", {})
    assert [(one["name"], one["asks"]) for one in seen["speakers"]] == [("Tom", 0), ("Jane", 1)]
    assert seen["without_interviewer"] == 1
    app.client.score(study, interviewer=["", "Jane"], per="passage")
    assert app.client.ask(f"{study}/table")["statuses"]["interviewer"] == 2


def test_a_respondent_who_looks_like_a_footnote_can_be_scored(app, tmp_path):
    rows = [[SAFETY, 30], [FAITH, 41], [f"Note: {NATURE}", ""]]
    write_csv(file := tmp_path / "t.csv", ["text", "age"], rows)
    app.client.score(study := app.client.add(file), no_totals=True)
    assert app.client.ask(f"{study}/table")["statuses"] == {"ok": 3}
    assert "--no-totals" in app.client.ask(f"{study}/findings", {"asked": {}})["commands"][0]


def test_files_have_their_own_encodings_and_settings_outlast_other_files(app, tmp_path):
    client = app.client
    for name, encoding in (("a.csv", "cp1252"), ("b.csv", "utf-8"), ("c.csv", "utf-8")):
        (tmp_path / name).write_bytes(f'town,text\nZürich,"{NATURE}"\n'.encode(encoding))
    study = client.add(tmp_path / "a.csv", tmp_path / "b.csv")
    files, problem = map(client.ask(f"{study}/preview", {}).get, ("files", "problem"))
    assert [(file["name"], len(file["rows"])) for file in files] == [("a.csv", 0), ("b.csv", 1)]
    assert "With “Encoding: Western, Windows” the line reads 'Zürich" in problem["detail"]
    client.score(study, files={"a.csv": {"encoding": "cp1252"}}, missing=["-9"], per="passage")
    assert client.ask(f"{study}/table")["columns"][0]["entries"] == ["Zürich"]
    assert (
        "--encoding a.csv=cp1252" in client.ask(f"{study}/findings", {"asked": {}})["commands"][0]
    )

    copy = f"studies/{client.ask(f'{study}/copy', {})['id']}"
    client.add(tmp_path / "c.csv", study=copy)
    client.delete(f"{copy}/files", params={"name": "b.csv"})
    assert client.ask(copy)["setup"] == client.ask(study)["setup"]
    with pytest.raises(AssertionError, match="nothing was added"):
        client.add(tmp_path / "b.csv", tmp_path / "c.csv", study=copy)
    assert list(client.ask(copy)["files"]) == ["a.csv", "c.csv"]


def test_a_file_comes_in_pieces_and_a_wrong_upload_leaves_no_draft(app, table, tmp_path):
    client, content = app.client, table.read_bytes()
    before = client.ask("studies")
    (wrong := tmp_path / "photo.xlsx").write_bytes(b"no workbook")
    client.ask(f"{(draft := client.add(wrong))}/preview", {})
    query = {"name": "town.csv", "last": False}
    query["arrival"] = client.post("files", params=query, content=content[:99]).json()["id"]
    assert client.ask("studies") == before and client.add(table, study=draft) == draft
    query |= {"offset": 99, "last": True}
    key = client.post("files", params=query, content=content[99:]).json()["id"]
    assert (app.studies / key / "files/town.csv").read_bytes() == content
    assert not (app.studies / query["arrival"]).exists() and client.get(draft).status_code == 404


def test_an_export_opens_unpacked_or_zipped_again_and_damage_is_named(app, study, tmp_path):
    client = app.client
    client.ask(f"{study}/sample", {"size": 5})
    client.code(study, "Ana", [[]] * 2)
    folder = client.unpack(study, tmp_path / "out" / "town")

    def zipped():
        return tmp_path / shutil.make_archive(tmp_path / "again", "zip", tmp_path / "out")

    def coded(study):
        return client.ask(f"{study}/coding")["coders"][0]["coded"]

    assert coded(twin := client.add(zipped())) == 2
    assert (client.ask(study)["name"], client.ask(twin)["name"]) == ("town", "town (imported)")
    assert coded(client.add(*(p for p in folder.rglob("*") if p.is_file()), root=tmp_path)) == 2

    whole = zipped().read_bytes()
    at = zipfile.ZipFile(zipped()).getinfo("town/history.jsonl").header_offset + 90
    for content, cause in [
        (whole[:at] + b"xxxx" + whole[at + 4 :], "damaged in its file town/history.jsonl"),
        (whole[:-200], "damaged or incomplete"),
    ]:
        assert cause in client.post("files", params={"name": "a.zip"}, content=content).text

    (folder / "scored.parquet").write_bytes(b"PAR1 and no more")
    assert "scored.parquet is damaged" in client.ask(draft := client.add(zipped()))["error"]
    assert coded(client.score(draft)) == 2


def test_a_zip_of_texts_is_read_and_no_note_has_a_path(app, tmp_path):
    with zipfile.ZipFile(file := tmp_path / "texts.zip", "w") as archive:
        for name in ("a.txt", "b.txt", "photo.png"):
            archive.writestr(name, NATURE)
    said = json.dumps(app.client.ask(app.client.scored(file)))
    assert "Scored 2 of 2" in said and "photo.png" in said and str(app.temporary) not in said


def test_a_server_takes_its_own_exports_and_one_visitor_cannot_fill_it(tmp_path, table):
    limits = {"UPLOAD_BYTES": table.stat().st_size + 12_000}
    with (
        started(["serve", "--port", 0], tmp_path, **limits) as server,
        Client(server.url) as client,
    ):
        content = client.ask(f"{client.scored(table)}/export")
        assert len(content) > limits["UPLOAD_BYTES"]
        query = {"name": "town.zip", "arrival": ""}
        for at in range(0, len(content), 9000):
            query |= {"offset": at, "last": at + 9000 >= len(content)}
            reply = client.post("files", params=query, content=content[at : at + 9000])
            query["arrival"] = reply.raise_for_status().json()["id"]
        assert client.ask(f"studies/{query['arrival']}")["state"] == "scored"
        client.add(table), client.add(table)
        with pytest.raises(AssertionError, match="can have 4 studies"):
            client.add(table)
        with Client(server.url, "w" * 32) as other:
            other.add(table)


def test_commands_are_quoted_for_every_shell(monkeypatch):
    words = ["party!=Green", "share>=5%", "cost=5 $", "it's"]
    assert list(map(quoted, words)) == [f'"{word}"' for word in words]
    assert quoted("a=$HOME") == "'a=$HOME'"
    monkeypatch.setattr("sys.platform", "win32")
    assert quoted('a="b" & c') == r'^"a=\^"b\^" ^& c^"'
