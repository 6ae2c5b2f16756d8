"""From a scored table and a question to a profile."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from axiolens.errors import InputError, Message, Note, Setting
from axiolens.scored.table import ScoredTable
from axiolens.sources.table import Table, labels_of
from axiolens.stats.arrays import Flags, Floats, Ints, rows_by_code
from axiolens.study import answers
from axiolens.study.cautions import cautions, coding_advice, mixed_speakers, repeated_texts
from axiolens.study.coding.coded_sample import CodedSample
from axiolens.study.comparisons import Comparer, Members, adjusted_together
from axiolens.study.corpus import Corpus
from axiolens.study.covariates import covariates, extent
from axiolens.study.estimator import Estimator
from axiolens.study.examples import examples_of
from axiolens.study.findings import MOST_GROUPS_IN_PAIRS, Group, Period, Profile, Slope
from axiolens.study.grouping import Grouping
from axiolens.study.languages import main_languages, mixed_languages, unread_languages
from axiolens.study.levels import at_level, choose_level, model_of, pooled_models
from axiolens.study.options import ProfileOptions
from axiolens.study.periods import periods_of
from axiolens.study.variables import Variable

MAX_POINTS = 5000
"""Periods times groups."""


def profile(source: ScoredTable, question: ProfileOptions, sheets: Sequence[Table] = ()) -> Profile:
    """Find which values appear, how groups differ, and how sure that is.

    Args:
        source: The scored table, which can be asked again and again.
        question: The options.
        sheets: From `sample`, coded: one for each coder, and any in which they settled disputes.
    """
    question = _as_spelt(question, source, coded=bool(sheets))
    notes: list[Note] = list(source.notes)
    warnings: list[Note] = []
    corpus = Corpus.select(source, question, notes, warnings)
    rows, count = corpus.scored_rows, corpus.scored

    level = choose_level(source, question.level)
    if pooled := pooled_models(source, rows, question):
        warnings.append(pooled)
    model_name, model = (None, None) if pooled else model_of(source, rows)
    if level is not source.layout.level and not model:
        warnings.append(f"Without the table's sidecar, the level {level.name!r} is uncalibrated.")
    scores, listed = at_level(source, rows, level, model), source.listed(level)[rows]
    coded = CodedSample.read(sheets, corpus, level, scores, notes, warnings) if sheets else None
    if coded:
        if question.centre and len(coded.values) < len(level.values):
            raise InputError(Setting("centre", True), " needs every value coded, and some are not.")
        level = level.model_copy(update={"values": tuple(level.values[i] for i in coded.values)})
        scores, listed = scores[:, coded.values], listed[:, coded.values]
    words = None if source.words is None else source.words[rows]
    estimator = Estimator(
        scores,
        corpus.weights[:count],
        corpus.clusters[:count],
        coded.sample if coded else None,
        centre=question.centre,
    )

    grouping = Grouping.cross(
        [Variable.of(source, "by", name, corpus.rows) for name in question.by], len(corpus.rows)
    )
    overall, members = _describe(corpus, grouping, estimator, words)
    groups, group_codes = [group for group, _ in members], grouping.codes[:count]
    held_equal = covariates([corpus.variable("adjust", n) for n in question.adjust], count, notes)
    if question.by:
        warnings += _left_out(group_codes < 0, question.by, "the groups")
    warnings += _left_out(
        np.any(np.isnan(held_equal), axis=1), question.adjust, "the adjusted figures"
    )
    warnings += unread_languages(corpus, grouping)
    warnings += mixed_languages(corpus, members, level, model, centre=question.centre)
    comparer = Comparer(estimator, words, held_equal)
    slopes = _slopes(corpus, question, comparer, members, notes, warnings)
    differences, slopes = adjusted_together(comparer.differences(members), slopes)

    coding = None
    if coded:
        coding = coded.describe(listed, estimator, overall.prevalence, question.precision)
    if not source.layout.texts:
        absent = "Found no column of texts, so there are no examples. "
        notes.append(Message(absent, Setting("text_column"), " names one."))
    found = Profile(
        name=PurePath(source.name).name,
        question=question,
        column_labels=(source.sidecar.labels if source.sidecar else {})
        | labels_of(source.data.schema),
        taxonomy=source.layout.taxonomy,
        level=level,
        model=model,
        model_name=model_name,
        scored_with=source.sidecar.axiolens if source.sidecar else None,
        per_passage=source.per_passage,
        statuses=source.statuses(corpus.rows),
        languages=main_languages(corpus),
        overall=overall,
        groups=groups,
        differences=differences,
        slopes=slopes,
        periods=_periods(corpus, question, estimator, members, warnings),
        coding=coding,
        examples=examples_of(
            corpus, level, scores, listed, lambda i: [*groups, None][group_codes[i]]
        ),
        notes=notes,
        warnings=[*warnings, *repeated_texts(corpus, words), *mixed_speakers(corpus, question)],
    )
    found.notes.extend(coding_advice(found))
    found.warnings.extend(cautions(found))
    return found


def _as_spelt(question: ProfileOptions, source: ScoredTable, *, coded: bool) -> ProfileOptions:
    """The question with its columns as the table spells them, each once."""

    def spelt(setting: str, *names: str | None) -> tuple[str, ...]:
        found = (source.data.column_names[source.index(name, setting)] for name in names if name)
        return tuple(dict.fromkeys(found))

    def one(setting: str) -> str | None:
        return next(iter(spelt(setting, getattr(question, setting))), None)

    if question.precision and not coded:
        raise InputError(
            Setting("precision"), " needs coded texts. Name them with ", Setting("coded"), "."
        )
    by, adjust, trend = spelt("by", *question.by), spelt("adjust", *question.adjust), one("trend")
    for name in set(adjust) & {*by, trend}:
        raise InputError(
            f"{name!r} cannot be both compared and held equal. Take it out of ",
            Setting("adjust"),
            ".",
        )
    return replace(
        question,
        by=by,
        adjust=adjust,
        trend=trend,
        over=one("over"),
        cluster=one("cluster"),
        weights=one("weights"),
    )


def _describe(
    corpus: Corpus, grouping: Grouping, estimator: Estimator, words: Floats | None
) -> tuple[Group, Members]:
    """All rows together, and each group with its scored rows."""
    texts = corpus.source.places.texts[corpus.rows]

    def describe(name: str, labels: dict[str, str], rows: Ints) -> tuple[Group, Ints]:
        scored = rows[rows < corpus.scored]
        design = estimator.design(scored, np.ones((len(scored), 1)))
        length = None if words is None else answers.mean_words(words[scored], design)
        rate = answers.response_rate(corpus, texts, rows)
        return Group(name, labels, estimator.prevalence(scored, design), length, rate), scored

    overall, _ = describe("All", {}, np.arange(len(corpus.rows)))
    return overall, [describe(*part) for part in grouping.parts()]


def _slopes(
    corpus: Corpus,
    question: ProfileOptions,
    comparer: Comparer,
    members: Members,
    notes: list[Note],
    warnings: list[Note],
) -> list[Slope]:
    if not question.trend:
        return []
    trend = corpus.variable("trend", question.trend).numbers()
    if len(np.unique(trend[~np.isnan(trend)])) < 2:
        raise InputError(
            f"The column {question.trend!r} needs different numbers for ", Setting("trend"), "."
        )
    notes.append(f"The slopes are on {question.trend!r} as a number{extent(trend)}.")
    warnings += _left_out(np.isnan(trend), [question.trend], "the slopes")
    slopes = [comparer.slope(trend, None, np.arange(corpus.scored))]
    if 1 < len(members) <= MOST_GROUPS_IN_PAIRS:
        slopes += [comparer.slope(trend, group, rows) for group, rows in members if len(rows)]
    return slopes


def _periods(
    corpus: Corpus,
    question: ProfileOptions,
    estimator: Estimator,
    members: Members,
    warnings: list[Note],
) -> list[Period]:
    if not question.over:
        return []
    dates = corpus.variable("over", question.over)
    periods, codes = periods_of(dates, question.period, question.date_order)
    warnings += _left_out(codes < 0, [question.over], "the change over time")
    cells = [
        (period, group, rows[inside])
        for group, rows in [(None, np.arange(corpus.scored)), *members]
        for period, inside in zip(periods, rows_by_code(codes[rows], len(periods)), strict=True)
        if len(inside)
    ]
    if len(cells) > MAX_POINTS:
        raise InputError(
            f"The groups' periods make more than {MAX_POINTS:,} points. Choose a longer ",
            Setting("period"),
            ", or fewer groups.",
        )
    return [Period(*period, group, estimator.prevalence(rows)) for period, group, rows in cells]


def _left_out(missing: Flags, names: Sequence[str], of: str) -> list[Note]:
    if not missing.any():
        return []
    columns = " or ".join(map(repr, names))
    if missing.sum() == 1:
        return [f"One scored row has no entry in {columns}, and is left out of {of}."]
    return [f"{missing.sum():,} scored rows have no entry in {columns}, and are left out of {of}."]
