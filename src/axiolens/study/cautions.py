"""What a reader of a profile's figures must be told."""

from collections.abc import Iterator

import numpy as np

from axiolens.errors import Message, Note, Setting, listing
from axiolens.scored import columns
from axiolens.stats.arrays import Floats
from axiolens.study.corpus import Corpus
from axiolens.study.findings import Group, Mean, Profile
from axiolens.study.variables import Variable

FEW_CLUSTERS = 20
_FEW_IN_A_PERIOD = 10
_NOTABLE_RATIO = 1.1
_PLAIN = 0.001


def cautions(profile: Profile) -> Iterator[Note]:
    if profile.ranks is not None:
        yield Message(
            "The model is uncalibrated, so its scores only rank texts, and no figure is a share. ",
            Setting("coded"),
            " corrects it with a coded sample.",
        )
    elif profile.findings and not profile.noise_known:
        yield (
            "The model's noise is not known, so a finding may be in a value that these texts lack. "
            "Read its examples, and keep the table's sidecar beside it."
        )
    yield from _about_clusters(profile)
    yield from _about_periods(profile)
    yield from _about_answers(profile)
    yield from _about_regressions(profile)


def coding_advice(profile: Profile) -> Iterator[Note]:
    """What the coders could do next."""
    if not (coding := profile.coding):
        return
    if coding.unsettled:
        yield Message(
            f"The coders differ on {coding.unsettled:,} texts, where a value counts by the share "
            "of coders who marked it. ",
            Setting("disagreements"),
            " writes those texts to a sheet to settle.",
        )
    reachable = np.isfinite(coding.more_to_code)
    aim = f"overall intervals of ±{coding.precision:g} points"
    if more := coding.more_to_code[reachable].max(initial=0):
        size = profile.overall.prevalence.basis.coded + more
        yield f"For {aim}, code about {more:,.0f} more texts, or {size:,.0f} in all."
    elif reachable.all():
        yield f"Enough texts are coded for {aim}."
    if short := [name for name, ok in zip(profile.names, reachable, strict=True) if not ok]:
        yield f"Even coding every text would not give {aim} for {listing(short, 5)}."


def mixed_speakers(corpus: Corpus) -> Iterator[Note]:
    """An interviewer who has only a name counts, unless the options see to speakers."""
    source, options = corpus.source, corpus.options
    if (column := source.layout.ours.get(columns.SPEAKER)) is None:
        return
    name = source.data.column_names[column]
    if name in options.by or any(name.casefold() in c.casefold() for c in options.where):
        return
    speakers = Variable.of(source, "by", name, corpus.scored_rows).groups().names
    if len(speakers) > 1 and not corpus.has_interviewer:
        yield Message(
            f"The passages of all speakers count: {listing(speakers, 5)}. Leave out an "
            "interviewer's with ",
            Setting("where", f"{name}!=NAME"),
            ".",
        )


def _units(profile: Profile) -> str:
    """What the clusters are."""
    if profile.clustered_by:
        return f"clusters by {listing(profile.clustered_by)}"
    if profile.copies:
        return "different texts"
    basis = profile.overall.prevalence.basis
    return "documents" if profile.per_passage or basis.clusters == basis.rows else "respondents"


def _about_clusters(profile: Profile) -> Iterator[str]:
    units, count = _units(profile), profile.overall.prevalence.basis.clusters
    if count == 1:
        yield f"An interval needs two {units}, so there is none."
        return
    if count < FEW_CLUSTERS:
        yield f"There are only {count} {units}. Intervals are widened, and rough."
    elif few := [g.name for g in profile.groups if 1 < g.prevalence.basis.clusters < FEW_CLUSTERS]:
        yield (
            f"These groups have fewer than {FEW_CLUSTERS} {units}, so their intervals are widened, "
            f"and rough: {listing(few)}."
        )
    parts = [(group.name, group.prevalence) for group in profile.groups]
    parts += [
        (f"{p.group.name}, {p.name}" if p.group else p.name, p.prevalence) for p in profile.periods
    ]
    if alone := [name for name, part in parts if np.isnan(part.low).all()]:
        coded = " with coded texts" if profile.coding else ""
        yield f"An interval needs two {units}{coded}, so these have none: {listing(alone, 5)}."


def _about_periods(profile: Profile) -> Iterator[Note]:
    periods = [period for period in profile.periods if period.group] or profile.periods
    if all((period.start.month, period.start.day) == (1, 1) for period in periods):
        return  # no step is longer than a year
    if np.median([period.prevalence.basis.clusters for period in periods]) < _FEW_IN_A_PERIOD:
        yield Message(
            f"Most points over time rest on fewer than {_FEW_IN_A_PERIOD} {_units(profile)}, so "
            "their ups and downs may be chance. A longer ",
            Setting("period"),
            " gives steadier lines.",
        )


def _about_answers(profile: Profile) -> Iterator[str]:
    if profile.findings and profile.overall.words is None:
        yield "The table has no texts and no word counts, so a finding may be one of length."
    if apart := _far_apart([(group, group.words) for group in profile.groups]):
        (short, few), (long, many) = apart
        yield (
            f"The groups differ in length, from {few:.1f} words in {short.name!r} to {many:.1f} in "
            f"{long.name!r}. Longer texts score higher, so the groups are also compared among "
            "texts of equal length."
        )
    if apart := _far_apart([(group, group.response_rate) for group in profile.groups]):
        (silent, few), (talkative, many) = apart
        yield (
            f"The groups differ in response rate, from {few:.0%} in {silent.name!r} to {many:.0%} "
            f"in {talkative.name!r}. The figures describe only those who answered."
        )


def _far_apart(means: list[tuple[Group, Mean | None]]) -> list[tuple[Group, float]]:
    """The lowest and the highest group, if they differ both surely and notably."""
    known = [(group, mean) for group, mean in means if mean and not np.isnan(mean.low)]
    if not known:
        return []
    (_, low), (_, high) = ends = [
        extreme(known, key=lambda m: m[1].value) for extreme in (min, max)
    ]
    differ = low.high < high.low and _NOTABLE_RATIO * low.value < high.value
    return [(group, mean.value) for group, mean in ends] if differ else []


def _about_regressions(profile: Profile) -> Iterator[str]:
    def lost(first: Floats, second: Floats) -> bool:
        return bool(np.isnan(second).all() and not np.isnan(first).all())

    if any(
        d.adjusted and lost(d.raw.effect.value, d.adjusted.effect.value)
        for d in profile.differences
    ):
        yield (
            f"Some groups cannot be compared with {listing(profile.options.adjust)} held equal, "
            "since those columns tell the groups apart by themselves, or are missing in them."
        )
    if any((f.significant & f.tied_to_length).any() for f in profile.findings):
        yield (
            "Some of the compared texts hardly overlap in length, so the findings that say so "
            "cannot be told apart from an effect of length."
        )
    vanish = [
        name
        for i, name in enumerate(profile.names)
        for f in profile.findings
        if f.effect.p[i] < _PLAIN and not (f.significant[i] or f.tied_to_length[i])
        if f.at_equal_length and not f.at_equal_length.p[i] < 0.05
    ]
    if vanish:
        yield (
            "Some plain differences or slopes do not hold among texts of equal length, and so are "
            f"not clear: in {listing(dict.fromkeys(vanish), 5)}."
        )
    for column in {s.column for s in profile.slopes if np.isnan(s.finding.effect.value).all()}:
        yield f"Where {column!r} does not vary by itself, there is no slope."
