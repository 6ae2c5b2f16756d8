"""The method, on made-up features."""

import numpy as np
import pytest
from scipy import sparse

from axiolens.learning import ridge
from axiolens.learning.classifier import Classifier
from axiolens.learning.coded import CodedTexts, Line, Origin
from axiolens.learning.features import Features
from axiolens.learning.meaning import meaning_of
from axiolens.learning.validation import CrossValidation
from axiolens.models.exclusive import one_found
from axiolens.scored.training_texts import TrainingTexts
from axiolens.taxonomy import Value

NAMES = ["a", "b", "c"]


def made_up(texts, seed=0, fit=0.0):
    """The first three features tell the codes, and `fit` says how much the descriptions do."""
    random = np.random.default_rng(seed)
    dense = random.normal(size=(texts, 20)).astype("f4") / 4
    codes = (dense[:, :3] + random.normal(size=(texts, 3)) / 8 > 0.25).astype(float)
    words = sparse.csr_array((random.random((texts, 30)) < 0.1).astype("f4") / 3)
    likeness = random.normal(size=(2, texts, 3)) + fit * (codes - codes.mean())
    return Features(dense, words, likeness.astype("f4")), codes


def fitted(features, codes, exclusive=False):
    return Classifier.fit(features, codes, np.ones(len(codes), "f4"), exclusive=exclusive)


def coded(codes, origin=Origin.SHEET):
    texts = [f"text {number}" for number in range(len(codes))]
    return CodedTexts(texts, codes, np.ones(len(codes), "f4"), np.full(len(codes), origin))


@pytest.mark.parametrize("solve", [ridge._dual, ridge._primal])
def test_the_shortcut_gives_what_leaving_a_text_out_gives(solve):
    features, codes = made_up(40)
    targets, copies = codes.astype("f4"), np.linspace(1, 3, 40, dtype="f4")
    _, left_out = solve(features, targets, copies)
    for text in (0, 39):
        others = np.delete(np.arange(40), text)
        without, _ = ridge._dual(features.take(others), targets[others], copies[others])
        assert left_out[text] == pytest.approx(without(features)[text], abs=1e-4)


def test_scores_are_calibrated_on_new_texts():
    classifier, (features, codes) = fitted(*made_up(600)), made_up(8000, seed=1)
    scores = classifier.scores(features)
    for low, high in [(0, 0.1), (0.1, 0.4), (0.4, 0.8), (0.8, 1)]:
        among = (scores > low) & (scores <= high)
        assert scores[among].mean() == pytest.approx(codes[among].mean(), abs=0.06)


def test_descriptions_count_only_as_far_as_the_codes_bear_them_out():
    useless, useful = (fitted(*made_up(300, fit=fit)).weights[1].mean() for fit in (0, 1.5))
    assert abs(useless) < 0.25 and useful > 0.8


def test_a_text_that_was_not_asked_is_no_negative():
    features, codes = made_up(600)
    partly = codes.copy()
    partly[200:, 0] = np.nan
    assert fitted(features, partly).scores(features)[:, 0].mean() == pytest.approx(
        codes[:, 0].mean(), abs=0.04
    )


def test_cross_validation_finds_no_skill_in_random_codes():
    random = np.random.default_rng(0)
    features, codes = made_up(200)
    wide = Features(random.normal(size=(200, 300)).astype("f4"), features.words, features.fit)
    validation = CrossValidation.of(coded(codes), wide)
    assert abs(np.corrcoef(validation.scores.ravel(), codes.ravel())[0, 1]) < 0.12
    assert validation.figures(NAMES)["mean_f1"] < 0.35


def test_chosen_texts_measure_nothing():
    features, codes = made_up(100)
    mixed = coded(codes, Origin.CHOSEN)
    assert not CrossValidation.of(mixed, features).can_measure
    mixed.origins[:30] = Origin.SHEET
    assert CrossValidation.of(mixed, features).figures(NAMES)["arguments"] == 30


def test_copies_are_one_text_and_a_drawn_one_keeps_its_origin():
    lines = [
        Line("Money!", {"a": 1, "b": 0}, Origin.CHOSEN),
        Line("money", {"a": 0}, Origin.SHEET),
        Line("Rent", {"a": 1}, Origin.TABLE),
    ]
    texts = CodedTexts.of(lines, NAMES)
    assert texts.texts == ["money", "Rent"]
    np.testing.assert_equal(texts.codes, [[0.5, 0, np.nan], [1, np.nan, np.nan]])
    assert texts.origins.tolist() == [Origin.SHEET, Origin.TABLE]


def test_of_exclusive_categories_one_is_found_unless_none_is_likelier():
    scores = np.array([[0.5, 0.4, 0.1], [0.02, 0.1, 0.03], [0.3, 0.6, 0.1]])
    found = one_found(scores, np.array([0.3, 0.3, 0.2]), np.array([0.6, 0.1, 0.3]))
    assert found.tolist() == [[False, True, False], [False] * 3, [False, True, False]]


@pytest.mark.parametrize(
    ("name", "meaning"),
    [("c17", ""), ("Code_3", ""), ("4.2 Cost", "Cost"), ("Covid-19", "Covid-19"), ("5G", "")],
)
def test_a_number_is_no_meaning(name, meaning):
    assert meaning_of(Value(name=name)) == meaning
    assert meaning_of(Value(name=name, description="Rent")).endswith("Rent")


def test_fingerprints_survive_a_spreadsheet_and_keep_their_scores():
    known = TrainingTexts.of(["Cafe\u0301 prices", "b", "b"], [[0.25, 1]], [[False, True]])
    known = TrainingTexts.model_validate_json(known.model_dump_json())
    assert known.find(["'café  prices ", "B", "other"]).tolist() == [0, 1, -1]
    assert known.held_out_scores == pytest.approx(np.array([[0.25, 1]]), abs=1e-4)
    assert known.held_out_values.tolist() == [[False, True]]
    assert (known + TrainingTexts.of(["c"])).count == 3
