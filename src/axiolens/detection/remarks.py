"""What a user should know of how their texts were read, beyond each row's status."""

from collections import Counter
from collections.abc import Sequence

from axiolens.detection.scored_text import Reading
from axiolens.errors import Message, Note, Setting, listing
from axiolens.models.folder import ModelFolder
from axiolens.scored.inputs import Transcripts
from axiolens.taxonomy import Taxonomy
from axiolens.texts.language import language_name
from axiolens.texts.status import Status, language_in

_MULTILINGUAL = "multilingual"
_A_FEW_ROWS = 3  # so many may be names or quotations in an English corpus


def on_transcripts(found: Sequence[Transcripts], *, per_passage: bool) -> list[Note]:
    """Whose words count, which decides what a study of interviews finds."""
    if per_passage:
        return [
            "Every speaker's passages get a row. Leave the interviewer out of a study by the "
            "column 'speaker'."
        ]
    notes: list[Note] = []
    passages = Setting("per", "passage")
    if count := sum(one.with_interviewer for one in found):
        names = listing(sorted({name for one in found for name in one.interviewers}), 5)
        said = f"Scored {count:,} transcript(s) without the interviewer's turns ({names}). "
        notes.append(Message(said, passages, " scores those too."))
    if count := sum(one.without for one in found):
        names = listing(sorted({name for one in found for name in one.speakers})[:5])
        said = (
            f"No speaker is marked as the interviewer in {count:,} transcript(s), so the words of "
            f"all count, such as {names}. "
        )
        notes.append(
            Message(said, passages, " lets a study leave one out by the column 'speaker'.")
        )
    return notes


def on_statuses(statuses: Counter[str], taxonomy: Taxonomy) -> list[Note]:
    """Which other languages were met, and how to score what was left unscored."""
    notes: list[Note] = []
    if languages := _languages(statuses):
        notes.append(Message(f"Other languages: {languages}. ", *ways_to_score(statuses, taxonomy)))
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


def ways_to_score(statuses: Counter[str], taxonomy: Taxonomy) -> list[str | Setting]:
    """What a user can do about texts in languages that the model does not read."""
    anyway = Setting("any_language", True)
    if Status.NOT_ENGLISH not in map(Status.of, statuses):
        return [anyway, " scores such texts, though the model is not made for them."]
    as_english: list[str | Setting] = [anyway, " scores such texts as if they were English."]
    other = ModelFolder.open(_MULTILINGUAL).manifest
    readable = {
        language_name(code): count
        for status, count in statuses.most_common()
        if (code := language_in(status)) and code in other.languages
    }
    many = sum(readable.values()) > min(_A_FEW_ROWS, statuses.total() / 2)
    if not many or taxonomy.level().names != other.taxonomy.level().names:
        return as_english
    reads = f", which reads {', '.join(readable)} and English. "
    return ["Use ", Setting("model", _MULTILINGUAL), reads, *as_english]


def _languages(statuses: Counter[str]) -> str:
    named = [
        f"{count:,} in {language_name(code)}"
        for status, count in statuses.most_common()
        if (code := language_in(status))
    ]
    return ", ".join(named)
