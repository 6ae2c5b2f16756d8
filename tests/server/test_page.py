from pathlib import Path

from playwright.sync_api import expect
from support import GERMAN, NATURE, SAFETY, numbered_texts, write_csv

MARKUP = "😀 <img src=x onerror=window.hit=1><b>Bold</b>"
expect.set_options(timeout=30_000)


def find(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_role("button", name="Find values").click()


def test_a_text_by_keyboard_on_a_narrow_screen(page, url):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(url)
    text = f"{MARKUP} Pollution is a shame, and the police must keep us safe from crime."
    for key in ("Tab", "Control+A"):
        page.keyboard.press(key)
    page.keyboard.insert_text(text)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#circle g")).to_have_count(20)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#values button").nth(1)).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Universalism: nature").click()
    assert "Pollution" in page.locator("mark").all_inner_texts()
    assert page.locator("#evidence").text_content() == text
    assert page.locator("#evidence img, #evidence b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert all(address.startswith(url) for address in page.asked)


def test_errors_are_in_plain_words(page, url, tmp_path):
    page.goto(url)
    find(page, GERMAN)
    expect(page.locator("#text-error")).to_contain_text("reads only English")
    (tmp_path / "old.csv").write_bytes("text\nKeep the café".encode("cp1252"))
    page.set_input_files("#file", tmp_path / "old.csv")
    expect(page.locator("#table-error")).to_contain_text("old.csv is not UTF-8")
    page.get_by_label("Encoding").fill("cp1252")
    page.keyboard.press("Tab")
    expect(page.get_by_label("Text column")).to_have_value("text")


def test_a_table_comes_back_as_the_command_scores_it(cli, page, url, tmp_path):
    rows = [[f"g{i % 2}", text] for i, text in enumerate([*numbered_texts(90), ""])]
    table = write_csv(tmp_path / "town.csv", [MARKUP, "comment"], rows)
    page.goto(url)
    dropped = page.evaluate_handle(
        "t => { const d = new DataTransfer(); d.items.add(new File([t], 'town.csv')); return d }",
        table.read_text(encoding="utf-8"),
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    page.get_by_label("Compare groups by").select_option(MARKUP)
    page.get_by_role("button", name="Score the table").click()
    expect(page.locator("#table-status")).to_contain_text("Scored 90 of 91 rows.")
    got = {}
    for part in ("scored table", "report"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Download the {part}").click()
        got[download.value.suggested_filename] = Path(download.value.path()).read_bytes()
    cli("detect", table, "-o", tmp_path / "scored.csv")
    assert got["town-scored.csv"] == (tmp_path / "scored.csv").read_bytes()
    assert b"How groups differ" in got["town-report.html"]


def test_the_page_asks_for_the_key_and_shows_another_taxonomy(page, serving, tiny_model):
    with serving("--api-key", "secret", "--model", tiny_model) as server:
        page.goto(server.url)
        find(page, NATURE)
        page.get_by_label("API key").fill("secret")
        find(page, SAFETY)
        expect(page.locator("#values")).to_contain_text("Safety")
        expect(page.locator("#circle")).to_be_hidden()
    find(page, SAFETY)
    expect(page.locator("#text-error")).to_contain_text("does not answer")
