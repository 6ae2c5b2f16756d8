"""The layouts in which programs export a conversation, rewritten as "Name: words".

That is the one form in which `texts.speakers` needs to find a turn.
"""

from collections import Counter
from itertools import pairwise

import regex

_CLOCK = r"\d{1,2}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,3})?(?: ?[AP]M)?"
_TIME = rf"[\[(]?{_CLOCK}(?: ?[-\u2013] ?{_CLOCK})?[\])]?"
_NAME = r"(?P<name>\p{L}[^\t\n:]{0,59}?)"
_CUE_TIMES = rf"^{_CLOCK} --> {_CLOCK}\n"
_LAYOUTS = [
    regex.compile(layout, regex.MULTILINE)
    for layout in (
        rf"{_CUE_TIMES}{_NAME}\n(?=.)(?!{_CLOCK} -->)",  # Teams until 2023
        rf"^{_NAME}[ \t]++{_TIME}\n",  # Teams, Otter
        rf"^\[{_NAME}\] {_TIME}\n",  # Zoom's saved captions
        rf"^{_TIME}[ \t]++{_NAME}\n",  # Word's own transcription
    )
]
_TABLE_ROW = regex.compile(
    rf"^(?:(?:\d{{1,5}}\.?|{_TIME})\t){{0,3}}{_NAME}:?\t(?:{_TIME}\t){{0,2}}(?=[^\t\n]++$)",
    regex.MULTILINE,
)
_HEADINGS = regex.compile(
    r"^(?:[^\t\n]{1,20}\t){0,3}speaker(?:\t[^\t\n]{1,20})+\n", regex.M | regex.I
)
_NOT_SPOKEN = regex.compile(
    rf"{_CUE_TIMES}|^(?:{_TIME}|.{{1,60}} (?:started|stopped) transcription)$\n?", regex.MULTILINE
)
_LONGEST_NAME = 4  # words
_PARTICLES = {"van", "von", "de", "der", "den", "da", "di", "del", "la", "al", "bin"}


def label(name: str) -> str:
    """An account's name, such as "Okafor, Ada (Guest)" or "ada's phone", as a speaker's."""
    name = regex.sub(r"(?<=\S) *(?:\(.*|@.*)", "", name)
    last, comma, first = name.partition(",")
    if comma and len(last.split()) == 1:
        name = f"{first} {last}"
    words = regex.findall(r"\w[\w'-]{0,24}", name.replace("\u2019", "'"))
    if not words or words[0][0].isdigit():
        words.insert(0, "Speaker")
    for i, word in enumerate(words):
        if word not in _PARTICLES or i in (0, len(words) - 1):
            words[i] = word[0].upper() + word[1:]
    words[_LONGEST_NAME - 1 :] = ["-".join(words[_LONGEST_NAME - 1 :])[:25]]
    return " ".join(words).strip()


def with_turns(text: str) -> str:
    """A transcript with its names before colons and without its times. Other text stays as it is.

    Args:
        text: Lines without spaces at their ends, and with a tab between a table's cells.
    """
    for layout in _LAYOUTS:
        found = list(layout.finditer(text))
        names = [match["name"] for match in found]
        if _is_conversation(names):
            return str(_NOT_SPOKEN.sub("", layout.sub(_labelled, text)))
    names = [match["name"] for match in _TABLE_ROW.finditer(text)]
    # A table that is sorted by some category has names that return too, but not in turn.
    changes = sum(one != other for one, other in pairwise(names))
    if _is_conversation(names) and 2 * changes > len(names):
        return str(_TABLE_ROW.sub(_labelled, _HEADINGS.sub("", text, count=1)))
    return text


def _labelled(match: regex.Match[str]) -> str:
    return f"{label(match['name'])}: "


def _is_conversation(names: list[str]) -> bool:
    """Most of the names return, and look like names rather than sentences."""
    returning = [name for name, count in Counter(names).items() if count > 1 and _is_name(name)]
    return len(names) > 2 and 2 * sum(map(set(returning).__contains__, names)) >= len(names)


def _is_name(name: str) -> bool:
    return len(name.partition("(")[0].split()) <= _LONGEST_NAME + 1 and name[-1] not in "?!"
