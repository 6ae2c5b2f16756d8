"""The groups that one or more columns make."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from axiolens.errors import InputError, Setting, listing
from axiolens.scored.factors import joint
from axiolens.stats.arrays import Flags, Ints, rows_by_code
from axiolens.study.variables import Variable

MAX_GROUPS = 200


@dataclass(frozen=True)
class Grouping:
    labels: list[dict[str, str]]
    """Each group's entry in each column."""
    codes: Ints
    """[rows] positions in `labels`, and -1 where a column's cell is missing."""
    entries: dict[str, list[str]]
    """Each column's, in their order."""

    @classmethod
    def cross(cls, variables: list[Variable], rows: int) -> Self:
        """A group for each combination that occurs, in the natural order of the columns."""
        codes = np.full(rows, -1, np.intp)
        if not variables:
            return cls([], codes, {})
        factors = {variable.name: variable.groups() for variable in variables}
        known = np.flatnonzero(np.all([factor.codes >= 0 for factor in factors.values()], axis=0))
        combinations = joint(*(factor.codes[known] for factor in factors.values()))
        _, firsts, codes[known] = np.unique(combinations, return_index=True, return_inverse=True)
        if not len(firsts):
            raise InputError(f"No row has an entry in {listing(factors)} for ", Setting("by"), ".")
        if len(firsts) > MAX_GROUPS:
            raise InputError(
                Setting("by"),
                f" with {listing(factors)} makes {len(firsts):,} groups, and the limit is "
                f"{MAX_GROUPS}. Make broader groups with ",
                Setting("recode"),
                ", or use ",
                Setting("over"),
                " for dates and ",
                Setting("trend"),
                " for numbers.",
            )
        labels = [
            {name: factor.names[factor.codes[row]] for name, factor in factors.items()}
            for row in known[firsts]
        ]
        return cls(labels, codes, {name: factor.names for name, factor in factors.items()})

    def having(self, entries: dict[str, str]) -> Flags:
        """Which rows are in a group that has these entries in some or all of its columns."""
        return np.array([*(entries.items() <= own.items() for own in self.labels), False])[
            self.codes
        ]

    def parts(self) -> Iterator[tuple[str, dict[str, str], Ints]]:
        """Each group's name, its entry in each column, and its rows."""
        rows = rows_by_code(self.codes, len(self.labels))
        for labels, its_rows in zip(self.labels, rows, strict=True):
            yield " / ".join(labels.values()), labels, its_rows
