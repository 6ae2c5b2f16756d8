"""What counts as a word, in scripts with spaces and without."""

from collections.abc import Callable
from functools import cache
from itertools import accumulate, pairwise

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_RUN = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]][[\p{{L}}\p{{M}}\p{{N}}\u200c]--[{_UNSPACED}]]*+"
# Where a script has no spaces, a run of about the length of its words stands in for one.
WORD = regex.compile(
    rf"{_RUN}(?:(?:['\u2019-]|(?<=\d)[.,](?=\d)){_RUN})*+"
    r"|\p{Han}{1,2}"
    r"|[\p{Hiragana}\p{Katakana}\u30fc]{1,3}"
    rf"|(?:[\p{{L}}&&[{_UNSPACED}]]\p{{M}}*+){{1,4}}",
    regex.VERSION1,
)
LETTER = regex.compile(r"\p{L}")
_LANGUAGES = {
    r"[\p{Hiragana}\p{Katakana}\u30fc]": ["japanese"],
    r"\p{Han}": ["simplified_chinese", "traditional_chinese"],
    r"\p{Thai}": ["thai"],
}
_SEGMENTED_RUN = regex.compile(
    rf"((?:[[\p{{L}}\p{{N}}]&&[{''.join(_LANGUAGES)}]]\p{{M}}*+)++)", regex.VERSION1
)


def count_words(text: str) -> int:
    """How many words a text has. Numbers count; punctuation and emoji do not.

    Args:
        text: Any text. Tidy it first if its markup should not count.
    """
    return len(WORD.findall(text))


def word_places(text: str) -> list[tuple[int, int]]:
    """Where each word starts and ends, for showing it to a reader.

    Stand-ins do for counting, but would cut through real words.
    """
    places, start = [], 0
    for number, part in enumerate(_SEGMENTED_RUN.split(text)):
        if number % 2:
            inside = list(pairwise(accumulate(map(len, _segmented(part)), initial=0)))
        else:
            inside = [word.span() for word in WORD.finditer(part)]
        places += [(start + first, start + last) for first, last in inside]
        start += len(part)
    return places


def _segmented(run: str) -> list[str]:
    """By BudouX, which leaves a Japanese particle on its word."""
    languages = next(names for script, names in _LANGUAGES.items() if regex.search(script, run))
    # Each model for Chinese leaves the other's characters in long lumps.
    ways = [_segmenter(language)(run) for language in languages]
    return min(ways, key=lambda words: sum(len(word) ** 2 for word in words))


@cache
def _segmenter(language: str) -> Callable[[str], list[str]]:
    import budoux

    parser: budoux.Parser = getattr(budoux, f"load_default_{language}_parser")()
    return parser.parse
