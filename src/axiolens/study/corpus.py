"""The rows that a question is about, with their weights and clusters."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from axiolens.errors import InputError, Message, Note, Setting, listing
from axiolens.scored.table import ScoredTable
from axiolens.stats.arrays import Floats, Ints
from axiolens.study.conditions import rows_where
from axiolens.study.options import ProfileOptions
from axiolens.study.variables import Variable


@dataclass(frozen=True)
class Corpus:
    """Its arrays have an entry for each of `rows`, where the scored ones come first."""

    source: ScoredTable
    rows: Ints
    scored: int
    """How many of them have scores."""
    weights: Floats
    clusters: Ints

    @classmethod
    def select(
        cls, source: ScoredTable, question: ProfileOptions, notes: list[Note], warnings: list[Note]
    ) -> Self:
        if not source.ok.any():
            raise InputError(
                f"{source.name} has no row with the status 'ok', so there is nothing to profile."
            )
        rows = rows_where(source, question.where)
        if question.where:
            kept = f"{len(rows):,} of {len(source.data):,} rows meet "
            notes.append(Message(kept, Setting("where"), "."))
        if strange := source.statuses(rows[source.foreign[rows]]):
            notes.append(
                f"Rows that are left out for their status: {listing(strange, 3)} "
                f"({strange.total():,} in all)."
            )
            rows = rows[~source.foreign[rows]]
        rows = rows[np.argsort(~source.ok[rows], stable=True)]
        weights: Floats = np.ones(len(rows))
        if question.weights:
            weights = _weights(Variable.of(source, "weights", question.weights, rows), warnings)
            rows, weights = rows[weights > 0], weights[weights > 0]
        clusters = source.places.documents[rows]
        if question.cluster:
            clusters = _clusters(Variable.of(source, "cluster", question.cluster, rows), warnings)
        return cls(source, rows, int(source.ok[rows].sum()), weights, clusters)

    @property
    def scored_rows(self) -> Ints:
        return self.rows[: self.scored]

    def variable(self, setting: str, name: str) -> Variable:
        """A column, in the scored rows."""
        return Variable.of(self.source, setting, name, self.scored_rows)


def _weights(variable: Variable, warnings: list[Note]) -> Floats:
    source, weights = variable.source, variable.numbers(any_scale=True)
    scored = source.ok[variable.rows]
    for position in np.flatnonzero(scored & (weights < 0))[:1]:
        raise InputError(
            f"{source.name}, {source.place(variable.rows[position])}: the weight is "
            f"{weights[position]:g}, but ",
            Setting("weights"),
            " needs numbers of 0 or more.",
        )
    if not (weights[scored] > 0).any():
        raise InputError(
            f"The column {variable.name!r} has no number above 0 for ", Setting("weights"), "."
        )
    if unweighted := (scored & ~(weights > 0)).sum():
        warnings.append(
            "One scored row has a missing weight or a weight of 0, and is left out."
            if unweighted == 1
            else f"{unweighted:,} scored rows have a missing weight or a weight of 0, and are "
            "left out."
        )
    return weights


def _clusters(variable: Variable, warnings: list[Note]) -> Ints:
    """A row that names no cluster is still one with the rest of its document."""
    ids, source = variable.cells(), variable.source
    documents = source.places.documents[variable.rows]
    if unnamed := (source.ok[variable.rows] & (ids.codes < 0)).sum():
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
    return np.where(ids.codes >= 0, ids.codes, len(ids.names) + documents)
