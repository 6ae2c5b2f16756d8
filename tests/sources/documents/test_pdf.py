import pytest
from paper import SCAN, line, lines, pdf, text_of
from support import FAITH, NATURE, SAFETY, notes_of, read_file

from axiolens.errors import InputError
from axiolens.sources.documents import pdf_trial
from axiolens.sources.documents.line_ends import running_text


def test_headers_go_and_a_sentence_runs_over_the_page(tmp_path):
    bodies = [(NATURE, "We owe our children a healthy environ-"), ("ment.", SAFETY), (FAITH,)]
    watermark = "BT /F 60 Tf .7 .7 -.7 .7 200 200 Tm (DRAFT) Tj ET"
    pages = [
        line("Annual Report 2021", 745) + line(f"Town hall | {n}", 60) + lines(*body) + watermark
        for n, body in enumerate(bodies, 9)
    ]
    expected = f"{NATURE}\nWe owe our children a healthy environment.\n{SAFETY}\n{FAITH}"
    assert text_of(tmp_path, pdf(*pages), "t.pdf") == expected


@pytest.mark.parametrize(
    "margin",
    [
        line("- 7 -", 60),
        line("Page 1 of 1", 60),
        line("3/4/21, 9:15 AM My page", 780),
        f"/Artifact BMC {line('Town hall', 745)} EMC ",
    ],
)
def test_a_single_page_loses_its_header_or_footer(tmp_path, margin):
    assert text_of(tmp_path, pdf(margin + lines(NATURE)), "t.pdf") == NATURE


def test_lines_that_return_within_the_body_stay(tmp_path):
    bodies = [("Ann: Mm-hm.", NATURE), (SAFETY, "2020"), ("Ann: Mm-hm.", FAITH), (NATURE, FAITH)]
    text = text_of(tmp_path, pdf(*(lines(*body, step=28) for body in bodies)), "t.pdf")
    assert text.split() == " ".join(said for body in bodies for said in body).split()
    same = lines(NATURE, SAFETY, FAITH, NATURE, SAFETY)
    assert text_of(tmp_path, pdf(same, same), "t.pdf").count(NATURE) == 4


def test_text_at_the_very_edge_or_under_a_header_stays(tmp_path):
    assert NATURE in text_of(tmp_path, pdf(lines(NATURE, SAFETY, top=785, step=30)), "t.pdf")
    same = line("Town hall", 760) + lines(NATURE, SAFETY, FAITH, NATURE, SAFETY, step=28)
    expected = "\n".join([NATURE, SAFETY, FAITH, NATURE, SAFETY] * 2)
    assert text_of(tmp_path, pdf(same, same), "t.pdf") == expected


def test_a_transcript_keeps_its_turns_and_loses_its_line_numbers(tmp_path):
    turns = ["Ann: Why do you stay here when so many have left", "Bo: My family is", "here."] * 4
    text = text_of(tmp_path, pdf(lines(*(f"{n} {t}" for n, t in enumerate(turns, 1)))), "t.pdf")
    assert text.split("\n") == [turns[0], "Bo: My family is here."] * 4


def test_a_turn_that_breaks_off_swallows_no_label_and_margin_numbers_go(tmp_path):
    turns = ["HOST: Why?", "ROE: Since I was about --", "POE: Twelve.", "HOST: So?", "ROE: Yes."]
    margin = "".join(f"BT /F 8 Tf 40 {720 - 14 * n} Td ({n + 1}) Tj ET " for n in range(5))
    assert text_of(tmp_path, pdf(lines(*turns) + margin), "t.pdf") == "\n".join(turns)


@pytest.mark.parametrize(
    ("printed", "written"),
    [
        ("our tradi-|tions and self-|respect", "our traditions and self-respect"),
        ("some-|thing for a neigh-|bour", "something for a neighbour"),
        ("non-|renewable and well-|being", "non-renewable and well-being"),
        ("to-day or to-|day", "to-day or to-day"),
        ("pre-|and post-war", "pre- and post-war"),
        ("anti-|American COVID-|19", "anti-American COVID-19"),
        ("free\u00ad|dom is \ufb01ne -|and rare", "freedom is fine - and rare"),
    ],
)
def test_hyphens_at_the_ends_of_lines(printed, written):
    assert running_text(printed.split("|")) == written


def test_a_page_printed_by_a_browser_keeps_every_word(tmp_path, page):
    words = " ".join(f"{NATURE} We can afford {n} different uniforms." for n in range(40))
    page.set_content(f"<title>My page</title><p style='width: 14em'>{words}")
    printed = page.pdf(display_header_footer=True, margin={"top": "2cm", "bottom": "2cm"})
    assert text_of(tmp_path, printed, "t.pdf").split() == words.split()


def test_a_scan_says_so_even_with_a_stamp(tmp_path):
    table = read_file(tmp_path, pdf(SCAN + " " + line("Scanned by Archive", 400), SCAN), "t.pdf")
    assert list(table.rows()) == [["t.pdf", ""]]
    assert table.unread == {1: "scanned"}
    assert "OCR" in notes_of(table)


def test_a_partly_scanned_file_names_its_pictures_but_not_its_blank_pages(tmp_path):
    recognised = f"{SCAN} {lines(SAFETY, FAITH)}"
    table = read_file(tmp_path, pdf(lines(NATURE), SCAN, "", recognised), "t.pdf")
    assert list(table.rows()) == [["t.pdf", f"{NATURE}\n{SAFETY}\n{FAITH}"]]
    assert not table.unread
    assert "partly scanned: 1 of 4 pages (2)" in notes_of(table)


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (lambda: b"", "is damaged"),
        (lambda: pdf(lines(NATURE))[:100], "is damaged"),
        (lambda: pdf(lines(NATURE), locked=True), "has a password"),
        (lambda: pdf(*[""] * 5001), "limit of 5,000 pages"),
    ],
)
def test_refusals_name_their_cause(tmp_path, make, problem):
    with pytest.raises(InputError, match=problem):
        text_of(tmp_path, make(), "t.pdf")


@pytest.mark.parametrize(
    ("limit", "make", "problem"),
    [
        ("MEGABYTES", lambda: pdf(line("a", 9) * 400_000), "MB of memory"),
        ("MEGABYTES", lambda: pdf(" " * 100_000_000, packings=2), "MB of memory"),
        ("SECONDS", lambda: pdf(*[" " * 10_000_000] * 3, packings=3), "seconds"),
    ],
)
def test_a_file_that_runs_away_is_stopped(tmp_path, monkeypatch, limit, make, problem):
    monkeypatch.setattr(pdf_trial, limit, {"MEGABYTES": 100, "SECONDS": 0}[limit])
    with pytest.raises(InputError, match=f"takes over the limit of .*{problem}"):
        text_of(tmp_path, make(), "t.pdf")


def test_a_line_that_heads_two_columns_of_one_page_stays(tmp_path):
    both = f"{line('We agree.', 745)} BT /F 12 Tf 350 745 Td (We agree.) Tj ET"
    page = line("We agree.", 745) + lines(NATURE, SAFETY) + both.partition("ET")[2]
    assert text_of(tmp_path, pdf(page), "t.pdf").count("We agree.") == 2
