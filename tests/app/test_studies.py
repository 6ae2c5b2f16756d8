"""What the screens ask of the server, without a browser."""

import json
import shlex
import shutil
import stat
from pathlib import Path

import httpx
import pytest
from servers import started, until
from support import CHINESE, FAITH, FINNISH, GERMAN, NATURE, SAFETY, read_csv, write_csv
from workspace import MARKUP, Client

from axiolens.app.record import Asked, Record, Setup, State, load
from axiolens.app.store import Store
from axiolens.app.wording import CONTROLS
from axiolens.models.folder import ModelFolder
from axiolens.models.store import bytes_to_fetch
from axiolens.study import ProfileOptions

CARES, KEEPS = "Self-transcendence", "Conservation"


def figures(client, study, asked):
    found = client.ask(f"{study}/findings", {"asked": asked})
    return found, client.ask(f"{study}/figures.csv", {"asked": asked, "stamp": found["stamp"]})


def test_every_option_of_a_profile_can_be_asked_and_has_a_label():
    assert set(Asked.model_fields) == {*ProfileOptions.__dataclass_fields__, "coded"}
    assert {*Asked.model_fields, *Setup.model_fields} <= {*CONTROLS, "files", "renamed"}


def test_the_commands_repeat_the_study_from_its_export(app, study, cli, tmp_path, monkeypatch):
    client = app.client
    client.ask(f"{study}/sample", {"size": 30, "seed": 5, "by": ["party"], "level": "4"})
    client.code(study, "Dr. Ana", [[CARES], [KEEPS], []] * 10)
    client.code(study, "Ben", [[CARES], [CARES], [KEEPS]] * 3)
    client.ask(f"{study}/disputes", {"text": 2, "value": KEEPS, "mark": "no"})
    asked = {"where": ["age>=22"], "by": ["party"], "adjust": ["age"], "over": "year"}
    asked |= {"weights": "wt", "coded": True, "level": "higher-order", "precision": 3}
    found, on_screen = figures(client, study, asked)

    monkeypatch.chdir(client.unpack(study, tmp_path / "export"))
    Path("scored.parquet").unlink()
    for line in found["commands"]:
        cli(*shlex.split(line.replace("report.html", "figures.csv"))[1:])
    assert Path("figures.csv").read_bytes() == on_screen

    (export := tmp_path / "again.zip").write_bytes(client.ask(f"{study}/export"))
    assert figures(client, client.add(export), asked)[1] == on_screen
    client.code(study, "Ben", [[]])
    stale = {"asked": asked, "stamp": found["stamp"]}
    assert "has changed" in client.refused(f"{study}/report.html", stale)


def test_every_download_is_of_its_kind(app, study):
    asked = {"by": ["party"], "trend": "age", "over": "year"}
    found, _ = figures(app.client, study, asked)
    starts = {"scored.xlsx": b"PK", "scored.sav": b"$FL2", "figures.sav": b"$FL2"}
    starts |= {f"chart-{chart['name']}.svg": b"<svg" for chart in found["charts"]}
    for file, start in (starts | {"chart-groups.pdf": b"%PDF"}).items():
        content = app.client.ask(f"{study}/{file}", {"asked": asked, "stamp": found["stamp"]})
        assert content.startswith(start), file


def test_the_scored_table_has_the_level_on_screen(app, study, cli, tmp_path):
    asked = {"by": ["party"], "level": "higher-order", "where": ["age>=30"]}
    found, on_screen = figures(app.client, study, asked)
    (scored := tmp_path / "scored.csv").write_bytes(
        app.client.ask(f"{study}/scored.csv", {"asked": asked, "stamp": found["stamp"]})
    )
    rows = read_csv(scored)
    assert "Face" not in rows[0] and rows[-1]["values"].startswith(CARES)
    assert {"opposed", f"opposed: {CARES}", f"threatened: {CARES}"} <= set(rows[0])
    cli("profile", scored, "--by", "party", "-o", again := tmp_path / "again.csv")
    (shown := tmp_path / "shown.csv").write_bytes(on_screen)
    ours, theirs = ([float(r["estimate"]) for r in read_csv(file)] for file in (shown, again))
    assert ours == pytest.approx(theirs, abs=1e-4)


def test_a_study_in_several_languages(polyglot, tmp_path):
    long = CHINESE * 80 + "家庭最重要。" + CHINESE * 80
    table = write_csv(tmp_path / "t.csv", ["text"], [[NATURE], [GERMAN], [long], [FINNISH]])
    words = ["serve", "--port", 0, "--model", polyglot]
    with started(words, tmp_path) as server, Client(server.url) as client:
        study = client.scored(table)
        found = client.ask(f"{study}/findings", {"asked": {"by": ["language"]}})
        assert "The groups differ in language" in json.dumps(found)
        assert "language" in [column["name"] for column in client.ask(f"{study}/table")["columns"]]
        assert "家庭" in client.ask(f"{study}/texts", {"words": "家庭"})["texts"][0]["text"]
        assert "values" in client.ask("text", {"text": GERMAN})
        assert "Finnish" in client.ask("text", {"text": FINNISH})["unscored"]


def test_texts_are_those_behind_the_figure(app, study):
    def texts(**search):
        return app.client.ask(f"{study}/texts", search)

    nature = {"value": "Universalism: nature"}
    assert (texts()["count"], texts()["pages"], len(texts(page=3)["texts"])) == (63, 3, 13)
    assert texts(**nature)["count"] == 31
    assert texts(**nature, groups={"party": MARKUP})["count"] == 6
    assert texts(status="not English (de)")["texts"][0]["place"] == "row 62"
    assert texts(words="POLICE crime")["count"] == 30
    either = {"where": ["year=2020", "year=2021"], "over": "year"}
    assert texts(asked=either, groups={"year": "2021"})["count"] == 20
    assert texts(asked=either, period="2021")["count"] == 20
    for order, reverse in [("highest", True), ("lowest", False)]:
        scores = [t["score"] for t in texts(**nature, found_only=False, order=order)["texts"]]
        assert scores == sorted(scores, reverse=reverse) and (scores[0] > 0.5) == reverse
    assert texts(value=CARES, asked={"level": "higher-order"})["count"] >= 31


def test_documents_with_a_table_about_them_and_a_bad_file(app, tmp_path):
    speech = "\n\n".join([SAFETY] * 12 + [NATURE] + [FAITH] * 3)
    files = {"a.txt": speech, "b.txt": FAITH, "c.pdf": "%PDF-1.4 and no more"}
    files["about.csv"] = "file,party\na.txt,Left\nb.txt,Right\n"
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    study = app.client.scored(*(tmp_path / name for name in files))
    assert str(app.studies) not in json.dumps(app.client.ask(study))
    search = {"value": "Universalism: nature", "groups": {"party": "Left"}}
    (text,) = app.client.ask(f"{study}/texts", search)["texts"]
    assert NATURE in text["text"][slice(*text["marks"][0])] and text["cut"][0]
    assert app.client.ask(f"{study}/table")["statuses"] == {"ok": 2, "unreadable (damaged)": 1}
    for file in app.client.unpack(study, tmp_path / "export").glob("*.*"):
        assert str(app.studies).encode() not in file.read_bytes()


def test_a_text_keeps_its_scores_and_passages_when_its_model_is_gone(app, study):
    live = app.client.ask(f"{study}/text", {"row": 2})
    stored = Store(app.studies).get(study.removeprefix("studies/"))
    stored.change(setup=Setup(model="withdrawn"))
    kept = app.client.ask(f"{study}/text", {"row": 2})
    assert [v["score"] for v in kept["values"]] == [v["score"] for v in live["values"]]
    nature = [value["name"] for value in kept["about"]].index("Universalism: nature")
    assert kept["values"][nature]["words"] == [[0, len(kept["text"])]] and "passages" not in kept


def test_a_model_knows_how_much_it_must_download(monkeypatch, tmp_path):
    monkeypatch.setenv("AXIOLENS_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    assert bytes_to_fetch(ModelFolder.open("default")) == 0
    assert bytes_to_fetch(accurate := ModelFolder.open("accurate")) > 1e9
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: "a file")
    assert bytes_to_fetch(accurate) == 0


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.xlsx": b"no workbook"}, "a.xlsx is damaged"),
        ({"a.xyz": b"text"}, "“Format”"),
        ({"a.csv": b"text\n"}, "no rows"),
        ({"a.csv": b"text\nfine words", "b.csv": b"text\ncaf\xe9"}, "files/b.csv, line 2"),
        ({"a.png": b"1", "b.png": b"2"}, "holds no table"),
    ],
)
def test_a_bad_file_gets_its_cause_without_a_flag_or_a_path(app, tmp_path, files, cause):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    study = app.client.add(*(tmp_path / name for name in files))
    seen = app.client.ask(f"{study}/preview", {})
    assert cause in seen["problem"]["detail"]
    assert "--" not in json.dumps(seen) and str(app.studies) not in json.dumps(seen)
    app.client.ask(f"{study}/score", {})
    assert cause in until(lambda: app.client.ask(study)["error"])


def test_a_files_name_stays_inside_its_study(app):
    reply = app.client.post("files", params={"name": "../../con:1?.csv"}, content="text\nwords")
    folder = app.studies / reply.json()["id"]
    assert [path.name for path in (folder / "files").iterdir()] == ["con_1_.csv"]
    assert app.client.post("files", params={"name": "a.zip"}, content="x").status_code == 422


def test_no_other_site_and_no_other_user_reaches_a_study(app, study, cli):
    for headers, status in [
        ({"host": "other.example"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
        ({"origin": f"http://127.0.0.1:{app.port + 1}"}, 403),
        ({"origin": "null"}, 403),
        ({"x-visitor": ""}, 403),
        ({"authorization": ""}, 401),
    ]:
        for method in ("GET", "DELETE"):
            reply = app.client.request(method, study, headers=headers)
            assert reply.status_code == status, (method, headers)
            assert "access-control-allow-origin" not in reply.headers
    assert app.client.get(study, headers={"origin": app.home.rstrip("/")}).is_success
    assert "frame-ancestors 'none'" in httpx.get(app.home).headers["content-security-policy"]
    for folder in app.studies.iterdir():
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert app.url in cli("app", "--studies", app.studies, "--no-browser").err


def test_a_damaged_or_newer_study_is_named_and_left_alone(app):
    contents = {"0" * 12: '{"format": 99}', "1" * 12: "{"}
    for key, content in contents.items():
        (app.studies / key).mkdir(0o700)
        (app.studies / key / "study.json").write_text(content)
    Store(app.studies).recover()
    problems = {entry["id"]: entry.get("problem") for entry in app.client.ask("studies")}
    assert "Upgrade" in problems["0" * 12] and "damaged" in problems["1" * 12]
    for key, content in contents.items():
        assert app.client.refused(f"studies/{key}/name", {"name": "New"})
        assert (app.studies / key / "study.json").read_text() == content
        shutil.rmtree(app.studies / key)


def test_a_deletion_that_an_open_file_holds_up_is_finished_later(tmp_path, table, monkeypatch):
    """Windows deletes no file that is open."""
    store = Store(tmp_path / "studies")
    study = store.create(Record(name="Secret"))
    study.add_files({"town.csv": table})

    def in_use(*_):
        raise PermissionError

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", in_use)
        study.delete()
    assert load(Record, study.folder / "study.json").state is State.DELETED and study.files()
    store.recover()
    assert list(store.folder.iterdir()) == []


def test_a_server_bounds_its_studies_and_forgets_them(tmp_path, table):
    words, limits = ["serve", "--port", 0], {"STUDIES": 2, "STUDY_SECONDS": 3, "STUDY_FILES": 1}
    with started(words, tmp_path, **limits) as server, Client(server.url) as client:
        study = client.add(table)
        client.add(table)
        one_more = {"name": "b.csv", "study": study.removeprefix("studies/")}
        assert "up to 1 files" in client.post("files", params=one_more, content="x").text
        assert client.post("files", params={"name": "c.csv"}, content="x").status_code == 503
        assert [model["name"] for model in client.ask("about")["models"]] == ["default"]
        assert len(list(tmp_path.glob("*/*/*/*/files/town.csv"))) == 2
        until(lambda: not list(tmp_path.glob("*/*/*/*/study.json")))
        assert client.ask("studies") == [] and list(tmp_path.rglob("town.csv")) == [table]
