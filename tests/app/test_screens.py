"""Whole jobs in a browser."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import xlsxwriter
from playwright.sync_api import expect
from servers import started, until
from support import FAITH, GERMAN, NATURE, ROOT, SAFETY, numbered_texts, read_csv, write_csv
from workspace import (
    MARKUP,
    button,
    check_screen,
    choose,
    downloaded,
    link,
    running_app,
    visit,
)

OWN_VALUES = ROOT / "tests/released/files/model-int8"
PHONE = {"width": 375, "height": 700}
TRAIN = "The train leaves at a quarter past nine."
# Scoring stops inside its second chunk, until the test lets it go on.
HELD_MODEL = """
import pathlib, time
from axiolens.app import progress
from axiolens.app.progress import Run
from axiolens.app.scorers import Scorers
from axiolens.server.engine import Engine
def show(self, progress, usual=Run.show):
    usual(self, progress)
    while progress.done >= 128 and not pathlib.Path({gate!r}).exists():
        usual(self, progress)
        time.sleep(0.02)
def logits(self, arguments, usual=Engine.logits):
    with open({asked!r}, "a") as file:
        file.writelines(f"{{a.premise}}\\n" for a in arguments if "slowest" not in a.premise)
    return usual(self, arguments)
Run.show, Engine.logits = show, logits
Scorers.seconds_per_word = lambda *_: 0.001
progress._STEP_SECONDS = 0
"""


def test_from_a_dropped_file_to_its_findings_and_their_texts(page, app, table, tmp_path):
    visit(page, app)
    check_screen(page)
    dropped = page.evaluate_handle(
        "t => { const d = new DataTransfer(); d.items.add(new File([t], 'town.csv')); return d }",
        table.read_text(encoding="utf-8"),
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
    expect(page.get_by_label("answer", exact=True)).to_be_checked()
    check_screen(page)
    button(page, "Score 63 texts").click()
    expect(page.locator("#basis")).to_contain_text("61 scored texts")

    choose(page, "Groups", "party")
    expect(page.locator(".statements")).to_contain_text("Universalism: nature is higher for")
    choose(page, "Only rows where", "age")
    choose(page, "Comparison", "is at least")
    page.get_by_label("Entry").fill("30")
    page.keyboard.press("Enter")
    expect(page.locator("pre")).to_contain_text('--where "age>=30" --by party')
    check_screen(page)
    figures = read_csv(downloaded(page, "Figures as CSV", tmp_path))
    assert {row["group"] for row in figures} == {"", "Green", MARKUP}
    ages = [int(row["age"]) for row in read_csv(downloaded(page, "Scored table as CSV", tmp_path))]
    assert min(ages) == 30 and len(ages) == 43
    assert "age&gt;=30" in downloaded(page, "Download the report", tmp_path).read_text()

    page.go_back()
    page.reload()
    expect(page.locator("#basis")).to_contain_text("61 scored texts")
    assert "age&gt;=30" not in downloaded(page, "Download the report", tmp_path).read_text()
    page.set_viewport_size(PHONE)
    expect(page.locator(".chart svg").first).not_to_have_attribute("width", "858")
    check_screen(page)
    link(page, "Universalism: nature, Green").first.press("Enter")
    expect(page.get_by_role("heading", name="31 texts, with the value found in 25")).to_be_visible()
    page.get_by_text("Filters").click()
    page.get_by_label("With the words").fill("BOLD")
    expect(page.locator("p.text")).to_have_text([f"{MARKUP} {NATURE}"])
    expect(page.locator("mark.hit")).to_have_text("Bold")
    button(page, "Read with evidence").click()
    expect(page.locator(".evidence")).to_have_text(f"{MARKUP} {NATURE}")
    expect(page.locator(".evidence mark").first).to_be_visible()
    check_screen(page)
    page.get_by_label("With the words").fill("zebra")
    expect(page.get_by_text("No text fits")).to_be_visible()
    assert all(address.startswith((app.home, "blob:", "data:")) for address in page.asked)


def test_conditions_stay_in_view_and_back_finds_the_place(page, app, study, tmp_path):
    asked = {"where": ["year=2020", "year=2021"], "over": "year"}
    visit(page, app, f"{study}/findings?asked={quote(json.dumps(asked))}")
    expect(page.locator("#basis")).to_contain_text("where “year=2020” or “year=2021”")
    page.get_by_label("Groups", exact=True).press_sequentially("wt", delay=150)
    page.get_by_label("Only rows where").focus()
    expect(page.locator("pre")).to_contain_text("--by wt")
    page.get_by_label("Groups", exact=True).press_sequentially("party", delay=150)
    expect(page.locator("pre")).to_contain_text("--by party")

    choose(page, "Enlarge one value", "Hedonism")
    saved = downloaded(page, "Prevalence of Hedonism over year as SVG", tmp_path).read_text()
    assert "year=2021" in saved and "Tradition" not in saved
    mark = link(page, "Hedonism, Green, 2021")
    mark.scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    mark.press("Enter")
    heading = "10 texts where year=2020 or year=2021, with the value found in 0"
    expect(page.get_by_role("heading", name=heading)).to_be_visible()
    expect(page.get_by_role("list", name="Conditions")).to_contain_text("party: Green")
    check_screen(page)
    page.go_back()
    expect(page.locator("#basis")).to_be_visible()
    until(lambda: page.evaluate("scrollY") == top > 0)
    page.emulate_media(media="print")
    expect(page.get_by_text("Your question")).to_be_hidden()


def test_each_file_has_its_own_settings(page, app, tmp_path):
    (old := tmp_path / "old.csv").write_bytes("text\nKeep the café".encode("cp1252"))
    with xlsxwriter.Workbook(book := tmp_path / "waves.xlsx") as workbook:
        for wave in ("Wave 1", "Wave 2"):
            workbook.add_worksheet(wave).write_column(0, 0, ["text", f"{wave} says café."])
    page.set_viewport_size(PHONE)
    visit(page, app)
    page.set_input_files("#files", old)
    expect(page.get_by_role("alert")).to_contain_text("With “Encoding: Western, Windows”")
    check_screen(page)
    choose(page, "Encoding", "Western, Windows")
    expect(page.locator(".preview")).to_contain_text("Keep the café")
    page.reload()
    expect(page.locator(".preview")).to_contain_text("Keep the café")

    link(page, "Studies").click()
    expect(page.locator("h1")).to_have_text("Studies")  # the study's screen has a #files too
    page.set_input_files("#files", book)
    expect(page.get_by_role("alert")).to_contain_text("Name one with “Sheet”")
    choose(page, "Sheet", "Wave 2")
    expect(page.locator(".preview")).to_contain_text("Wave 2 says café.")
    expect(page.locator("#encoding :checked")).to_have_text("Unicode, the usual one")

    button(page, "Rename").click()
    page.keyboard.insert_text(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(MARKUP)
    key = page.url.rpartition("/")[2]
    button(page, "Delete").click()
    check_screen(page)
    button(page, "Delete the study").click()
    expect(page.locator("h1")).to_have_text("Studies")
    assert not (app.studies / key).exists()
    page.go_back()
    expect(page.get_by_role("alert")).to_contain_text("no such study")


def test_the_preview_asks_who_interviews_and_a_second_wave_joins(page, app, tmp_path):
    talk = f"Jane: What of nature?\nTom: {SAFETY}\nJane: Why?\nTom: {FAITH}"
    first = write_csv(tmp_path / "t.csv", ["talk"], [[talk], [GERMAN], [GERMAN]])
    visit(page, app)
    page.set_input_files("#files", first)
    expect(page.locator("#languages")).to_contain_text("2 in German (not read by this model)")
    check_screen(page)
    button(page, "Use “multilingual”").click()
    expect(page.locator("#languages")).to_contain_text("2 in German, 1 in English")
    choose(page, "Model", "default (quick)")
    button(page, "Score 3 texts").click()
    expect(page.get_by_role("dialog")).to_contain_text("only 1 of 3 texts")
    expect(page.get_by_role("dialog")).to_contain_text("No speaker is ticked")
    button(page, "Cancel").click()
    page.get_by_label("Jane:").check()
    button(page, "Score 3 texts").click()
    expect(page.get_by_role("dialog")).not_to_contain_text("No speaker")
    button(page, "Score all the same").click()

    link(page, "Add texts").click()
    expect(page.get_by_role("heading", name="Add a wave")).to_be_visible()
    later = [[talk.replace(SAFETY, text)] for text in (NATURE, FAITH, TRAIN)]
    page.set_input_files("#files", write_csv(first, ["text"], later))
    expect(page.get_by_label("“text” is").locator(":checked")).to_have_text("talk")
    page.get_by_label("Name of this wave").fill("Spring")
    check_screen(page)
    button(page, "Score 3 texts").click()
    expect(page.locator(".waves li").last).to_contain_text("Spring3 texts scored")
    check_screen(page)


def code(page, position, keys):
    expect(page.get_by_role("heading", name=f"Text {position} of")).to_be_visible()
    for key in [*keys, "Enter"]:
        page.keyboard.press(key)


def test_two_coders_by_keyboard_and_the_corrected_findings(page, app, study):
    visit(page, app, f"{study}/coding")
    page.get_by_label("Sample size").fill("4")
    choose(page, "Level of detail", "4 values (higher-order)")
    check_screen(page)
    button(page, "Draw the sample").click()
    for name in ("Ana", "Ben"):
        page.get_by_label("New coder's name").fill(name)
        page.keyboard.press("Enter")
        expect(link(page, f"Start as {name}")).to_be_visible()

    link(page, "Start as Ana").click()
    code(page, 1, "")
    expect(page.get_by_role("alert")).to_contain_text("cannot be skipped")
    code(page, 1, "d")
    code(page, 2, "a")
    expect(page.get_by_role("heading", name="Text 3 of 4")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="Text 3 of 4")).to_be_visible()
    page.keyboard.press("Control+z")
    code(page, 2, "c")
    code(page, 3, "0")
    expect(page.get_by_role("heading", name="Text 4 of 4")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("checkbox", name="No value")).to_be_checked()
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Examples (model-written)")
    page.keyboard.press("Escape")
    code(page, 3, "d")
    code(page, 4, "cd")
    link(page, "See the agreement").click()

    page.set_viewport_size(PHONE)
    link(page, "Start as Ben").click()
    expect(page.get_by_role("heading", name="Text 1 of 4")).to_be_visible()
    expect(page.locator(":checked")).to_have_count(0)
    check_screen(page)
    for position, keys in enumerate(["d", "c", "d", "c"], 1):
        code(page, position, keys)
    link(page, "See the agreement").click()
    expect(page.get_by_role("row", name="Conservation").first).to_contain_text("1.00")
    check_screen(page)
    link(page, "Settle disagreements").click()
    expect(page.get_by_text("Yes: Ana. No: Ben.")).to_be_visible()
    button(page, "Neither").click()
    expect(page.get_by_text("Settled: 1 of 1 text.")).to_be_visible()
    check_screen(page)
    link(page, "Back to coding").click()
    link(page, "Correct the findings").click()
    expect(page.locator("pre")).to_contain_text("--coded codes.csv")
    expect(page.locator(".chart").first).to_contain_text("Corrected")


def test_two_tabs_quick_keys_and_a_pause_lose_no_code(page, app, study):
    def codes(coder="Ana"):
        return [line["code"] for line in app.client.ask(f"{study}/codes", coder=coder)["texts"]]

    app.client.ask(f"{study}/sample", {"size": 9})
    app.client.code(study, "Ana", [])
    page.set_viewport_size({"width": 1280, "height": 600})
    visit(page, app, f"{study}/code?coder=Ana")
    with page.context.browser.new_page() as other:
        visit(other, app, f"{study}/code?coder=Ana")
        expect(other.get_by_role("heading", name="Text 1 of")).to_be_visible()
        code(page, 1, "k-")
        expect(page.get_by_text("Text 1 is saved.")).to_be_visible()
        code(other, 1, "h")
        expect(other.get_by_role("alert")).to_contain_text("meanwhile")
        expect(other.get_by_role("alert")).to_contain_text("Tradition (opposed)")
    assert codes() == ["Tradition (opposed)"]
    lowest = "Math.max(...[...document.querySelectorAll('.mark')].map(m => m.offsetTop + 25))"
    assert page.evaluate(lowest) < page.locator(".moves").bounding_box()["y"] < 560

    held = []
    page.route("**/code", lambda route: held.append(route), times=1)
    code(page, 2, ["h", "Enter", "d", "Enter", "0"])
    until(lambda: page.wait_for_timeout(20) or held)[0].continue_()
    expect(page.get_by_role("heading", name="Text 5 of")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("heading", name="Text 4 of")).to_be_visible()
    page.keyboard.press("n")
    button(page, "Stop for now").click()
    expect(page.get_by_text("4 of 9 texts are coded")).to_be_visible()
    assert codes()[1:] == ["Face", "Hedonism", "Humility"]
    page.goto(f"{app.home}#/{study}/coding")
    expect(link(page, "Go on coding")).to_be_visible()
    expect(page.get_by_text("Agreement")).to_have_count(0)
    check_screen(page)

    link(page, "Review").click()
    page.get_by_label("All 4 codes").check()
    page.get_by_label("Text 1", exact=True).uncheck()
    check_screen(page)
    button(page, "Move to another coder").click()
    page.keyboard.type("Ben\n")
    expect(page.locator(".codes li")).to_have_count(1)
    assert codes("Ben") == [None, "Face", "Hedonism", "Humility"]
    link(page, "Done").click()
    button(page, "I run this study").click()
    button(page, "Open the study").click()
    link(page, "History").click()
    button(page, "Take back: Moved 3 codes from Ana to Ben").click()
    expect(page.get_by_text("Taken back: Moved")).to_be_visible()
    check_screen(page)
    assert len(codes()) == 4


def test_a_sheet_shows_what_it_would_replace(page, app, study, tmp_path):
    app.client.ask(f"{study}/sample", {"size": 3})
    app.client.code(study, "Ana", [["Face"]] * 3)
    app.client.code(study, "Ben", [["Face"], ["Humility"], []])
    sheet = tmp_path / "Ana.xlsx"
    sheet.write_bytes(app.client.ask(f"{study}/sheet", kind="coder", coder="Ben"))
    page.set_viewport_size(PHONE)
    visit(page, app, f"{study}/coding")
    page.set_input_files("#sheet-file", sheet)
    button(page, "Take it in").click()
    expect(page.get_by_role("dialog")).to_contain_text("would replace 2 codes of Ana")
    expect(page.get_by_role("dialog").get_by_role("row").last).to_contain_text("Faceno value")
    check_screen(page)
    button(page, "Replace them").click()
    expect(page.get_by_text("Took in 3 coded texts")).to_be_visible()
    final = read_csv(downloaded(page, "Final codes as CSV", tmp_path))
    assert [row["Ana | Humility"] for row in final] == ["0", "1", "0"]


def test_a_cancel_and_two_kills_lose_nothing(page, tmp_path):
    texts, gate, asked = numbered_texts(200), tmp_path / "gate", tmp_path / "asked"
    table = write_csv(tmp_path / "many.csv", ["text"], [[text] for text in texts])
    held = HELD_MODEL.format(gate=str(gate), asked=str(asked))
    with running_app(tmp_path / "studies", first=held) as app:
        visit(page, app)
        page.set_input_files("#files", table)
        button(page, "Score 200 texts").click()
        expect(page.get_by_text("128 of 200 texts. About")).to_be_visible()
        check_screen(page)
        button(page, "Cancel").click()
        button(page, "Score 200 texts").click()
        expect(page.get_by_text("128 of 200 texts")).to_be_visible()
        app.kill()
    expect(page.get_by_text("does not answer")).to_be_visible()

    gate.touch()
    with running_app(app.studies, app.port, first=held) as app:
        expect(page.locator("#basis")).to_contain_text("200 scored texts")
        assert sorted(asked.read_text().splitlines()) == sorted(texts)
        study = f"studies/{app.client.ask('studies')[0]['id']}"
        app.client.ask(f"{study}/sample", {"size": 5})
        app.client.ask(f"{study}/coders", {"name": "Ana"})
        page.goto(f"{app.home}#/{study}/code?coder=Ana")
        code(page, 1, "r")
        expect(page.get_by_role("heading", name="Text 2 of 5")).to_be_visible()
        app.kill()
    code(page, 2, "k")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")

    with running_app(app.studies, app.port) as app:
        code(page, 2, "")
        expect(page.get_by_role("heading", name="Text 3 of 5")).to_be_visible()
        saved = [app.client.ask(f"{study}/code", coder="Ana", position=at) for at in (1, 2)]
        assert [list(text["marks"]) for text in saved] == [["Universalism: nature"], ["Tradition"]]
        page.reload()
        button(page, "Undo").click()
        expect(page.get_by_text("The last code of text 2 is taken back.")).to_be_visible()
        assert not list(app.studies.rglob("*.part")) + list(app.studies.rglob("scores-*"))


def test_the_findings_take_in_a_new_wave_and_wait_for_an_old_one(page, tmp_path):
    texts, gate = numbered_texts(140), tmp_path / "gate"
    first = write_csv(tmp_path / "first.csv", ["text"], [[NATURE], [FAITH]])
    later = write_csv(tmp_path / "later.csv", ["text"], [[text] for text in texts])
    held = HELD_MODEL.format(gate=str(gate), asked=str(tmp_path / "asked"))
    with running_app(tmp_path / "studies", first=held) as app:
        study = app.client.scored(first)
        app.client.ask(f"{app.client.add(later, study=study)}/score", {})
        visit(page, app, f"{study}/findings")
        expect(page.get_by_text("Wave 2 is being scored")).to_be_visible()
        expect(page.locator("#basis")).to_contain_text("on 2 scored texts")
        gate.touch()
        expect(page.locator("#basis")).to_contain_text("142 scored texts")
        expect(page.get_by_text("Wave 2 is being scored")).to_have_count(0)

        gate.unlink()
        button(page, "Score again").click()
        button(page, "Score 2 texts").click()
        expect(page.get_by_text("128 of 140 texts")).to_be_visible()
        gate.touch()
        expect(page.locator("#basis")).to_contain_text("142 scored texts")


def test_a_browser_is_opened_without_the_key_on_its_command_line(page, app, cli, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    cli("app", "--studies", app.studies)
    assert app.url.partition("=")[2] not in opened[0]
    page.goto(opened[0])
    expect(page.locator("h1")).to_have_text("Studies")

    page.evaluate("localStorage.clear()")
    page.goto(opened[0])
    expect(page.get_by_role("dialog")).to_contain_text("This needs a key")
    page.evaluate("address => location.href = address", app.url)
    expect(page.locator("h1")).to_have_text("Studies")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_lost_connection_shows_nothing_stale_and_mends_itself(page, app, study):
    visit(page, app, f"{study}/findings")
    expect(page.locator("#basis")).to_be_visible()
    page.context.set_offline(True)
    choose(page, "Groups", "party")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(button(page, "Download the report")).to_have_count(0)
    page.context.set_offline(False)
    expect(page.locator("pre")).to_contain_text("--by party")


def test_a_page_on_another_port_neither_reads_nor_changes_a_study(page, app, study, tmp_path):
    visit(page, app)
    before, handler = (
        app.client.ask("studies"),
        partial(SimpleHTTPRequestHandler, directory=tmp_path),
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        other.shutdown()
    ask = "([url, options]) => fetch(url, options).then(reply => reply.type, () => 'refused')"
    url = f"{app.home}app/{study}"
    assert page.evaluate(ask, [url, {}]) == "refused"
    assert page.evaluate(ask, [url, {"method": "DELETE"}]) == "refused"
    page.evaluate(ask, [f"{url}/copy", {"method": "POST", "mode": "no-cors"}])
    assert app.client.ask("studies") == before


def find(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    expect(page.locator(".reading")).to_have_count(0)
    button(page, "Find values").click()


def test_one_text_and_a_speech(page, app):
    page.set_viewport_size(PHONE)
    visit(page, app, "text")
    text = f"{MARKUP} Pollution is a shame, and the police must keep us safe from crime."
    find(page, text)
    page.get_by_role("button", name="Universalism: nature").click()
    assert "Pollution" in page.locator("mark").all_inner_texts()
    assert page.locator(".evidence").text_content() == text
    page.get_by_text("The other values").click()
    page.get_by_role("button", name="Hedonism").click()
    expect(page.locator(".opened")).to_contain_text("It is under this value's threshold")
    page.get_by_text("All values on Schwartz's circle").click()
    check_screen(page)

    page.get_by_label("It argues").check()
    find(page, TRAIN)
    expect(page.get_by_role("alert")).to_contain_text("A stance needs a conclusion")
    page.get_by_label("Conclusion").fill("We should protect the environment")
    page.keyboard.press("Enter")
    expect(page.locator(".conclusion mark").last).to_contain_text("environment")
    page.get_by_label("Conclusion").fill(GERMAN)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("The conclusion seems to be in German")
    page.get_by_label("It argues").uncheck()
    find(page, TRAIN)
    expect(page.get_by_text("No value found")).to_be_visible()
    find(page, GERMAN)
    expect(page.get_by_role("alert")).to_contain_text("seems to be in German")
    expect(page.get_by_role("alert")).to_contain_text("with the model “multilingual”")

    find(page, "\n\n".join([SAFETY, TRAIN, FAITH, TRAIN] * 5 + [NATURE]))
    page.get_by_role("button", name="Universalism: nature").click()
    expect(page.locator(".passages li")).to_have_count(1)
    expect(page.locator(".values").first).to_contain_text("in 5 of 11 passages")
    expect(page.locator(".passages li")).to_contain_text("protect the forests")
    button(page, "Show it there").click()
    expect(page.locator(".whole mark")).to_have_count(1)
    check_screen(page)


def test_a_server_asks_for_its_key_and_keeps_visitors_apart(browser, page, table, tmp_path):
    def enter(tab, key):
        tab.get_by_label("Key", exact=True).fill(key)
        tab.keyboard.press("Enter")

    words = ["serve", "--port", 0, "--api-key", "secret", "--model", OWN_VALUES]
    with started(words, tmp_path) as server, browser.new_page() as other:
        page.goto(server.url)
        for key in ("sécret 密", "secre"):
            enter(page, key)
            expect(page.get_by_role("alert")).to_have_text("That key is wrong.")
        enter(page, "secret")
        page.set_input_files("#files", table)
        button(page, "Score 63 texts").click()
        expect(page.locator(".chart").first).to_contain_text("Safety")

        other.goto(page.url)
        enter(other, "secret")
        expect(other.get_by_role("alert")).to_contain_text("no such study")
        link(other, "Go to your studies").click()
        expect(other.get_by_text("You have no study yet.")).to_be_visible()
        assert str(tmp_path) not in other.content()
        link(other, "One text").click()
        find(other, SAFETY)
        expect(other.locator(".values").first).to_contain_text("Safety")
    until(lambda: not list(tmp_path.glob("axiolens-*")))
