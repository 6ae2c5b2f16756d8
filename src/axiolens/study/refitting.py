"""Predictions for a coded sample to correct: the model's scores, or better ones where they help."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from axiolens.stats.arrays import Flags, Floats, Ints
from axiolens.stats.refitting import Refit
from axiolens.study.estimator import Sample

LEAST_CODED, _MOST_CODED = 100, 1500
_STEM, _LONGEST_TEXT = 6, 1000  # characters


def refitted(
    texts: pa.ChunkedArray, scores: Floats, weights: Floats, sample: Sample
) -> tuple[Floats, Flags]:
    """Predictions for the rows with these texts, and for which values they are not the scores."""
    if len(sample.rows) < LEAST_CODED:
        return scores, np.zeros(scores.shape[1], bool)
    some = slice(None, None, 1 + (len(sample.rows) - 1) // _MOST_CODED)
    coded = sample.rows[some]
    words = _Words(texts.take(coded))
    weights = (weights[sample.rows] * sample.sampling_weights)[some]
    refit = Refit.of(scores[coded], words(texts.take(coded)), sample.codes[some], weights)
    if not refit.helps.any():
        return scores, refit.helps
    predictions = refit.predict(scores, words(texts))
    predictions[coded] = refit.left_out
    return np.where(refit.helps, predictions, scores), refit.helps


class _Words:
    """TF-IDF of the beginnings of words, with the vocabulary of the texts that it is made on."""

    def __init__(self, texts: pa.ChunkedArray) -> None:
        self._known = pc.unique(_stems(texts)[1])
        self._idf = np.log((len(texts) + 1) / self._held(texts).sum(0))

    def __call__(self, texts: pa.ChunkedArray) -> sparse.csr_array:
        rows, stems = _stems(texts)
        weighted = self._held(texts) * self._idf
        # An unknown word weighs as a coded text's word does that no other coded text has.
        unknown = np.bincount(rows, ~np.array(pc.is_in(stems, self._known)), len(texts))
        squares = (weighted * weighted).sum(1) + unknown * self._idf.max(initial=0) ** 2
        return sparse.csr_array(weighted / np.sqrt(squares.clip(min=1e-12))[:, None])

    def _held(self, texts: pa.ChunkedArray) -> sparse.csr_array:
        rows, stems = _stems(texts)
        columns = np.array(pc.index_in(stems, self._known).fill_null(-1))
        cells = rows[columns >= 0], columns[columns >= 0]
        counts = sparse.csr_array((np.ones(len(cells[0])), cells), (len(texts), len(self._known)))
        return counts.sign()


def _stems(texts: pa.ChunkedArray) -> tuple[Ints, pa.Array]:
    """Each word's text, and its first letters."""
    short = pc.utf8_slice_codeunits(texts.combine_chunks(), 0, _LONGEST_TEXT)
    words = pc.utf8_split_whitespace(pc.utf8_lower(short))
    bare = pc.utf8_trim(words.flatten(), ".,;:!?\"'()")
    return np.array(pc.list_parent_indices(words)), pc.utf8_slice_codeunits(bare, 0, _STEM)
