"""Which rows are not independent: those of one document, of one person, and copies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from axiolens.errors import Message, Note, Setting
from axiolens.scored.factors import joint
from axiolens.scored.identity import repeats
from axiolens.scored.table import ScoredTable
from axiolens.stats.arrays import Ints
from axiolens.stats.clustering import Clustering
from axiolens.study.copies import originals
from axiolens.study.options import NO_CLUSTER, ProfileOptions
from axiolens.study.variables import Factor, Variable, Variables
from axiolens.taxonomy import name_key

TURN_OFF = (" ", Setting("cluster", NO_CLUSTER), " turns that off.")
_PEOPLE = (
    "user|author|respondent|participant|speaker|person|interviewee|informant|panel+ist|member|"
    "account|sender|poster|reviewer|customer|employee|worker|patient|student|household|prolific"
)
_OF_A_PERSON = re.compile(
    rf"(.*({_PEOPLE})|screen|full)(p?id|name|handle|no|nr|number|code)?|name|handle|subjectid"
)
_ANY_ID = re.compile(r"(?i:(^|[\W_])(uu?|p)?id(_str)?$)|[a-z]I[dD]$")
_FEWEST_IDS = 20
"""In a column that is only called an id, fewer entries are categories, as in `party_id`."""
_NAMED_COPIES = 5
_FILE = "file"


@dataclass(frozen=True)
class Dependence:
    clustering: Clustering
    """Of the scored rows."""
    clusters: Ints
    """Of all rows, by their documents and the first of `columns`."""
    columns: list[str]
    """Those whose entries are clusters, whether they were named or found."""
    copies: int
    """How many documents repeat another's words."""
    automatic: bool
    """Whether what the table shows is allowed for."""

    @classmethod
    def find(
        cls,
        variables: Variables,
        options: ProfileOptions,
        rows: Ints,
        documents: Ints,
        texts: Ints,
        groups: Ints,
        notes: list[Note],
        warnings: list[Note],
    ) -> Self:
        """Every array has an entry for each of `rows`, where the scored ones come first."""
        source = variables.source
        scored = slice(source.ok[rows].sum())
        if options.cluster == NO_CLUSTER and NO_CLUSTER not in source.data.column_names:
            return cls(Clustering((documents[scored],)), documents, [], 0, False)
        if options.cluster:
            named = variables.get("cluster", options.cluster, rows)
            ways = {named.name: _named_clusters(named, documents, warnings)}
        else:
            ways = dict(_repeating_ids(variables, options, rows, documents, groups))
            for name, way in ways.items():
                count = len(np.unique(way[scored]))
                said = f"Entries of {name!r} repeat, so rows that share one count as a cluster "
                notes.append(Message(said, f"({count:,} in all).", *TURN_OFF))
        first, *others = list(ways.values()) or [documents]
        clustering = Clustering((first[scored],))
        for way in others:
            clustering = clustering.also(way[scored])

        own = documents[scored]
        original = originals(source, rows[scored], own, texts[scored])
        copies = np.flatnonzero((original != own) & ~repeats(own))
        if len(copies):
            involved = np.isin(original, original[copies])
            apart = original.max() + 1 + joint(own, first[scored])
            clustering = clustering.also(np.where(involved, original, apart))
            warnings.append(_about_copies(source, rows[scored], own, original, copies))
        return cls(clustering, first, list(ways), len(copies), True)


def _with_documents(ids: Factor, documents: Ints) -> Ints:
    """A row that has no id is still one with the rest of its document."""
    return np.where(ids.codes >= 0, ids.codes, len(ids.names) + documents)


def _named_clusters(variable: Variable, documents: Ints, warnings: list[Note]) -> Ints:
    ids = variable.cells()
    if unnamed := (variable.source.ok[variable.rows] & (ids.codes < 0)).sum():
        warnings.append(
            f"{unnamed:,} rows have no entry in {variable.name!r}. Each of their documents counts "
            "as a cluster of its own."
        )
    seen: dict[str, str] = {}
    for name in ids.names:
        if (twin := seen.setdefault(name.casefold(), name)) != name:
            warnings.append(
                f"{twin!r} and {name!r} in {variable.name!r} count as two clusters. "
                "If they are one, spell them alike."
            )
            break
    return _with_documents(ids, documents)


def _repeating_ids(
    variables: Variables, options: ProfileOptions, rows: Ints, documents: Ints, groups: Ints
) -> Iterator[tuple[str, Ints]]:
    """The user's columns that name who wrote, and in which one entry has several documents."""
    source, count = variables.source, np.count_nonzero(np.bincount(documents))
    names = source.data.column_names
    for name in (names[position] for position in source.layout.theirs(len(names))):
        fewest = 2 if _OF_A_PERSON.fullmatch(name_key(name)) else _FEWEST_IDS
        is_id = fewest == 2 or _ANY_ID.search(name)
        if not is_id or names.count(name) > 1 or name in (*options.by, *options.adjust):
            continue
        ids = variables.get("cluster", name, rows).as_written().cells()
        way = _with_documents(ids, documents)
        # Where each group is one person, those persons are what is compared.
        pairs = len(np.unique(joint(groups + 1, way)))
        if (
            fewest <= len(ids.names)
            and len(np.unique(groups)) < pairs
            and len(np.unique(way)) < count
        ):
            yield name, way


def _about_copies(
    source: ScoredTable, rows: Ints, documents: Ints, original: Ints, copies: Ints
) -> Message:
    names = source.data.column_names
    file = names.index(_FILE) if _FILE in names else None

    def name(position: int) -> str:
        row = int(rows[position])
        return source.place(row, whole=True) if file is None else repr(source.cell(row, file))

    sets, sizes = np.unique(original[copies], return_counts=True)
    named = []
    for first in sets[np.argsort(-sizes, stable=True)][:_NAMED_COPIES]:
        again = copies[original[copies] == first]
        more = f" and {len(again) - 1:,} more" if len(again) > 1 else ""
        named.append(f"{name(int(np.argmax(documents == first)))} again in {name(again[0])}{more}")
    rest = f"; and {len(sets) - _NAMED_COPIES:,} other texts" if len(sets) > _NAMED_COPIES else ""
    return Message(
        f"Some texts are copies: {'; '.join(named)}{rest}. Every copy stays in the "
        "figures, but counts as one cluster with its original.",
        *TURN_OFF,
    )
