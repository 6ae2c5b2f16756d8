"""The shipped model for other languages, on its real base, and the way to it."""

import numpy as np
import pytest
from support import FINNISH, GERMAN, NATURE, fetch_base_model, read_csv, write_csv

from axiolens import Detector
from axiolens.models.folder import ModelFolder

SAME = {  # model-written
    "en": "More police on the streets would keep our country safe from crime.",
    "de": "Mehr Polizei auf den Straßen würde unser Land vor Kriminalität schützen.",
    "es": "Más policías en las calles protegerían a nuestro país de la delincuencia.",
    "fr": "Davantage de policiers dans les rues protégeraient notre pays de la criminalité.",
}


@pytest.fixture(scope="module")
def multilingual():
    fetch_base_model("multilingual")
    return Detector("multilingual")


def test_it_lists_exactly_the_languages_that_reach_both_figures():
    manifest = ModelFolder.open("multilingual").manifest
    reached = {
        code
        for code, figures in manifest.language_figures.items()
        if figures.correlation >= 0.9 and max(map(abs, figures.shifts["category"].values())) <= 0.02
    }
    assert set(manifest.languages) == {"en", *reached}
    assert manifest.calibrated and len(manifest.levels) == 4


def test_translations_score_alike_and_an_unlisted_language_is_flagged(multilingual):
    found = list(multilingual.detect_many(SAME.values()))
    assert [(one.language, one.values[0]) for one in found] == [
        (code, "Security: societal") for code in SAME
    ]
    scores = np.array([list(one.scores.values()) for one in found])
    assert np.abs(scores - scores[0]).mean() < 0.02
    assert multilingual.detect(FINNISH).status == "other language (fi)"
    assert multilingual.detect("weiß nicht").status == "non-answer"


def test_a_capital_does_not_change_a_short_answer(multilingual):
    typed = list(multilingual.detect_many(["Salud", "salud", "SALUD"], evidence="words"))
    assert typed[0].values == ["Security: personal"]
    assert typed[0].scores == typed[1].scores == typed[2].scores
    assert [span.text for span in typed[0].evidence["Security: personal"]] == ["Salud"]


@pytest.mark.parametrize(
    ("texts", "advised"),
    [
        ([GERMAN] * 4 + [NATURE] * 20, True),
        ([GERMAN], True),
        ([GERMAN] + [NATURE] * 20, False),
        ([FINNISH] * 20, False),
    ],
)
def test_the_summary_points_to_it_where_it_would_help(cli, tmp_path, texts, advised):
    table = write_csv(tmp_path / "texts.csv", ["text"], [[text] for text in texts])
    said = " ".join(cli("detect", table, "-o", tmp_path / "scored.csv").err.split())
    assert ("Use --model multilingual, which reads German and English" in said) == advised
    assert "--any-language" in said and len(read_csv(tmp_path / "scored.csv")) == len(texts)


def test_one_text_points_to_it_unless_the_model_has_other_values(cli, tiny_model):
    assert "--model multilingual" in cli("detect", "--text", GERMAN).out
    assert "multilingual" not in cli("detect", "--text", GERMAN, "--model", tiny_model).out
