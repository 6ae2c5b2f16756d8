"""The layouts in which programs export a conversation, rewritten as "Name: words".

That is the one form in which `texts.speakers` needs to find a turn.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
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
        rf"^{_NAME}(?<!\d{{4}},)[ \t]++{_TIME}\n",  # Teams and Otter, but not the meeting's date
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


def labels_for(names: Iterable[str]) -> dict[str, str]:
    """For each account's name a speaker's, which no other account shares."""
    labels: dict[str, str] = {}
    accounts: dict[str, dict[str, int]] = defaultdict(dict)
    for name in dict.fromkeys(names):
        label = _label(name)
        namesakes = accounts[label.casefold()]
        number = namesakes.setdefault(name.casefold(), len(namesakes) + 1)
        labels[name] = label if number == 1 else _valid([*label.split(), str(number)])
    return labels


def _label(name: str) -> str:
    """Ada Okafor for "Okafor, Ada (Guest)", and Ada's Phone for "ada's phone"."""
    name = regex.sub(r"(?<=\S) ?[(@].*", "", name[:100])
    last, comma, first = name.partition(",")
    if comma and len(last.split()) == 1:
        name = f"{first} {last}"
    return _valid(regex.findall(r"[\p{L}\d][\w'-]*", name.replace("\u2019", "'")))


def _valid(words: list[str]) -> str:
    """Up to four words, each with a capital or else a small number."""
    parts = [] if words and words[0][0].isalpha() else ["Speaker"]
    for position, word in enumerate(words):
        if word not in _PARTICLES or position in (0, len(words) - 1):
            word = word[0].upper() + word[1:]
        if len(parts) < _LONGEST_NAME and regex.fullmatch(r"\p{L}.*|\d{1,4}", word):
            parts.append(word)
        else:
            while parts[-1].isdigit() or parts[-1] in _PARTICLES:
                word = f"{parts.pop()}-{word}"
            parts[-1] += f"-{word}"
    return " ".join(part if len(part) <= 25 else f"{part[:20]}-{part[-4:]}" for part in parts)


def with_turns(text: str) -> str:
    """A transcript with its names before colons and without its times. Other text stays as it is.

    Args:
        text: Lines without spaces at their ends, and with a tab between a table's cells.
    """
    for layout in _LAYOUTS:
        found = list(layout.finditer(text))
        if _is_conversation([match["name"] for match in found]) and _time_passes(found):
            return str(_NOT_SPOKEN.sub("", _labelled(layout, text)))
    names = [match["name"] for match in _TABLE_ROW.finditer(text)]
    # A table that is sorted by some category has names that return too, but not in turn.
    changes = sum(one != other for one, other in pairwise(names))
    if _is_conversation(names) and 2 * changes > len(names):
        return _labelled(_TABLE_ROW, _HEADINGS.sub("", text, count=1))
    return text


def _labelled(layout: regex.Pattern[str], text: str) -> str:
    labels = labels_for(match["name"] for match in layout.finditer(text))
    return str(layout.sub(lambda match: f"{labels[match['name']]}: ", text))


def _time_passes(turns: list[regex.Match[str]]) -> bool:
    """As it does not among headings such as "John 3:16"."""
    clocks = (regex.search(r"\d{1,2}(?::\d{1,2})+", turn[0])[0].split(":") for turn in turns)
    times = [(len(clock), *map(int, clock)) for clock in clocks]
    return 4 * sum(after < before for before, after in pairwise(times)) < len(times)


def _is_conversation(names: list[str]) -> bool:
    """Most of the names return, and look like names rather than sentences."""
    returning = [name for name, count in Counter(names).items() if count > 1 and _is_name(name)]
    return len(names) > 2 and 2 * sum(map(set(returning).__contains__, names)) >= len(names)


def _is_name(name: str) -> bool:
    return len(name.partition("(")[0].split()) <= _LONGEST_NAME + 1 and name[-1] not in "?!"
