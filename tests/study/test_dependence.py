"""Rows that are not independent are clusters, and none is dropped on a guess."""

import numpy as np
import pandas as pd
import pytest
from studied import VALUE, pick, said, scored_frame

from axiolens import Detector, profile


def scored_anew(frame):
    """As if these rows had been the input."""
    fresh = scored_frame(len(frame), seed=9)[["row", "document"]]
    return frame.reset_index(drop=True).assign(**fresh)


def basis(found):
    return pick(found)[["rows", "clusters"]].tolist()


def test_a_long_text_that_was_pasted_is_one_cluster_and_a_short_one_is_not():
    frame = scored_frame(1000, g=np.arange(1000) % 2)
    frame.loc[0, VALUE] = 1
    pasted = scored_anew(pd.concat([frame, frame.iloc[[0] * 50]]))
    found = profile(pasted, by="g")
    assert basis(found) == [1050, 1000] and pick(found, "difference", group="0")["p"] > 0.05
    assert "row 1 again in row 1001 and 49 more" in said(found)
    for other in (profile(pasted, by="g", cluster="none"), profile(pasted.assign(words=1), by="g")):
        assert basis(other) == [1050, 1050] and pick(other, "difference", group="0")["p"] < 0.01


@pytest.mark.parametrize("words", [2, 12])
def test_a_table_that_was_pasted_in_twice_is_no_more_precise(words):
    once = scored_frame(200, words=words, g=np.arange(200) % 2)
    found = profile(scored_anew(pd.concat([once, once, scored_frame(1, 5, g=0)])), by="g")
    assert basis(found) == [401, 201]
    assert pick(found)["se"] == pytest.approx(pick(profile(once))["se"], rel=0.02)


def test_people_who_give_the_same_short_answers_all_count():
    answers = scored_frame(30, words=2)
    frame = scored_anew(pd.concat([answers, answers]).sample(frac=1, random_state=0))
    assert basis(profile(frame)) == [60, 60]


@pytest.mark.parametrize("name", ["user_id", "Author", "author-id", "ResponseId", "screen_name"])
def test_ids_that_repeat_are_clusters_and_are_named(name):
    who = np.arange(400) % 40
    frame = scored_frame(400, g=who % 2, **{name: who})
    found = profile(frame, by="g")
    assert found.figures.equals(profile(frame, by="g", cluster=name).figures)
    assert basis(found) == [400, 40] and f"{name!r} repeat" in said(found)
    assert basis(profile(frame, by="g", cluster="none")) == [400, 400]


def test_categories_and_the_people_who_are_compared_are_no_clusters():
    rows = np.arange(400)
    frame = scored_frame(400, party_id=rows % 7, author_age=rows % 50, paid=rows % 30, id=rows)
    assert basis(profile(frame)) == [400, 400]
    people = scored_frame(400, author=rows % 2, party=rows % 2)
    assert basis(profile(people, by="author")) == basis(profile(people, by="party")) == [400, 400]


@pytest.mark.parametrize("option", ["trend", "over"])
def test_years_that_stray_together_are_clusters_for_a_slope(option):
    random, year = np.random.default_rng(0), np.arange(1000) % 10
    score = 0.3 + 0.01 * year + random.normal(0, 0.1, 1000)
    steady = scored_frame(1000, score=score, year=2010 + year)
    slope = pick(profile(steady, **{option: "year"}), "slope")
    assert slope["estimate"] == pytest.approx(0.01, abs=0.002) and slope["df"] > 500
    assert slope["per"] == "year" and slope["adjusted_p"] < 1e-6
    topical = steady.assign(**{VALUE: (steady[VALUE] + random.normal(0, 0.1, 10)[year]).clip(0, 1)})
    found = profile(topical, **{option: "year"})
    assert pick(found, "slope")["df"] < 9 and "rise and fall together" in said(found)
    assert pick(profile(topical, cluster="none", **{option: "year"}), "slope")["df"] > 500


def passages(sizes, seed=0, **columns):
    document = np.repeat(np.arange(len(sizes)), sizes)
    frame = scored_frame(len(document), seed, file=[f"{d}.pdf" for d in document], **columns)
    return frame.assign(
        row=document + 1, document=[f"{seed:012x}-{d + 1}" for d in document], start=frame["row"]
    )


def test_documents_count_alike_whether_or_not_they_are_split(detector):
    parts = ["We must protect the forests and the rivers from all this pollution, and soon. "]
    parts += ["More police on our streets would keep everybody in the town safe at night. "]
    counts = [(6, 0), (1, 6), (2, 40), (30, 3), (4, 4), (0, 9)]
    texts = [
        "".join(
            f"{part[:-2]}, says report {i}{n}. "
            for part, c in zip(parts, both, strict=True)
            for n in range(c)
        )
        for i, both in enumerate(counts)
    ]
    frame = pd.DataFrame({"text": texts})
    whole, split = (
        pick(profile(Detector().detect_frame(frame, per=per)), value="Universalism: nature")
        for per in ("text", "passage")
    )
    same = ["estimate", "low", "high", "df"]
    assert split["rows"] > 90 and split[same].tolist() == pytest.approx(
        whole[same].tolist(), abs=1e-3
    )


def test_a_document_that_is_a_copy_is_named_but_a_stock_phrase_joins_nothing():
    frame = passages([10] * 6)
    copied = ["text", *frame.columns[frame.columns.get_loc("values") :][:5]]
    frame.loc[frame.index % 10 == 0, copied] = frame.loc[0, copied].tolist()
    assert basis(profile(frame)) == [60, 6]
    frame.loc[50:58, copied] = frame.loc[20:28, copied].to_numpy()
    found = profile(frame)
    assert basis(found) == [60, 5] and "'2.pdf' again in '5.pdf'" in said(found)


def test_documents_that_all_score_low_give_a_low_interval():
    random = np.random.default_rng(0)
    frame = passages([400] * 16, score=np.where(random.random(6400) < 0.012, 0.9, 0.004))
    assert pick(profile(frame))["high"] < frame.groupby("row")[VALUE].mean().max()


@pytest.mark.parametrize("label", ["Interviewer", "Q"])
def test_an_interviewer_in_a_table_of_an_earlier_release_never_counts(label):
    asks = np.arange(60) % 2 == 0
    frame = passages([10] * 6, score=np.where(asks, 0.9, 0.1))
    frame = frame.assign(
        speaker=np.where(asks, label, "Ann"), text=frame["text"] + np.where(asks, "?", ".")
    )
    for options in ({}, {"by": "speaker"}, {"where": f"speaker!={label}"}):
        assert pick(profile(frame, **options))["estimate"] == pytest.approx(0.1)


def test_rows_that_are_no_answers_count_in_no_figure():
    frame = scored_frame(24, g=["a", "b"] * 12, wt=1.0)
    others = frame.head(4).assign(status=["total", "preview", "consent withdrawn", "interviewer"])
    found = profile(
        scored_anew(pd.concat([frame, others.assign(g="Total", wt=24.0)])), by="g", weights="wt"
    )
    assert found.figures.equals(profile(frame, by="g", weights="wt").figures)


def test_a_heavy_weight_is_named_with_what_it_costs():
    weights = np.where(np.arange(1000) == 16, 50, 1)
    found = profile(scored_frame(1000, wt=weights), weights="wt")
    assert "effective sample size of 314 out of 1,000" in said(found)
    assert "It would be 999" in said(found) and "row 17 has 50" in said(found)
    even = profile(scored_frame(1000, wt=1 + np.arange(1000) % 2), weights="wt")
    assert "effective" not in said(even) and "effective sample size of 900" in even.to_html()
