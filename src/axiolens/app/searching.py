"""What is typed into the search box: whole words, "a phrase", and * for the rest of a word."""

import unicodedata
from collections import defaultdict
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from axiolens.stats.arrays import Flags, Ints

_TERM = regex.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]?|([^\s"“”„«»]+)')
# Spaces, punctuation and symbols by their blocks. Unicode's classes make Arrow much slower.
_SIGNS = (
    "\\x00-/:-@\\[-`{-\xa9\xab-\xb4\xb6-\xb9\xbb-\xbf\xd7\xf7\u060c\u061b\u061f\u0964\u2000-\u2bff"
    "\u3000-\u303f\ufe00-\uff0f\uff1a-\uff20\U0001f000-\U0001faff"
)
_IN_A_WORD, _BETWEEN_WORDS = f"[^{_SIGNS}]", f"[{_SIGNS}]"
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}]")
_ALIKE = ("'\u2019\u2018\u02bc`\u00b4", "-\u2010\u2011\u2013")
_LAST_LATIN = 0x17F


class Term:
    """A word or a phrase, as a pattern that both Arrow and `regex` read."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        words = ("".join(map(_pattern, word)) for word in typed.split())
        self._body = f"{_BETWEEN_WORDS}+".join(words)
        self._whole = [end.isalnum() and not _UNSPACED.match(end) for end in (typed[0], typed[-1])]

    def among(self, texts: pa.Array) -> Flags:
        before, after = (
            f"(?:{edge}|{_BETWEEN_WORDS})" * whole
            for edge, whole in zip("^$", self._whole, strict=True)
        )
        found = pc.match_substring_regex(texts, before + self._body + after, ignore_case=True)
        return np.array(found, bool)

    def places(self, text: str) -> list[tuple[int, int]]:
        before, after = f"(?<!{_IN_A_WORD})" * self._whole[0], f"(?!{_IN_A_WORD})" * self._whole[1]
        return [hit.span() for hit in regex.finditer(before + self._body + after, text, regex.I)]


def terms_in(typed: str) -> list[Term]:
    found = (phrase or word for phrase, word in _TERM.findall(unicodedata.normalize("NFC", typed)))
    return [Term(term.strip()) for term in found if term.replace("*", "").strip()]


def having_all(terms: list[Term], texts: pa.ChunkedArray) -> Ints:
    rows, left = np.arange(len(texts)), texts.combine_chunks()  # Arrow compiles for each chunk
    for term in terms:
        found = term.among(left)
        rows, left = rows[found], left.filter(found)
    return rows


def _pattern(character: str) -> str:
    if character == "*":
        return f"{_IN_A_WORD}*"
    alike = next((signs for signs in _ALIKE if character in signs), character)
    alike += _accented().get(character.lower(), "")
    return "[" + "".join("\\" * (c.isascii() and not c.isalnum()) + c for c in alike) + "]"


@cache
def _accented() -> dict[str, str]:
    """A letter that is typed without an accent finds it with any."""
    letters: dict[str, str] = defaultdict(str)
    for letter in filter(str.islower, map(chr, range(0xC0, _LAST_LATIN))):
        if (plain := unicodedata.normalize("NFD", letter)[0]) != letter:
            letters[plain] += letter
    return letters
