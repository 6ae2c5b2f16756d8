"""Which languages the texts are in, and how far that alone moves the model's scores."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from axiolens.scored import columns
from axiolens.scored.factors import entries
from axiolens.scored.sidecar import ModelNote
from axiolens.stats.arrays import Floats, Ints
from axiolens.study.comparisons import Members
from axiolens.study.corpus import Corpus
from axiolens.taxonomy import Level
from axiolens.texts.language import ENGLISH, language_name
from axiolens.texts.status import Status, language_in

# A short answer's language is often mistaken, so a few stray rows are not enough:
_NOTABLE_GAP = 0.2  # between two groups, as the share of rows that would have to change language
_NOTABLE_SHARE = 0.1  # of a group, in one language or in all that are not read
_NAMED_VALUES, _NAMED_GROUPS = 3, 5


def main_languages(corpus: Corpus) -> list[str]:
    """The codes of the scored rows' common languages, if the table names any."""
    if (column := corpus.source.own(columns.LANGUAGE)) is None:
        return []
    languages, codes = entries(column)
    counts = Counter(codes[corpus.scored_rows].tolist()).most_common()
    return [languages[code] for code, count in counts if count >= _NOTABLE_SHARE * corpus.scored]


def unread_languages(corpus: Corpus) -> Iterator[str]:
    """A warning, if many of a group's texts were left out for their language."""

    def unread(rows: Ints, where: str) -> str | None:
        statuses = corpus.source.statuses(rows)
        foreign = [
            (code, n) for status, n in statuses.most_common() if (code := language_in(status))
        ]
        count = sum(n for _, n in foreign)
        if not count or (share := count / (count + statuses[Status.OK])) < _NOTABLE_SHARE:
            return None
        return f"{share:.0%} of the texts{where} (mostly {language_name(foreign[0][0])})"

    groups = {f" in {name!r}": corpus.rows[at] for name, _, at in corpus.grouping.parts()}
    groups = groups or {"": corpus.rows}
    found = [said for where, rows in groups.items() if (said := unread(rows, where))]
    if not found:
        return
    more = len(found) - _NAMED_GROUPS
    yield (
        f"The model does not read the language of {', '.join(found[:_NAMED_GROUPS])}"
        f"{f', and of many in {more} more groups' if more > 0 else ''}. They are left out, and "
        "lower the response rate. Very short texts in such a language often pass for another, and "
        "get scores that mean nothing. Read the scored texts there before you trust their figures."
    )


def mixed_languages(
    corpus: Corpus, members: Members, level: Level, model: ModelNote | None, *, centre: bool
) -> Iterator[str]:
    """A warning, if the groups' scored rows are in different languages."""
    members = [(group, rows) for group, rows in members if len(rows)]
    if (column := corpus.source.own(columns.LANGUAGE)) is None or len(members) < 2:
        return
    languages, codes = entries(column)
    codes = codes[corpus.scored_rows]
    totals = [np.bincount(codes[at], corpus.weights[at], len(languages)) for _, at in members]
    shares = np.array([total / total.sum() for total in totals])  # [groups, languages]
    gaps = np.abs(shares[:, None] - shares).sum(2) / 2
    if gaps.max() < _NOTABLE_GAP:
        return
    first, second = np.unravel_index(gaps.argmax(), gaps.shape)
    most = int((shares[first] - shares[second]).argmax())
    yield (
        f"The groups differ in language: {language_name(languages[most])} was detected in "
        f"{shares[first, most]:.0%} of {members[first][0].name!r} and {shares[second, most]:.0%} "
        f"of {members[second][0].name!r}. A language can shift the model's scores by itself. "
        + _about_shifts(languages, shares, level, model, centre)
    )


def _about_shifts(
    languages: list[str], shares: Floats, level: Level, model: ModelNote | None, centre: bool
) -> str:
    if model is None:
        return "How far is not known, since no description of the model came with the table."
    known = {code: by[level.name] for code, by in model.language_shifts.items() if level.name in by}
    if not known:
        return "How far has not been measured for this model."
    known[ENGLISH] = dict.fromkeys(level.names, 0.0)  # the others were measured against it
    common = [code for i, code in enumerate(languages) if shares[:, i].max() >= _NOTABLE_SHARE]
    if unknown := [language_name(code) for code in common if code not in known]:
        return f"How far has not been measured for {', '.join(unknown)}."
    shifts = np.array(
        [[known.get(code, {}).get(name, 0.0) for name in level.names] for code in languages]
    )
    if centre:
        shifts -= shifts.mean(1, keepdims=True)
    apart = np.ptp(shares @ shifts, axis=0)
    largest = np.argsort(-apart, stable=True)[:_NAMED_VALUES]
    named = ", ".join(f"{100 * apart[i]:.1f} points in {level.names[i]}" for i in largest)
    return (
        f"On translated sentences, the largest gaps that these languages cause are {named}. Gaps "
        "can be larger on other texts, and far larger on answers of a few words, where one common "
        "word may be misread. The model's scores are not corrected for this."
    )
