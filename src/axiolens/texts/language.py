"""Whether a text is in a language that the model reads, and if not, in which.

No identifier can tell from two words alone, so the question is put one way: a text counts as
being in an expected language until there is evidence for another. The evidence is py3langid's
log odds (Lui and Baldwin 2012), and more is asked for where the words are in an English
dictionary. benchmarks/measure/languages.py measures the rule.
"""

import gzip
import threading
import tomllib
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import regex

from axiolens.texts.words import LETTER, count_words

ENGLISH = "en"
UNKNOWN = "und"

_DATA = files("axiolens.texts") / "data"
# A lone letter is an initial, a symbol or a part of an emoticon, unless the text has nothing else.
_LATIN_WORD = regex.compile(r"\p{Latin}[\p{Latin}\p{M}]++")
_LATIN = regex.compile(r"\p{Latin}")
_OTHER_SCRIPT = regex.compile(r"(?:[\p{L}--\p{Latin}]\p{M}*+){2,}", regex.VERSION1)
_TELLING = regex.compile("[a-z]{3}")  # "EU" and "WW2" belong to every language
_SCRIPTS = (
    "Latin Greek Cyrillic Armenian Georgian Hebrew Arabic Ethiopic Devanagari Bengali Gurmukhi "
    "Gujarati Oriya Tamil Telugu Kannada Malayalam Sinhala Thai Lao Tibetan Myanmar Khmer Hangul "
    "Han Hiragana Katakana Common"
)
# A script that the identifier has not seen, or one that a wrong encoding made into accented letters
_UNNAMEABLE = regex.compile(
    r"[\xc0-\xff]{4,}|[\p{L}--[" + "".join(rf"\p{{{name}}}" for name in _SCRIPTS.split()) + "]]+",
    regex.VERSION1,
)
_LOADING = threading.Lock()
_SAMPLE = 2_000  # characters
_PLAINLY_ENGLISH = 0.85  # the share of words from which nothing more is asked

# In log odds against the best expected language:
_LEAD = 4.0  # what another language needs
_LEAD_FOR_ONE_WORD = 6.0  # more, where one word is in doubt: it may be a name or a slip
_LEAD_FOR_ENGLISH_WORDS = 10.0  # more, times the share of words that are English
_LEAD_FOR_UNCOMMON = 8.0  # more, for an uncommon language


def identify(text: str, expected: Sequence[str] = (ENGLISH,)) -> str:
    """The ISO 639-1 code of a text's language, or "und" for one that cannot be named.

    Args:
        text: A tidied sentence or passage with at least one letter.
        expected: The languages that have the benefit of the doubt. A text that could be in any,
            such as "EU", gets the first.
    """
    text = text[:_SAMPLE].lower()
    if text.isascii() and not _TELLING.search(text):
        return expected[0]
    if not text.isascii() and _is_unnameable(text):
        return UNKNOWN
    dictionary = english_words() if ENGLISH in expected else frozenset()
    latin = _LATIN_WORD.findall(text)
    if not dictionary.issuperset(latin):
        text = _loans().sub("so", text)
        latin = _LATIN_WORD.findall(text)
    english = sum(word in dictionary for word in latin)
    in_other_scripts = 0 if text.isascii() else count_words(" ".join(_OTHER_SCRIPT.findall(text)))
    if in_other_scripts > english or not _LATIN.search(text):
        scores = _log_odds(text)
        del scores[ENGLISH]
        return _best(scores, dict.fromkeys(expected, _LEAD))
    if english >= _PLAINLY_ENGLISH * len(latin) and not in_other_scripts:
        return ENGLISH if english else expected[0]
    lead = _LEAD + (_LEAD_FOR_ONE_WORD if len(latin) - english == 1 else 0)
    leads = dict.fromkeys(expected, lead)
    if english:
        leads[ENGLISH] += _LEAD_FOR_ENGLISH_WORDS * english / len(latin)
    return _best(_log_odds(text), leads)


def language_name(code: str) -> str:
    """A language's name in English, such as "German" for "de"."""
    return language_names().get(code, "an unknown language")


def language_names() -> dict[str, str]:
    """The languages that `identify` can name, by their codes."""
    names: dict[str, str] = data("languages")["common"] | data("languages")["others"]
    return names


@cache
def load_identifier() -> Callable[[str], list[tuple[str, float]]]:
    """It takes half a second, mostly without the GIL. Plain English never needs it."""
    with _LOADING:
        import py3langid

        py3langid.rank("")
    rank: Callable[[str], list[tuple[str, float]]] = py3langid.rank
    return rank


def _log_odds(text: str) -> dict[str, float]:
    common, others = data("languages")["common"], data("languages")["others"]
    # The spaces show it where the first word starts and the last one ends.
    ranked = load_identifier()(f" {text} ")
    best = ranked[0][1]  # of a text that it knows nothing of, so low that no lead would count
    return {
        code: score - best - (0 if code in common else _LEAD_FOR_UNCOMMON)
        for code, score in ranked
        if code in common or code in others
    }


def _best(scores: dict[str, float], leads: dict[str, float]) -> str:
    return max(scores, key=lambda code: scores[code] + leads.get(code, 0))


def _is_unnameable(text: str) -> bool:
    odd = sum(map(len, _UNNAMEABLE.findall(text)))
    return odd > 0 and 2 * odd > len(LETTER.findall(text))


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads((_DATA / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def english_words() -> frozenset[str]:
    dictionary = gzip.decompress((_DATA / "english-words.txt.gz").read_bytes()).decode()
    return frozenset(dictionary.split() + data("english")["words"].split())


@cache
def _loans() -> regex.Pattern[str]:
    phrases = (loan.replace(" ", "[ -]") for loan in data("english")["loans"])
    return regex.compile(rf"\b(?:{'|'.join(phrases)})\b")
