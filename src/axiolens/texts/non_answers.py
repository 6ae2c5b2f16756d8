"""What people write when they give no answer."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import regex

from axiolens.texts.disclaimers import is_disclaimer
from axiolens.texts.language import ENGLISH, data

_LONGEST = 80  # characters
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
# Accents, Hindi's dot, and the vowel signs that Arabic and Hebrew do without.
_ACCENT = regex.compile(
    r"[\u0300-\u036f\u093c[\p{Mn}&&[\p{InArabic}\p{InHebrew}]]]", regex.VERSION1
)
# Letters that are typed for each other: Turkish and Polish ones, and Arabic ones for Persian.
_ALIKE = str.maketrans("\u0131\u0142\u06cc\u0649\u06a9", "il\u064a\u064a\u0643")


def is_non_answer(text: str, languages: Sequence[str] = (ENGLISH,)) -> bool:
    """Whether a tidied text in one of these languages only says that there is no answer."""
    return is_phrase(text, languages) or (ENGLISH in languages and is_disclaimer(text))


def is_phrase(text: str, languages: Sequence[str] = (ENGLISH,)) -> bool:
    """Whether it is made of the short phrases that are listed for a language."""
    if len(text) > _LONGEST:
        return False
    text = text.lower().replace("'", "")
    exact = _WORD.findall(text)
    loose = exact if text.isascii() else _WORD.findall(_loosely(text))
    return any(
        phrases.pattern.fullmatch(phrases.space.join([*(loose if phrases.loose else exact), ""]))
        for phrases in _phrases(tuple(languages))
    )


class _Phrases(NamedTuple):
    pattern: regex.Pattern[str]
    space: str
    """What follows each word."""
    loose: bool


@cache
def _phrases(languages: tuple[str, ...]) -> list[_Phrases]:
    tables, found = data("non-answers"), []
    for table in (tables[code] for code in languages if code in tables):
        space, loose = " " if table.get("spaces", True) else "", table.get("loose", True)
        phrase, padding = (f"(?:{'|'.join(table[p])}){space}" for p in ("phrases", "padding"))
        pattern = f"(?:{padding}){{0,5}}(?:{phrase}(?:{padding}){{0,5}}){{1,4}}"
        found.append(_Phrases(regex.compile(_loosely(pattern) if loose else pattern), space, loose))
    return found


def _loosely(text: str) -> str:
    """As one types in a hurry: "no se" for "no sé", and "weiss" for "weiß"."""
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", text.casefold()))
    return unicodedata.normalize("NFC", bare).translate(_ALIKE)
