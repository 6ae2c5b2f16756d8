"""A classifier that follows a study's codebook and codes, to show how it does and what to code."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from axiolens.app import codebooks
from axiolens.app.changes import SetCode, SetScheme, SetSettled
from axiolens.app.coded import Coded
from axiolens.app.opened import Opened
from axiolens.app.wording import excerpt
from axiolens.learning import learn
from axiolens.learning.card import LEAST_SUPPORT, need
from axiolens.learning.choice import worth_coding
from axiolens.learning.coded import CodedTexts, Origin, as_read, lines_of
from axiolens.learning.encoder import Embedded, Encoder
from axiolens.learning.validation import LEAST_MEASURED
from axiolens.progress import Reporter
from axiolens.scored import columns
from axiolens.scored.factors import entries
from axiolens.scored.identity import repeats
from axiolens.scored.table import ScoredTable
from axiolens.scored.training_texts import fingerprints
from axiolens.stats.arrays import Floats
from axiolens.taxonomy import Level
from axiolens.texts.status import language_in

_POOL, _POOL_WORDS = 5000, 150_000
"""How many texts are searched for those that fit or teach, and how many words in all."""
_FITTING = 4


@cache
def encoder_named(name: str) -> Encoder:
    return Encoder(name, Reporter(quiet=True))


def encoder_for(source: ScoredTable) -> tuple[str, list[str]]:
    """Its name, and the texts' languages, whether or not the study's model has read them."""
    statuses, codes = entries(source.own(columns.STATUS))
    unread = np.array([language_in(status) is not None for status in statuses], bool)[codes]
    said = np.flatnonzero(source.ok | unread)
    some = np.random.default_rng(0).permutation(said)[:500]
    spoken = learn.languages_in([source.text(row) for row in some])
    return learn.encoder_for(spoken), spoken


def taught(coded: Coded) -> int:
    """The last change that a model learns anything from."""
    changes = coded.history.changes
    for number in range(len(changes), 0, -1):
        if any(
            isinstance(e, SetScheme | SetCode | SetSettled) for e in changes[number - 1].entries
        ):
            return number
    return 0


@dataclass(frozen=True)
class Fitted:
    version: int
    learnt: learn.Learnt
    pool: Embedded

    @cached_property
    def scores(self) -> Floats:
        """Of the pool's texts."""
        return self.learnt.classifier.scores(self.learnt.features(self.pool))


class Learner:
    """Reads each text once. A fit then takes a fraction of a second."""

    def __init__(self, source: ScoredTable) -> None:
        name, spoken = encoder_for(source)
        self.encoder = encoder_named(name)
        self.languages = learn.languages_of(self.encoder, spoken)
        rows = np.random.default_rng(0).permutation(np.flatnonzero(source.ok))
        rows = rows[~repeats(source.text_codes[rows])][:_POOL]
        words = np.cumsum([len(source.text(row).split()) for row in rows])
        self._rows = rows[: 1 + np.searchsorted(words, _POOL_WORDS)]
        self._texts = [source.text(row) for row in self._rows]
        self._prints = fingerprints(self._texts)
        self._pool = self._read = self.encoder.embed(as_read(self._texts, self.languages))
        self._places = {text: place for place, text in enumerate(self._texts)}
        self._lock, self._fitted = threading.Lock(), list[Fitted]()

    def fitted(self, opened: Opened) -> Fitted:
        """To the codes as they are now. The coders need not wait for it."""
        with self._lock:
            with opened.coding() as coded:
                version, level = taught(coded), codebooks.level_of(coded)
                lines = lines_of(list(coded.finals().values()), level.names)
            if not self._fitted or self._fitted[0].version != version:
                self._fitted = [self._fit(version, level, CodedTexts.of(lines, level.names))]
            return self._fitted[0]

    def fitting(self, fitted: Fitted) -> list[list[dict[str, Any]]]:
        """For each category, the uncoded texts that score highest."""
        open_ = self._uncoded(fitted)
        best = open_[np.argsort(-fitted.scores[open_], axis=0)[:_FITTING]]
        return [
            [{"row": int(self._rows[i]), "text": excerpt(self._texts[i])} for i in places]
            for places in best.T
        ]

    def teaching(self, fitted: Fitted) -> int | None:
        """The row whose code would teach most, if any is left."""
        if not len(open_ := self._uncoded(fitted)):
            return None
        (best,) = worth_coding(fitted.scores[open_], fitted.learnt.coded.codes, 1)
        return int(self._rows[open_[best]])

    def _uncoded(self, fitted: Fitted) -> Any:
        return np.flatnonzero(~np.isin(self._prints, fingerprints(fitted.learnt.coded.texts)))

    def _fit(self, version: int, level: Level, coded: CodedTexts) -> Fitted:
        if new := [text for text in coded.texts if text not in self._places]:
            self._places |= {text: len(self._read) + i for i, text in enumerate(new)}
            self._read += self.encoder.embed(as_read(new, self.languages))
        own = self._read.take(np.array([self._places[text] for text in coded.texts], np.intp))
        learnt = learn.fit(self.encoder, codebooks.taxonomy_of(level), coded, own)
        return Fitted(version, learnt, self._pool)


def accuracy(fitted: Fitted) -> dict[str, Any]:
    """From cross-validation on the randomly drawn texts."""
    learnt, names = fitted.learnt, fitted.learnt.codebook.level().names
    figures = learnt.validation.figures(names) if learnt.validation.can_measure else None
    counts: Sequence[int] = (learnt.coded.codes >= 0.5).sum(0).tolist()
    categories = []
    for name, count in zip(names, counts, strict=True):
        own = figures and figures["per_value"][name]
        shown = own if own and own["support"] >= LEAST_SUPPORT else {}
        categories.append(
            {"name": name, "examples": count, "needs": need(count, own)}
            | {key: shown.get(key) for key in ("f1", "interval")}
        )
    chosen = int((learnt.coded.origins == Origin.CHOSEN).sum())
    return {
        "drawn": len(learnt.coded) - chosen,
        "chosen": chosen,
        "least": LEAST_MEASURED,
        "mean_f1": figures and figures["mean_f1"],
        "interval": figures and figures["interval"]["mean_f1"],
        "categories": categories,
    }
