import itertools
import pickle

import pandas as pd
import polars as pl
import pytest
from support import FAITH, GERMAN, NATURE, SAFETY, numbered_texts, run_python

from axiolens import Argument, AxiolensError, Detector

NATURE_VALUE = "Universalism: nature"


@pytest.mark.parametrize(
    ("text", "value"),
    [(NATURE, NATURE_VALUE), (SAFETY, "Security: societal"), (FAITH, "Tradition")],
)
def test_the_default_model_finds_plain_values(detector, text, value):
    found = detector.detect(text)
    assert (found.status, found.values[0]) == ("ok", value)
    passing = {name for name, score in found.scores.items() if score >= detector.thresholds[name]}
    assert set(found.values) == passing


@pytest.mark.parametrize(
    ("level", "value"),
    [(54, "Be protecting the environment"), (10, "Universalism"), (4, "Self-transcendence")],
)
def test_every_level(level, value):
    found = Detector(level=level).detect(NATURE)
    assert len(found.scores) == level
    assert value in found.values


def test_scores_do_not_depend_on_the_batch(detector):
    texts = [*numbered_texts(40), "No.", NATURE * 30]
    for text, together in zip(texts, detector.detect_many(texts), strict=True):
        assert together.scores == pytest.approx(detector.detect(text).scores, abs=1e-4)


def test_the_conclusion_is_read(detector):
    argument = Argument("It has gone too far.", "We should ban whaling", "for")
    assert (
        detector.detect(argument).scores[NATURE_VALUE]
        > detector.detect(argument.premise).scores[NATURE_VALUE]
    )


def test_detect_many_is_lazy(detector):
    assert next(detector.detect_many(itertools.repeat(NATURE))).status == "ok"


def test_texts_without_scores_say_why(detector):
    found = detector.detect_many(["", None, float("nan"), "😀", 42, GERMAN, "cut \ud83d emoji\x00"])
    expected = ["empty"] * 3 + ["no words"] * 2 + ["not English (de)", "ok"]
    assert [one.status for one in found] == expected
    assert Detector(any_language=True).detect(GERMAN).status == "ok"


def test_length_alone_does_not_raise_a_score(detector):
    short, long = (detector.detect(f"{NATURE} {SAFETY} " * n).scores for n in (8, 200))
    assert long == pytest.approx(short, abs=1e-3)


def test_evidence_points_into_the_original_text(detector):
    text = "😀 " + f"{SAFETY} " * 8 + f"{NATURE} " * 8
    passages = detector.detect(text, evidence=True).evidence[NATURE_VALUE]
    assert all(text[s.start : s.end] == s.text and "forests" in s.text for s in passages)
    text = "  😀 I went there and said that pollution is a shame."
    word = detector.detect(text, evidence="words").evidence[NATURE_VALUE][0]
    assert text[word.start : word.end] == word.text == "pollution"


def test_a_pandas_frame_keeps_its_index_and_columns(detector):
    frame = pd.DataFrame({"text": [NATURE, None], "status": [1, 2]}, index=["x", "x"])
    scored = detector.detect_frame(frame)
    pd.testing.assert_frame_equal(scored[["text", "status"]], frame)
    assert scored["axiolens status"].tolist() == ["ok", "empty"]
    assert scored[NATURE_VALUE].iloc[0] == detector.detect(NATURE).scores[NATURE_VALUE]


def test_a_polars_frame_by_passage(detector):
    scored = detector.detect_frame(pl.DataFrame({"text": [f"{NATURE} " * 20, ""]}), per="passage")
    assert isinstance(scored, pl.DataFrame)
    assert scored["row"].to_list() == [1] * 20 + [2]


def test_a_detector_can_be_pickled():
    assert len(pickle.loads(pickle.dumps(Detector(level=4))).detect(NATURE).scores) == 4


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda d: d.detect_many("one text"), "iterable of texts"),
        (lambda d: d.detect(b"bytes"), "not bytes"),
        (lambda d: d.detect("a", evidence="letters"), "evidence is"),
        (lambda d: Argument("a", "b", "maybe"), "'maybe'"),
        (lambda d: Argument("a", stance="against"), "needs a conclusion"),
        (lambda d: Detector(level="basics"), "Did you mean 'basic'"),
    ],
)
def test_mistakes_are_named(detector, mistake, cause):
    with pytest.raises(AxiolensError, match=cause):
        mistake(detector)


def test_detection_imports_nothing_heavy():
    code = "import sys, axiolens.cli; axiolens.Detector().detect('Be kind.'); print(*sys.modules)"
    heavy = {"torch", "transformers", "pandas", "scipy", "matplotlib", "pyarrow"}
    assert not heavy & set(run_python(code).split())
