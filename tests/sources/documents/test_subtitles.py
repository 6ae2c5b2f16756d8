import pytest
from paper import text_of
from support import NATURE, notes_of, read_file

from axiolens.errors import InputError
from axiolens.texts.speakers import parse


def srt(*cues):
    return "".join(f"{n}\n00:00:01,000 --> 00:00:02,000\n{c}\n\n" for n, c in enumerate(cues, 1))


def vtt(*cues):
    blocks = (f"ab1/{n}-0\n00:01.000 --> 00:02.000 align:start\n{c}" for n, c in enumerate(cues))
    return "WEBVTT\nKind: captions\n\n" + "\n\nNOTE to check\n\n".join(blocks)


@pytest.mark.parametrize("write", [srt, vtt])
@pytest.mark.parametrize("line_end", ["\n", "\r", "\r\n"])
def test_times_numbers_and_styles_are_not_text(tmp_path, write, line_end):
    cues = write("{\\an8}<i>We owe</i>\nthem", "[Music]", "", "2020", "&amp; 1 < 2.", "No.", "No.")
    table = read_file(tmp_path, "\ufeff" + cues.replace("\n", line_end), f"t.{write.__name__}")
    assert [text for _, text in table.rows()] == ["We owe them 2020 & 1 < 2. No. No."]
    assert not table.notes


@pytest.mark.parametrize(
    "cues",
    [
        [
            " \nwe<00:00:00.500><c> owe</c><00:00:01.000><c> it</c>",
            "we owe it\n ",
            "we owe it\nto<00:00:02.500><c> them</c>",
            "to them\n ",
            "to them\nto them all",
        ],
        ["we owe it", "we owe it\nto them", "to them\nto them all"],
        ["we", "we owe", "we owe it to", "owe it to them", "it to them to them all"],
    ],
)
def test_rolling_captions_are_not_doubled(tmp_path, cues):
    assert text_of(tmp_path, vtt(*cues), "t.vtt") == "we owe it to them to them all"


@pytest.mark.parametrize(
    "cues",
    [
        ["<v Lee, Ann>Why</v>", "<v Lee, Ann>so?</v>\n<v.loud Bo>For them.", "<v Lee, Ann>Yes."],
        ["Ann Lee: Why", "Ann Lee: so?", "Bo: For them.", "Ann Lee: Yes."],
        ["&gt;&gt; Ann Lee: Why", "so?\nBo: For", "them.", "- Ann Lee: Yes."],
    ],
)
def test_each_turn_is_a_line_that_begins_with_its_speaker(tmp_path, cues):
    text = text_of(tmp_path, vtt(*cues), "t.vtt")
    assert parse(text).said() == {"Ann Lee": ["Why so?", "Yes."], "Bo": ["For them."]}
    assert text.count("\n") == 2


@pytest.mark.parametrize("sentences", [2, 200])
def test_speakers_with_one_turn_each_are_kept(tmp_path, sentences):
    cues = ["<v Ann>Go on.", *(f"<v Bo>{n}. {NATURE}" for n in range(sentences))]
    text = text_of(tmp_path, vtt(*cues), "t.vtt")
    assert set(parse(text).said()) == {"Ann", "Bo"}


def test_every_voice_is_a_speaker_of_its_own_and_an_overlap_is_none(tmp_path):
    names = ["Al (Host)", "Al (Guest)", "+44 20 7946 0000", "j.doe@example.org", "?", "S00"]
    cues = [*(f"<v {name}>Why?" for name in names), "<v Bo>So.", "<v //S00>Right. //"]
    said = parse(text_of(tmp_path, vtt(*cues), "t.vtt")).said()
    assert list(said) == [*names, "Bo"] and said["S00"] == ["Why?", "Right."]
    assert parse(text_of(tmp_path, vtt("<v Bo>So."), "t.vtt")).said() == {"Bo": ["So."]}


def test_spaces_at_the_ends_of_lines_change_nothing(tmp_path):
    assert text_of(tmp_path, srt("One.", "Two.").replace("\n", " \n"), "t.srt") == "One. Two."


def test_times_that_no_standard_allows_lose_no_words(tmp_path):
    cues = "WEBVTT talk\n\n0:0:4.0 --> 0:0:9.12\n<v >One.\n\n00:00:06.410 --> 00:00:10.01\nTwo."
    assert text_of(tmp_path, cues, "t.vtt") == "One. Two."


def test_what_whisper_prints_is_read_without_its_times(tmp_path):
    head = "Detecting language using up to the first 30 seconds.\nDetected language: English\n"
    printed = "[00:00.000 --> 00:04.000]  We owe\n[01:00:04.000 --> 01:00:08.000]  it."
    assert text_of(tmp_path, head + printed, "t.txt") == "We owe\nit."


def test_what_cannot_be_read_is_told(tmp_path):
    table = read_file(tmp_path, srt("One.") + "2\n00:01 --> soon\nTwo.\n", "t.srt")
    assert list(table.rows()) == [["t.srt", "One."]]
    assert "1 damaged cue" in notes_of(table)
    with pytest.raises(InputError, match="is not SRT or WebVTT"):
        text_of(tmp_path, NATURE, "t.srt")
    with pytest.raises(InputError, match="limit of 200,000 cues"):
        text_of(tmp_path, srt("So.") * 200_001, "t.srt")
