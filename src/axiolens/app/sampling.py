"""Drawing a study's sample, and making it larger."""

import numpy as np

from axiolens.app.changes import Entry, Known, Sample, Scheme, SetSample, SetScheme
from axiolens.app.coded import Coded, Within
from axiolens.app.record import Draw
from axiolens.errors import InputError, Setting
from axiolens.stats.arrays import Ints
from axiolens.study.coding.sampling import asks_for_directions, draw_texts, pool_of
from axiolens.study.levels import choose_level

LARGEST_SAMPLE = 10_000


def draw_sample(coded: Coded, draw: Draw) -> None:
    """Draw the sample, or make it larger."""
    before = coded.history.sample
    if before and draw.size <= len(before.texts):
        raise InputError(f"The sample has {len(before.texts):,} texts, and can only grow.")
    if before and (draw.seed, draw.by) != (before.seed, before.by):
        raise InputError("That draw does not begin with this study's sample. Discard it first.")
    sample, texts = drawn(coded, draw)
    entries: list[Entry] = [SetSample(value=sample)]
    if not coded.history.scheme:
        level = choose_level(coded.source, draw.level)
        scheme = Scheme(level=level, directions=asks_for_directions(coded.source))
        entries.append(SetScheme(value=scheme))
    said = "Enlarged the sample to" if before else "Drew a sample of"
    coded.history.add(f"{said} {draw.size:,} texts", entries, texts)


def drawn(coded: Coded, draw: Draw) -> tuple[Sample, dict[int, Known]]:
    """The study's sample, continued to that size, and the texts that are new to the history.

    Each wave has a draw of its own, and the next text comes from the wave that is furthest behind
    its share. So every beginning is a sample that is stratified by wave.
    """
    if draw.size > LARGEST_SAMPLE:
        raise InputError(Setting("size"), f" can be at most {LARGEST_SAMPLE:,}.")
    source, before, places = coded.source, coded.history.sample, coded.places()
    taken, learnt = {places[text].at for text in coded.drawn}, coded.learnt()
    if draw.size > (most := drawable(coded)):
        why = "the model has not learnt" if learnt.any() else "were scored"
        raise InputError(Setting("size"), f" can be at most {most:,}, as many as {why}.")
    pools, rows, shares = dict(before.pools) if before else {}, [], []
    for wave, within in coded.waves.items():
        if not len(pool := _pool(coded, within)):
            continue
        pools.setdefault(wave, len(pool))
        seed = draw.seed + list(pools).index(wave)
        size = min(draw.size, len(pool))
        order = draw_texts(source, size, by=draw.by, seed=seed, within=within, without=learnt)
        rest = [code.at for code in order if code.at is not None and code.at not in taken]
        rows += rest
        turns = np.arange(len(order) - len(rest), len(order))
        shares += (np.where(turns < 2, 0, turns) / len(pool)).tolist()  # two give a variance
    further = np.argsort(shares, stable=True)[: draw.size - len(coded.drawn)]
    numbers, texts = coded.numbered([rows[i] for i in further])
    return Sample(seed=draw.seed, by=draw.by, pools=pools, texts=[*coded.drawn, *numbers]), texts


def drawable(coded: Coded) -> int:
    return len(_pool(coded))


def _pool(coded: Coded, within: Within = None) -> Ints:
    rows = pool_of(coded.source, within)
    return rows[~coded.learnt()[rows]]


def size_for_all_waves(coded: Coded) -> int | None:
    """How large the sample must be for each wave to have its share, if one has no text in it."""
    sample = coded.history.sample
    if not sample or not (new := [wave for wave in coded.waves if wave not in sample.pools]):
        return None
    share = len(sample.texts) / sum(sample.pools.values())
    pools = [len(_pool(coded, coded.waves[wave])) for wave in new]
    more = sum(min(pool, max(2, round(share * pool))) for pool in pools)
    return min(len(sample.texts) + more, LARGEST_SAMPLE) if more else None


def discard_sample(coded: Coded) -> None:
    entries, scheme = coded.history.removal_of_all(), coded.history.scheme
    if scheme and scheme.is_codebook:
        entries = [entry for entry in entries if not isinstance(entry, SetScheme)]
    coded.history.add("Discarded the sample and its codes", entries)
