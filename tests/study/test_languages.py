"""What a profile says where its groups differ in language."""

import numpy as np
import pytest
from studied import NAMES, VALUE, said, scored_frame
from support import GERMAN, NATURE, copy_of_model, write_csv

import axiolens

DIFFER = "The groups differ in language"


def in_languages(languages, **columns):
    frame = scored_frame(len(languages), country=np.repeat(["AT", "UK"], 20), **columns)
    frame.insert(frame.columns.get_loc("words"), "language", languages)
    return frame


def test_a_few_stray_rows_get_no_warning_and_neither_do_equal_mixes():
    for languages in (["de"] * 38 + ["nl", "en"], ["de", "en"] * 20):
        assert DIFFER not in said(axiolens.profile(in_languages(languages), by="country"))
    assert DIFFER not in said(axiolens.profile(in_languages(["de"] * 20 + ["en"] * 20)))


def test_shares_are_weighted_and_an_unknown_model_has_no_known_shift():
    frame = in_languages(["de"] * 10 + ["en"] * 30, wt=[3] * 10 + [1] * 30)
    warning = said(axiolens.profile(frame, by="country", weights="wt"))
    assert "German makes up 75% of 'AT' and 0% of 'UK'" in warning and "is not known" in warning


@pytest.mark.parametrize(
    ("measured", "centre", "expected"),
    [
        (["de"], False, f"by up to 2.0 points in {VALUE}, 0.0 points in"),
        (["de"], True, f"by up to 1.5 points in {VALUE}, 0.5 points in"),
        (["fr"], False, "has not been measured for German"),
        ([], False, "has not been measured for this model"),
    ],
)
def test_the_report_states_the_shift_that_the_model_knows(
    cli, polyglot, tmp_path, measured, centre, expected
):
    shifts = {"higher-order": dict.fromkeys(NAMES, 0) | {VALUE: -0.04}}
    figures = {code: {"texts": 9, "correlation": 0.9, "shifts": shifts} for code in measured}
    model = copy_of_model(polyglot, tmp_path / "m", language_figures=figures)
    answers = [("AT", GERMAN), ("AT", NATURE), ("UK", NATURE), ("UK", f"Yes. {NATURE}")]
    table = write_csv(tmp_path / "t.csv", ["country", "text"], answers)
    cli("detect", table, "--text-column", "text", "-m", model, "-o", tmp_path / "s.csv")
    found = axiolens.profile(tmp_path / "s.csv", by="country", level=4, centre=centre)
    assert DIFFER in said(found) and expected in said(found)
    assert expected in found._repr_html_()
