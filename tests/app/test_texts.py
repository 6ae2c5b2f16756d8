"""From findings to their texts: marks, search, conclusions and directions."""

import json
import re
from html import unescape
from urllib.parse import parse_qsl

import pyarrow as pa
import pypdfium2
import pytest
from servers import started
from support import FAITH, GERMAN, NATURE, SAFETY, write_csv
from tiny import directed_table
from workspace import MARKUP, Client

from axiolens.app.browsing import Search
from axiolens.app.searching import having_all, terms_in

TEXTS = [
    "Women don\u2019t vote",
    "MEN don't; free speech",
    "speech is free, (freedom) a+b",
    "Un café, s'il vous plaît",
    "家庭最重要",
    "free\nspeech",
]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("men", {1: ["MEN"]}),
        ("don't", {0: ["don\u2019t"], 1: ["don't"]}),
        ("\u201cfree speech\u201d", {1: ["free speech"], 5: ["free\nspeech"]}),
        ("free* is", {2: ["free", "freedom", "is"]}),
        ("*men", {0: ["Women"], 1: ["MEN"]}),
        ("cafe", {3: ["café"]}),
        ("最重", {4: ["最重"]}),
        ('a+b "(freedom', {2: ["a+b", "(freedom"]}),
        ("[\\ ^", {}),
    ],
)
def test_search_finds_and_marks_whole_words_and_phrases(typed, expected):
    terms, texts = terms_in(typed), pa.chunked_array([TEXTS], pa.large_string())
    found = {
        i: [text[a:b] for term in terms for a, b in term.places(text)]
        for i, text in enumerate(TEXTS)
        if i in having_all(terms, texts)
    }
    assert found == expected


def test_every_mark_leads_to_the_texts_that_make_it(app, study):
    asked = {"by": ["party"], "over": "year", "level": "higher-order"}
    found = app.client.ask(f"{study}/findings", {"asked": asked})
    counts = {}
    for chart in found["charts"]:
        for query in set(re.findall(r'href="\?([^"]*Conservation[^"]*)"', chart["svg"])):
            fields = dict(parse_qsl(unescape(query)))
            fields |= {n: json.loads(fields[n]) for n in ("groups", "among") if n in fields}
            assert set(fields) - {"all"} <= set(Search.model_fields)
            search = fields | {"asked": asked, "found_only": not fields["all"]}
            key = fields.get("groups", {}).get("party"), fields.get("period"), "among" in fields
            counts[key] = app.client.ask(f"{study}/texts", search)["count"]
    assert counts[None, None, False] == counts[None, None, True] == 61
    assert (counts["Green", "2020", False], counts[MARKUP, "2022", False]) == (11, 10)


def test_a_saved_chart_can_be_read_alone(app, study):
    asked = {"by": ["wt"], "where": ["age>=22"]}
    found = app.client.ask(f"{study}/findings", {"asked": asked})
    pdf = app.client.ask(
        f"{study}/chart-differences.pdf", {"asked": asked, "stamp": found["stamp"]}
    )
    said = " ".join(pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range().split())
    for part in (
        "Differences between",
        "hollow",
        "95%",
        "age>=22",
        "57 scored",
        "Of 6 comparisons",
    ):
        assert part in said
    colours = {c["name"]: set(re.findall(r'stroke="(#\w+)"', c["svg"])) for c in found["charts"]}
    assert "#0072b2" in colours["groups"] - colours["differences"] - colours["values"]


def test_an_argument_is_shown_with_its_conclusion_and_a_cut_quotation_says_so(app, tmp_path):
    rows = [
        ["It is cheap.", "We should protect the environment", "pro"],
        [f"{FAITH} " * 20, "", ""],
    ]
    study = app.client.scored(
        write_csv(tmp_path / "a.csv", ["premise", "conclusion", "stance"], rows)
    )
    first, _ = app.client.ask(f"{study}/texts", {})["texts"]
    assert first["argues"] == "for “We should protect the environment”"
    stamp = app.client.ask(f"{study}/findings", {"asked": {}})["stamp"]
    report = app.client.ask(f"{study}/report.html", {"asked": {}, "stamp": stamp}).decode()
    assert f"read as an argument {first['argues']}" in report and " …</p>" in report


def test_no_findings_come_from_a_remnant(app, tmp_path):
    rows = [["a", GERMAN]] * 5 + [["a", NATURE], ["b", SAFETY], ["b", FAITH]]
    study = app.client.scored(write_csv(tmp_path / "a.csv", ["land", "text"], rows))
    found = app.client.ask(f"{study}/findings", {"asked": {}})
    assert list(found) == ["remnant"] and "3 of 8 texts" in found["remnant"]["said"]
    assert "charts" in app.client.ask(f"{study}/findings", {"asked": {"where": ["land=b"]}})


def test_directions_are_scored_searched_and_read(directed_model, tmp_path):
    words = ["serve", "--port", 0, "--model", directed_model]
    with started(words, tmp_path) as server, Client(server.url) as client:
        study = client.scored(directed_table(tmp_path / "t.csv"), text_column=["text"])
        table = client.ask(f"{study}/table")
        assert table["directions"] and not [c for c in table["columns"] if ": " in c["name"]]
        searches = ({"value": v, "direction": "opposed"} for v in table["levels"][0]["values"])
        search = next(s for s in searches if client.ask(f"{study}/texts", s)["count"])
        text = client.ask(f"{study}/texts", search)["texts"][0]
        assert search["value"] in text["opposed"]
        for read in (client.ask(f"{study}/text", text), client.ask("text", {"text": text["text"]})):
            value = read["values"][table["levels"][0]["values"].index(search["value"])]
            assert value["is_opposed"] and not value["found"] and value["against"]
            assert value["opposed"] == pytest.approx(text["score"], abs=1e-4)
