"""What a user should know of how their texts were read, beyond each row's status."""

from collections import Counter

from axiolens.detection.advice import ACCURATE, MULTILINGUAL, Advice, recommend
from axiolens.detection.scored_text import Reading
from axiolens.errors import Message, Note, Setting, listing
from axiolens.models.folder import ModelFolder
from axiolens.texts.language import language_name
from axiolens.texts.status import Status, language_in
from axiolens.texts.transcripts import Transcripts

_LISTED_SPEAKERS = 12
_ENOUGH_TO_TIME = 30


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


def on_statuses(
    statuses: Counter[str], model: ModelFolder, seconds: float | None = None
) -> list[Note]:
    """How to score what was left unscored, and which model would do better.

    Args:
        statuses: Of the texts.
        model: The one that scored them.
        seconds: How long that took, if it is known.
    """
    notes: list[Note] = []
    if languages := _languages(statuses):
        ways = ways_to_score(statuses, model, seconds)
        notes.append(Message(f"Other languages: {languages}. ", *ways))
    if (advice := _advice(statuses, model, seconds)) and advice.model == ACCURATE:
        notes.append(advice.note())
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


def ways_to_score(
    statuses: Counter[str], model: ModelFolder, seconds: float | None = None
) -> list[str | Setting]:
    """What a user can do about texts in languages that the model does not read."""
    anyway = Setting("any_language", True)
    if Status.NOT_ENGLISH not in map(Status.of, statuses):
        return [anyway, " scores such texts, though the model is not made for them."]
    as_english: list[str | Setting] = [anyway, " scores such texts as if they were English."]
    advice = _advice(statuses, model, seconds)
    if advice and advice.model == MULTILINGUAL:
        return [*advice.note().parts, " ", *as_english]
    return as_english


def _advice(statuses: Counter[str], model: ModelFolder, seconds: float | None) -> Advice | None:
    languages = Counter({model.manifest.languages[0]: statuses[Status.OK]})
    for status, count in statuses.items():
        languages.update({code: count} if (code := language_in(status)) else {})
    timed = statuses[Status.OK] >= _ENOUGH_TO_TIME
    for_all = seconds * languages.total() / statuses[Status.OK] if seconds and timed else None
    return recommend(model, languages, for_all)


def _languages(statuses: Counter[str]) -> str:
    named = [
        f"{count:,} in {language_name(code)}"
        for status, count in statuses.most_common()
        if (code := language_in(status))
    ]
    return ", ".join(named)
