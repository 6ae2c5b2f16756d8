import json

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import FAITH, NATURE, SAFETY, read_csv, write_csv

from axiolens.errors import InputError
from axiolens.sources.frames import from_frame, to_frame

WIDE = {"id": [1, 2], "q1": [NATURE, None], "age": [30.5, None], "q2": [SAFETY, FAITH]}
OURS = ["question", "text", "row", "status", "words", "document", "model"]
BOTH = ["--text-column", "q1", "--text-column", "q2"]


def test_several_questions_give_a_row_each(cli, tmp_path):
    header, wording = ["ResponseId", "q1", "side", "q2"], ["Response ID", "Why?", "Side", "How?"]
    rows = [wording, ["a", NATURE, "Left", SAFETY], ["b", "", "Right", FAITH]]
    said = cli(
        "detect", write_csv(tmp_path / "t.csv", header, rows), *BOTH, "-o", tmp_path / "o.csv"
    )
    out = read_csv(tmp_path / "o.csv")
    assert list(out[0])[:5] == ["ResponseId", "question", "text", "side", "row"]
    assert [(r["row"], r["question"], r["text"], r["status"], r["words"]) for r in out] == [
        ("1", "q1", NATURE, "ok", "12"),
        ("1", "q2", SAFETY, "ok", "12"),
        ("2", "q1", "", "empty", ""),
        ("2", "q2", FAITH, "ok", "10"),
    ]
    assert out[0]["document"] == out[1]["document"] != out[2]["document"]
    sidecar = json.loads((tmp_path / "o.csv.axiolens.json").read_bytes())
    assert (sidecar["text_columns"], sidecar["labels"]["q2"]) == (["text"], "How?")
    assert out[0]["model"] == f"default@{sidecar['model']['hash'][:8]}"
    assert "read the text from 'q1' (Why?), 'q2' (How?)" in said.err


def test_our_columns_are_the_same_from_every_format_and_frame(cli, detector, tmp_path):
    frame = pd.DataFrame(WIDE)
    expected = from_frame(detector.detect_frame(frame, text_column=["q1", "q2"])).select(OURS)
    for other in (pl.DataFrame(WIDE), pa.table(WIDE)):
        scored = detector.detect_frame(other, text_column=["q1", "q2"])
        assert type(scored) is type(other)
        assert from_frame(scored).select(OURS) == expected
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.to_excel(tmp_path / "t.xlsx", index=False)
    frame.to_stata(tmp_path / "t.dta", write_index=False)
    frame.to_json(tmp_path / "t.json", orient="records")
    for name in ("t.csv", "t.xlsx", "t.dta", "t.json"):
        lines = cli("detect", tmp_path / name, *BOTH, "--json", "--threads", 1).out.splitlines()
        assert pa.Table.from_pylist(list(map(json.loads, lines))).select(OURS) == expected


def test_waves_stay_different_documents(detector):
    def documents(**columns):
        return set(detector.detect_frame(pl.DataFrame(columns))["document"])

    first = documents(wave=[1, 1], text=[NATURE, SAFETY])
    assert first == documents(wave=[1, 1], text=[NATURE, SAFETY])
    assert not first & documents(wave=[1, 1], text=[NATURE, FAITH])
    assert not first & documents(wave=[2, 2], text=[NATURE, SAFETY])


def test_a_users_columns_with_our_names_are_kept(detector):
    frame = pl.DataFrame({"question": ["x"], "model": ["y"], "a": [NATURE], "b": [SAFETY]})
    scored = detector.detect_frame(frame, text_column=["a", "b"])
    assert scored["question", "model", "axiolens question"].rows() == [("x", "y", q) for q in "ab"]
    assert scored["axiolens model"][0].startswith("default@")


def test_an_odd_pandas_frame_comes_back_as_it_was(detector):
    frame = pd.DataFrame(
        [[NATURE, 1, "a", None], [f"{SAFETY} \ud83d", "x", "b", {1}]], dtype=object
    )
    frame = frame.astype({2: "category"}).set_axis([0, "mix", "same", "same"], axis=1)
    scored = detector.detect_frame(frame, text_column=0)
    pd.testing.assert_frame_equal(scored.iloc[:, :4], frame)
    assert scored["status"].tolist() == ["ok", "ok"]


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_frames_with_no_rows_and_from_arrow(detector, kind):
    scored = detector.detect_frame(kind({"text": [NATURE]}).head(0))
    assert (len(scored), "status" in scored.columns) == (0, True)
    assert type(to_frame(pa.table({"a": [1]}), scored)) is kind


def test_a_frames_error_names_the_keyword(detector):
    with pytest.raises(InputError, match="text_column=: 'q1', 'q2'"):
        detector.detect_frame(pl.DataFrame(WIDE))
