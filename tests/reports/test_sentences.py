import re
from dataclasses import replace

import numpy as np
import pytest
from studied import VALUE, scored_frame

import axiolens
from axiolens.models.folder import ModelFolder
from axiolens.models.note import model_note
from axiolens.reports import reliability, sentences, tables
from axiolens.reports.methods_section import methods, references
from axiolens.reports.report import render_report
from axiolens.reports.wording import Terms, p_value

ROWS = 600
random = np.random.default_rng(1)
SIDE = np.arange(ROWS) % 2
NOISE = random.normal(0, 0.02, ROWS)
AGE = 20 + 20 * SIDE + random.integers(0, 40, ROWS)


def study(score, columns=None, **options):
    frame = scored_frame(ROWS, score=score + NOISE, **{"vote": 2 * SIDE - 1} | (columns or {}))
    return axiolens.profile(frame, **options)._profile


def statement(profile):
    (said,) = sentences.answers(profile)[0].statements
    assert said.value == VALUE
    return said


def numbers(text):
    found = re.findall(r"\N{MINUS SIGN}?\d+\.\d+", text)
    return [float(number.replace("\N{MINUS SIGN}", "-")) for number in found]


@pytest.mark.parametrize(("gap", "higher", "lower"), [(0.2, "1", "-1"), (-0.2, "-1", "1")])
def test_a_difference_reads_from_the_higher_group_to_the_lower(gap, higher, lower):
    said = statement(study(0.4 + gap * SIDE, by="vote"))
    assert said.claim.startswith(f"is higher for vote “{higher}” than for vote “{lower}”, by ")
    assert [group.name for group in said.groups] == [higher, lower]
    top = max(40, 40 + 100 * gap)
    assert numbers(said.claim) == pytest.approx([20, top, top - 20], abs=0.5)
    low, high, _ = numbers(said.detail)
    assert 19 < low < numbers(said.claim)[0] < high < 21


def test_a_gap_that_length_explains_is_no_finding_and_is_not_called_absent():
    words = 5 + 10 * SIDE + np.arange(ROWS) % 31
    profile = study(0.15 * np.log(words), {"words": words}, by="vote")
    assert profile.differences[0].raw.effect.p[profile.names.index(VALUE)] < 0.001
    answer = sentences.answers(profile)[0]
    assert not answer.statements and answer.opening == "None of 4 tested differences is clear."
    assert "may still exist" in answer.closing

    (table,) = tables.comparisons(profile)
    (row,) = (dict(zip(table.header, r, strict=True)) for r in table.rows if r[0].text == VALUE)
    assert numbers(row["Difference"].text)[0] < -5
    assert abs(numbers(row["At equal length"].text)[0]) < 1
    assert row["Verdict, adjusted p"].text == "not clear"
    sizes = tables.group_sizes(profile)
    column = sizes.header.index("Words per text")
    assert [round(float(row[column].text)) for row in sizes.rows] == [20, 30, 25]


def test_a_printed_finding_says_that_the_model_is_weak(monkeypatch):
    monkeypatch.setattr(reliability, "is_weak", lambda profile, value: True)
    frame = scored_frame(ROWS, score=0.2 + 0.2 * SIDE + NOISE, vote=SIDE)
    assert f"The model is weak on {VALUE}.\n" in f"{axiolens.profile(frame, by='vote')}\n"


def test_a_gap_that_a_covariate_explains_says_so():
    said = statement(study(0.01 * AGE, {"age": AGE}, by="vote", adjust="age"))
    assert "held equal" not in said.claim
    assert "With age held equal, the gap is not clear" in said.detail


def test_a_gap_that_the_adjustment_reverses_names_both_directions():
    said = statement(study(0.01 * AGE - 0.1 * SIDE, {"age": AGE}, by="vote", adjust="age"))
    assert said.claim.startswith("is higher for vote “-1” than for vote “1”")
    assert said.claim.endswith("with age held equal.")
    _, other_way = said.detail.split(
        "Without holding age equal, the gap clearly runs the other way"
    )
    assert numbers(other_way)[0] == pytest.approx(10, abs=2)


def test_a_slope_has_a_direction_and_a_round_step():
    said = statement(study(0.9 - 0.005 * AGE, {"age": AGE}, trend="age"))
    assert re.fullmatch(r"falls with age, by \S+ points for each rise of 10 in age\.", said.claim)
    assert numbers(said.claim) == pytest.approx([5], abs=0.2)


def test_one_of_many_groups_is_set_against_the_rest():
    ward = np.arange(ROWS) % 12 + 1
    profile = study(0.5 - 0.3 * (ward == 10), {"ward": [f"Ward {w}" for w in ward]}, by="ward")
    assert statement(profile).claim.startswith(
        "is higher for all other groups together than for “Ward 10”"
    )
    headings = [heading for table in tables.levels(profile) for heading in table.header[1:]]
    assert headings == ["All", *(f"Ward {w}" for w in range(1, 13))]


def test_groups_that_cannot_be_tested_are_not_called_unclear():
    profile = study(0.4 + 0.2 * SIDE, {"speaker": SIDE}, by="vote", cluster="speaker")
    assert sentences.answers(profile)[0].opening == "No difference could be tested."
    assert "Differences between groups" in render_report(profile)


def test_only_calibrated_or_corrected_means_are_called_shares():
    unknown, note = study(0.4), model_note(ModelFolder.open("default"), with_context=False)
    centred = replace(study(0.4, centre=True), model=note)
    assert Terms(unknown).level(0.4) == "40.0" and "share" not in sentences.meaning(unknown)
    assert Terms(replace(unknown, model=note)).level(0.4) == "40.0%"
    assert Terms(centred).level(0.4) == "+40.0"
    assert all("Attacking a value" in sentences.meaning(p) for p in (unknown, centred))


def test_the_prevalence_in_long_texts_is_no_share_of_texts():
    note = model_note(ModelFolder.open("default"), with_context=False)
    answers, speeches = (replace(study(0.4, {"words": n}), model=note) for n in (12, 5000))
    assert Terms(answers).axis == "Prevalence, in % of texts"
    assert Terms(speeches).axis == "Prevalence, in % of a text's passages"


def test_the_models_f1_on_debates_never_passes_for_this_corpus():
    note = model_note(ModelFolder.open("default"), with_context=False)
    note.validation["higher-order"]["per_value"][VALUE]["f1"] = 0.31
    profile = replace(study(0.4 + 0.2 * SIDE, by="vote"), model=note)
    assert statement(profile).doubts.endswith("weak on this value, even on arguments from debates.")
    assert "accuracy on this corpus is not known" in reliability.about_model(profile)
    assert tables.accuracy(profile).title.endswith("from debates, not on this corpus")
    assert not any("F1" in table.header for table in tables.levels(profile))


def test_coders_replace_the_validation_and_the_model_is_one_of_them():
    frame = scored_frame(ROWS, score=0.3 + NOISE, vote=SIDE)
    sheet = axiolens.sample(frame, 200)[["row", "text", "draw"]]
    marks = 1 - sheet["row"].astype(int) % 2
    coded = [sheet.assign(**{VALUE: marks}), sheet.assign(**{VALUE: marks * (sheet.index % 2)})]
    profile = axiolens.profile(frame, by="vote", coded=coded)._profile
    said = statement(profile)
    assert "F1 0.00 against the coded sample" in said.doubts and "agree poorly" in said.doubts
    (alphas,) = tables.agreement(profile)
    assert (len(alphas.header), alphas.header[-1]) == (5, "The model")
    written = " ".join(methods(profile))
    assert "A random sample of 200 texts was coded on 2 sheets." in written
    assert "sampling error only" not in written + render_report(profile)
    unverified = replace(profile, coding=replace(profile.coding, verified=False))
    assert "A random sample" not in " ".join(methods(unverified))


def test_the_methods_name_what_was_used_and_cite_each_work():
    bare = methods(study(0.4))
    columns = {"age": AGE, "wt": 1 + SIDE, "words": 5 + AGE}
    full = methods(study(0.4, columns, by="vote", adjust="age", weights="wt", centre=True))
    for words in ("Benjamini", "Berger", "Adjusted differences", "weighted by “wt”", "subtracting"):
        assert words in " ".join(full) and words not in " ".join(bare)
    for paragraphs in (bare, full):
        cited = set(re.findall(r"[a-z.] ((?:19|20)\d\d[ab]?)[;)]", " ".join(paragraphs)))
        listed = [re.search(r"\((\d{4}[ab]?)\)", work)[1] for work in references(paragraphs)]
        assert sorted(listed) == sorted(cited)


def test_a_p_value_is_not_rounded_across_the_verdict():
    assert [p_value(p) for p in (0.0004, 0.0499, 0.0501)] == ["p < 0.001", "p < 0.05", "p = 0.050"]
