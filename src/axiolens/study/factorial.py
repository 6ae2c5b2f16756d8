"""With several columns of groups: each one's own effect, and their interactions.

All are contrasts of the crossed groups' means. A contrast is taken within each group of the other
columns, and these are averaged by their precision, as Mantel and Haenszel do.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from axiolens.stats.arrays import Flags, Floats, Ints
from axiolens.stats.inference import simes
from axiolens.study.comparisons import Comparer, Members
from axiolens.study.findings import (
    MOST_GROUPS_IN_PAIRS,
    REST,
    Difference,
    Effect,
    Finding,
    Group,
    Interaction,
)

MOST_CELLS = 100
_MOST_ENTRIES_IN_PAIRS = 4
"""For an interaction, whose contrasts multiply."""

Side = tuple[str, Flags]
"""An entry of a column, or `REST`, and which cells have it."""


@dataclass(frozen=True)
class Factorial:
    """The cells are the crossed groups that have two clusters, as a test needs."""

    comparer: Comparer
    cells: Members
    sizes: Floats

    @classmethod
    def of(cls, comparer: Comparer, members: Members) -> "Factorial":
        complete = comparer.complete(members)
        sizes = [comparer.estimator.basis(rows).clusters for _, rows in complete]
        cells = [cell for cell, size in zip(complete, sizes, strict=True) if size > 1]
        return cls(comparer, cells, np.array([size for size in sizes if size > 1], float))

    def main_effects(self, describe: Callable[[dict[str, str]], Group]) -> list[Difference]:
        """`describe` gives the group of all rows that have these entries."""
        by, parts = self.comparer.corpus.options.by, [rows for _, rows in self.cells]
        planned = [
            (column, sides, contrast)
            for column in by
            for sides in self._sides(column, MOST_GROUPS_IN_PAIRS)
            if (contrast := self._contrast([(1, sides[0][1]), (-1, sides[1][1])], [column])).any()
        ]
        if not planned:
            return []
        tested = self.comparer.both_ways(parts, np.array([contrast for *_, contrast in planned]))
        means = np.array([self.comparer.mean(*cell) for cell in self.cells])
        effects = []
        for (column, sides, contrast), findings in zip(planned, tested, strict=True):
            (first, own), (second, other) = sides
            ends = contrast.clip(min=0) @ means, (-contrast).clip(min=0) @ means
            size = self.comparer.estimator.effect_size(self._rows(own), self._rows(other), ends)
            groups = (
                describe({column: first}),
                None if second is REST else describe({column: second}),
            )
            within = tuple(name for name in by if name != column)
            effects.append(Difference(*groups, *findings, size, ends, within))
        return effects

    def interactions(self) -> Iterator[Interaction]:
        parts = [rows for _, rows in self.cells]
        for first, second in combinations(self.comparer.corpus.options.by, 2):
            sides, contrasts = [], []
            crossed = (self._sides(column, _MOST_ENTRIES_IN_PAIRS) for column in (first, second))
            for ((a, in_a), (b, in_b)), ((x, in_x), (y, in_y)) in product(*crossed):
                corners = [(1, in_a & in_x), (-1, in_b & in_x), (-1, in_a & in_y), (1, in_b & in_y)]
                if (contrast := self._contrast(corners, [first, second])).any():
                    sides.append(((a, b), (x, y)))
                    contrasts.append(contrast)
            if contrasts:
                findings = self.comparer.contrasts(parts, np.array(contrasts), adjust=True)
                surest, finding = _jointly(findings)
                yield Interaction((first, second), finding, [sides[i] for i in surest])

    def _sides(self, column: str, most_in_pairs: int) -> list[tuple[Side, Side]]:
        own = [group.labels[column] for group, _ in self.cells]
        order = [entry for entry in self.comparer.corpus.grouping.entries[column] if entry in own]
        sides = [(entry, np.array(own) == entry) for entry in order]
        if len(sides) <= most_in_pairs:
            return list(combinations(sides, 2))
        return [(side, (REST, ~side[1])) for side in sides]

    def _contrast(self, terms: Sequence[tuple[int, Flags]], columns: list[str]) -> Floats:
        """[cells]. All 0 if no group of the other columns has every term."""
        others = [tuple(e for c, e in g.labels.items() if c not in columns) for g, _ in self.cells]
        contrast, total = np.zeros(len(self.cells)), 0.0
        for stratum in dict.fromkeys(others):
            inside = self.sizes * [other == stratum for other in others]
            counts = [float(inside @ cells) for _, cells in terms]
            if all(counts):
                total += (precision := 1 / sum(1 / count for count in counts))
                for (sign, cells), count in zip(terms, counts, strict=True):
                    contrast += sign * precision * inside * cells / count
        return contrast / total if total else contrast

    def _rows(self, cells: Flags) -> Ints:
        return np.concatenate([self.cells[i][1] for i in np.flatnonzero(cells)])


def _jointly(findings: list[Finding]) -> tuple[Ints, Finding]:
    """Which finding is surest for each value, and that one with the p-value of all."""
    p = np.array([np.where(f.hardly_found, 1, f.adjusted_p) for f in findings])
    surest, values = np.nan_to_num(p, nan=2).argmin(0), np.arange(p.shape[1])
    absent = np.all([finding.hardly_found for finding in findings], axis=0)

    def chosen(effects: list[Effect]) -> Effect:
        value, low, high, se = np.array([[e.value, e.low, e.high, e.se] for e in effects])[
            surest, :, values
        ].T
        basis = max((effect.basis for effect in effects), key=lambda basis: basis.rows)
        df = float(np.fmin.reduce([effect.df for effect in effects]))
        return Effect(value, low, high, se, df, basis, simes(np.array([e.p for e in effects])))

    levelled = [finding.at_equal_length for finding in findings if finding.at_equal_length]
    return surest, replace(
        findings[0],
        effect=chosen([finding.effect for finding in findings]),
        at_equal_length=chosen(levelled) if levelled else None,
        adjusted_p=np.where(absent, np.nan, simes(p)),
        hardly_found=absent,
        tied_to_length=np.array([finding.tied_to_length for finding in findings])[surest, values],
    )
