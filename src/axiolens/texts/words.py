"""What counts as a word, in scripts with spaces and without."""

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
_UNSPACED_RUN = regex.compile(
    rf"((?:[[\p{{L}}\p{{N}}]&&[{_UNSPACED}]]\p{{M}}*+)++)", regex.VERSION1
)


def count_words(text: str) -> int:
    """How many words a text has. Numbers count; punctuation and emoji do not.

    Args:
        text: Any text. Tidy it first if its markup should not count.
    """
    return len(WORD.findall(text))


def word_places(text: str) -> list[tuple[int, int]]:
    """Where each word starts and ends, for showing it to a reader.

    Stand-ins do for counting, but would cut through real words. ICU's dictionaries find those.
    """
    places, start = [], 0
    for number, part in enumerate(_UNSPACED_RUN.split(text)):
        if number % 2:
            from icu4py.breakers import WordBreaker

            # Its own positions count in UTF-16, where a rare Chinese character is two.
            ends = accumulate(map(len, WordBreaker(part, "und")), initial=0)
            inside = list(pairwise(ends))
        else:
            inside = [word.span() for word in WORD.finditer(part)]
        places += [(start + first, start + last) for first, last in inside]
        start += len(part)
    return places
