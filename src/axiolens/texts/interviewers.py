"""Which of a transcript's speakers only ask, so that their words are not the respondent's."""

from collections.abc import Collection
from statistics import fmean

import regex

from axiolens.texts import names
from axiolens.texts.speakers import Transcript
from axiolens.texts.tidying import in_plain_characters
from axiolens.texts.words import count_words

NOBODY = ""
"""Among the names that a user gives, this means that no label makes an interviewer."""
_PLAINLY = regex.compile(
    rf"(?i:{names.INTERVIEWERS})(?:[ _]?#?\d+| \p{{Lu}}\w*)?(?: {names.REMARK})?"
    rf"|.+(?: \((?i:{names.INTERVIEWERS})\)|, (?i:{names.INTERVIEWERS}))"
)
# "I" may be the informant, "R" the respondent, and "Q1" may head an answer.
_PERHAPS = regex.compile(r"(?i)(?:q|question|i|iv|int|mod|r|researcher)(?: ?\d+)?")
_ASKS_OFTEN = 0.3  # the share of turns that hold a question mark
_LONGEST_QUESTION = 40  # words, on average


def is_interviewer(label: str) -> bool:
    """Whether a label plainly says so, as "Moderator 2" and "Ann (interviewer)" do."""
    return bool(_PLAINLY.fullmatch(label.strip()))


def interviewers(transcript: Transcript, named: Collection[str] = ()) -> set[str]:
    """Those whom the user names, and those whose label says so. A name alone is never enough."""
    found = {speaker for name in named for speaker in called(transcript, name)}
    if NOBODY in named:
        return found
    return found | labelled_interviewers(transcript.said(), transcript.labels)


def called(transcript: Transcript, name: str) -> set[str]:
    """The speakers whom a user may mean by a name."""
    return {who for who, labels in transcript.labels.items() if any(means(name, x) for x in labels)}


def means(name: str, label: str) -> bool:
    """Whether a name that a user typed is that of a label, in any letter case."""
    typed = " ".join(in_plain_characters(name).text.casefold().split()).removesuffix(":")
    return typed == label.casefold() or typed.replace(".", "") == names.key(label)


def asks_most(said: dict[str, list[str]]) -> str | None:
    """The speaker whose turns are most often questions, if that is often."""
    asking = {name: fmean("?" in words for words in said[name]) for name in said}
    if len(asking) < 2:
        return None
    first, second, *_ = sorted(said, key=asking.__getitem__, reverse=True)
    return first if asking[second] < asking[first] >= _ASKS_OFTEN else None


def labelled_interviewers(
    said: dict[str, list[str]], labels: dict[str, set[str]] | None = None
) -> set[str]:
    """Those whose label says so.

    Args:
        said: The turns of each speaker of one transcript.
        labels: How each is written, if not only by that name.
    """
    if len(said) < 2:
        return set()
    labels = labels or {name: {name} for name in said}
    found = {name for name in said if any(map(is_interviewer, labels[name]))}
    if (first := asks_most(said)) and _PERHAPS.fullmatch(first):
        found.add(first)
    introduced = {name: said[name][0] for name in found if _is_only_a_name(said[name])}
    forms = {form for full in introduced.values() for form in names.short_forms(full)}
    forms |= set(map(names.key, introduced.values()))
    found |= {name for name in said if forms & set(map(names.key, labels[name]))}
    if found == introduced.keys():  # the interviewer then speaks under a name that is not known
        return set()
    theirs = [count_words(words) for name in found for words in said[name]]
    others = [said[name] for name in said.keys() - found]
    answers = sum(len(turns) for turns in others if not _is_only_a_name(turns))
    answered = sum(count_words(words) for turns in others for words in turns)
    # Where answers have no label, they seem to be the interviewer's, who then says the most.
    says_most = sum(theirs) > max(answered, _LONGEST_QUESTION * len(theirs))
    return set() if not answered or (says_most and 2 * answers < len(theirs)) else found


def _is_only_a_name(turns: list[str]) -> bool:
    """As in a heading's "Interviewer: Jane Smith"."""
    return len(turns) == 1 and count_words(turns[0]) <= 4 and turns[0][-1].isalpha()
