"""Fingerprints of the texts that a model learnt from, by which they are kept from measuring it."""

import hashlib
import unicodedata
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, ConfigDict, model_validator

_PRINT, _SCORE = np.dtype("<u8"), np.dtype("<u2")
_STEPS = 2**16 - 1


def fingerprints(texts: Iterable[str]) -> NDArray[np.uint64]:
    """Of each text's letters and digits, which survive a spreadsheet."""
    composed = (unicodedata.normalize("NFKC", text).casefold() for text in texts)
    letters = ("".join(filter(str.isalnum, text)).encode() for text in composed)
    digests = (hashlib.blake2b(text, digest_size=_PRINT.itemsize).digest() for text in letters)
    return np.frombuffer(b"".join(digests), _PRINT)


class TrainingTexts(BaseModel):
    """No text can be read from these, but whoever has a text can tell whether it is among them."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    fingerprints: str
    """In base64, as the scores are."""
    cross_fitted: int = 0
    """How many of the first texts have held-out scores."""
    held_out: str = ""
    """[texts, main values]: the scores of a model that was fitted without the text."""
    held_out_found: str = ""
    """Likewise, a bit for each value that it found."""

    @classmethod
    def of(cls, texts: Sequence[str], scores: ArrayLike = (), found: ArrayLike = ()) -> Self:
        """The held-out `scores` and `found` have a row for each of the first texts."""
        scores = np.asarray(scores)
        prints = fingerprints(texts)
        rest = np.setdiff1d(prints[len(scores) :], prints[: len(scores)])
        return cls(
            fingerprints=_packed(np.r_[prints[: len(scores)], rest], _PRINT),
            cross_fitted=len(scores),
            held_out=_packed(np.round(scores * _STEPS), _SCORE),
            held_out_found=b64encode(np.packbits(np.asarray(found, bool)).tobytes()).decode(),
        )

    def __add__(self, other: Self) -> Self:
        """Of a model that learnt from both, for which no held-out score holds."""
        return type(self)(fingerprints=_packed(np.union1d(self._prints, other._prints), _PRINT))

    def find(self, texts: Iterable[str]) -> NDArray[np.intp]:
        """Each text's place among them, or -1."""
        places = {known: place for place, known in enumerate(self._prints.tolist())}
        return np.array([places.get(one, -1) for one in fingerprints(texts).tolist()], np.intp)

    @property
    def count(self) -> int:
        return len(self._prints)

    @property
    def held_out_scores(self) -> NDArray[np.float64]:
        steps = np.frombuffer(b64decode(self.held_out, validate=True), _SCORE)
        return steps.reshape(self.cross_fitted, -1 if self.cross_fitted else 0) / _STEPS

    @property
    def held_out_values(self) -> NDArray[np.bool_]:
        bits = np.unpackbits(np.frombuffer(b64decode(self.held_out_found, validate=True), np.uint8))
        shape = self.held_out_scores.shape
        return bits[: shape[0] * shape[1]].reshape(shape).astype(bool)

    @property
    def _prints(self) -> NDArray[np.uint64]:
        return np.frombuffer(b64decode(self.fingerprints, validate=True), _PRINT)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if len(self.held_out_values) > self.count:
            raise ValueError("it has more held-out scores than texts")
        return self


def _packed(numbers: NDArray[Any], kind: np.dtype[Any]) -> str:
    return b64encode(numbers.astype(kind).tobytes()).decode()
