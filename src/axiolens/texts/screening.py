"""Which texts and sentences are not to be scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from axiolens.texts.language import ENGLISH, identify
from axiolens.texts.missing import is_marker, marker_key
from axiolens.texts.non_answers import is_non_answer
from axiolens.texts.status import Status, other_language
from axiolens.texts.tidying import Tidied
from axiolens.texts.words import LETTER, count_words

_TELLING = 5  # words from which a sentence's language is judged apart from its neighbours'


@dataclass(frozen=True, kw_only=True)
class Screen:
    """What keeps a text from being scored.

    Args:
        languages: The codes of the languages that the model reads.
        any_language: Score other languages all the same.
        score_non_answers: Score "don't know" and its like all the same.
        missing: More markers of a missing text, in any letter case.
        keeps_all: Score every text, even an empty one, as a shared task's run must.
    """

    languages: tuple[str, ...] = (ENGLISH,)
    any_language: bool = False
    score_non_answers: bool = False
    missing: tuple[str, ...] = ()
    keeps_all: bool = False

    def content(self, tidied: Tidied) -> Status:
        """Whether a text says anything, in whichever language."""
        text = tidied.text
        if self.keeps_all:
            return Status.OK
        if not text and not tidied.had_marks:
            return Status.EMPTY
        if self.missing and {marker_key(text), marker_key(tidied.original)} & set(
            map(marker_key, self.missing)
        ):
            return Status.MISSING
        if not LETTER.search(text):
            return Status.MISSING if tidied.had_marks else Status.NO_WORDS
        if is_non_answer(text) and not text.startswith("#"):  # "#N/A" is Excel's
            return Status.OK if self.score_non_answers else Status.NON_ANSWER
        return Status.MISSING if is_marker(text) else Status.OK

    def language_of_each(self, sentences: Sequence[str]) -> list[str]:
        """A status for each of a turn's sentences. Very short ones go with their neighbours."""
        if self.keeps_all or self.any_language:
            return [Status.OK.value for _ in sentences]
        if len(sentences) == 1:
            return [self._language(sentences[0])]
        statuses: list[str | None] = []
        for telling, run in groupby(sentences, key=_tells_its_language):
            texts = list(run)
            if telling:
                statuses += map(self._language, texts)
            elif _tells_its_language(joined := " ".join(texts)) or len(texts) == len(sentences):
                statuses += [self._language(joined)] * len(texts)
            else:
                statuses += [None] * len(texts)
        last = next(status for status in statuses if status)
        return [last := status or last for status in statuses]

    def _language(self, text: str) -> str:
        if not LETTER.search(text) or (code := identify(text, self.languages)) in self.languages:
            return Status.OK.value
        return other_language(code)


def _tells_its_language(text: str) -> bool:
    return count_words(text) >= _TELLING and bool(LETTER.search(text))
