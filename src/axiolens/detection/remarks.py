"""What a user should know of how their texts were read, beyond each row's status."""

from collections import Counter

from axiolens.detection.reading import Reading
from axiolens.errors import Message, Note, Setting
from axiolens.texts.language import language_name
from axiolens.texts.status import Status, language_in

TRANSCRIPTS = Message(
    "Some texts are transcripts, and each was scored with all its speakers. ",
    Setting("per", "passage"),
    " names them in a column 'speaker', so that a study can leave the interviewer out.",
)


def on_statuses(statuses: Counter[str]) -> list[Note]:
    """Which other languages were met, and how to score what was left unscored."""
    notes: list[Note] = []
    if languages := _languages(statuses):
        notes.append(
            Message(
                f"Other languages: {languages}. ",
                Setting("any_language", True),
                " scores them as if they were English.",
            )
        )
    if statuses[Status.NON_ANSWER]:
        notes.append(
            Message(Setting("score_non_answers", True), ' scores "don\'t know" and its like.')
        )
    return notes


def foreign_passages(reading: Reading) -> list[str]:
    """The statuses of the passages in other languages that stand beside scored ones."""
    if len(reading.passages) in (0, len(reading.all_passages)):
        return []
    return [passage.status for passage in reading.all_passages if language_in(passage.status)]


def on_passages(foreign: Counter[str]) -> list[str]:
    if not foreign:
        return []
    return [
        f"Passages in other languages were not scored within mixed texts: {_languages(foreign)}."
    ]


def _languages(statuses: Counter[str]) -> str:
    named = [
        f"{count:,} in {language_name(code)}"
        for status, count in statuses.most_common()
        if (code := language_in(status))
    ]
    return ", ".join(named)
