import numpy as np
import pytest
from support import NATURE, SAFETY, read_csv, write_csv

from axiolens.cli import main

VALUE = "Universalism: nature"
MARKUP = "<script>window.hit=1</script><img src=x onerror=window.hit=1>$x^$"


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    def about(i):
        return MARKUP if i % 2 else "=Red", 2018 + i % 3, f"s{i % 4}", 1 + i % 2

    folder = tmp_path_factory.mktemp("study")
    texts = [
        f"{NATURE if i % 2 and i % 5 else SAFETY} That makes {i}. {MARKUP}" for i in range(120)
    ]
    rows = [[*about(i), text] for i, text in enumerate(texts)]
    header = ["party", "year", "panel", "weight", "text"]
    table = write_csv(folder / "in.csv", header, [*rows, ["=Red", 2018, "s0", 1, ""]])
    with pytest.raises(SystemExit):
        main(["detect", str(table), "-o", str(folder / "scored.csv")])
    return folder / "scored.csv"


@pytest.fixture
def figures(cli, tmp_path):
    def profile(table, *options, value=VALUE):
        cli("profile", table, *options, "-o", tmp_path / "figures.csv")
        rows = read_csv(tmp_path / "figures.csv")
        return [row for row in rows if (row["value"], row["direction"]) == (value, "appeal")]

    return profile


def column(scored, name):
    return np.array([float(row[name]) for row in read_csv(scored) if row["status"] == "ok"])


def test_prevalence_is_the_mean_weighted_or_centred(figures, scored, detector):
    scores = column(scored, VALUE)
    overall = np.mean([column(scored, name) for name in detector.thresholds])
    for options, expected in [
        ((), scores.mean()),
        (("--weights", "weight"), np.average(scores, weights=column(scored, "weight"))),
        (("--centre",), scores.mean() - overall),
    ]:
        assert float(figures(scored, *options)[0]["estimate"]) == pytest.approx(expected, abs=1e-5)


def test_groups_and_periods(cli, figures, scored):
    rows = figures(scored, "--by", "Party", "--over", "year")
    assert [row["period"] for row in rows if row["period"]] == ["2018", "2019", "2020"] * 3
    (gap,) = [row for row in rows if row["measure"] == "difference"]
    assert (gap["group"], gap["versus"]) == (MARKUP, "'=Red")
    assert 0.3 < float(gap["low"]) < float(gap["estimate"]) and float(gap["adjusted_p"]) < 1e-6
    printed = cli("profile", scored, "--by", "party", "--over", "year").out
    assert "Adjusted p" in printed and "2020" in printed


def test_few_clusters_widen_the_interval_and_warn(cli, figures, scored):
    plain, clustered = figures(scored)[0], figures(scored, "--cluster", "panel")[0]
    assert float(clustered["high"]) > float(plain["high"]) + 0.2
    assert "only 4 clusters" in cli("profile", scored, "--cluster", "panel").err


def test_passages_are_clustered_by_document(cli, figures, tmp_path):
    table = write_csv(tmp_path / "in.csv", ["text"], [[f"{t} " * 20] for t in (NATURE, SAFETY)])
    cli("detect", table, "--per", "passage", "-o", tmp_path / "out.csv")
    (row,) = figures(tmp_path / "out.csv")
    assert (row["rows"], row["clusters"]) == ("40", "2")


def test_a_table_saved_again_by_a_spreadsheet_and_without_its_sidecar(figures, scored, tmp_path):
    rows = read_csv(scored)
    respelt = [[c.replace("0.", "0,") if c[:2] == "0." else c for c in r.values()] for r in rows]
    again = write_csv(tmp_path / "again.csv", rows[0], respelt, delimiter=";")
    assert figures(again, "--by", "party") == figures(scored, "--by", "party")
    turned = write_csv(tmp_path / "turned.csv", list(rows[0])[::-1], [row[::-1] for row in respelt])
    assert figures(turned) == figures(scored)


def test_a_coarser_level_equals_detection_at_that_level(cli, figures, scored, tmp_path):
    cli("detect", scored.with_name("in.csv"), "--level", "4", "-o", tmp_path / "four.csv")
    (row,) = figures(scored, "--level", "4", value="Conservation")
    expected = column(tmp_path / "four.csv", "Conservation").mean()
    assert float(row["estimate"]) == pytest.approx(expected, abs=1e-4)


def test_a_blind_sample_corrects_the_model(cli, figures, scored, tmp_path):
    cli("sample", scored, "-n", 60, "-o", (sheet := tmp_path / "sheet.csv"))
    rows = read_csv(sheet)
    assert len({row["row"] for row in rows}) == 60
    assert not any(cell for row in rows for cell in list(row.values())[2:-1])
    assert "not coded yet" in cli("profile", scored, "--coded", sheet, fails=True).error
    for row in rows:  # these coders see nature just where the model does not
        row[VALUE if "police" in row["text"] else "no value"] = "x"
    write_csv(sheet, rows[0], [row.values() for row in rows])
    overall, *agreement = figures(scored, "--coded", sheet)
    assert float(overall["uncorrected"]) < float(overall["low"]) < 0.6 < float(overall["high"])
    assert [float(row["estimate"]) for row in agreement if row["measure"] == "agreement f1"] == [0]
    assert "hardly found" in figures(scored, "--coded", sheet, value="Face")[0]["note"]
    accented = sheet.read_text(encoding="utf-8").replace("That", "Thé")
    (latin := tmp_path / "latin.csv").write_text(accented, encoding="cp1252")
    assert "--coded-encoding" in cli("profile", scored, "--coded", latin, fails=True).error
    assert figures(scored, "--coded", latin, "--coded-encoding", "cp1252")[0] == overall
    rows[0]["text"] = "Some other corpus"
    write_csv(sheet, rows[0], [row.values() for row in rows])
    assert "drawn from" in cli("profile", scored, "--coded", sheet, fails=True).error


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--by", "parti"], "Did you mean 'party'"),
        (["--weights", "party"], "--weights needs numbers"),
        (["--over", "panel"], "not a date"),
        (["--level", "54"], "--level value"),
    ],
)
def test_mistakes_are_named(cli, scored, options, cause):
    assert cause in cli("profile", scored, *options, fails=True).error


def test_a_comma_that_may_mark_thousands_is_refused(cli, scored, tmp_path):
    rows = [row | {"weight": "1,800" if i else "900"} for i, row in enumerate(read_csv(scored))]
    table = write_csv(tmp_path / "t.csv", rows[0], [row.values() for row in rows])
    assert "'1,800'" in cli("profile", table, "--weights", "weight", fails=True).error


def test_a_report_on_whole_documents_quotes_their_evidence(cli, tmp_path):
    (tmp_path / "speech.txt").write_text(f"{SAFETY} " * 80 + f"{NATURE} " * 12)
    cli("detect", tmp_path / "speech.txt", "--evidence", "passages", "-o", tmp_path / "out.csv")
    cli("profile", tmp_path / "out.csv", "-o", tmp_path / "report.html")
    assert NATURE in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_an_unscored_table_is_refused(cli, scored):
    assert "Score it first" in cli("profile", scored.with_name("in.csv"), fails=True).error


def test_the_report_opens_offline_prints_and_keeps_text_text(cli, scored, tmp_path, page):
    report = tmp_path / "report.html"
    cli("profile", scored, "--by", "party", "--over", "year", "-o", report)
    page.goto(report.as_uri())
    text = page.inner_text("body")
    assert page.asked == [report.as_uri()]
    assert page.locator("figure svg:visible").count() == 7
    assert MARKUP in text and page.locator("script, img").count() == 0
    for part in ("sampling error only", "1 marked “empty”", "Benjamini", "arguments from debates"):
        assert part in text
    assert page.pdf().startswith(b"%PDF")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
