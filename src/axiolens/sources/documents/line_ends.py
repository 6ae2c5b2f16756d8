"""From printed lines back to paragraphs, with the words that their author wrote."""

from itertools import pairwise
from statistics import quantiles

import regex

from axiolens.texts.language import english_words
from axiolens.texts.speakers import lines_with_labels

_WORD = regex.compile(r"\p{L}+(?:-\p{L}+)*")
_BROKEN = regex.compile(r"(?r)(\p{L}+)-\Z")
_REST = regex.compile(r"\p{L}+")
_ENDS_SENTENCE = regex.compile(r"(?r)[.?!:][\"'\u201d\u2019)]*\Z")
_LIGATURES = {0xFB00: "ff", 0xFB01: "fi", 0xFB02: "fl", 0xFB03: "ffi", 0xFB04: "ffl", 0x2010: "-"}
_SOFT_HYPHEN = "\u00ad"
_PREFIXES = {"anti", "co", "multi", "non", "self", "semi"}


def running_text(lines: list[str]) -> str:
    lines = [line.translate(_LIGATURES) for line in lines if line]
    if len(lines) < 2:
        return "".join(lines)
    hyphens = _Hyphens(lines)
    full = 0.7 * quantiles(map(len, lines), n=4, method="inclusive")[2]
    parts = []
    kept_apart = lines_with_labels(lines)
    for number, (line, following) in enumerate(pairwise(lines), 1):
        if number in kept_apart:
            parts.append(line + "\n")
        elif halves := _halves(line, following):
            parts.append(line[:-1] + hyphens.between(*halves))
        elif line.endswith((_SOFT_HYPHEN, "-", "\u2014")) and line[-2:-1].strip():
            parts.append(line)
        else:
            is_cut = following[0].islower() or (
                len(line) > full and not _ENDS_SENTENCE.search(line)
            )
            parts.append(line + (" " if is_cut else "\n"))
    return "".join([*parts, lines[-1]]).replace(_SOFT_HYPHEN, "")


def _halves(line: str, following: str) -> tuple[str, str] | None:
    """The letters on each side of a hyphen at a line's end."""
    first, second = _BROKEN.search(line), _REST.match(following)
    return (first[1], second[0]) if first and second else None


class _Hyphens:
    """Tells "environ-ment", which the printing broke, from "self-respect".

    The document's own spelling elsewhere decides, and after it an English word list.
    """

    def __init__(self, lines: list[str]) -> None:
        self._written = {word.lower() for line in lines for word in _WORD.findall(line)}
        broken = filter(None, (_halves(*pair) for pair in pairwise(lines)))
        # Word and browsers break no word unless told to, and then a hyphen is the author's.
        self._breaks_words = any(
            self._is_one_word(first, second) and not _is_compound(first, second)
            for first, second in ((a.lower(), b.lower()) for a, b in broken)
        )

    def between(self, first: str, second: str) -> str:
        is_name = second[0].isupper() and not first.isupper()
        first, second = first.lower(), second.lower()
        if f"{first}-{second}" in self._written:
            return "-"
        if self._is_one_word(first, second):
            may_have_hyphen = first in _PREFIXES and _is_compound(first, second)
            unseen = first + second not in self._written
            return "-" if may_have_hyphen and unseen and not self._breaks_words else ""
        if second in ("and", "or"):  # "pre- and post-war"
            return "- "
        is_authors = _is_compound(first, second) if self._breaks_words else _is_english(second)
        return "-" if is_name or is_authors else ""

    def _is_one_word(self, first: str, second: str) -> bool:
        return first + second in self._written or _is_english(first + second)


def _is_compound(first: str, second: str) -> bool:
    return (first in _PREFIXES or _is_english(first)) and _is_english(second)


def _is_english(word: str) -> bool:
    return word in english_words()
