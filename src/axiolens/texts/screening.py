"""Which texts and sentences are not to be scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from axiolens.texts.language import ENGLISH, identify
from axiolens.texts.missing import is_marker, marker_key
from axiolens.texts.non_answers import is_non_answer
from axiolens.texts.status import Outcome, Status, other_language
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
        interviewers: The speakers who only ask, beside those whose label says so.
        keeps_all: Score every text, even an empty one, as a shared task's run must.
    """

    languages: tuple[str, ...] = (ENGLISH,)
    any_language: bool = False
    score_non_answers: bool = False
    missing: tuple[str, ...] = ()
    interviewers: tuple[str, ...] = ()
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
        if is_non_answer(text, self.languages) and not text.startswith("#"):  # "#N/A" is Excel's
            return Status.OK if self.score_non_answers else Status.NON_ANSWER
        return Status.MISSING if is_marker(text) else Status.OK

    @property
    def names_languages(self) -> bool:
        """Whether results say which language a text is in, as they do if there is a choice."""
        return len(self.languages) > 1

    def main_language(self, text: str) -> str:
        """The language by whose rules a text is split into sentences."""
        return self._language(text) if self.names_languages else self.languages[0]

    def language_of_each(self, sentences: Sequence[str]) -> list[str]:
        """A code for each of a turn's sentences. Very short ones go with their neighbours."""
        if (self.keeps_all or self.any_language) and not self.names_languages:
            return [self.languages[0] for _ in sentences]
        if len(sentences) < 2:
            return list(map(self._language, sentences))
        codes: list[str | None] = []
        for telling, run in groupby(sentences, key=_tells_its_language):
            texts = list(run)
            if telling:
                codes += map(self._language, texts)
            elif _tells_its_language(joined := " ".join(texts)) or len(texts) == len(sentences):
                codes += [self._language(joined)] * len(texts)
            else:
                codes += [None] * len(texts)
        last = next(code for code in codes if code)
        return [last := code or last for code in codes]

    def outcome_in(self, language: str) -> Outcome:
        """The status of a sentence in that language."""
        if self.keeps_all or self.any_language or language in self.languages:
            return Outcome(Status.OK)
        return other_language(language, self.languages)

    def _language(self, text: str) -> str:
        return identify(text, self.languages) if LETTER.search(text) else self.languages[0]


def _tells_its_language(text: str) -> bool:
    return count_words(text) >= _TELLING and bool(LETTER.search(text))
