"""A user's columns as groups, ids and numbers, with their missing cells."""

import json
import re
import unicodedata
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from axiolens.errors import InputError, Setting
from axiolens.scored.factors import entries, merged, number, plain_numbers
from axiolens.scored.table import ScoredTable
from axiolens.sources.arrays import CODES, said
from axiolens.stats.arrays import Floats, Ints
from axiolens.texts.missing import missing_among

_LARGEST = 1e100
_EITHER_COMMA = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_IDLE_DECIMAL = re.compile(r"(?<=\d)\.0$")


def label_key(label: str) -> str:
    """A group's name without the case and spacing that people vary."""
    return _IDLE_DECIMAL.sub("", " ".join(unicodedata.normalize("NFKC", label).casefold().split()))


@dataclass(frozen=True)
class Factor:
    names: list[str]
    codes: Ints
    """[rows] positions in `names`, and -1 where the cell is missing."""


@dataclass(frozen=True)
class Variable:
    """A column that a setting names, in the rows that are studied."""

    source: ScoredTable
    setting: str
    name: str
    whole: pa.ChunkedArray
    """What is missing, and what a comma means, shows only in the column as a whole."""
    rows: Ints

    @classmethod
    def of(cls, source: ScoredTable, setting: str, name: str, rows: Ints) -> Self:
        position = source.index(name, setting)
        return cls(source, setting, source.data.column_names[position], source.data[position], rows)

    def cells(self) -> Factor:
        """The entries exactly as they are spelt, so that ids which differ in case stay apart."""
        names, codes = entries(self.whole)
        missing = missing_among(names, self.source.markers)
        present = np.zeros(len(names), bool)
        present[codes[self.rows]] = True
        keys = [
            n if there and n not in missing else None
            for n, there in zip(names, present, strict=True)
        ]
        firsts, codes = merged(keys, codes[self.rows])
        return Factor([names[first] for first in firsts], codes)

    def groups(self) -> Factor:
        """The entries in their natural order. Names that differ in case or spacing are one."""
        cells = self.cells()
        firsts, codes = merged([*map(label_key, cells.names), None], cells.codes)
        names = [cells.names[first] for first in firsts]
        order = self._order(names)
        return Factor([names[i] for i in order], np.append(np.argsort(order), -1)[codes])

    def numbers(self, *, any_scale: bool = False) -> Floats:
        """The entries as numbers, with NaN where one is missing.

        Args:
            any_scale: Whether it would do no harm to read every number as a thousandth.
        """
        plain = None if self.source.markers else plain_numbers(self.whole)
        if plain is not None and not (np.abs(plain) > _LARGEST).any():
            return plain[self.rows]
        cells = self.cells()
        typed = cells.names
        if self._has_thousands(typed, any_scale):
            typed = [name.replace(",", "") for name in typed]
        found = np.array([*map(number, typed), np.nan])
        for code in np.flatnonzero(~(np.abs(found[:-1]) < _LARGEST))[:1]:
            row = self.rows[cells.codes == code][0]
            some = np.isfinite(found).any()
            raise InputError(
                f"{self.source.name}, {self.source.place(row)}: {self.name!r} holds "
                f"{cells.names[code][:40]!r}, but ",
                Setting(self.setting),
                " needs numbers. ",
                "Mend the cell, or leave it empty." if some else "The column has none.",
            )
        return found[cells.codes]

    def _has_thousands(self, names: list[str], any_scale: bool) -> bool:
        commas = [name for name in names if "," in name]
        certain = [name for name in commas if not _EITHER_COMMA.fullmatch(name)]
        if certain or not commas or (any_scale and len(commas) == len(names)):
            return bool(certain) and all(map(_THOUSANDS.fullmatch, commas))
        raise InputError(
            f"In {commas[0]!r} in the column {self.name!r}, the comma may mark thousands or "
            "decimals. Write the numbers without commas."
        )

    def _order(self, names: list[str]) -> list[int]:
        """By the labels' codes if they have any, by number, or else with Ward 2 before Ward 10."""
        field = self.source.data.field(self.source.index(self.name, self.setting))
        codes = json.loads(said(field, CODES) or "{}")
        ranks = [(number(str(codes.get(name, np.inf))), _natural(name)) for name in names]
        return sorted(range(len(names)), key=ranks.__getitem__)


def _natural(name: str) -> tuple[float, list[str | int]]:
    as_number = number(name)
    parts = re.split(r"(\d{1,18})", label_key(name))
    chunks = [int(part) if position % 2 else part for position, part in enumerate(parts)]
    return (np.inf if np.isnan(as_number) else as_number), chunks
