"""Which documents repeat another's words. Many people say "Money", but not one long sentence."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from axiolens.scored.factors import joint
from axiolens.scored.identity import repeats
from axiolens.scored.table import ScoredTable
from axiolens.stats.arrays import Floats, Ints

WORDS_OF_A_UNIQUE_TEXT = 8
_RUN, _DIFFERENT_IN_A_RUN = 10, 5


def originals(source: ScoredTable, rows: Ints, documents: Ints, texts: Ints) -> Ints:
    """For each scored row, the earliest document of which its own is a copy, or else its own.

    A text is a copy if one other document has most of its words, so a stock phrase joins nothing.
    """
    if source.words is None or not source.layout.texts:
        return documents
    if not repeats(codes := source.text_codes[rows]).any():
        return documents
    # A text that was read with another conclusion has other scores, and is no copy.
    keys = joint(codes, np.unique(source.scores[rows, 0], return_inverse=True)[1])
    words = source.words[rows]
    earlier = np.where(words >= WORDS_OF_A_UNIQUE_TEXT, _firsts(keys), _in_a_repeated_run(keys))
    return _mostly_from(documents[earlier], documents, texts, words.clip(min=1))


def _firsts(keys: Ints) -> Ints:
    _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
    return firsts[codes]


def _in_a_repeated_run(keys: Ints) -> Ints:
    """Each row's earlier self. Short answers come again in the same order only if pasted."""
    earlier = np.arange(len(keys))
    if len(keys) < 2 * _RUN:
        return earlier
    runs = sliding_window_view(keys, _RUN)
    firsts = _firsts(runs @ np.random.default_rng(0).integers(2**63, size=_RUN))
    again = np.flatnonzero(firsts + _RUN <= np.arange(len(runs)))
    different = 1 + (np.diff(np.sort(runs[again])) > 0).sum(1)
    again = again[different >= _DIFFERENT_IN_A_RUN]
    for offset in range(_RUN):
        earlier[again + offset] = firsts[again] + offset
    return earlier


def _mostly_from(sources: Ints, documents: Ints, texts: Ints, words: Floats) -> Ints:
    borrowed = np.flatnonzero(sources != documents)
    pairs = joint(texts[borrowed], sources[borrowed])
    shared = np.bincount(pairs, words[borrowed])[pairs]
    copied = 2 * shared > np.bincount(texts, words)[texts[borrowed]]
    rows = borrowed[copied][np.argsort(shared[copied], stable=True)]  # the longest is written last
    original = np.arange(documents.max() + 1)
    original[documents[rows]] = sources[rows]
    return original[documents]
