import numpy as np
import polars as pl
import pytest
from studied import NAMES, VALUE, pick, scored_frame

from axiolens import AxiolensError, aggregate, profile
from axiolens.sources.dispatch import read_table


@pytest.fixture(scope="module")
def answers():
    """Four respondents with two answers each, of whom the third says nothing."""
    person = np.arange(8) // 2
    frame = scored_frame(
        8,
        score=[0.1, 0.3, 0.5, 0, 0, 0, 0.2, 0.8],
        words=np.arange(8) + 1,
        id=np.array(["007", "7", "=x", "b"])[person],
        home=np.array(["h2", "h1", "", "h1"])[person],
        question=["hopes", "fears"] * 4,
    ).assign(row=person + 1, document=[f"{0:012x}-{p + 1}" for p in person])
    frame.loc[3:5, ["status", "words", *NAMES]] = ["empty", *[np.nan] * 5]
    return frame


def test_each_respondent_keeps_one_row_with_what_is_constant(answers):
    table = aggregate(answers)
    assert list(table) == ["id", "home", "row", "document", "model", "texts", "words", *NAMES]
    assert table["id"].tolist() == ["007", "7", "=x", "b"]
    assert table[["texts", "words"]].to_numpy().tolist() == [[2, 3], [1, 3], [0, 0], [2, 15]]
    assert table[VALUE].tolist() == pytest.approx([0.2, 0.5, np.nan, 0.5], nan_ok=True)
    assert aggregate(pl.from_pandas(answers))[VALUE].to_list() == [0.2, 0.5, None, 0.5]


def test_any_column_may_be_the_unit_and_a_blank_joins_nobody(answers):
    table = aggregate(answers, by="Home")
    assert table["home"].tolist() == ["h2", "h1", ""] and "id" not in table
    assert table["texts"].tolist() == [2, 3, 0] and table[VALUE][1] == pytest.approx(0.5)
    with pytest.raises(AxiolensError, match="no column 'house' for by="):
        aggregate(answers, by="house")


def test_passages_count_by_their_words_and_an_interviewers_not_at_all():
    frame = scored_frame(3, score=[0.9, 0.1, 0.5], words=[10, 10, 30], texts="mine").assign(
        row=1, document=f"{0:012x}-1", start=[0, 50, 99], speaker=["Interviewer", "Ann", "Ann"]
    )
    (row,) = aggregate(frame).to_dict("records")
    assert row[VALUE] == pytest.approx(0.4) == pick(profile(frame))["estimate"]
    assert [row[name] for name in ("speaker", "texts", "axiolens texts", "words")] == [
        "Ann",
        "mine",
        1,
        40,
    ]


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet", "jsonl", "sav", "dta"])
def test_the_command_writes_any_format_and_replaces_only_its_own(answers, cli, tmp_path, kind):
    answers.to_parquet(scored := tmp_path / "scored.parquet")
    for _ in range(2):
        cli("aggregate", scored, "-o", out := tmp_path / f"people.{kind}")
    written = read_table(out).read_all()
    assert written["id"].to_pylist()[:2] == ["007", "7"] and len(written) == 4
    assert written[VALUE].to_pylist()[2] in (None, "")
    assert "--force" in cli("aggregate", scored, "--by", "home", "-o", out, fails=True).error


def test_without_an_output_it_prints_csv(answers, cli, tmp_path):
    answers.to_csv(scored := tmp_path / "scored.csv", index=False)
    assert cli("aggregate", scored).out.splitlines()[1].startswith("007,h2,1,")
