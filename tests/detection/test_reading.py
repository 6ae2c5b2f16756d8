"""One rule for every text, as the default model and the command show it."""

import csv
import re

import pandas as pd
import pytest
from support import FAITH, GERMAN, NATURE, SAFETY, read_csv, write_csv

from axiolens import Detector

STATED = {
    "Universalism: nature": "We must protect nature and wildlife from pollution.",
    "Tradition": "We must preserve our religious traditions and customs.",
    "Hedonism": "People should enjoy life, have fun and seek pleasure.",
    "Security: societal": "A strong army keeps our nation safe from terrorism.",
    "Achievement": "Ambition and hard work lead to success and achievement.",
    "Universalism: concern": "Everyone deserves equal rights and equal treatment.",
    "Self-direction: action": "People should be free to make their own choices.",
}
SEVEN = " ".join(STATED.values())
LONG = f"{SAFETY} {SEVEN} {FAITH} {NATURE}"
EMPTY_WORDS = "And that is more or less all I had down here."
INTERVIEW = f"Interviewer: {FAITH}\n\nRespondent: {NATURE}\n\n" * 2


def gap(detector, one, other):
    first, second = (found.scores for found in detector.detect_many([one, other]))
    return max(abs(first[name] - second[name]) for name in first)


def scored(cli, folder, texts, *options):
    with (folder / "in.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["id", "text"], *enumerate(texts)])
    said = cli("detect", folder / "in.csv", "-o", folder / "out.csv", *options).err
    return read_csv(folder / "out.csv"), " ".join(said.split())


@pytest.mark.parametrize("space", ["  ", "\n", "\r\n\r\n", "\u00a0", " \t "])
def test_spacing_changes_nothing(detector, space):
    for written in (LONG.replace(". ", f".{space}"), LONG.replace(" ", space)):
        assert detector.detect(written) == detector.detect(LONG)


def test_markup_changes_nothing(detector):
    marked = "RT @me: <p>" + LONG.replace(". ", ".</p>&nbsp;<p class='x'>") + " https://t.co/a1"
    assert detector.detect(marked) == detector.detect(LONG)


def test_scores_jump_at_no_length(detector):
    words = f"{NATURE} {SAFETY} {FAITH}".split()
    start, filler = " ".join(words), f"{EMPTY_WORDS} ".split() * 4
    texts = [" ".join([start, *filler[:count]]) for count in range(len(filler))]
    scores = pd.DataFrame(found.scores for found in detector.detect_many(texts))
    assert len(words) <= 40 and len(texts[-1].split()) > 70
    assert scores.diff().abs().max(axis=None) < 0.15


def test_empty_words_and_punctuation_matter_little(detector):
    assert gap(detector, LONG, f"{LONG} {EMPTY_WORDS}") < 0.2
    assert gap(detector, LONG, f"{EMPTY_WORDS} {LONG}") < 0.2
    assert gap(detector, LONG, re.sub("[.,]", "", LONG.lower())) < 0.2


@pytest.mark.parametrize("text", [SEVEN, f"{EMPTY_WORDS} " * 30 + SEVEN])
def test_each_stated_value_is_found(detector, text):
    found = detector.detect(text, evidence=True)
    assert set(STATED) <= set(found.values) and len(found.values) < 12
    assert any(found.scores[name] < detector.thresholds[name] for name in STATED)
    assert STATED["Hedonism"] in found.evidence["Hedonism"][0].text


def test_a_speech_does_not_list_every_value(detector, data):
    speech = (data / "examples" / "sotu-2016-obama.txt").read_text(encoding="utf-8")
    assert 3 < len(detector.detect(speech).values) < 15


def test_word_evidence_points_through_markup(detector):
    text = "<p>I said &quot;no&quot;,  since <b>pollution</b> isnâ€™t right.</p>"
    word = detector.detect(text, evidence="words").evidence["Universalism: nature"][0]
    assert text[word.start : word.end] == word.text == "pollution"


def test_the_summary_counts_each_status(cli, tmp_path):
    texts = ["Money", "NA", "[removed]", "SKIPPED", "idk", GERMAN, "<b>My family</b>"]
    rows, said = scored(cli, tmp_path, texts, "--missing", "skipped", "--missing", "-9")
    statuses = ["ok", "missing", "missing", "missing", "non-answer", "not English (de)", "ok"]
    assert [(row["text"], row["status"]) for row in rows] == list(zip(texts, statuses, strict=True))
    assert [bool(row["Face"]) for row in rows] == [status == "ok" for status in statuses]
    assert all(part in said for part in ("3 missing", "1 non-answer", "1 in German"))


def test_non_answers_can_be_scored(cli, tmp_path):
    rows, _ = scored(cli, tmp_path, ["don't know", "#N/A", NATURE], "--score-non-answers")
    assert [row["status"] for row in rows] == ["ok", "missing", "ok"]
    detector = Detector(score_non_answers=True, missing="skipped")
    assert [f.status for f in detector.detect_many(["idk", "Skipped"])] == ["ok", "missing"]


def test_a_mixed_text_is_screened_passage_by_passage(cli, tmp_path, detector):
    texts = [f"{LONG} {GERMAN}", f"{GERMAN} " * 8 + NATURE]
    rows, _ = scored(cli, tmp_path, texts, "--per", "passage")
    assert all((row["status"] == "ok") == (GERMAN not in row["text"]) for row in rows)
    assert rows[-1]["text"] == NATURE and "speaker" not in rows[0]
    rows, said = scored(cli, tmp_path, texts)
    assert [row["status"] for row in rows] == ["ok", "not English (de)"]
    assert "within mixed texts: 1 in German" in said
    assert gap(detector, texts[0], LONG) == 0


def test_answers_do_not_get_the_interviewers_values(cli, tmp_path, detector):
    rows, _ = scored(cli, tmp_path, [INTERVIEW, SAFETY], "--per", "passage")
    assert [row["speaker"] for row in rows] == ["Interviewer", "Respondent"] * 2 + [""]
    assert [row["status"] for row in rows] == ["interviewer", "ok"] * 2 + ["ok"]
    assert [bool(row["Tradition"]) for row in rows] == [False, True] * 2 + [True]
    frame = detector.detect_frame(pd.DataFrame({"text": [INTERVIEW]}), per="passage")
    assert frame["speaker"].tolist() == ["Interviewer", "Respondent"] * 2


def test_a_whole_transcript_is_scored_without_its_interviewer(cli, tmp_path, detector):
    named = INTERVIEW.replace("Interviewer", "Jane")
    rows, said = scored(cli, tmp_path, [INTERVIEW, named, f"Interviewer: {FAITH}\nAnn: No idea."])
    assert ["Tradition" in row["values"] for row in rows] == [False, True, False]
    assert rows[0]["text"].strip() == INTERVIEW.strip() and rows[2]["status"] == "non-answer"
    assert "2 transcript(s) without the interviewer's turns ('Interviewer')" in said
    assert "in 1 transcript(s), so all count. --interviewer NAME leaves" in said
    assert "share of the words: " in said and "% (interviewer)" in said


def test_a_named_interviewer_counts_as_little_as_a_labelled_one(cli, tmp_path, detector):
    named = INTERVIEW.replace("Interviewer", "Jane")
    rows, _ = scored(cli, tmp_path, [INTERVIEW, named], "--interviewer", "jane")
    assert rows[0]["Tradition"] == rows[1]["Tradition"]
    without_jane = Detector(interviewer="Jane")
    assert without_jane.detect(named) == detector.detect(INTERVIEW)
    frame = without_jane.detect_frame(pd.DataFrame({"text": [named]}), per="passage")
    assert frame["status"].tolist() == ["interviewer", "ok"] * 2
    slip = cli("detect", "--text", named, "--per", "passage", "--interviewer", "Jan", fails=True)
    assert "Did you mean 'Jane'?" in slip.error
    assert gap(detector, INTERVIEW, NATURE) < 0.001


def test_totals_and_footnotes_keep_their_rows_without_scores(cli, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("text,age\nPeace,20\nNote: I work.,30\nTotal,50\nSource: Town hall,\n")
    cli("detect", path, "-o", tmp_path / "out.csv")
    rows = read_csv(tmp_path / "out.csv")
    assert [row["status"] for row in rows] == ["ok", "ok", "total", "total (footnote)"]
    assert [bool(row["Hedonism"]) for row in rows] == [True, True, False, False]


@pytest.mark.parametrize("header", [["Speaker", "text"], ["column 1", "column 2"]])
def test_a_table_of_turns_loses_its_interviewers_too(cli, tmp_path, header):
    turns = [["Moderator", FAITH], ["Jane", FAITH], ["Ann", NATURE]]
    table = write_csv(tmp_path / "turns.csv", header, turns)
    cli("detect", table, "--header-rows", "1", "--interviewer", "jane", "-o", tmp_path / "out.csv")
    statuses = [row["status"] for row in read_csv(tmp_path / "out.csv")]
    assert statuses == ["interviewer", "interviewer", "ok"]
