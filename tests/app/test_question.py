"""The options that say how columns are read, and what a finding is about, on the screen."""

from playwright.sync_api import expect
from support import SAFETY, read_csv, write_csv
from workspace import button, check_screen, choose, downloaded, visit


def test_from_codes_to_named_groups_their_phrases_and_each_respondents_means(page, app, tmp_path):
    def answer(i):
        if i % 3 == 0:
            return "Our rivers and forests must be protected from pollution"
        return SAFETY if i % 4 > 1 else "We must save the whales and protect all wildlife"

    rows = [
        [1 + i % 4, 999 if i == 7 else 20 + i % 50, f"{answer(i)}, says {i}{' indeed' * (i % 11)}."]
        for i in range(120)
    ]
    study = app.client.scored(write_csv(tmp_path / "town.csv", ["pid", "age", "answer"], rows))
    visit(page, app, f"{study}/findings")
    choose(page, "Groups", "pid")
    choose(page, "Hold equal", "age")
    expect(page.get_by_text("but also holds 999")).to_be_visible()
    codes = page.get_by_label("More markers of a missing answer")
    expect(codes).to_have_attribute("aria-invalid", "true")
    codes.fill("999")
    codes.press("Enter")
    expect(page.locator("pre")).to_contain_text("--missing 999")

    choose(page, "Merge or name groups", "pid")
    for entry, name in zip("1234", ["Left", "Left", "Right", "Right"], strict=True):
        page.get_by_label(entry, exact=True).fill(name)
    check_screen(page)
    button(page, "Use these names").click()
    expect(page.locator(".statements")).to_contain_text(
        "nature is higher for “Left” than for “Right”"
    )
    expect(page.locator("pre")).to_contain_text('--recode "pid: Left=1; Left=2; Right=3; Right=4"')
    check_screen(page)
    assert [row["texts"] for row in read_csv(downloaded(page, "Mean scores as CSV", tmp_path))] == [
        "1"
    ] * 120

    page.locator(".phrases a", has_text="whales").first.click()
    expect(page.get_by_role("heading", name="40 texts")).to_be_visible()
    expect(page.locator("mark.hit").first).to_contain_text("whales")
