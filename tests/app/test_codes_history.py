"""No code is lost, and none lands on another text."""

import openpyxl
import pytest
from servers import started
from support import numbered_texts, read_csv, write_csv
from workspace import MARKUP, Client

from axiolens.app.changes import Known, SetCode, SetCoder
from axiolens.app.history import History
from axiolens.app.wording import spans
from axiolens.errors import InputError
from axiolens.study.coding.codes import Text

CARES, KEEPS = "Self-transcendence", "Conservation"


@pytest.fixture
def client(app, study):
    app.client.ask(f"{study}/sample", {"size": 24, "level": "4"})
    return app.client


def codes(client, study, coder):
    return [line["code"] for line in client.ask(f"{study}/codes", coder=coder)["texts"]]


def undo(client, study, said):
    changes = client.ask(f"{study}/history")["changes"]
    number = next(change["number"] for change in changes if change["said"].startswith(said))
    return client.post(f"{study}/undo", json={"change": number}).json()


def filled(client, study, path, marks):
    path.write_bytes(client.ask(f"{study}/sheet", kind="blank"))
    page = (book := openpyxl.load_workbook(path))["texts"]
    names = [cell.value for cell in page[1]]
    for row, name in enumerate(marks, 2):
        if name:
            page.cell(row, names.index(name) + 1, 1)
    book.save(path)
    return path


def test_a_coder_sees_only_the_text_and_cannot_skip(client, study):
    client.code(study, "Ana", [[CARES]] * 3)
    client.code(study, "Ben", [])
    shown = client.ask(f"{study}/code", coder="Ben", position=2)
    assert {name for name, part in shown.items() if part} == {"id", "position", "text", "basis"}
    skipping = {"coder": "Ben", "text": shown["id"], "marks": {}, "basis": shown["basis"]}
    assert "no code yet" in client.refused(f"{study}/code", skipping)
    assert "is taken" in client.refused(f"{study}/coders", {"name": " ANA "})
    assert "can only grow" in client.refused(f"{study}/sample", {"size": 4})
    assert "does not begin" in client.refused(f"{study}/sample", {"size": 29, "seed": 2})


def test_a_tab_from_before_another_sample_is_refused_and_the_old_sample_comes_back(client, study):
    client.code(study, "Ana", [[CARES]])
    shown = client.ask(f"{study}/code", coder="Ana", position=2)
    client.delete(f"{study}/sample")
    client.ask(f"{study}/sample", {"size": 24, "seed": 2, "level": "4"})
    client.code(study, "Ana", [])
    late = {"coder": "Ana", "text": shown["id"], "marks": {}, "basis": shown["basis"]}
    assert "not saved" in client.refused(f"{study}/code", late)
    assert "first" in undo(client, study, "Discarded")["detail"]
    assert "first" in undo(client, study, "Drew")["detail"]
    for said in ("Added", "Drew", "Discarded"):
        assert undo(client, study, said) == {"kept": 0}
    assert codes(client, study, "Ana") == [CARES]
    assert client.ask(f"{study}/coding")["draw"]["seed"] == 1


def test_codes_are_moved_and_cleared_and_all_is_taken_back(client, study):
    client.code(study, "Ana", [[CARES], [KEEPS], [], [CARES]])
    client.code(study, "Ben", [[KEEPS]])
    texts = client.ask(f"{study}/codes", coder="Ana")["all"]
    move = {"coder": "Ana", "to": "ben"}
    assert "coded 1 of these" in client.refused(f"{study}/codes", move | {"texts": texts})
    client.ask(f"{study}/codes", move | {"texts": texts[1:]})
    client.ask(f"{study}/codes", {"coder": "Ben", "texts": texts[1:2]})
    assert codes(client, study, "Ben") == [KEEPS, None, "no value", CARES]
    assert "without their coder" in undo(client, study, "Added the coder Ben")["detail"]
    client.delete(f"{study}/coders", params={"name": "Ana"})
    for said in ("Removed", "Cleared", "Moved"):
        undo(client, study, said)
    assert codes(client, study, "Ana") == [CARES, KEEPS, "no value", CARES]
    assert codes(client, study, "Ben") == [KEEPS]


def test_a_sheet_asks_before_it_replaces_and_can_be_taken_back(client, study, tmp_path):
    sheet = tmp_path / "to code.xlsx"
    client.take_in(study, filled(client, study, sheet, [CARES] * 5), "to code")
    asked = client.take_in(study, filled(client, study, sheet, [KEEPS] * 3 + [CARES]), "to code")
    assert asked["replaces"]["count"] == 3 and codes(client, study, "to code") == [CARES] * 5
    assert asked["replaces"]["texts"][0]["after"] == KEEPS
    client.take_in(study, sheet, "to code", seen=asked["seen"])
    client.code(study, "to code", [[]])
    assert undo(client, study, "Took in 4") == {"kept": 1}
    assert codes(client, study, "to code") == ["no value"] + [CARES] * 4


def test_blank_texts_of_a_sheet_are_named_and_can_be_coded(client, study, tmp_path):
    marks = [None if at in (7, 19) else CARES for at in range(1, 25)]
    said = client.take_in(study, filled(client, study, tmp_path / "a.xlsx", marks), "Ana")["said"]
    assert "texts 7 and 19" in said
    asked = {"asked": {"coded": True, "level": "4"}}
    assert "texts 7 and 19" in client.refused(f"{study}/findings", asked)
    assert client.ask(f"{study}/coding")["coders"][0]["next"] == 7
    assert client.code(study, "Ana", [[]], first=7)["next"] == 19
    assert client.code(study, "Ana", [[]], first=19)["next"] == 25
    client.ask(f"{study}/findings", asked)


def test_a_sheet_of_disagreements_settles_only_what_it_asked(client, study, tmp_path):
    client.code(study, "Ana", [[CARES], [CARES]])
    client.code(study, "Ben", [[], [CARES]])
    (sheet := tmp_path / "d.xlsx").write_bytes(client.ask(f"{study}/sheet", kind="disagreements"))
    client.code(study, "Cy", [[KEEPS], [CARES]])
    book = openpyxl.load_workbook(sheet)
    for cell in book["texts"][2]:
        cell.value = -1 if cell.value == "?" else cell.value
    book.save(sheet)
    assert "1 settlement" in client.take_in(study, sheet, "anyone")["said"]
    (text,) = client.ask(f"{study}/disputes")
    assert text["settled"] == {CARES: "opposed"} and set(text["disputes"]) == {CARES, KEEPS}
    other = {"text": text["id"], "value": CARES, "mark": "no"}
    assert "another tab" in client.refused(f"{study}/disputes", other)


def test_the_final_codes_have_texts_columns_and_coders_and_go_back_in(
    client, study, table, tmp_path
):
    client.code(study, "Ana", [[CARES], [KEEPS], []])
    client.code(study, "Ben", [[CARES], []])
    second = client.ask(f"{study}/disputes")[0]["id"]
    client.ask(f"{study}/disputes", {"text": second, "value": KEEPS, "mark": "opposed"})
    (final := tmp_path / "final.csv").write_bytes(client.ask(f"{study}/final.csv"))
    rows, given = read_csv(final), read_csv(table)
    columns = [KEEPS, f"Ana | {KEEPS}", f"Ben | {KEEPS}", "no value", "settled"]
    assert [[row[name] for name in columns] for row in rows] == [
        ["0", "0", "0", "0", ""],
        ["-1", "1", "0", "0", KEEPS],
        ["0", "0", "", "1", ""],
    ]
    for row in rows:
        own = given[int(row["row"]) - 1]
        assert (row["text"], row["party"], row["age"]) == (own["answer"], own["party"], own["age"])
        assert row["party"] in ("Green", MARKUP) and not {"values", "Face"} & set(row)

    other = client.scored(table)
    assert "Ana and Ben" in client.take_in(other, final, "anyone")["said"]
    assert client.ask(f"{other}/final.csv") == final.read_bytes()


def test_sheets_of_the_command_go_in_and_out(app, study, cli, tmp_path):
    client, blank = app.client, tmp_path / "blank.csv"
    scored = client.unpack(study, tmp_path / "export") / "scored.parquet"

    def coded(name, marks, *options):
        cli("sample", scored, "-n", 6, "--level", 4, "-o", blank, "--force", *options)
        lines = read_csv(blank)
        for line, value in zip(lines, marks, strict=False):
            line[value] = "1"
        return write_csv(tmp_path / name, lines[0], [line.values() for line in reversed(lines)])

    first = coded("ana.csv", [CARES, KEEPS, "no value"], "--seed", 3)
    assert "3 coded texts from ana.csv as Ana's" in client.take_in(study, first, "Ana")["said"]
    before = client.ask(f"{study}/coding")
    assert (before["draw"]["seed"], before["draw"]["size"], before["directions"]) == (3, 6, True)
    assert "another draw" in client.take_in(study, coded("c.csv", [CARES] * 6), "Cy")["detail"]
    assert client.ask(f"{study}/coding") == before

    own = tmp_path / "own.xlsx"
    own.write_bytes(client.ask(f"{study}/sheet", kind="coder", coder="Ana"))
    client.ask(f"{study}/sample", before["draw"] | {"size": 9})
    client.take_in(study, own, "Copy")
    assert codes(client, study, "Copy") == codes(client, study, "Ana") == [CARES, KEEPS, "no value"]


def test_a_line_that_a_crash_cut_off_is_dropped_and_damage_is_named(tmp_path):
    def read():
        (history := History(path)).catch_up()
        return history

    path = tmp_path / "history.jsonl"
    code = SetCode(coder="Ana", text=1, value={CARES: "yes"})
    read().add("First", [SetCoder(coder="Ana", value=True), code], {1: Known(text=Text("Words"))})
    whole = path.read_bytes()
    path.write_bytes(whole + whole[:40])
    read().add("Second", [SetCoder(coder="Ben", value=True)])
    assert read().coders == ["Ana", "Ben"] and read().codes_of("Ana") == {1: code}
    path.write_bytes(whole + whole[:40] + b"\n")
    with pytest.raises(InputError, match="damaged in line 2"):
        read()


def test_positions_in_words():
    assert spans([7], "text") == "text 7"
    assert spans([1, 2, 7, 1000, 1001, 1002], "text") == "texts 1, 2, 7 and 1,000 to 1,002"


def test_a_draw_skips_the_texts_that_the_model_has_learnt(tiny_model, labelled, tmp_path, cli):
    learnt = [row["text"] for row in read_csv(labelled) if len(row["text"].split()) > 5]
    new = numbered_texts(12)
    table = write_csv(tmp_path / "t.csv", ["text"], [[t] for t in [*learnt[:40], *new]])
    words = ["serve", "--port", 0, "--model", tiny_model]
    with started(words, tmp_path) as server, Client(server.url) as client:
        study = client.scored(table, model="tiny", any_language=True)
        assert "at most 12, as many as the model has not" in client.refused(
            f"{study}/sample", {"size": 13}
        )
        client.ask(f"{study}/sample", {"size": 8})
        client.code(study, "Ana", [[]] * 8)
        drawn = [client.ask(f"{study}/code", coder="Ana", position=i + 1)["text"] for i in range(8)]
        found = client.ask(f"{study}/findings", {"asked": {"coded": True}})
        scored = client.unpack(study, tmp_path / "export") / "scored.parquet"
    assert {*drawn} <= {*new} and "corrected by 8 coded texts" in found["basis"]
    cli("sample", scored, "-n", 8, "-o", tmp_path / "sheet.csv")
    assert [line["text"] for line in read_csv(tmp_path / "sheet.csv")] == drawn
