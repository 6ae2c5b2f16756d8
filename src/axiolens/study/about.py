"""What the significant findings are about: their phrases, and the questions that carry them."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from axiolens.stats.arrays import Flags, Floats, Ints, ratio, rows_by_code
from axiolens.stats.inference import Estimate
from axiolens.study.corpus import Corpus
from axiolens.study.estimator import Estimator
from axiolens.study.examples import example
from axiolens.study.findings import About, Basis, Difference, Group, Mean, Phrase, Profile, Slope
from axiolens.study.outcomes import Outcomes
from axiolens.study.phrases import Marked, Phrases

MOST_EXPLAINED = 60
"""Findings of one kind. Every value's largest comes first."""
_EXAMPLES = 3


def explain(profile: Profile, corpus: Corpus, outcomes: Outcomes, estimator: Estimator) -> None:
    """Fill in `about` of the differences and slopes."""
    chosen = [*_largest(profile.main_effects), *_largest(profile.differences)]
    sloping = [
        (slope, value)
        for slope in profile.slopes
        for value in np.flatnonzero(slope.finding.significant).tolist()
    ][:MOST_EXPLAINED]
    phrases = Phrases(corpus) if (chosen or sloping) and corpus.source.layout.texts else None

    def phrase(found: Marked, value: int) -> Phrase:
        best = sorted(found.rows, key=lambda row: -outcomes.scores[row, value])[:_EXAMPLES]
        shown = (example(corpus, outcomes, profile.groups, row, value, found.words) for row in best)
        different = {one.text: one for one in shown}
        return Phrase(found.words, found.z, len(found.rows), list(different.values()))

    def apart(sides: tuple[Ints, Ints], value: int) -> tuple[list[Phrase], list[Phrase]]:
        first, second = (rows[outcomes.listed[rows, value]] for rows in sides)
        found = phrases.apart(first, second, profile.level.values[value]) if phrases else ([], [])
        return [phrase(one, value) for one in found[0]], [phrase(one, value) for one in found[1]]

    for gap in {id(gap): gap for gap, _ in chosen}.values():
        sides = _sides(corpus, gap)
        by_question = dict(_by_question(corpus, estimator, sides))
        for value in (value for one, value in chosen if one is gap):
            questions = {name: _of_value(*found, value) for name, found in by_question.items()}
            gap.about[value] = About(apart(sides, value), questions)
    for slope, value in sloping:
        slope.about[value] = About(apart(_ends(corpus, slope), value), {})


def explained_variance(corpus: Corpus, estimator: Estimator) -> dict[str, Floats]:
    """Eta squared of the question and of the groups, each by itself."""
    if not corpus.questions:
        return {}
    weights = estimator.weights / estimator.weights.sum()
    deviations = estimator.scores - weights @ estimator.scores

    def share(codes: Ints) -> Floats:
        members = sparse.csr_array((weights, (codes + 1, np.arange(len(codes)))))
        between = ratio((members @ deviations) ** 2, members.sum(1)[:, None], 0).sum(0)
        return ratio(between, weights @ deviations**2, np.nan)

    shares = {"question": share(corpus.questions.codes)}
    if corpus.options.by:
        shares["group"] = share(corpus.grouping.codes[: corpus.scored])
    return shares


def _largest(gaps: list[Difference]) -> list[tuple[Difference, int]]:
    found = [
        (gap, value)
        for gap in gaps
        for value in np.flatnonzero(np.any([f.significant for f in gap.findings], 0)).tolist()
    ]
    found.sort(key=lambda pair: pair[0].weight(pair[1]), reverse=True)
    seen, turns = Counter[int](), []
    for _, value in found:
        turns.append(seen[value])
        seen[value] += 1
    return [found[i] for i in np.argsort(turns, stable=True)[:MOST_EXPLAINED]]


def _sides(corpus: Corpus, gap: Difference) -> tuple[Ints, Ints]:
    def has(group: Group) -> Flags:
        return corpus.grouping.having(group.labels)[: corpus.scored]

    compared = corpus.complete & (corpus.grouping.codes[: corpus.scored] >= 0)
    first = has(gap.first)
    second = has(gap.second) if gap.second else ~first
    return np.flatnonzero(first & compared), np.flatnonzero(second & compared)


def _ends(corpus: Corpus, slope: Slope) -> tuple[Ints, Ints]:
    """The rows in the upper and in the lower third of a slope's column."""
    x = corpus.periods.elapsed() if slope.step and corpus.periods else corpus.trend
    assert x is not None
    inside = corpus.complete & ~np.isnan(x)
    if slope.group:
        inside &= corpus.grouping.having(slope.group.labels)[: corpus.scored]
    low, high = np.quantile(x[inside], [1 / 3, 2 / 3])
    if low == high:
        low = high = x[inside].mean()
    return np.flatnonzero(inside & (x >= high)), np.flatnonzero(inside & (x <= low))


def _by_question(
    corpus: Corpus, estimator: Estimator, sides: tuple[Ints, Ints]
) -> Iterator[tuple[str, tuple[Estimate, Basis]]]:
    if not (questions := corpus.questions):
        return
    rows = np.concatenate(sides)
    indicators = np.repeat(np.eye(2), [len(side) for side in sides], axis=0)
    parts = rows_by_code(questions.codes[rows], len(questions.names))
    for name, part in zip(questions.names, parts, strict=True):
        if indicators[part].any(0).all():
            (gap,) = estimator.regress(rows[part], indicators[part], np.array([[1.0, -1]]))
            yield name, (gap, estimator.basis(rows[part]))


def _of_value(gap: Estimate, basis: Basis, value: int) -> Mean:
    estimate, low, high = np.clip([gap.value, *gap.interval()], -1, 1)[:, value].tolist()
    return Mean(estimate, low, high, float(gap.se[value]), gap.df, basis)
