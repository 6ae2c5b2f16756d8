import pytest

from axiolens.texts.missing import missing_among
from axiolens.texts.status import Status, language_in, other_language
from axiolens.texts.words import count_words, word_places


@pytest.mark.parametrize(
    ("cells", "missing"),
    [
        (["Left", "NA", " ", "#N/A", "nan", "[deleted]"], {"NA", " ", "#N/A", "nan", "[deleted]"}),
        (["ZA", "NA", "bw", "UK", "NULL"], {"NULL"}),
        (["CA", "NY", "NA"], {"NA"}),
        (["NA"], {"NA"}),
        (["EMEA", "NA", "Other", "NASK"], {"NASK"}),
        (["Catholic", "None", "-"], set()),
        (["1.5", "-2", "None", "-", "."], {"None", "-", "."}),
        (["2021-03-04T12:30:00Z", "NaT", "None"], {"NaT", "None"}),
    ],
)
def test_what_is_missing_in_a_column(cells, missing):
    assert missing_among(cells) == missing


def test_own_markers_are_always_missing():
    assert missing_among(["ZA", "NA", "-99", "Not  asked"], ["na", "-99", "not asked"]) == {
        "NA",
        "-99",
        "Not  asked",
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I don't want a well-known 1,000.50 tax - ever! 😀", 8),
        ("family,friends", 2),
        ("मेरा परिवार", 2),
        ("家庭健康", 2),
        ("...", 0),
    ],
)
def test_words_are_counted(text, words):
    assert count_words(text) == words


def test_words_keep_their_places_after_a_character_outside_the_basic_plane():
    text = "\U00020bb7\u7530\u5bb6\u5ead\u5065\u5eb7 ok"
    assert [text[a:b] for a, b in word_places(text)][-3:] == ["\u5bb6\u5ead", "\u5065\u5eb7", "ok"]


def test_a_written_status_is_read_back():
    assert str(other_language("de", ["en"])) == "not English (de)"
    assert Status.of("not English (de)") is Status.NOT_ENGLISH
    assert language_in("not English (de)") == "de"
    assert (language_in("ok"), Status.of("mine")) == (None, None)
