"""From a scored table and its options to a profile."""

from collections.abc import Iterator
from pathlib import PurePath

import numpy as np

from axiolens.errors import InputError, Message, Note, Setting
from axiolens.scored.table import ScoredTable
from axiolens.sources.table import labels_of
from axiolens.stats.arrays import Floats, Ints, percentile_ranks, rows_by_code
from axiolens.stats.design import Design
from axiolens.study import answers
from axiolens.study.about import explain, explained_variance
from axiolens.study.cautions import cautions, coding_advice, mixed_speakers
from axiolens.study.coding.coded_sample import Coded
from axiolens.study.comparisons import Comparer, Members
from axiolens.study.corpus import Corpus
from axiolens.study.correction import with_codes
from axiolens.study.dependence import TURN_OFF
from axiolens.study.estimator import Estimator, Sample
from axiolens.study.examples import examples_of
from axiolens.study.factorial import MOST_CELLS, Factorial
from axiolens.study.findings import (
    Difference,
    Group,
    Interaction,
    Meaning,
    Period,
    Prevalence,
    Profile,
    Slope,
)
from axiolens.study.languages import main_languages, mixed_languages, unread_languages
from axiolens.study.multiplicity import with_adjusted_p
from axiolens.study.options import ProfileOptions
from axiolens.study.outcomes import Outcomes
from axiolens.study.weights import effective_documents

MAX_POINTS = 5000
"""Periods times groups."""


def profile(source: ScoredTable, options: ProfileOptions, coded: Coded = ()) -> Profile:
    """Find which values appear, how groups differ, and how sure that is.

    Args:
        source: The scored table, which can be asked again and again.
        options: What to find out.
        coded: Codes of a sample, or its sheets: one for each coder, and any of settled disputes.
    """
    if options.precision and not coded:
        raise InputError(
            Setting("precision"), " needs coded texts. Name them with ", Setting("coded"), "."
        )
    notes: list[Note] = list(source.notes)
    warnings: list[Note] = []
    corpus = Corpus.select(source, options, notes, warnings)
    options, outcomes, codes = corpus.options, Outcomes.of(corpus, warnings), None
    if coded:
        codes, outcomes = with_codes(coded, corpus, outcomes, notes, warnings)
    model, scores, ranks = outcomes.model, outcomes.scores, None
    if model and not model.calibrated and not codes:
        means = np.average(scores, 0, corpus.text_weights)
        scores, ranks = percentile_ranks(scores), 1 + np.argsort(np.argsort(-means, stable=True))
    estimator = _estimator(corpus, scores, codes.sample if codes else None, centre=options.centre)

    overall, everyone = _describe(corpus, estimator, "All", {}, np.arange(len(corpus.rows)))
    members = [_describe(corpus, estimator, *part) for part in corpus.grouping.parts()]
    groups = [group for group, _ in members]
    warnings += unread_languages(corpus)
    warnings += mixed_languages(corpus, members, outcomes.level, model, centre=options.centre)
    comparer = Comparer(corpus, estimator, outcomes.presence)
    main_effects, interactions = _factorial(comparer, members, notes)
    coding = None
    if codes:
        coding = codes.describe(outcomes.listed, estimator, overall.prevalence, options.precision)
    if not source.layout.texts:
        absent = "Found no column of texts, so there are no examples. "
        notes.append(Message(absent, Setting("text_column"), " names one."))
    present = [outcomes.presence.among(rows) for rows in [everyone, *(r for _, r in members)]]
    slopes = list(_slopes(comparer, members, notes))
    present += [~slope.finding.hardly_found for slope in slopes]
    found = Profile(
        name=PurePath(source.name).name,
        options=options,
        column_labels=(source.sidecar.labels if source.sidecar else {})
        | labels_of(source.data.schema),
        taxonomy=source.layout.taxonomy,
        level=outcomes.level,
        model=model,
        model_name=outcomes.model_name,
        scored_with=source.sidecar.axiolens if source.sidecar else None,
        meaning=outcomes.meaning,
        ranks=ranks,
        hardly_found=~np.any(present, axis=0),
        noise_known=outcomes.presence.is_known,
        per_passage=source.per_passage,
        clustered_by=corpus.dependence.columns,
        copies=corpus.dependence.copies,
        statuses=source.statuses(corpus.rows),
        languages=main_languages(corpus),
        overall=overall,
        groups=groups,
        differences=comparer.differences(members),
        main_effects=main_effects,
        interactions=interactions,
        slopes=slopes,
        directions={} if ranks is not None else _directions(corpus, outcomes),
        appealed=outcomes.appealed,
        opposed=outcomes.opposed,
        explained=explained_variance(corpus, estimator),
        periods=_periods(corpus, estimator, members),
        coding=coding,
        examples=examples_of(corpus, outcomes, groups),
        notes=notes,
        warnings=[*warnings, *mixed_speakers(corpus)],
    )
    found = with_adjusted_p(found)
    explain(found, corpus, outcomes, estimator)
    found.notes.extend(coding_advice(found))
    found.warnings.extend(cautions(found))
    return found


def _estimator(
    corpus: Corpus, scores: Floats, sample: Sample | None = None, *, centre: bool = False
) -> Estimator:
    texts = corpus.texts[: corpus.scored] if corpus.source.per_passage else None
    clustering = corpus.dependence.clustering
    return Estimator(scores, corpus.text_weights, clustering, sample, texts=texts, centre=centre)


def _describe(
    corpus: Corpus, estimator: Estimator, name: str, labels: dict[str, str], rows: Ints
) -> tuple[Group, Ints]:
    """A group, and its scored rows."""
    scored = rows[rows < corpus.scored]
    fit, length = estimator.fit(scored), None
    if corpus.words is not None:
        design = fit.designs[0]
        if corpus.source.per_passage:  # it is the length of a passage, so each counts alike
            clusters = corpus.dependence.clusters[scored]
            design = Design(np.ones((len(scored), 1)), corpus.weights[scored], clusters)
        length = answers.mean_words(corpus.words[scored], design)
    size = effective_documents(corpus.weights[scored], corpus.documents[scored])
    rate = answers.response_rate(corpus, rows)
    return Group(name, labels, estimator.prevalence(scored, fit), length, rate, size), scored


def _factorial(
    comparer: Comparer, members: Members, notes: list[Note]
) -> tuple[list[Difference], list[Interaction]]:
    corpus, described = comparer.corpus, dict[str, Group]()
    if len(corpus.options.by) < 2:
        return [], []
    if len(members) > MOST_CELLS:
        notes.append(f"With over {MOST_CELLS} groups, the columns' own effects are not tested.")
        return [], []

    def describe(labels: dict[str, str]) -> Group:
        if (key := str(labels)) not in described:
            rows, name = np.flatnonzero(corpus.grouping.having(labels)), " / ".join(labels.values())
            described[key] = _describe(corpus, comparer.estimator, name, labels, rows)[0]
        return described[key]

    factorial = Factorial.of(comparer, members)
    return factorial.main_effects(describe), list(factorial.interactions())


def _slopes(comparer: Comparer, members: Members, notes: list[Note]) -> Iterator[Slope]:
    corpus, options, kinds = comparer.corpus, comparer.corpus.options, []
    if options.trend and corpus.trend is not None:
        kinds.append(comparer.slopes(options.trend, None, corpus.trend, members))
    if options.over and corpus.periods and len(corpus.periods.starts) > 1:
        step, elapsed = corpus.periods.step, corpus.periods.elapsed()
        kinds.append(comparer.slopes(options.over, step, elapsed, members))
    for slopes in kinds:
        if (first := slopes[0]).clustered:
            same = f"of one {first.step}" if first.step else f"with the same {first.column!r}"
            said = f"Texts {same} rise and fall together, so for the slopes they are one cluster."
            notes.append(Message(said, *TURN_OFF))
        yield from slopes


def _directions(corpus: Corpus, outcomes: Outcomes) -> dict[Meaning, Prevalence]:
    """Without the directions' scores, the share of texts that list a value as opposed."""
    scores = outcomes.directions
    if not scores and outcomes.opposes is not None:
        scores = {Meaning.OPPOSED: outcomes.opposes.astype(float)}
    rows = np.arange(corpus.scored)
    return {way: _estimator(corpus, own).prevalence(rows) for way, own in scores.items()}


def _periods(corpus: Corpus, estimator: Estimator, members: Members) -> list[Period]:
    if not corpus.periods:
        return []
    periods, codes = corpus.periods.starts, corpus.periods.codes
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
