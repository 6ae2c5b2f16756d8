"""Who speaks where in a transcript."""

from collections import Counter
from typing import NamedTuple

import regex

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?: ?[AaPp][Mm])?"
_TIME = rf"(?:[\[(]{_CLOCK}[\])]|{_CLOCK})"
_ROLES = (
    "interviewer|interviewee|respondent|moderator|facilitator|researcher|participant|informant|"
    "speaker|host|guest"
)
_PART = r"(?:(?i:mrs?|ms|dr|prof|sen|rep|gov|rev)\.|\p{Lu}\.|[\p{Lu}\p{Lo}][\w'-]{0,24}+)"
_NAME = (
    rf"(?:{_PART}|(?i:{_ROLES})\d*|[qair]\d*)"
    rf"(?: (?:(?:van|von|de|der|den|da|di|del|la|al|bin) ){{0,2}}(?:{_PART}|#?\d{{1,4}})){{0,3}}"
)
# "Name: words" where a line or sentence starts, or a line "Name 0:03" as Teams and Otter write it.
_LABEL = regex.compile(
    rf"(?:(?P<line>^)(?:- )?|(?<=[.?!\"] ))(?:{_TIME} (?:- )?)?(?P<name>{_NAME})"
    rf"(?:(?: \([^()\n]{{1,40}}\))?(?: {_TIME})? ?:(?![\d/])\s?|(?(line) {_TIME}\n|(?!)))",
    regex.MULTILINE,
)
_ROLE = regex.compile(rf"interviewe[re]|respondent|moderator|q\d*|(?:{_ROLES}) ?\d+")
# What stands before a colon in prose, in forms and at the head of a transcript.
_NO_SPEAKER = regex.compile(
    r"(?:note|nb|ps|p\.s\.|warning|caution|important|remember|tip|example|source|reference|edit|"
    r"update|tldr|pro|con|advantage|disadvantage|strength|weakness|problem|issue|solution|reason|"
    r"result|cause|effect|goal|aim|objective|action|recommendation|finding|myth|fact|claim|"
    r"evidence|summary|conclusion|background|introduction|abstract|keyword|first|second|third|"
    r"finally|again|also|however|plus|step|option|item|point|figure|table|chapter|section|"
    r"article|part|page|title|topic|subject|from|to|cc|re|sent|date|time|duration|location|place|"
    r"name|age|gender|address|phone|email|transcript|interview)s? ?\d*"
)
_LONGEST_MEAN_TURN = 3_000  # characters


class Turn(NamedTuple):
    """The words of a turn, without its label."""

    start: int
    end: int
    speaker: str | None


def turns_of(text: str) -> list[Turn]:
    """A transcript's turns, after any heading. Any other text is one turn without a speaker.

    Args:
        text: A tidied text.
    """
    labels = _labels(text) if text.count(":") > 1 else []
    if not labels or not _is_conversation(labels, len(text)):
        return [Turn(0, len(text), None)]
    spellings: dict[str, str] = {}
    turns = [Turn(0, labels[0].start(), None)]
    for label, end in zip(labels, [*(x.start() for x in labels[1:]), len(text)], strict=True):
        turns.append(Turn(label.end(), end, spellings.setdefault(_key(label), label["name"])))
    trimmed = (turn._replace(end=turn.end - text[turn.end - 1].isspace()) for turn in turns)
    return [turn for turn in trimmed if turn.start < turn.end]


def _labels(text: str) -> list[regex.Match[str]]:
    found = [label for label in _LABEL.finditer(text) if not _NO_SPEAKER.fullmatch(_key(label))]
    counts = Counter(map(_key, found))
    return [
        label
        for label in found
        if label["line"] is not None or counts[_key(label)] > 1 or _ROLE.fullmatch(_key(label))
    ]


def _is_conversation(labels: list[regex.Match[str]], length: int) -> bool:
    """Someone has a role in an interview, or the same people speak again and again."""
    counts = Counter(map(_key, labels))
    if len(counts) > 1 and any(map(_ROLE.fullmatch, counts)):
        return True
    returning = sum(count for count in counts.values() if count > 1)
    return (
        len(labels) > 2
        and 2 * returning >= len(labels)
        and (len(counts) > 1 or all(label["line"] is not None for label in labels))
        and labels[0].start() < length / 2
        and length / len(labels) < _LONGEST_MEAN_TURN
    )


def _key(label: regex.Match[str]) -> str:
    name: str = label["name"]
    return name.casefold()
