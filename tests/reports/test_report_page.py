import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pypdfium2
import pytest
from studied import VALUE, scored_frame

import axiolens
from axiolens.models.folder import ModelFolder
from axiolens.models.note import model_stamp
from axiolens.reports import fonts
from axiolens.reports.drawing import wrapped
from axiolens.reports.profile_charts import NARROW, charts
from axiolens.reports.report import render_report
from axiolens.reports.wording import plain
from axiolens.taxonomy import schwartz

MARKUP = "<img src=x onerror=alert(1)> </svg>"
GROUPS = [
    "$5 < x < $10",
    MARKUP,
    "קבוצה 1",
    "WOULD MUCH WELCOME MORE OF WHAT WAS PROPOSED AT THE MEETING, AS A SURVEY WORDS IT",
    "Ελλάδα",
]
CHARTS = ["values", "circle", "groups", "differences", "slopes", "time", "change"]
TEXT_IN_CHARTS = """() => [...document.querySelectorAll("figure svg")]
    .filter(svg => svg.checkVisibility())
    .map(svg => [...svg.querySelectorAll("text")].map(text => {
        const box = text.getBoundingClientRect(), chart = svg.getBoundingClientRect();
        return {
            text: text.textContent,
            size: parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a,
            inside: box.left >= chart.left - 1 && box.right <= chart.right + 1
                && box.top >= chart.top - 1 && box.bottom <= chart.bottom + 1,
            box: [box.left, box.top + box.height / 5, box.right, box.bottom - box.height / 5],
        };
    }))"""
TABLES = """() => [...document.querySelectorAll(".scroll")].map(box => ({
    hidden: box.scrollWidth > box.clientWidth + 1,
    hint: box.parentElement.querySelector(".hint").checkVisibility(),
}))"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Five groups, twenty values, and answers of the length that surveys get."""
    random, rows, names = np.random.default_rng(0), 400, schwartz().level().names
    group, age = np.arange(rows) % 5, random.integers(18, 80, rows)
    scores = random.beta(2, 5, (rows, 20)) * (0.6 + 0.1 * group[:, None] * (np.arange(20) % 2))
    frame = pd.DataFrame(
        {
            "view": np.array(GROUPS)[group],
            "age": age,
            "income": random.integers(1, 6, rows),
            "year": random.integers(2015, 2022, rows),
            "text": [f"{MARKUP} answer {row} " + "goes on and on " * 8 for row in range(rows)],
            "row": np.arange(rows) + 1,
            "status": "ok",
            "values": ["; ".join(np.array(names)[row > 0.3]) for row in scores],
            **dict(zip(names, scores.T.round(4), strict=True)),
            "words": 10 + group + age % 9,
            "document": [f"{0:012x}-{row + 1}" for row in range(rows)],
            "model": model_stamp(ModelFolder.open("default")),
        }
    )
    found = axiolens.profile(frame, by="view", adjust="income", trend="age", over="year")
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text(found.to_html(), encoding="utf-8")
    return path


def test_it_opens_with_findings_loads_nothing_and_keeps_text_text(report, page):
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(report.as_uri())
    assert page.asked == [report.as_uri()] and not complaints
    assert b'<meta name="generator" content="axiolens">' in report.read_bytes()[:1000]
    policy = page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
    assert policy.startswith("default-src 'none'") and "script-src" not in policy
    assert page.locator("script, img").count() == 0
    assert " is higher for view “" in page.locator("section").first.inner_text()
    legend = page.locator("#chart-groups .wide svg").text_content()
    assert all(name in legend for name in GROUPS)
    example = page.locator("blockquote", has_text="Typical").first.inner_text()
    assert MARKUP in example and "view: " in example


@pytest.mark.parametrize("width", [390, 730, 1280])
def test_all_can_be_read_at_any_width(report, page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(report.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    drawn = page.evaluate(TEXT_IN_CHARTS)
    assert len(drawn) == len(CHARTS)
    for texts in drawn:
        assert min(text["size"] for text in texts) >= 11
        assert [text["text"] for text in texts if not text["inside"]] == []
        left, top, right, bottom = np.array([text["box"] for text in texts]).T
        meet = (left < right[:, None]) & (top < bottom[:, None])
        overlapping = np.argwhere(np.triu(meet & meet.T, 1))
        assert [(texts[a]["text"], texts[b]["text"]) for a, b in overlapping] == []
    shown = page.evaluate(TABLES)
    assert all(table["hint"] == table["hidden"] for table in shown)
    assert any(table["hidden"] for table in shown) == (width < 1280)


def test_five_groups_print_on_twelve_pages_at_most(report, page):
    page.goto(report.as_uri())
    assert 4 < len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 12


def test_each_chart_can_be_saved_as_svg_and_pdf(report, page):
    page.goto(report.as_uri())
    for name in CHARTS:
        saved = {}
        for kind in ("SVG", "PDF"):
            with page.expect_download() as download:
                page.locator(f"#chart-{name}").get_by_role("link", name=kind).click()
            assert download.value.suggested_filename == f"{name}.{kind.lower()}"
            saved[kind] = download.value.path().read_bytes()
        assert "Tradition" in "".join(ElementTree.fromstring(saved["SVG"]).itertext())
        sheet = pypdfium2.PdfDocument(saved["PDF"])[0]
        assert "Tradition" in sheet.get_textpage().get_text_range()
        printed = sheet.render().to_numpy()[..., :3]
        labels, dots = printed[:, :100].max(2) < 100, np.ptp(printed, axis=2) > 100
        assert labels.sum() > 100 or name == "circle"
        assert dots.sum() > 100
        page.wait_for_timeout(250)  # Chromium allows a page ten downloads in a second


def test_a_chart_without_a_pdf_says_what_to_do(monkeypatch):
    monkeypatch.setattr(fonts, "FONT_FOLDERS", ())
    html = axiolens.profile(scored_frame(40, city=["北京", "上海"] * 20), by="city").to_html()
    assert 'download="groups.svg"' in html and 'download="groups.pdf"' not in html
    assert 'download="values.pdf"' in html and "open the SVG and print it" in html


def test_a_right_to_left_name_keeps_its_order_on_each_line_of_a_label():
    lines = wrapped(f"{plain('תושבי תל אביב והסביבה 2')} minus the rest", 70)
    in_name = [line for line in lines if re.search("[א-ת2]", line)]
    assert len(in_name) > 2 and all(line[0] == "\N{FIRST STRONG ISOLATE}" for line in in_name)
    assert lines[-1].isascii()


def test_an_example_without_spaces_is_quoted_at_length_from_its_sentence():
    text = "首先 " + "我们需要干净的水。" * 100
    frame = scored_frame(3, score=[0.9] * 3).assign(text=[f"{text}{i}" for i in range(3)])
    assert text[:600] in axiolens.profile(frame).to_html()
    frame["evidence"] = f'{{"{VALUE}": [[457, 459]]}}'
    assert f'dir="auto">… {text[453:]}' in axiolens.profile(frame).to_html()


def test_two_hundred_groups_are_all_listed_in_a_small_report():
    html = axiolens.profile(scored_frame(1000, ward=np.arange(1000) % 200), by="ward").to_html()
    assert all(f'"col">ward: {ward}<' in html for ward in range(200))
    assert len(html) < 600_000


@pytest.mark.parametrize("rows", [1, 2])
def test_a_tiny_table_gives_a_report_without_a_nan(rows):
    frame = scored_frame(rows, side=["a", "b"][:rows], year=[2020, 2021][:rows])
    html = axiolens.profile(frame, by="side", over="year" if rows > 1 else None).to_html()
    assert not re.search(r"\b(nan|inf|None)\b", re.sub(r'"data:[^"]*"', "", html))


def test_each_group_has_its_line_and_marks_lead_to_their_texts():
    frame = scored_frame(80, side=["a", "b"] * 40, year=np.repeat([2020, 2021], 40))
    chart = charts(axiolens.profile(frame, by="side", over="year")._profile)["time"]
    svg = chart.draw(NARROW).to_svg(chart.title, lambda *about: "&".join(map(str, about)))
    links = {link.get("href") for link in ElementTree.fromstring(svg).findall("{*}a")}
    assert {f"{VALUE}&{side}&{year}" for side in "ab" for year in (2020, 2021)} < links


def test_a_notebook_shows_findings_and_warnings_without_restyling_itself():
    side = np.arange(60) % 2
    frame = scored_frame(60, score=0.2 + 0.4 * side + np.arange(60) / 999)
    found = axiolens.profile(frame.assign(side=np.array(["a", MARKUP])[side]), by="side")
    found._profile.warnings.append("Mind <this>.")
    html = found._repr_html_()
    assert f"<strong>{VALUE}</strong> is higher for side “&lt;img" in html
    assert "Mind &lt;this&gt;." in html and not re.search("<(style|html|img|script)", html)


def test_notes_name_settings_as_their_reader_knows_them():
    found = axiolens.profile(scored_frame(30, age=np.arange(30)), where="age>3")
    assert "rows meet where=." in found.to_html()
    assert "rows meet --where." in render_report(found._profile)
