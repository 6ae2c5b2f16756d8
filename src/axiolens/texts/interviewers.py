"""Which of a transcript's speakers only ask, so that their words are not the respondent's."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import regex

from axiolens.texts.speakers import Turn
from axiolens.texts.words import count_words

_PLAINLY = regex.compile(r"(?:interviewer|moderator|facilitator)(?: ?#?\d+)?", regex.IGNORECASE)
# "I" may be the informant, "R" the respondent, and "Q1" may head an answer.
_PERHAPS = regex.compile(r"(?:q|question|i|iv|int|mod|r|researcher)(?: ?\d+)?", regex.IGNORECASE)
_ASKS_OFTEN = 0.3  # the share of turns that hold a question mark
_LONGEST_QUESTION = 40  # words, on average


def interviewers(turns: Sequence[Turn], text: str) -> set[str]:
    """Those whose label says so. A speaker who has only a name is never taken for one.

    Args:
        turns: All the turns of a text.
        text: The tidied text.
    """
    said: dict[str, list[str]] = defaultdict(list)
    for turn in turns:
        if turn.speaker:
            said[turn.speaker].append(text[turn.start : turn.end])
    if len(said) < 2:
        return set()
    asking = {name: fmean("?" in words for words in said[name]) for name in said}
    found = {name for name in said if _PLAINLY.fullmatch(name)}
    first, second, *_ = sorted(said, key=asking.__getitem__, reverse=True)
    if _PERHAPS.fullmatch(first) and asking[second] < asking[first] >= _ASKS_OFTEN:
        found.add(first)
    introduced = {name: said[name][0] for name in found if _is_only_a_name(said[name])}
    found |= {name for name in said for full in introduced.values() if name in _short_forms(full)}
    if found == introduced.keys():  # the interviewer then speaks under a name that is not known
        return set()
    theirs = [count_words(words) for name in found for words in said[name]]
    others = sum(count_words(words) for name in said.keys() - found for words in said[name])
    # Where answers have no label, they seem to be the interviewer's, who then says the most.
    if not others or sum(theirs) > max(others, _LONGEST_QUESTION * len(theirs)):
        return set()
    return found


def _is_only_a_name(turns: list[str]) -> bool:
    """As in a heading's "Interviewer: Jane Smith"."""
    return len(turns) == 1 and count_words(turns[0]) <= 4 and turns[0][-1].isalpha()


def _short_forms(name: str) -> set[str]:
    return {name, *name.split(), "".join(part[0] for part in name.split())}
