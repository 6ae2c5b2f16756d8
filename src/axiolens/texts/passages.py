"""From a text as it was written to the passages that a model reads, or to why it reads none."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby

from axiolens.argument import Argument
from axiolens.texts.interviewers import interviewers
from axiolens.texts.screening import Screen
from axiolens.texts.sentences import Sentence, in_passages, sentences_of
from axiolens.texts.speakers import Turn, parse
from axiolens.texts.status import Outcome, Status
from axiolens.texts.tidying import Tidied, in_small_letters, tidy, without_capitals

_SHORT_ANSWER = 3  # words


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence or a few short ones, by one speaker and with one status."""

    start: int
    end: int
    text: str
    """The author's own characters from `start` to `end`."""
    argument: Argument
    """What the model reads: the tidied passage, with its text's conclusion and stance."""
    words: int
    outcome: Outcome
    language: str | None
    """That of most of its words. A passage without content has none."""
    speaker: str | None
    sentences: tuple[str, ...]
    _tidied: Tidied = field(repr=False)
    _offset: int = field(repr=False)

    @property
    def status(self) -> Status:
        return self.outcome.status

    def original(self, start: int, end: int) -> tuple[int, int, str]:
        """Where a part of the tidied premise stands in the author's text, and how it is written."""
        start, end = self._tidied.origin(self._offset + start, self._offset + end)
        return start, end, self._tidied.original[start:end]


def passages_of(argument: Argument, screen: Screen) -> tuple[Outcome, list[Passage]]:
    """A text's status, and its passages, each with a status of its own.

    A text is in another language if most of its words are. One without content has no passages.

    Args:
        argument: The text as it was written.
        screen: What is not to be scored.
    """
    transcript = parse(argument.premise, screen.interviewers)
    tidied = transcript.tidied
    if not transcript.labels and (status := screen.content(tidied)) is not Status.OK:
        return Outcome(status), []
    if (conclusion := argument.conclusion) and (tidier := _tidy(conclusion)) != conclusion:
        argument = replace(argument, conclusion=tidier)
    line = tidied.text.replace("\n", " ")  # once the turns are known, a line break is spacing
    has_speakers = transcript.labels and not screen.keeps_all
    asking = interviewers(transcript, screen.interviewers) if has_speakers else ()
    passages = [
        _passage(sentences, line, tidied, argument, found, language, turn.speaker)
        for turn in transcript.turns
        for found, language, sentences in _parts(line, turn, screen, turn.speaker in asking)
    ]
    if not passages and screen.keeps_all:
        nothing = [Sentence(0, 0, 0)]
        passages = [_passage(nothing, line, tidied, argument, Outcome(Status.OK), None, None)]
    if screen.names_languages and len(passages) == 1 and passages[0].words <= _SHORT_ANSWER:
        # Such a model takes the Spanish "Salud" for a toast, and "Fe" for iron.
        read = replace(argument, premise=without_capitals(passages[0].argument.premise))
        passages = [replace(passages[0], argument=read)]
    return _overall(passages), passages


@lru_cache(256)  # many texts share one
def _tidy(conclusion: str) -> str:
    return tidy(conclusion).text or conclusion


def prevailing(words: Iterable[tuple[str | None, int]]) -> str | None:
    """The language with the most words, from each part's language and its number of words."""
    totals: dict[str | None, int] = {}
    for language, count in words:
        totals[language] = totals.get(language, 0) + count
    return max(totals, key=totals.__getitem__, default=None)


def _parts(
    line: str, turn: Turn, screen: Screen, asks: bool
) -> Iterator[tuple[Outcome, str | None, list[Sentence]]]:
    """The status, language and sentences of each of a turn's passages."""
    said = line[turn.start : turn.end]
    main = screen.main_language(said)
    sentences = list(sentences_of(line, turn.start, turn.end, main))
    status = Status.INTERVIEWER if asks else Status.OK
    if turn.speaker and not asks:
        status = screen.content(Tidied(said, said))
    if status is not Status.OK:
        for part in in_passages(sentences) if sentences else ():
            yield Outcome(status), None, part
        return
    if screen.names_languages and len(sentences) == 1:  # identifying it again would only take time
        codes = [main]
    else:
        codes = screen.language_of_each([line[s.start : s.end] for s in sentences])
    language = dict(zip(sentences, codes, strict=True))
    # Languages that the model reads may share a passage: a slip between two then moves no score.
    for found, run in groupby(sentences, key=lambda s: screen.outcome_in(language[s])):
        for part in in_passages(list(run)):
            yield found, prevailing((language[s], s.words) for s in part), part


def _passage(
    sentences: Sequence[Sentence],
    line: str,
    tidied: Tidied,
    whole: Argument,
    outcome: Outcome,
    language: str | None,
    speaker: str | None,
) -> Passage:
    first, last = sentences[0].start, sentences[-1].end
    start, end = tidied.origin(first, last)
    premise = in_small_letters(line[first:last], language)
    return Passage(
        start,
        end,
        tidied.original[start:end],
        whole if premise == whole.premise else replace(whole, premise=premise),
        sum(sentence.words for sentence in sentences),
        outcome,
        language,
        speaker,
        tuple(in_small_letters(line[s.start : s.end], language) for s in sentences if s.words),
        tidied,
        first,
    )


def _overall(passages: Sequence[Passage]) -> Outcome:
    passages = [p for p in passages if p.status is not Status.INTERVIEWER] or passages
    if len(passages) < 2:
        return passages[0].outcome if passages else Outcome(Status.NO_WORDS)
    words: Counter[Outcome] = Counter()
    for passage in passages:
        words[passage.outcome] += passage.words
    foreign = Counter({outcome: n for outcome, n in words.items() if outcome.language})
    if (scored := Outcome(Status.OK)) in words and words[scored] >= foreign.total():
        return scored
    return (foreign or words).most_common(1)[0][0]
