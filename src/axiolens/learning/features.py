"""What the classifier sees of a text: its embedding, its words, and its fit to each description."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from axiolens.learning.encoder import Embedded, Encoder, Floats, unit
from axiolens.learning.meaning import meaning_of
from axiolens.taxonomy import Level

# Each part's share of the variance, where the last layer's embedding has 1.
_MIDDLE_LAYER, WORDING = 0.35, 0.45
_DESCRIPTION_WEIGHT = 2  # in examples
_LEAST_DEVIATION = 0.07  # of a likeness. Texts that are about nothing vary less than real ones
_ORDINARY = (
    *("Nothing special.", "It depends.", "Yes, I think so", "not really", "All of it", "good"),
    "I have not thought about it much.",
    "That is how it has always been, and it will probably stay that way.",
    "We talked about it last week, but nothing came of it.",
    "There are several reasons, and I cannot list them all here.",
    "It was better than I had expected.",
    "They should do something about it soon.",
    "I went there on Tuesday and came back in the evening.",
    "Some people like it and others do not.",
    "This is one of the most important questions of our time.",
    "The second part was longer than the first.",
)
"""Model-written. They show what is usual, where few texts or none are coded."""


@dataclass(frozen=True)
class Features:
    dense: Floats
    """[texts, 2 * width]"""
    words: sparse.csr_array
    """[texts, known tokens]: TF-IDF."""
    fit: Floats
    """[2, texts, categories]: the likeness of the text to a description, and of its best word."""

    def __len__(self) -> int:
        return len(self.dense)

    def take(self, rows: NDArray[Any]) -> Self:
        return type(self)(self.dense[rows], self.words[rows], self.fit[:, rows])


@dataclass(frozen=True)
class FeatureMap:
    """From embedded texts to features. It knows the texts that it was made on, but no code."""

    encoder: Encoder
    centre: Floats
    scale: Floats
    known: NDArray[np.intp]
    """The tokens that those texts hold."""
    idf: Floats
    """For the whole vocabulary."""
    prototypes: Floats
    """[2, categories, width]: each category as a sentence, and as a word."""
    fit_centre: Floats
    fit_scale: Floats

    @classmethod
    def of(cls, encoder: Encoder, level: Level, texts: Embedded) -> Self:
        usual = texts + encoder.embed(_ORDINARY)
        spread = usual.pooled.var(0).reshape(2, -1).sum(1)
        scale = np.repeat(np.sqrt([1, _MIDDLE_LAYER] / spread), encoder.width).astype("f4")
        counts = np.bincount(texts.tokens.indices, minlength=encoder.vocabulary)
        idf = np.log((texts.tokens.shape[0] + 2) / (counts.clip(min=1) + 1), dtype="f4") + 1
        prototypes = _prototypes(encoder, level)
        fit = _likeness(encoder, prototypes, usual)
        described = max(prototypes[0].any(1).mean(), 1e-9)
        deviation = np.sqrt(fit.var(1).mean(1) / described).clip(min=_LEAST_DEVIATION)
        return cls(
            *(encoder, usual.pooled.mean(0), scale, np.flatnonzero(counts), idf, prototypes),
            *(fit.mean(1, keepdims=True), 1 / deviation[:, None, None].astype("f4")),
        )

    def __call__(self, texts: Embedded) -> Features:
        lengths = np.sqrt(texts.tokens @ self.idf**2 / WORDING)
        weighted = texts.tokens[:, self.known] * self.idf[self.known]
        return Features(
            (texts.pooled - self.centre) * self.scale,
            sparse.csr_array(texts.means @ (weighted / lengths[:, None])),
            (_likeness(self.encoder, self.prototypes, texts) - self.fit_centre) * self.fit_scale,
        )

    @cached_property
    def described(self) -> NDArray[np.bool_]:
        """The categories of which the codebook says anything."""
        return np.asarray(self.prototypes[0].any(1))


def _prototypes(encoder: Encoder, level: Level) -> Floats:
    prototypes = np.zeros((2, len(level.values), encoder.width), np.float32)
    for column, value in enumerate(level.values):
        meaning = meaning_of(value)
        said = [meaning] * _DESCRIPTION_WEIGHT * bool(meaning) + list(value.examples)
        prototypes[0, column] = encoder.embed(said).pooled[:, : encoder.width].sum(0)
        prototypes[1, column] = encoder.word_vectors(
            encoder.token_ids(meaning or " ".join(said))
        ).sum(0)
    return unit(prototypes)


def _likeness(encoder: Encoder, prototypes: Floats, texts: Embedded) -> Floats:
    sentences, words = prototypes
    ids, places = np.unique(texts.tokens.indices, return_inverse=True)
    best = np.zeros((texts.tokens.shape[0], len(words)), np.float32)
    for column, of_tokens in enumerate(words @ encoder.word_vectors(ids).T if len(ids) else ()):
        best[:, column] = np.maximum.reduceat(of_tokens[places], texts.tokens.indptr[:-1])
    return np.stack([texts.pooled[:, : encoder.width] @ sentences.T, texts.means @ best])
