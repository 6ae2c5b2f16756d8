"""Wordy non-answers in English, such as "I do not know enough about this to say".

A logistic regression reads runs of up to three words. It knows the words of disclaimers, and of
any other word only where it stands and whether it points to a value.
`benchmarks.build.non_answers` fits it.
"""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import chain, pairwise, repeat

from axiolens.texts.language import english_words

LONGEST = 200  # characters
_VALUE, _OTHER, _PAUSE = "+", "*", ","
_WORD_OR_PAUSE = re.compile(r"(\w+)|[,.;:?!()]+| - ")


def words_of(text: str) -> list[str]:
    text = " ".join([w or _PAUSE for w in _WORD_OR_PAUSE.findall(text.lower().replace("'", ""))])
    return text.strip(", ").split()


class Vocabulary:
    def __init__(self, words: Sequence[str], value_words: Sequence[str]) -> None:
        self._known = dict.fromkeys(value_words, _VALUE) | {x: x for x in (*words, _PAUSE)}
        self._near = {form: word for word in words if len(word) > 3 for form in _slips(word)}

    def read(self, text: str) -> list[str]:
        """A text's words, with typing errors mended and a sign in place of each other word."""
        return [self._known.get(word) or self._meant(word) for word in words_of(text)]

    def _meant(self, word: str) -> str:
        if word in english_words():
            return _OTHER
        return next((self._near[form] for form in _slips(word) if form in self._near), _OTHER)


def _slips(word: str) -> Iterable[str]:
    """Two words that share one of these differ by a letter, or by a swap of two."""
    return word, *(word[:at] + word[at + 1 :] for at in range(1, len(word)))


def features(words: Sequence[str]) -> set[str]:
    padded = ["^", *words, "$"]
    runs = chain(pairwise(padded), zip(padded, padded[1:], padded[2:], strict=False))
    counts = [f"{n}{x}" for x in (_VALUE, _OTHER) for n in range(words.count(x))]
    return {*padded, *map(" ".join, runs), *counts}


def is_disclaimer(text: str) -> bool:
    """Whether a text says that it has no answer, and nothing else."""
    if len(text) > LONGEST:
        return False
    vocabulary, bias, weights = _model()
    return bias + sum(map(weights.get, features(vocabulary.read(text)), repeat(0))) > 0


@cache
def _model() -> tuple[Vocabulary, int, dict[str, int]]:
    """The weights are whole hundredths, so that the order of a sum does not matter."""
    model = json.loads((files("axiolens.texts") / "data" / "disclaimers.json").read_bytes())
    return Vocabulary(model["words"], model["value_words"]), model["bias"], model["weights"]
