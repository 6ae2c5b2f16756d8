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
    assert (
        "German was detected in 75% of 'AT' and 0% of 'UK'" in warning and "is not known" in warning
    )


def test_the_methods_name_the_common_languages_unless_that_is_english_alone():
    mixed = axiolens.profile(in_languages(["de"] * 25 + ["en"] * 14 + ["nl"]))
    assert "were mainly in German and English." in mixed.to_html()
    assert "mainly in" not in axiolens.profile(in_languages(["en"] * 40)).to_html()


def test_texts_in_a_language_that_is_not_read_do_not_pass_for_silence():
    frame = in_languages(["en"] * 40)
    frame.loc[frame.index[:12], "status"] = "other language (fi)"
    frame.loc[frame.index[12:16], "status"] = "non-answer"
    frame.loc[frame.index[-1], "status"] = "other language (ja)"
    grouped = said(axiolens.profile(frame, by="country"))
    assert "does not read the language of 75% of the texts in 'AT' (mostly Finnish)." in grouped
    assert "language of 36% of the texts (mostly Finnish)." in said(axiolens.profile(frame))
    assert "does not read" not in said(axiolens.profile(frame, where="country=UK"))


@pytest.mark.parametrize(
    ("measured", "centre", "expected"),
    [
        (["de"], False, f"cause are 2.0 points in {VALUE}, 0.0 points in"),
        (["de"], True, f"cause are 1.5 points in {VALUE}, 0.5 points in"),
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
