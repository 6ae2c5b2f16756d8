"""What people write when they give no answer."""

import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import regex

from axiolens.texts.language import ENGLISH

_DATA = files("axiolens.texts") / "data"
_LONGEST, _LONGEST_WORDY = 80, 200  # characters
_WORD_OR_PAUSE = regex.compile(r"(\w+)|[,.;:?!()]+| - ")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
# Accents, Hindi's dot, and the vowel signs that Arabic and Hebrew do without.
_ACCENT = regex.compile(
    r"[\u0300-\u036f\u093c[\p{Mn}&&[\p{InArabic}\p{InHebrew}]]]", regex.VERSION1
)
# Letters that are typed for each other: Turkish and Polish ones, and Arabic ones for Persian.
_ALIKE = str.maketrans("\u0131\u0142\u06cc\u0649\u06a9", "il\u064a\u064a\u0643")


def is_non_answer(text: str, languages: Sequence[str] = (ENGLISH,)) -> bool:
    """Whether a text only says that there is no answer, as "idk" and "Weiß nicht." do.

    Args:
        text: A tidied text.
        languages: The codes of those whose phrases count.
    """
    if len(text) > _LONGEST_WORDY:
        return False
    text = text.lower().replace("'", "")
    if ENGLISH in languages and _is_wordy(text):
        return True
    if len(text) > _LONGEST:
        return False
    exact = _WORD.findall(text)
    loose = exact if text.isascii() else _WORD.findall(_loosely(text))
    return any(
        phrases.pattern.fullmatch(phrases.space.join([*(loose if phrases.loose else exact), ""]))
        for phrases in _phrases(tuple(languages))
    )


def _is_wordy(text: str) -> bool:
    """As "I do not know enough about this to answer" is: a disclaimer, and nothing of substance."""
    reason, disclaimer, words = _wordy()
    text = " ".join(word or "," for word in _WORD_OR_PAUSE.findall(text)) + " "
    at, disclaims = given.end() if (given := reason.match(text)) else 0, False
    while at < len(text):
        if found := disclaimer.match(text, at):
            at, disclaims = found.end(), True
        elif (word := text[at : text.index(" ", at)]) in words:
            at += len(word) + 1
        else:
            return False
    return disclaims


@cache
def _wordy() -> tuple[regex.Pattern[str], regex.Pattern[str], frozenset[str]]:
    table = tomllib.loads((_DATA / "wordy-non-answers.toml").read_text(encoding="utf-8"))

    def compiled(pattern: str) -> regex.Pattern[str]:
        for name, part in reversed(table["parts"].items()):  # a part may use those above it
            pattern = pattern.replace(f"<{name}>", part)
        return regex.compile(f"(?:{pattern}) ", regex.POSIX)  # the longest that matches

    words = frozenset([",", *table["words"].split()])
    return compiled(table["reason"]), compiled("|".join(table["disclaimers"])), words


@dataclass(frozen=True)
class _Phrases:
    pattern: regex.Pattern[str]
    space: str
    """What follows each word."""
    loose: bool


@cache
def _phrases(languages: tuple[str, ...]) -> list[_Phrases]:
    tables, found = tomllib.loads((_DATA / "non-answers.toml").read_text(encoding="utf-8")), []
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
