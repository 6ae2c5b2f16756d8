"""A scored table keeps its documents, whatever was done to it."""

import numpy as np
import pandas as pd
import pytest
from studied import as_released, pick, said, scored_frame

import axiolens
from axiolens.scored.table import open_scored


def passages(seed, **columns):
    """Twelve documents of five passages."""
    frame = scored_frame(60, seed, **columns)
    frame["row"] = np.repeat(np.arange(1, 13), 5)
    frame["document"] = [f"{seed:012x}-{row}" for row in frame["row"]]
    frame.insert(frame.columns.get_loc("words"), "start", np.tile(np.arange(5) * 100, 12))
    return frame


def basis(frame, **options):
    overall = pick(axiolens.profile(frame, **options))
    return overall["rows"], overall["clusters"]


@pytest.fixture(params=[lambda frame: frame, as_released], ids=["today's", "released"])
def version(request):
    return request.param


@pytest.mark.parametrize("shuffled", [False, True])
def test_passages_stay_in_their_documents(version, shuffled):
    frame = version(passages(1)).assign(my_code=np.arange(60) % 3)
    frame = frame.sample(frac=1, random_state=0) if shuffled else frame
    assert basis(frame.reset_index()) == (60, 12)


@pytest.mark.parametrize("dropped", [[], ["start"]])
def test_stacked_tables_keep_their_documents_apart(dropped):
    assert basis(pd.concat([passages(1), passages(2)]).drop(columns=dropped)) == (120, 24)


def test_stacked_tables_of_the_first_release_need_a_column_that_parts_them():
    waves = [
        passages(wave, wave=wave).assign(speech=lambda f: 100 * f["wave"] + f["row"])
        for wave in (1, 2)
    ]
    stacked = as_released(pd.concat(waves)).sort_values("Conservation")
    with pytest.raises(axiolens.AxiolensError, match=r"Row numbers repeat.*cluster="):
        axiolens.profile(stacked)
    assert basis(stacked, by="wave") == basis(stacked, cluster="speech") == (120, 24)
    assert basis(stacked.assign(source=stacked["wave"])) == (120, 24)
    assert basis(stacked, where="wave=2") == (60, 12)


def test_a_scored_table_pasted_in_twice_counts_once(version):
    once = version(passages(1))
    found = axiolens.profile(pd.concat([once, once], ignore_index=True).reset_index())
    assert found.figures.equals(axiolens.profile(once).figures)
    assert "has 60 rows twice" in said(found)


def test_tables_from_different_models_are_not_mixed():
    stacked = pd.concat([scored_frame(30, 1), scored_frame(20, 2).assign(model="other@abcdef01")])
    with pytest.raises(axiolens.AxiolensError, match="several models"):
        axiolens.profile(stacked)
    assert basis(stacked, where="model=other@abcdef01") == (20, 20)


def test_a_question_that_names_the_models_column_pools_them_with_a_warning():
    stacked = pd.concat([scored_frame(30, 1), scored_frame(20, 2).assign(model="other@abcdef01")])
    stacked["party"] = ["a", "b"] * 25
    with pytest.raises(axiolens.AxiolensError, match="by='model'"):
        axiolens.profile(stacked, by="party")
    for options in ({"by": "model"}, {"by": "party", "adjust": "model"}):
        found = axiolens.profile(stacked, **options)
        assert "not on one scale" in said(found) and basis(stacked, **options) == (50, 50)
    assert "not on one scale" not in said(axiolens.profile(stacked[:30], by="model"))


def test_a_users_own_columns_of_our_names_are_theirs():
    frame = as_released(scored_frame(30))
    for name, cells in {"document": "the same", "model": ["a", "b"] * 15, "words": 99}.items():
        frame.insert(0, name, cells)
    assert basis(frame) == (30, 30)
    assert pick(axiolens.profile(frame), "words", None)["estimate"] == 1


def test_columns_may_be_rearranged_and_a_line_of_totals_is_no_silent_respondent():
    frame = scored_frame(30, party=["a", "b"] * 15)
    edited = pd.concat([frame, pd.DataFrame({"party": ["Total"], "Conservation": [9.5]})])
    found = axiolens.profile(edited[edited.columns[::-1]], by="party")
    assert found.figures.equals(axiolens.profile(frame, by="party").figures)
    assert "left out for their status: 'no status'" in said(found)


def test_a_score_that_is_no_score_is_named():
    frame = scored_frame(5).astype({"Conservation": str})
    frame.loc[3, "Conservation"] = "high"
    with pytest.raises(axiolens.AxiolensError, match="row 4: 'Conservation' holds 'high'"):
        axiolens.profile(frame)


def test_words_above_numbers_in_the_first_row_are_no_second_header(cli, tmp_path):
    raw, out = tmp_path / "raw.csv", tmp_path / "out.csv"
    below = "".join(f"{n},{n},Peace matters\n" for n in range(20, 24))
    raw.write_text(f"age,income,text\nUnder 18,Low,Peace matters\n{below}")
    cli("detect", raw, "--header-rows", 1, "--text-column", "text", "-o", out)
    assert len(open_scored(out).data) == 5
