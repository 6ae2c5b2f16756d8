"""The rows that a profile is about, with every column that it names resolved into an array."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from axiolens.errors import InputError, Note, Setting
from axiolens.scored import columns
from axiolens.scored.factors import joint
from axiolens.scored.table import ScoredTable
from axiolens.stats.arrays import Flags, Floats, Ints
from axiolens.study import weights as weighting
from axiolens.study.covariates import covariates, extent
from axiolens.study.dependence import Dependence
from axiolens.study.grouping import Grouping
from axiolens.study.options import NO_CLUSTER, ProfileOptions
from axiolens.study.periods import Periods, periods_of
from axiolens.study.selection import counted_rows, documents_of
from axiolens.study.variables import Factor, Variables


@dataclass(frozen=True)
class Corpus:
    source: ScoredTable
    options: ProfileOptions
    """With its columns as the table spells them."""
    rows: Ints
    """Of the table. The scored ones come first."""
    scored: int
    """How many of them have scores."""
    has_interviewer: bool
    """Whether some rows were known to be an interviewer's."""

    # These have an entry for each of `rows`.
    weights: Floats
    documents: Ints
    texts: Ints
    grouping: Grouping
    dependence: Dependence

    # These have an entry for each scored row.
    shares: Floats
    """Each row's part of its text."""
    words: Floats | None
    covariates: Floats
    """[scored rows, predictors], with NaN where a cell is missing."""
    trend: Floats | None
    periods: Periods | None
    questions: Factor | None
    """If the rows answer several."""

    @classmethod
    def select(
        cls, source: ScoredTable, options: ProfileOptions, notes: list[Note], warnings: list[Note]
    ) -> Self:
        options, variables = _as_spelt(options, source), Variables.of(source, options)
        rows, has_interviewer = counted_rows(variables, options.where, notes)
        weights: Floats = np.ones(len(rows))
        if options.weights:
            weights = weighting.survey_weights(
                variables.get("weights", options.weights, rows), warnings
            )
            rows, weights = rows[weights > 0], weights[weights > 0]
        count = int(source.ok[rows].sum())
        scored, documents = rows[:count], documents_of(variables, rows, options)
        texts = joint(documents, source.places.questions[rows])
        if costly := weighting.costly_weights(source, scored, weights[:count], documents[:count]):
            warnings.append(costly)

        grouping = Grouping.cross([variables.get("by", n, rows) for n in options.by], len(rows))
        adjust = [variables.get("adjust", name, scored) for name in options.adjust]
        held_equal = covariates(
            adjust, count, int(np.count_nonzero(np.bincount(documents[:count]))), notes
        )
        trend = _trend(variables, options.trend, scored, notes) if options.trend else None
        periods = None
        if options.over:
            dates = variables.get("over", options.over, scored)
            periods = periods_of(dates, options.period, options.date_order)
        corpus = cls(
            source,
            options,
            rows,
            count,
            has_interviewer,
            weights,
            documents,
            texts,
            grouping,
            Dependence.find(
                variables, options, rows, documents, texts, grouping.codes, notes, warnings
            ),
            shares=weighting.shares_of_text(source, scored, texts[:count]),
            words=None if source.words is None else source.words[scored],
            covariates=held_equal,
            trend=trend,
            periods=periods,
            questions=_questions(variables, scored),
        )
        warnings += corpus._left_out()
        return corpus

    @property
    def scored_rows(self) -> Ints:
        return self.rows[: self.scored]

    @cached_property
    def text_weights(self) -> Floats:
        """Of the scored rows. A text counts once, however many passages it has."""
        return self.weights[: self.scored] * self.shares

    @cached_property
    def complete(self) -> Flags:
        """Which scored rows have every covariate."""
        return np.logical_not(np.isnan(self.covariates).any(1))

    def _left_out(self) -> list[Note]:
        options, said = self.options, []
        if options.by:
            said += _lacking(self.grouping.codes[: self.scored] < 0, options.by, "the groups")
        compared = "the comparisons, raw and adjusted alike, so that both rest on the same rows"
        said += _lacking(~self.complete, options.adjust, compared)
        if self.trend is not None:
            said += _lacking(np.isnan(self.trend), [options.trend], "the slopes")
        if self.periods:
            said += _lacking(self.periods.codes < 0, [options.over], "the change over time")
        return said


def _as_spelt(options: ProfileOptions, source: ScoredTable) -> ProfileOptions:
    """The options with their columns as the table spells them, each once."""

    def spelt(setting: str, *names: str | None) -> tuple[str, ...]:
        found = (source.data.column_names[source.index(name, setting)] for name in names if name)
        return tuple(dict.fromkeys(found))

    def one(setting: str) -> str | None:
        return next(iter(spelt(setting, getattr(options, setting))), None)

    by, adjust, trend = spelt("by", *options.by), spelt("adjust", *options.adjust), one("trend")
    for name in set(adjust) & {*by, trend}:
        raise InputError(
            f"{name!r} cannot be both compared and held equal. Take it out of ",
            Setting("adjust"),
            ".",
        )
    cluster = NO_CLUSTER if options.cluster == NO_CLUSTER else one("cluster")
    named = {"trend": trend, "over": one("over"), "cluster": cluster, "weights": one("weights")}
    return replace(options, by=by, adjust=adjust, **named)  # type: ignore[arg-type]


def _trend(variables: Variables, name: str, rows: Ints, notes: list[Note]) -> Floats:
    trend = variables.get("trend", name, rows).numbers()
    if len(np.unique(trend[~np.isnan(trend)])) < 2:
        raise InputError(f"The column {name!r} needs different numbers for ", Setting("trend"), ".")
    notes.append(f"The slopes are on {name!r} as a number{extent(trend)}.")
    return trend


def _questions(variables: Variables, rows: Ints) -> Factor | None:
    source = variables.source
    if (column := source.layout.ours.get(columns.QUESTION)) is None:
        return None
    questions = variables.get("by", source.data.column_names[column], rows).groups()
    return questions if len(questions.names) > 1 else None


def _lacking(missing: Flags, names: Sequence[str | None], of: str) -> list[Note]:
    if not missing.any():
        return []
    named = " or ".join(map(repr, names))
    if missing.sum() == 1:
        return [f"One scored row has no entry in {named}, and is left out of {of}."]
    return [f"{missing.sum():,} scored rows have no entry in {named}, and are left out of {of}."]
