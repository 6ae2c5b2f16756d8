"""From a text as it was written to the passages that a model reads, or to why it reads none."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from axiolens.argument import Argument
from axiolens.texts.interviewers import interviewers
from axiolens.texts.screening import Screen
from axiolens.texts.sentences import Sentence, in_passages, sentences_of
from axiolens.texts.speakers import Turn, may_have_turns, turns_of
from axiolens.texts.status import Status, language_in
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
    status: str
    language: str | None
    """That of most of its words. A passage without content has none."""
    speaker: str | None
    sentences: tuple[str, ...]
    _tidied: Tidied = field(repr=False)
    _offset: int = field(repr=False)

    def original(self, start: int, end: int) -> tuple[int, int, str]:
        """Where a part of the tidied premise stands in the author's text, and how it is written."""
        start, end = self._tidied.origin(self._offset + start, self._offset + end)
        return start, end, self._tidied.original[start:end]


def passages_of(
    argument: Argument, screen: Screen, *, with_interviewers: bool = True
) -> tuple[str, list[Passage]]:
    """A text's status, and its passages, each with a status of its own.

    A text is in another language if most of its words are. One without content has no passages.

    Args:
        argument: The text as it was written.
        screen: What is not to be scored.
        with_interviewers: Whether an interviewer's turns give passages too.
    """
    tidied = tidy(argument.premise)
    if (status := screen.content(tidied)) is not Status.OK:
        return status.value, []
    if argument.conclusion:
        argument = replace(
            argument, conclusion=tidy(argument.conclusion).text or argument.conclusion
        )
    line = tidied.text.replace("\n", " ")  # once the turns are known, a line break is spacing
    turns = turns_of(tidied)
    left_out = () if with_interviewers else interviewers(turns, line)
    passages = [
        _passage(sentences, line, tidied, argument, found, language, turn.speaker)
        for turn in turns
        if turn.speaker not in left_out
        for found, language, sentences in _parts(line, turn, screen)
    ]
    if not passages and screen.keeps_all:
        nothing = [Sentence(0, 0, 0)]
        passages = [_passage(nothing, line, tidied, argument, Status.OK.value, None, None)]
    if screen.names_languages and len(passages) == 1 and passages[0].words <= _SHORT_ANSWER:
        # Such a model takes the Spanish "Salud" for a toast, and "Fe" for iron.
        read = replace(argument, premise=without_capitals(passages[0].argument.premise))
        passages = [replace(passages[0], argument=read)]
    return _overall(passages), passages


def speakers_of(text: str) -> dict[str, bool]:
    """The speakers of a text, if it is a transcript, and whether each is an interviewer."""
    if not may_have_turns(text):
        return {}
    tidied = tidy(text)
    turns = turns_of(tidied)
    asking = interviewers(turns, tidied.text)
    return {turn.speaker: turn.speaker in asking for turn in turns if turn.speaker}


def prevailing(words: Iterable[tuple[str | None, int]]) -> str | None:
    """The language with the most words, from each part's language and its number of words."""
    totals: dict[str | None, int] = {}
    for language, count in words:
        totals[language] = totals.get(language, 0) + count
    return max(totals, key=totals.__getitem__, default=None)


def _parts(
    line: str, turn: Turn, screen: Screen
) -> Iterator[tuple[str, str | None, list[Sentence]]]:
    """The status, language and sentences of each of a turn's passages."""
    said = line[turn.start : turn.end]
    main = screen.main_language(said)
    sentences = list(sentences_of(line, turn.start, turn.end, main))
    if turn.speaker and (status := screen.content(Tidied(said, said))) is not Status.OK:
        for part in in_passages(sentences) if sentences else ():
            yield status.value, None, part
        return
    if screen.names_languages and len(sentences) == 1:  # identifying it again would only take time
        codes = [main]
    else:
        codes = screen.language_of_each([line[s.start : s.end] for s in sentences])
    language = dict(zip(sentences, codes, strict=True))
    # Languages that the model reads may share a passage: a slip between two then moves no score.
    for found, run in groupby(sentences, key=lambda s: screen.status_in(language[s])):
        for part in in_passages(list(run)):
            yield found, prevailing((language[s], s.words) for s in part), part


def _passage(
    sentences: Sequence[Sentence],
    line: str,
    tidied: Tidied,
    whole: Argument,
    status: str,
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
        status,
        language,
        speaker,
        tuple(in_small_letters(line[s.start : s.end], language) for s in sentences if s.words),
        tidied,
        first,
    )


def _overall(passages: Sequence[Passage]) -> str:
    if len(passages) < 2:
        return passages[0].status if passages else Status.NO_WORDS.value
    words: Counter[str] = Counter()
    for passage in passages:
        words[passage.status] += passage.words
    foreign = Counter({s: n for s, n in words.items() if language_in(s)})
    if Status.OK in words and words[Status.OK] >= foreign.total():
        return Status.OK.value
    return (foreign or words).most_common(1)[0][0]
