import csv

import pytest
from support import LANGUAGES

from axiolens.texts.language import identify, language_name


@pytest.mark.parametrize(
    "text",
    [
        *("Pro choice", "Status quo", "Laissez-faire", "carpe diem", "Medicaid", "Ramadan"),
        *("EU", "The EU", "WW2", "20k", "Dr", "s p o o k y", "qzx"),
        *(
            "my famly",
            "enviroment",
            "omg pizza",
            "I love 寿司",
            "fine ¯\\_(ツ)_/¯",
            "A naïve café owner",
        ),
    ],
)
def test_short_english_counts_as_english(text):
    assert identify(text) == "en"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Mis hijos", "Spanish"),
        ("Gerechtigkeit", "German"),
        ("Ma santé", "French"),
        ("Praca i dom", "Polish"),
        ("Minun perheeni on tärkein", "Finnish"),
        ("Справедливость", "Russian"),
        ("爱", "Chinese"),
        ("我喜欢Facebook", "Chinese"),
        ("חופש", "Hebrew"),
        ("ᏣᎳᎩ ᎦᏬᏂᎯᏍᏗ", "an unknown language"),
        ("Η οικογένειά μου είναι το παν".encode("cp1253").decode("latin-1"), "an unknown language"),  # noqa: RUF001
    ],
)
def test_other_languages_are_named(text, name):
    assert language_name(identify(text)) == name


def test_any_language_can_be_expected():
    assert identify("Meine Kinder sind mir wichtig", ("en", "de")) == "de"
    assert identify("My children matter to me", ("de", "fr")) == "en"


def test_among_many_languages_english_words_still_speak_for_english():
    texts = [
        "my famly",
        "Pro choice",
        "EU",
        "Meine Kinder",
        "mi familia",
        "Minun perheeni on tärkein",
    ]
    assert [identify(text, LANGUAGES) for text in texts] == ["en", "en", "en", "de", "es", "fi"]
    assert identify("EU", ["de"]) == identify("é a", ["de"]) == "de"


def test_the_rates_on_real_sentences(data):
    with (data / "parallel" / "tatoeba.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    english = {row["en"] for row in rows}
    assert sum(identify(text) != "en" for text in english) < 0.0005 * len(english)
    others = [row["text"] for row in rows[::10]]
    assert sum(identify(text) != "en" for text in others) > 0.98 * len(others)
