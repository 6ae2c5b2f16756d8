"""Several coders' sheets as one coded sample, with their agreement and their disputes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from axiolens.errors import InputError, Note, Setting, listing
from axiolens.sources.table import Table
from axiolens.stats.agreement import against_codes, krippendorff_alpha
from axiolens.stats.arrays import Flags, Floats, Ints
from axiolens.stats.sampling import sampling_weights
from axiolens.study.coding import randomness
from axiolens.study.coding.matching import find_rows
from axiolens.study.coding.sampling import strata_of, texts_to_code, value_columns
from axiolens.study.coding.sheets import DISAGREEMENT, DISPUTED, Sheet
from axiolens.study.corpus import Corpus
from axiolens.study.estimator import Estimator, Sample
from axiolens.study.findings import MODEL, Coding, Prevalence
from axiolens.taxonomy import Level

USUAL_PRECISION = 5.0


@dataclass(frozen=True)
class CodedSample:
    corpus: Corpus
    coders: list[str]
    values: list[int]
    """Which of the level's values every coder has coded."""
    names: list[str]
    marks: Floats
    """[coders, coded rows, values], with NaN where a coder has not coded a row."""
    sample: Sample
    stratified_by: list[str]
    verified: bool

    @classmethod
    def read(
        cls,
        tables: Sequence[Table],
        corpus: Corpus,
        level: Level,
        scores: Floats,
        notes: list[Note],
        warnings: list[Note],
    ) -> Self:
        """Read the sheets, and keep the lines that are among the corpus's scored rows."""
        source, sheets = corpus.source, [Sheet.read(table, level) for table in tables]
        notes += [note for table in tables for note in table.notes]
        coders = [sheet for sheet in sheets if not sheet.settles]
        values = _shared_values(coders, level, notes)
        found = [find_rows(sheet, source) for sheet in coders]
        draws = randomness.draws_of(coders, found)
        pool = randomness.drawn_from(draws, corpus)
        unnumbered = [i for i, s in enumerate(coders) if not all(line.draw for line in s.lines)]
        verified = not unnumbered or randomness.check_unnumbered(
            [coders[i] for i in unnumbered], [found[i] for i in unnumbered], source
        )

        drawn = pool[np.isin(pool, np.concatenate(found))]
        studied = np.isin(drawn, corpus.scored_rows)
        if studied.sum() < 2:
            raise InputError(
                f"Fewer than two coded texts are among the rows that are profiled in {source.name}."
            )
        rows = drawn[studied]
        positions = np.searchsorted(corpus.scored_rows, rows)
        if not verified:
            name = coders[unnumbered[0]].name
            randomness.check_balance(name, scores, positions, level.names)
            warnings.append(
                f"{name} does not say how it was drawn. The correction holds only if its texts "
                "were chosen at random, and none was deleted."
            )
        notes += _uncounted(coders, found, rows)

        pairs = zip(coders, found, strict=True)
        marks = np.array([_marks(sheet, own, rows, values) for sheet, own in pairs])
        codes = np.nanmean(marks, 0)
        for sheet in (sheet for sheet in sheets if sheet.settles):
            settled = _marks(sheet, find_rows(sheet, source), rows, values)
            codes = np.where(np.isnan(settled), codes, settled)

        by = list(dict.fromkeys(name for draw in draws for name in draw.by))
        shares = _stands_for(corpus, by, pool, drawn)[studied]
        randomness.check_groups(draws, source, pool)
        names = [level.names[value] for value in values]
        sample = Sample(positions, codes, shares)
        return cls(corpus, _short_names(coders), values, names, marks, sample, by, verified)

    def describe(
        self, listed: Flags, estimator: Estimator, overall: Prevalence, precision: float | None
    ) -> Coding:
        """Agreement and disputes, where `listed` has the model's decisions on all scored rows."""
        sample, marks, precision = self.sample, self.marks, precision or USUAL_PRECISION
        found = listed[sample.rows]
        coded_twice = int(((~np.isnan(marks[..., 0])).sum(0) > 1).sum())
        alpha_of = {
            coder: _alpha_against(marks[i], np.delete(marks, i, 0))
            for i, coder in enumerate(self.coders)
            if coded_twice
        }
        unsettled = (sample.codes % 1 > 0).any(1)
        return Coding(
            coders=self.coders,
            verified=self.verified,
            stratified_by=self.stratified_by,
            model=against_codes(found, sample.codes, sample.sampling_weights),
            alpha=krippendorff_alpha(marks) if coded_twice else None,
            alpha_of=alpha_of | {MODEL: _alpha_against(found.astype(float), marks)},
            coded_twice=coded_twice,
            disputed=int((np.nanmean(marks, 0) % 1 > 0).any(1).sum()),
            unsettled=int(unsettled.sum()),
            disagreements=self._disagreements(np.flatnonzero(unsettled)),
            precision=precision,
            more_to_code=estimator.more_to_code(overall, precision / 100),
        )

    def _disagreements(self, lines: Ints) -> pa.Table:
        """What the coders agree on is filled in, and each open question has a question mark."""
        codes = self.sample.codes[lines]
        sheet = texts_to_code(self.corpus.source, self.corpus.rows[self.sample.rows[lines]])
        said = [
            "\n".join(self._dispute(line, value) for value in np.flatnonzero(row % 1).tolist())
            for line, row in zip(lines, codes, strict=True)
        ]
        sheet[DISAGREEMENT] = pa.array(said, pa.string())
        for name, column in zip(value_columns(self.names, list(sheet)), codes.T, strict=True):
            sheet[name] = pa.array(
                [{0: None, 1: "1"}.get(c, DISPUTED) for c in column], pa.string()
            )
        return pa.table(sheet)

    def _dispute(self, line: int, value: int) -> str:
        coders, marks = np.array(self.coders), self.marks[:, line, value]
        yes, no = (", ".join(coders[marks == mark]) for mark in (1, 0))
        return f"{self.names[value]}: yes by {yes}, no by {no}."


def _shared_values(coders: list[Sheet], level: Level, notes: list[Note]) -> list[int]:
    if not coders:
        raise InputError(
            "A sheet of disagreements is no sample. Name the coders' own sheets with ",
            Setting("coded"),
            " too.",
        )
    for sheet in coders:
        if sum(line.marks is not None for line in sheet.lines) < 2:
            raise InputError(
                f"{sheet.name} is not coded yet. Put 1 under each value that a text draws on."
            )
        if absent := [name for i, name in enumerate(level.names) if i not in sheet.values]:
            notes.append(
                f"{sheet.name} has no column for {listing(absent)}. The profile leaves those out."
            )
    if not (shared := set.intersection(*(sheet.values for sheet in coders))):
        raise InputError("No value has a column in every coder's sheet. Profile them one by one.")
    return sorted(shared)


def _uncounted(coders: list[Sheet], found: list[list[int]], rows: Ints) -> list[Note]:
    notes: list[Note] = []
    for sheet, own in zip(coders, found, strict=True):
        if blank := sum(line.marks is None for line in sheet.lines):
            notes.append(f"{sheet.name}: {blank:,} texts have no mark, and count as not coded.")
        if outside := len(own) - blank - np.isin(own, rows).sum():
            notes.append(f"{sheet.name}: {outside:,} coded texts are not among the profiled rows.")
    return notes


def _marks(sheet: Sheet, found: list[int], rows: Ints, values: list[int]) -> Floats:
    """[rows, values]"""
    marks = np.full((len(rows), len(values)), np.nan)
    positions = {row: position for position, row in enumerate(rows.tolist())}
    for line, row in zip(sheet.lines, found, strict=True):
        if row in positions and line.marks is not None:
            marks[positions[row]] = line.marks[values]
    return marks


def _stands_for(corpus: Corpus, by: list[str], pool: Ints, coded: Ints) -> Floats:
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


def _short_names(coders: list[Sheet]) -> list[str]:
    paths = [Path(sheet.name) for sheet in coders]
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError(Setting("coded"), " names one sheet twice. Each coder needs their own.")
    stems = [path.stem for path in paths]
    return stems if len({*stems, MODEL}) > len(stems) else list(map(str, paths))
