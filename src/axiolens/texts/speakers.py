"""Who speaks where in a transcript."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import regex

from axiolens.texts.tidying import Tidied

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?: ?[AaPp][Mm])?"
_TIME = rf"(?:[\[(]{_CLOCK}[\])]|{_CLOCK})"
_CUE_TIME = r"\d{1,2}:\d\d?:\d\d?[.,]\d{1,3}"
_ROLES = (
    "interviewer|interviewee|respondent|moderator|facilitator|researcher|participant|informant|"
    "speaker|host|guest"
)
_PART = r"(?:(?i:mrs?|ms|dr|prof|sen|rep|gov|rev)\.|\p{Lu}\.|[\p{Lu}\p{Lo}][\w'-]{0,24}+)"
_NAME = (
    rf"(?:{_PART}|(?i:{_ROLES})\d*|[qair]\d*)"
    rf"(?: (?:(?:van|von|de|der|den|da|di|del|la|al|bin) ){{0,2}}(?:{_PART}|#?\d{{1,4}})){{0,3}}"
)
_ACCOUNT = r"(?P<name>\p{L}[^\[\]\n:.?!]{0,40}?)"  # as its owner typed it
_REMARK = r"(?: \([^()\n]{1,40}\))?"
# "Name: words" where a line or sentence starts, or a line "Name 0:03" as Teams and Otter write it.
_LABEL = regex.compile(
    rf"(?:(?P<line>^)(?:- |\d{{1,4}}\.? )?|(?<=[.?!\"] ))(?:{_TIME} (?:- )?)?(?P<name>{_NAME})"
    rf"(?:{_REMARK}(?: {_TIME})? ?:(?![\d/])\s?|(?(line){_REMARK} {_TIME}\n|(?!)))",
    regex.MULTILINE,
)
_EXPORTED = [
    regex.compile(rf"(?P<line>^){form}", regex.MULTILINE)
    for form in (
        rf"\[{_ACCOUNT}\](?: {_TIME}\n|: )",  # Zoom's saved captions, WhisperX
        rf"{_CLOCK} From {_ACCOUNT}(?: [Tt]o [^:\n]{{1,40}})? ?:\s",  # Zoom's chat
        rf"\[?[\d./-]{{6,10}},? {_CLOCK}(?:\]| -) {_ACCOUNT}: ",  # WhatsApp
        rf"{_CUE_TIME} --> {_CUE_TIME}\n{_ACCOUNT}\n(?!{_CUE_TIME})",  # Teams until 2023
        rf"(?P<name>{_NAME}(?:, {_NAME})?){_REMARK} {_TIME}\n",  # Teams, with surnames first
        rf"{_TIME} (?P<name>{_NAME})\n",  # Word's own transcription
    )
]
# Prose and lists have these forms too, so they count only where someone has a role.
_TYPED = [
    regex.compile(rf"(?P<line>^){form}", regex.MULTILINE)
    for form in (
        rf"(?P<name>{_NAME})\n",
        rf"(?P<name>{_NAME}) ?[-\u2013\u2014] ",
        rf"(?P<name>[QA]\d*+|{_NAME})\.\s",
        rf"(?P<name>{_NAME}|\p{{Ll}}\w{{0,24}}): ",
    )
]
_ROLE = regex.compile(rf"interviewe[re]|respondent|moderator|int|q\d*|(?:{_ROLES})[ _]?\d+")
_ROLE_OR_A = regex.compile(rf"{_ROLE.pattern}|a\d*")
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
_COUNTER = r"[\d:.]{1,12}"  # a turn's number or time, in a table
_BEFORE_A_TAB = regex.compile(
    rf"^(?:{_COUNTER}\t){{0,3}}(?P<name>{_NAME})(?= *\t)", regex.MULTILINE
)
_LONGEST_MEAN_TURN = 3_000  # characters

_Labels = list[regex.Match[str]]


class Turn(NamedTuple):
    """The words of a turn, without its label."""

    start: int
    end: int
    speaker: str | None


def may_have_turns(text: str) -> bool:
    """A quick test, which spares most texts the search."""
    return text.count(":") > 1 or text.count("\n") > 1 or text.count("\r") > 1


def turns_of(tidied: Tidied) -> list[Turn]:
    """A transcript's turns, after any heading. Any other text is one turn without a speaker."""
    text = tidied.text
    labels = max(_conversations(tidied), key=len, default=[]) if may_have_turns(text) else []
    if not labels:
        return [Turn(0, len(text), None)]
    spellings: dict[str, str] = {}
    turns = [Turn(0, labels[0].start(), None)]
    for label, end in zip(labels, [*(x.start() for x in labels[1:]), len(text)], strict=True):
        name = regex.sub(r"(?<=^[Qq])\d+$", "", label["name"])  # one person asks Q1 and Q2
        turns.append(Turn(label.end(), end, spellings.setdefault(name.casefold(), name)))
    trimmed = (turn._replace(end=turn.end - text[turn.end - 1].isspace()) for turn in turns)
    return [turn for turn in trimmed if turn.start < turn.end]


def _conversations(tidied: Tidied) -> Iterator[_Labels]:
    """The labels of each form in which the text reads as a conversation."""
    text = tidied.text
    for form in (_LABEL, *_EXPORTED):
        labels = _sure(_found(form, text))
        if _is_conversation(labels, len(text)):
            yield labels
    for found in (*(_found(form, text) for form in _TYPED), _before_tabs(tidied)):
        counts = Counter(map(_key, found))
        labels = [x for x in found if counts[_key(x)] > 1 or _ROLE_OR_A.fullmatch(_key(x))]
        if len(labels) > 2 and _has_roles(labels):
            yield labels


def _found(form: regex.Pattern[str], text: str) -> _Labels:
    return [label for label in form.finditer(text) if not _NO_SPEAKER.fullmatch(_key(label))]


def _sure(found: _Labels) -> _Labels:
    """Within a line, a name has to return or be a role."""
    counts = Counter(map(_key, found))
    return [
        label
        for label in found
        if label["line"] is not None or counts[_key(label)] > 1 or _ROLE.fullmatch(_key(label))
    ]


def _before_tabs(tidied: Tidied) -> _Labels:
    """Tidying has made a space of each tab, so the original tells which names stood before one."""
    names = Counter(label["name"] for label in _BEFORE_A_TAB.finditer(tidied.original))
    if not names:
        return []
    common = [name for name, _ in names.most_common(50)]
    form = rf"(?m)^(?:{_COUNTER} ){{0,3}}(?P<name>\L<names>) "
    found = regex.finditer(form, tidied.text, names=common)
    spaces = ((label, tidied.origin(label.end() - 1, label.end())) for label in found)
    return [label for label, (start, end) in spaces if "\t" in tidied.original[start:end]]


def _has_roles(labels: _Labels) -> bool:
    names = set(map(_key, labels))
    return len(names) > 1 and any(map(_ROLE.fullmatch, names))


def _is_conversation(labels: _Labels, length: int) -> bool:
    """Someone has a role in an interview, or the same people speak again and again."""
    if _has_roles(labels):
        return True
    counts = Counter(map(_key, labels))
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
