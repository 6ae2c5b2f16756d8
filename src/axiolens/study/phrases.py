"""The phrases that set one group's texts apart from another's."""

from collections import Counter
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import regex

from axiolens.scored.identity import repeats
from axiolens.stats.arrays import Ints
from axiolens.stats.log_odds import weighted_log_odds
from axiolens.study.copies import WORDS_OF_A_UNIQUE_TEXT
from axiolens.study.corpus import Corpus
from axiolens.study.examples import evidence_of
from axiolens.taxonomy import Value

MOST_TEXTS = 300
"""Of each group, drawn at random."""
_LONG_TEXT, _MOST_READ, _MOST_IN_ALL = 150, 3000, 40_000  # words
_MOST_PHRASES, _LEAST_TEXTS, _MANY_TEXTS, _LEAST_RATIO = 5, 3, 5, 2
_CLAUSE_END = regex.compile(r"[^\w\s'\u2019-]|\s-|-\s|--")
# Chinese and Japanese have no spaces, so there each character stands for a word.
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|[^\W\p{Han}\p{Hiragana}\p{Katakana}]+(?:['-]\w+)*"
)
_UNSPACED = regex.compile(
    r"(?<=[\p{Han}\p{Hiragana}\p{Katakana}]) (?=[\p{Han}\p{Hiragana}\p{Katakana}])"
)
# A phrase neither starts nor ends with one. Other languages' are as common in both groups.
_FUNCTION_WORDS = frozenset(
    """
    a about after again all also am an and any are as at be because been before being both but by
    can can't could did do does doing don't each even ever every few for from get got had has have
    having he her here him his how i i'd i'll i'm i've if in into is isn't it it's its just let
    let's like many may me might more most much must my no nor not now of off on one only or other
    our out over said same she should so some still such than that that's the their them then there
    there's these they they're this those through to too under up us very was we we'll we're we've
    were what when where whether which while who whom why will with won't would yet you you're your
    always anyone anything everyone everything never nothing really someone something thing things
    """.split()  # noqa: SIM905
)


class Marked(NamedTuple):
    words: str
    z: float
    rows: list[int]
    """Those of the texts that were read which have it."""


Read = dict[int, frozenset[str]]
"""The phrases of each row that was drawn."""


class Phrases:
    """Rows are positions among the scored ones. No text is split into phrases twice."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._split = corpus, cache(phrases_in)
        self._luck = np.random.default_rng(0).random(corpus.scored)
        self._background = _counts(self._read(np.arange(corpus.scored), None))

    def apart(self, first: Ints, second: Ints, value: Value) -> tuple[list[Marked], list[Marked]]:
        """For each of two sets of rows with a value, the phrases that it has notably more often."""
        drawn = self._read(first, value), self._read(second, value)
        counts = list(map(_counts, drawn))
        terms = sorted({t for own in counts for t, count in own.items() if count >= _LEAST_TEXTS})
        # One more term stands for all the rare ones.
        ours, theirs, usual = (
            np.array([*(known := [own[t] for t in terms]), own.total() - sum(known) + 1], float)
            for own in (*counts, self._background)
        )
        if not terms:
            return [], []
        z = weighted_log_odds(ours, theirs, prior=ours + theirs + usual)[:-1]

        def marked(side: int) -> list[Marked]:
            own, other = counts[side], counts[1 - side]
            least = _LEAST_RATIO * len(drawn[side]) / max(len(drawn[1 - side]), 1)
            scores = {
                term: score
                for term, score in zip(terms, (z * (1, -1)[side]).tolist(), strict=True)
                if score > (0 if own[term] >= _MANY_TEXTS else 1)
                and own[term] >= max(_LEAST_TEXTS, least * other[term])
            }
            return self._distinct(scores, own, drawn[side])

        return marked(0), marked(1)

    def _distinct(self, scores: dict[str, float], counts: Counter[str], rows: Read) -> list[Marked]:
        """The strongest, without those that repeat another's words or come from one document."""
        chosen: list[Marked] = []
        for term in sorted(scores, key=scores.__getitem__, reverse=True):
            # "health" gives way to "health care" where that is how it mostly comes.
            longer = [
                t for t in scores if f" {term} " in f" {t} " and 3 * counts[t] > 2 * counts[term]
            ]
            term = max(longer, key=len)
            if any({*term.split()} & {*one.words.split()} - _FUNCTION_WORDS for one in chosen):
                continue
            having = [row for row in rows if term in rows[row]]
            documents = self._corpus.documents
            if len({*documents[having]}) > 1 or len({*documents[list(rows)]}) == 1:
                chosen.append(Marked(term, scores[term], having))
            if len(chosen) == _MOST_PHRASES:
                break
        chosen.sort(key=lambda one: -one.z)
        return [one._replace(words=_UNSPACED.sub("", one.words)) for one in chosen]

    def _read(self, rows: Ints, value: Value | None) -> Read:
        """Copies are read once. Of a long text, the value's evidence is read if there is any."""
        corpus, source = self._corpus, self._corpus.source
        assert corpus.words is not None
        rows = rows[np.argsort(self._luck[rows])[:MOST_TEXTS]]
        again = repeats(source.text_codes[corpus.rows[rows]])
        rows = rows[~again | (corpus.words[rows] < WORDS_OF_A_UNIQUE_TEXT)]
        read = {}
        for row in rows[corpus.words[rows].clip(max=_MOST_READ).cumsum() <= _MOST_IN_ALL].tolist():
            text, words = source.text(corpus.rows[row]), corpus.words[row]
            most = int(len(text) * _MOST_READ / max(words, 1))
            if value and words > _LONG_TEXT:
                spans = evidence_of(source, corpus.rows[row], value)
                text = ". ".join(text[start:end] for start, end in spans) or text
            read[row] = self._split(text[:most])
        return read


def _counts(read: Read) -> Counter[str]:
    return Counter(chain.from_iterable(read.values()))


def phrases_in(text: str) -> frozenset[str]:
    """The runs of one to three words within a clause, in lower case."""
    found = set()
    for clause in _CLAUSE_END.split(text.lower().replace("\u2019", "'")):
        words = _WORD.findall(clause)
        edges = [i for i, w in enumerate(words) if w not in _FUNCTION_WORDS and not w.isdigit()]
        for position, start in enumerate(edges):
            for end in edges[position : position + 3]:
                if end < start + 3:
                    found.add(" ".join(words[start : end + 1]))
    return frozenset(found)
