"""A codebook in the app: from writing it to corrected findings."""

import shlex

import pytest
from playwright.sync_api import expect
from servers import until
from support import NATURE, SAFETY, read_csv, write_csv
from workspace import MARKUP, button, check_screen, link, visit

BOOK = [
    {"name": "Nature", "description": "Forests, rivers and pollution", "examples": ["Save trees"]},
    {"name": "Safety", "description": "Police and crime"},
]


def scored(client, study):
    until(lambda: client.ask(study)["state"] != "scoring")
    assert client.ask(study)["error"] is None
    return study


@pytest.fixture
def own(app, study):
    made = app.client.ask(f"{study}/codebook/study", {"new": BOOK})
    own = scored(app.client, f"studies/{made['id']}")
    app.client.ask(f"{own}/coders", {"name": "Ada"})
    return own


def teach(client, study, count, rule=None, **how):
    def usual(text):
        return [name for name, said in (("Nature", NATURE), ("Safety", SAFETY)) if said in text]

    basis, texts = client.ask(f"{study}/codebook")["basis"], []
    for _ in range(count):
        texts.append(shown := client.ask(f"{study}/codebook/next", coder="Ada", **how)["text"])
        marks = dict.fromkeys((rule or usual)(shown["text"]), "yes")
        code = {"coder": "Ada", "row": shown["row"], "seen": shown["marks"], "basis": basis}
        client.ask(f"{study}/codebook/code", code | {"marks": marks})
    return texts


def edit(client, study, old, *new):
    basis = client.ask(f"{study}/codebook")["basis"]
    client.ask(f"{study}/codebook", {"old": old, "new": [{"name": n} for n in new], "basis": basis})


def final(client, study, folder):
    (folder / "final.csv").write_bytes(client.ask(f"{study}/final.csv"))
    return read_csv(folder / "final.csv")


def test_from_a_codebook_to_corrected_findings(app, study, own, tmp_path, cli, monkeypatch):
    client = app.client
    assert client.ask(f"{study}/codebook")["categories"] is None  # the first study is untouched
    assert client.ask(f"{own}/codebook")["categories"][0]["examples"] == ["Save trees"]
    before = client.ask(f"{own}/codebook/accuracy", texts=True)
    assert before["mean_f1"] is None and NATURE in before["fitting"][0][0]["text"]

    teach(client, own, 24)
    teach(client, own, 3, choose=True)
    after = client.ask(f"{own}/codebook/accuracy")
    assert after["drawn"] + after["chosen"] == 27 and after["chosen"] > 0 and after["mean_f1"] > 0.9
    assert not client.ask(f"{own}/codebook")["current"]

    client.ask(f"{own}/codebook/score", {})
    assert client.ask(f"{scored(client, own)}/codebook")["current"]
    asked = client.ask(own)["asked"] | {"by": ["party"]}
    found, figures = client.figures(own, asked, tmp_path)
    assert asked["coded"] and "cross-validation" in " ".join(found["notes"])
    shown = [row for row in read_csv(figures) if row["measure"] == "prevalence"]
    assert [(r["value"], int(r["coded"])) for r in shown[:2]] == [
        (category["name"], after["drawn"]) for category in BOOK
    ]
    assert client.ask(f"{own}/text", {"row": 0})["values"]

    # The export's commands repeat it.
    monkeypatch.chdir(client.unpack(own, tmp_path / "export"))
    learn, detect, profile = (shlex.split(line)[1:] for line in found["commands"])
    cli(*learn), cli(*detect, "--force"), cli(*profile[:-1], "again.csv")
    again = [r for r in read_csv(tmp_path / "export" / "again.csv") if r["measure"] == "prevalence"]
    assert [float(row["estimate"]) for row in again] == pytest.approx(
        [float(row["estimate"]) for row in shown], abs=1e-3
    )


def test_edits_lose_no_code_and_invent_no_no(app, own, tmp_path):
    client = app.client
    teach(client, own, 8)
    first = final(client, own, tmp_path)
    nature = [row["Nature"] for row in first]
    assert {*nature} == {"0", "1"}

    edit(client, own, ["Nature"], "Environment")
    edit(client, own, [], "Money")
    rows = final(client, own, tmp_path)
    assert [row["Environment"] for row in rows] == nature and {r["Money"] for r in rows} == {""}
    (again,) = teach(client, own, 1, lambda text: ["Money"])
    assert again["unasked"] == ["Money"] and again["text"] == first[0]["text"]
    client.ask(f"{own}/undo", {"change": client.ask(f"{own}/codebook/next", coder="Ada")["undo"]})

    edit(client, own, ["Environment"], "Forests", "Rivers")
    parts = [(row["Forests"], row["Rivers"]) for row in final(client, own, tmp_path)]
    assert parts == [("", "") if had == "1" else ("0", "0") for had in nature]
    edit(client, own, ["Safety", "Money"], "Worries")
    worries = [row["Worries"] for row in final(client, own, tmp_path)]
    assert worries == ["1"] * nature.count("0")  # of the others, nothing is known any more

    client.ask(f"{own}/undo", {"change": client.ask(f"{own}/codebook")["basis"]})
    assert [row["Safety"] for row in final(client, own, tmp_path)] == [r["Safety"] for r in first]
    basis = client.ask(f"{own}/codebook")["basis"]
    for name, cause in [("safety", "repeated"), ("c17", "Describe it"), ("a; b", "';'")]:
        assert cause in client.refused(f"{own}/codebook", {"new": [{"name": name}], "basis": basis})
    assert "changed" in client.refused(f"{own}/codebook", {"old": ["Safety"], "basis": 1})
    client.delete(f"{own}/sample")
    assert len(client.ask(f"{own}/codebook")["categories"]) == 4


def test_a_further_wave_is_scored_by_the_codebooks_model(app, own, table):
    wave = app.client.score(app.client.add(table, study=own))
    teach(app.client, own, 4)
    app.client.ask(f"{own}/codebook/score", {})
    scored(app.client, own), scored(app.client, wave)
    assert app.client.ask(f"{own}/table")["levels"][0]["values"] == ["Nature", "Safety"]


def test_the_screens(app, study, page, tmp_path):
    lines = [["Nature", "Forests and rivers"], [MARKUP, "Police and crime"]]
    visit(page, app, f"{study}/codebook")
    book = write_csv(tmp_path / "book.csv", ["name", "description"], lines)
    page.locator("#codebook-file").set_input_files(book)
    expect(page.get_by_label("Name").first).to_have_value("Nature")
    check_screen(page)
    button(page, "Start the study").click()
    expect(page.locator("li.card").first).to_contain_text(NATURE)
    check_screen(page)

    page.get_by_label("Your name").fill("Ada")
    button(page, "Code texts").click()
    expect(page.locator(".to-code")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert").first).to_contain_text("category, or “No category”")
    assert "value" not in page.locator(".teach").inner_text()
    for key in ("a", "Enter", "b", "Enter", "0", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".teach")).to_contain_text("So far there are 3")
    page.keyboard.press("Control+z")
    expect(page.locator(".teach")).to_contain_text("So far there are 2")
    check_screen(page)

    button(page, "Stop for now").click()
    button(page, "Split Nature").click()
    page.get_by_label("Name", exact=True).last.fill("Animals")
    check_screen(page)
    button(page, "Split").click()
    expect(page.locator("li.card")).to_have_count(3)
    link(page, "Findings").click()
    button(page, "Update the findings").click()
    expect(page.get_by_text("The score is highest for")).to_be_visible()
    expect(button(page, "Update the findings")).to_have_count(0)
