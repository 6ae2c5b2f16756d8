"""Altered copies of texts, on which a student sees how its teacher treats other words.

A corpus covers a few hundred topics. Copies about any word carry the teacher's view of the rest.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from tokenizers import Tokenizer

from axiolens.argument import Argument

_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_TOPIC_WORDS = 2  # a conclusion ends on its topic: "We should ban fast food"
_NOISE = 0.15  # the share of words replaced, and of words left out


def variations(arguments: Sequence[Argument], tokenizer: Tokenizer, copies: int) -> list[Argument]:
    """The same for every seed, so that teachers' cached scores serve each student."""
    random = Random(0)
    words = _whole_words(tokenizer)

    def other_topic(argument: Argument) -> Argument:
        topic = _LONG_WORD.findall(argument.conclusion or argument.premise)[-_TOPIC_WORDS:]
        swaps = {word.lower(): random.choice(words) for word in topic}

        def swapped(text: str) -> str:
            return _LONG_WORD.sub(lambda word: swaps.get(word[0].lower(), word[0]), text)

        conclusion = argument.conclusion and swapped(argument.conclusion)
        return replace(argument, premise=swapped(argument.premise), conclusion=conclusion)

    def spliced(argument: Argument) -> Argument:
        own, other = argument.premise.split(), random.choice(arguments).premise.split()
        joined = own[: len(own) // 2 + 1] + other[len(other) // 2 :]
        return replace(argument, premise=" ".join(joined))

    def noisy(argument: Argument) -> Argument:
        kept = [word for word in argument.premise.split() if random.random() > _NOISE]
        changed = [random.choice(words) if random.random() < _NOISE else word for word in kept]
        return replace(argument, premise=" ".join(changed) or argument.premise)

    changes = (other_topic, spliced, other_topic, noisy)
    return [changes[copy % len(changes)](a) for copy in range(copies) for a in arguments]


def _whole_words(tokenizer: Tokenizer) -> list[str]:
    """The words that are one token to the student."""
    pieces = tokenizer.decode_batch([[i] for i in range(tokenizer.get_vocab_size())])
    words = sorted({piece.strip() for piece in pieces if _LONG_WORD.fullmatch(piece.strip())})
    encoded = tokenizer.encode_batch([f" {word}" for word in words], add_special_tokens=False)
    return [word for word, found in zip(words, encoded, strict=True) if len(found) == 1] or ["it"]
