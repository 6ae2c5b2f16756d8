"""What a user should know of how their texts were read, beyond each row's status."""

from collections import Counter

from axiolens.detection.scored_text import Reading
from axiolens.errors import Message, Note, Setting, listing
from axiolens.models.folder import ModelFolder
from axiolens.taxonomy import Taxonomy
from axiolens.texts.language import language_name
from axiolens.texts.status import Status, language_in
from axiolens.texts.transcripts import Transcripts

_MULTILINGUAL = "multilingual"
_LISTED_SPEAKERS = 12
_A_FEW_ROWS = 3  # so many may be names or quotations in an English corpus


def on_transcripts(found: Transcripts) -> list[Note]:
    """Whose words count, which decides what a study of interviews finds."""
    speakers = found.speakers
    shares = ", ".join(
        f"{one.name!r} {one.share:.0%}{' (interviewer)' * one.interviewer}"
        for one in speakers[:_LISTED_SPEAKERS]
    )
    more = f" and {n:,} more" if (n := len(speakers) - _LISTED_SPEAKERS) > 0 else ""
    notes: list[Note] = [f"Speakers, with their share of the words: {shares}{more}."]
    if count := found.with_interviewer:
        names = listing((one.name for one in speakers if one.interviewer), 5)
        notes.append(f"Scored {count:,} transcript(s) without the interviewer's turns ({names}).")
    if count := found.without_interviewer:
        said = f"No speaker is marked as the interviewer in {count:,} transcript(s), so all count. "
        asking = [one.name for one in speakers if one.asks and not one.interviewer]
        if asking:
            said += f"Most questions come from {listing(asking, 5)}. "
        option = Setting("interviewer", asking[0] if asking else "NAME")
        notes.append(Message(said, option, " leaves a speaker out."))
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
    return [str(p.outcome) for p in reading.all_passages if p.outcome.language]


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
