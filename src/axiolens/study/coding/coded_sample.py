"""Several coders' codes as one coded sample, with their agreement and their disputes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from axiolens.errors import InputError, Note, Setting, listing
from axiolens.sources.table import Table
from axiolens.stats.agreement import against_codes, krippendorff_alpha
from axiolens.stats.arrays import Flags, Floats, Ints
from axiolens.stats.sampling import sampling_weights
from axiolens.study.coding import randomness
from axiolens.study.coding.codes import THERE, Coder, Codes, Final, Mark, shares
from axiolens.study.coding.layouts import disagreements_sheet
from axiolens.study.coding.matching import located
from axiolens.study.coding.sampling import strata_of, texts_at
from axiolens.study.coding.sheets import read_codes, short_names
from axiolens.study.corpus import Corpus
from axiolens.study.estimator import Estimator, Sample
from axiolens.study.findings import MODEL, Coding, Prevalence
from axiolens.study.training_texts import LearntRows
from axiolens.taxonomy import Level

USUAL_PRECISION = 5.0
LEAST_NEW = (
    20  # coded texts. Fewer are the leftovers of a training set, such as its commonest answers
)
Coded = Codes | Sequence[Table]
"""Codes, or the sheets that hold them."""


@dataclass(frozen=True)
class CodedSample:
    corpus: Corpus
    coders: list[str]
    values: list[int]
    """Which of the level's values were asked of every coded text."""
    names: list[str]
    finals: list[Final]
    """For each coded row."""
    marks: Floats
    """[coders, coded rows, values], with NaN where a coder gave no mark."""
    sample: Sample
    stratified_by: list[str]
    verified: bool
    directions: bool
    """Whether the codes are appeals alone. Those of earlier releases count opposition too."""
    cross_fitted: bool = False
    """Whether the model has learnt from coded rows, and their held-out scores stand in."""
    refitted: tuple[str, ...] = ()
    """The values whose scores were refitted to the sample."""

    @classmethod
    def read(
        cls,
        coded: Coded,
        corpus: Corpus,
        level: Level,
        scores: Floats,
        notes: list[Note],
        warnings: list[Note],
        learnt: LearntRows,
        direction: str | None = None,
    ) -> Self:
        """The randomly drawn texts that are among the corpus's scored rows."""
        source = corpus.source
        codes = coded if isinstance(coded, Codes) else read_codes(coded, level.names)
        notes += codes.notes
        codes = located(_without_chosen(codes, notes), source)
        coders, counted = codes.coders, _counted(codes, direction)
        draws = randomness.draws_of(coders)
        pool = randomness.drawn_from(draws, corpus, int(learnt.learnt.sum()))
        unnumbered = [coder for coder in coders if not all(code.ticket for code in coder.codes)]
        verified = not unnumbered or randomness.check_unnumbered(unnumbered, source)

        by_row = {final.code.at: final for final in codes.final() if final.code.at is not None}
        drawn = pool[np.isin(pool, list(by_row))]
        notes += _uncounted(coders, drawn[np.isin(drawn, corpus.scored_rows)])
        drawn = _without_learnt(drawn, learnt, notes)
        studied = np.isin(drawn, corpus.scored_rows)
        if studied.sum() < 2:
            raise InputError(
                f"Fewer than two coded texts are among the rows that are profiled in {source.name}."
            )
        rows = drawn[studied]
        positions = np.searchsorted(corpus.scored_rows, rows)
        if not verified:
            name = unnumbered[0].name
            randomness.check_balance(name, scores, positions, level.names)
            warnings.append(
                f"{name} does not say how it was drawn. The correction holds only if its texts "
                "were chosen at random, and none was deleted."
            )

        finals = [by_row[row] for row in rows.tolist()]
        said = shares(finals, level.names, counted)
        values = _asked_of_all(said, level, notes)
        names = [level.names[value] for value in values]
        marks = np.array([_marks(finals, coder.name, names, counted) for coder in coders])

        waves = [draw.within[0] for draw in draws if draw.within]
        by = list(dict.fromkeys([*waves, *(name for draw in draws for name in draw.by)]))
        weights = _sampling_weights(corpus, by, pool, drawn)[studied]
        randomness.check_groups(draws, source, pool)
        sample = Sample(positions, said[:, values], weights)
        short = dict(zip((coder.name for coder in coders), short_names(coders), strict=True))
        for final in finals:
            final.said = {short[name]: own for name, own in final.said.items()}
        about = list(short.values()), values, names, finals, marks, sample, by
        return cls(corpus, *about, verified, codes.directions)

    def describe(
        self, listed: Flags, estimator: Estimator, overall: Prevalence, precision: float | None
    ) -> Coding:
        """Agreement and disputes, where `listed` has the model's decisions on all scored rows."""
        sample, marks, precision = self.sample, self.marks, precision or USUAL_PRECISION
        found = listed[sample.rows]
        coded_twice = int(((~np.isnan(marks)).any(2).sum(0) > 1).sum())
        alpha_of = {
            coder: _alpha_against(marks[i], np.delete(marks, i, 0))
            for i, coder in enumerate(self.coders)
            if coded_twice
        }
        unsettled = self._disagreeing()
        return Coding(
            coders=self.coders,
            verified=self.verified,
            cross_fitted=self.cross_fitted,
            refitted=self.refitted,
            stratified_by=self.stratified_by,
            model=against_codes(found, sample.codes, sample.sampling_weights),
            alpha=krippendorff_alpha(marks) if coded_twice else None,
            alpha_of=alpha_of | {MODEL: _alpha_against(found.astype(float), marks)},
            coded_twice=coded_twice,
            disputed=sum(bool({*final.disputed} & {*self.names}) for final in self.finals),
            unsettled=len(unsettled),
            disagreements=disagreements_sheet(unsettled, self.names),
            precision=precision,
            more_to_code=estimator.more_to_code(overall, precision / 100),
        )

    def _disagreeing(self) -> list[Final]:
        """With their texts as the table has them, whatever a spreadsheet has done to them."""
        lines = [i for i, final in enumerate(self.finals) if {*final.unsettled} & {*self.names}]
        texts = texts_at(self.corpus.source, self.corpus.rows[self.sample.rows[lines]])
        pairs = zip((self.finals[line] for line in lines), texts, strict=True)
        return [replace(final, code=replace(final.code, text=text)) for final, text in pairs]


def _without_chosen(codes: Codes, notes: list[Note]) -> Codes:
    if not codes.coders:
        raise InputError(
            "A sheet of disagreements is no sample. Name the coders' own sheets with ",
            Setting("coded"),
            " too.",
        )
    for coder in codes.coders:
        if not coder.done:
            raise InputError(
                f"{coder.name} is not coded yet. Put 1 under each value that a text draws on."
            )
    if chosen := sum(final.code.chosen for final in codes.final()):
        notes.append(f"{chosen:,} coded texts were chosen and not drawn, so they correct nothing.")
    drawn = [Coder(c.name, [code for code in c.codes if not code.chosen]) for c in codes.coders]
    if not (drawn := [coder for coder in drawn if coder.done]):
        raise InputError(
            "All coded texts were chosen, and only a random sample can correct the findings."
        )
    return replace(codes, coders=drawn)


def _without_learnt(drawn: Ints, learnt: LearntRows, notes: list[Note]) -> Ints:
    spoilt = learnt.spoilt[drawn]
    if spoilt.any() and (~spoilt).sum() < LEAST_NEW:
        raise InputError(
            f"The model has learnt from {spoilt.sum():,} of the {len(drawn):,} coded texts, which "
            "can then neither measure nor correct it. Draw a new sample from the scored table."
        )
    if spoilt.any():
        notes.append(
            f"The model has learnt from {spoilt.sum():,} of the coded texts, so they neither "
            "measure nor correct it."
        )
    return drawn[~spoilt]


def _counted(codes: Codes, direction: str | None) -> frozenset[Mark]:
    """The marks that stand for what is profiled."""
    if direction is None:
        return THERE
    if direction != Mark.OPPOSED or not codes.directions:
        raise InputError(
            f"The coders were not asked which values are {direction}, so their codes cannot "
            "correct ",
            Setting("direction", direction),
            ". Leave out ",
            Setting("coded"),
            ".",
        )
    return frozenset({Mark.OPPOSED})


def _asked_of_all(said: Floats, level: Level, notes: list[Note]) -> list[int]:
    gaps = np.asarray(np.isnan(said).any(0))
    if gaps.all():
        raise InputError("No value was asked of every coded text. Profile the sheets one by one.")
    if gaps.any():
        absent = listing(name for name, gap in zip(level.names, gaps, strict=True) if gap)
        notes.append(f"Not every coded text has a mark for {absent}. The profile leaves those out.")
    return list(np.flatnonzero(~gaps).tolist())


def _uncounted(coders: Sequence[Coder], rows: Ints) -> list[Note]:
    notes: list[Note] = []
    profiled = set(rows.tolist())
    for coder in coders:
        if blank := len(coder.codes) - len(coder.done):
            notes.append(f"{coder.name}: {blank:,} texts have no mark, and count as not coded.")
        if outside := sum(code.at not in profiled for code in coder.done):
            notes.append(f"{coder.name}: {outside:,} coded texts are not among the profiled rows.")
    return notes


def _marks(finals: list[Final], coder: str, names: list[str], counted: frozenset[Mark]) -> Floats:
    """[rows, values]"""
    own = (final.said.get(coder, {}) for final in finals)
    return np.array([[m[n] in counted if n in m else np.nan for n in names] for m in own], float)


def _sampling_weights(corpus: Corpus, by: list[str], pool: Ints, coded: Ints) -> Floats:
    """A draw by group gives a small group's rows a better chance, which their weight undoes."""
    source = corpus.source
    try:
        strata = strata_of(source, by, pool)
    except InputError as error:
        raise InputError(
            f"The coded texts were drawn by {listing(by)}, which {source.name} must still have."
        ) from error
    drawn = np.searchsorted(pool, coded)
    if not np.isin(strata[np.searchsorted(pool, corpus.scored_rows)], strata[drawn]).all():
        raise InputError(f"Some groups by {listing(by)} have no coded text yet. Code more texts.")
    return sampling_weights(strata, drawn)


def _alpha_against(own: Floats, others: Floats) -> Floats:
    """Over every pair of one coder's code and another's for the same text."""
    pairs = np.array([np.broadcast_to(own, others.shape), others])
    return krippendorff_alpha(pairs.reshape(2, -1, own.shape[1]))
