import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from sklearn.metrics import precision_recall_fscore_support
from support import ROOT, read_csv, write_csv

from axiolens.evaluation.bootstrap import compare, intervals
from axiolens.evaluation.calibration import DecisionFitter
from axiolens.evaluation.metrics import calibration_error, summarise
from axiolens.evaluation.validation import cross_fit
from axiolens.models.decisions import sigmoid
from axiolens.taxonomy import Taxonomy

ABC = Taxonomy.flat(["A", "B", "C"])


@given(arrays(bool, (12, 3)), arrays(bool, (12, 3)))
def test_the_figures_are_scikit_learns(predicted, gold):
    gold[0, 0] = True
    present = np.flatnonzero(gold.any(0))
    p, r, f, _ = precision_recall_fscore_support(
        gold, predicted, labels=present, average="macro", zero_division=0
    )
    found = summarise(predicted, gold, ["A", "B", "C"])
    assert [found["precision"], found["recall"], found["mean_f1"]] == pytest.approx([p, r, f])
    assert found["f1"] == pytest.approx(2 * p * r / (p + r) if p + r else 0)


def test_the_all_ones_baseline(cli, data, tmp_path):
    labels = data / "valueeval23" / "labels-validation.tsv"
    gold = read_csv(labels)
    run = write_csv(tmp_path / "run.csv", gold[0], [[r["Argument ID"]] + [1] * 20 for r in gold])
    board = data / "leaderboard-test.tsv"
    found = json.loads(cli("evaluate", run, labels, "--json", "--leaderboard", board).out)
    assert (round(found["f1"], 5), round(found["mean_f1"], 5)) == (0.28722, 0.27177)
    assert found["resampled"]["by"] == "conclusion"
    assert found["leaderboard"]["place"] > 30
    assert "Place 1," in cli("evaluate", labels, labels, "--leaderboard", board).out
    assert "+0.71278" in cli("evaluate", labels, labels, "--compare", run).out


def test_every_published_figure_follows_from_its_run(cli, data, tmp_path):
    runs = list((ROOT / "benchmarks" / "results").glob("*/validation-run.tsv"))
    assert runs
    labels, part = data / "valueeval23" / "labels-validation.tsv", tmp_path / "part.tsv"
    header, *rows = labels.read_text().splitlines(keepends=True)
    for run in runs:
        result = json.loads(run.with_name("result.json").read_text())
        published = next(iter(result["validation"].values()))
        kept = rows[::3] if "--third" in result["command"] else rows
        if "learn_validation" in result["command"]:
            ids = {line.split("\t")[0] for line in run.read_text().splitlines()}
            kept = [row for row in rows if row.split("\t")[0] in ids]
        part.write_text("".join([header, *kept]))
        out = cli("evaluate", run, part, "--json").out
        assert len(kept) == published["arguments"]
        assert json.loads(out)["f1"] == pytest.approx(published["f1"], abs=1e-4)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["a", 1]], "1 missing ('b')"),
        ([["a", 1], ["b", 0], ["c", 0]], "1 unknown ('c')"),
        ([["a", 1], ["a", 1], ["b", 0]], "repeats these ids: 'a'"),
        ([["a", 0.4], ["b", 0]], "not 0 or 1"),
    ],
)
def test_faulty_runs_are_named(cli, tmp_path, rows, cause):
    gold = write_csv(tmp_path / "gold.csv", ["Argument ID", "A"], [["a", 1], ["b", 0]])
    run = write_csv(tmp_path / "run.csv", ["Argument ID", "A"], rows)
    assert cause in cli("evaluate", run, gold, fails=True).error


def test_resampling_topics_is_not_fooled_by_copies():
    random = np.random.default_rng(0)
    predicted, gold = np.repeat(random.random((2, 40, 3)) < 0.5, 25, axis=1)
    by_topic = intervals(predicted, gold, [str(i // 25) for i in range(1000)])["f1"]
    by_row = intervals(predicted, gold, list(map(str, range(1000))))["f1"]
    assert np.ptp(by_topic) == pytest.approx(5 * np.ptp(by_row), rel=0.2)
    same = compare(predicted, predicted, gold, list(map(str, range(1000))))["f1"]
    assert same == {"difference": 0, "interval": [0, 0], "p": 1}


@pytest.mark.parametrize("thresholds", ["one", "expected"])
def test_calibration_mends_overconfident_scores(thresholds):
    random = np.random.default_rng(0)
    true = random.normal(-1, 1.5, (4000, 3))
    gold, logits = random.random(true.shape) < sigmoid(true), 2 * true + 1.5
    decisions = DecisionFitter(thresholds=thresholds).fit(ABC, logits, {"value": gold})
    assert calibration_error(sigmoid(logits), gold) > 0.1
    assert calibration_error(decisions.scores(logits, ABC.level()), gold) < 0.025
    assert all(0.2 < threshold < 0.45 for threshold in decisions.rules["value"].thresholds)


def test_cross_fitting_never_sees_a_topics_own_labels():
    random = np.random.default_rng(0)
    logits, gold = random.normal(size=(200, 3)), random.random((200, 3)) < 0.3
    topics = [str(i // 20) for i in range(200)]
    flipped = np.vstack([~gold[:20], gold[20:]])
    first, second = (
        cross_fit(DecisionFitter(), ABC, {"v": logits}, {"value": g}, topics)["value"]["v"].scores
        for g in (gold, flipped)
    )
    assert (first[:20] == second[:20]).all()
    assert (first != second).any()
