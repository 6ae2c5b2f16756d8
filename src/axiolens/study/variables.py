"""A user's columns as groups, ids and numbers, with their missing cells."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pyarrow as pa

from axiolens.errors import InputError, Setting
from axiolens.scored.factors import entries, merged, number, plain_numbers
from axiolens.scored.table import ScoredTable
from axiolens.sources.arrays import CODES, metadata
from axiolens.stats.arrays import Floats, Ints
from axiolens.study.missing_codes import undeclared_codes
from axiolens.study.options import ProfileOptions
from axiolens.study.recoding import Recoding
from axiolens.study.spelling import label_key, natural_key
from axiolens.texts.missing import missing_among

_LARGEST = 1e100
_EITHER_COMMA = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


@dataclass(frozen=True)
class Factor:
    names: list[str]
    codes: Ints
    """[rows] positions in `names`, and -1 where the cell is missing."""


@dataclass(frozen=True)
class Variables:
    """A table's columns, as `missing` and `recode` say that they are to be read."""

    source: ScoredTable
    markers: tuple[str, ...] = ()
    recodings: Mapping[str, Recoding] = field(default_factory=dict)

    @classmethod
    def of(cls, source: ScoredTable, options: ProfileOptions) -> Self:
        names, recodings = source.data.column_names, {}
        for typed in options.recode:
            recoding = Recoding.parse(typed, names)
            if (name := names[source.index(recoding.column, "recode")]) in recodings:
                raise InputError(Setting("recode"), f" names {name!r} twice. Join its rules by ;")
            recodings[name] = replace(recoding, column=name)
        return cls(source, options.missing, recodings)

    def get(self, setting: str, name: str, rows: Ints) -> "Variable":
        plain = Variable.of(self.source, setting, name, rows)
        markers = (*plain.markers, *self.markers)
        return replace(plain, markers=markers, recoding=self.recodings.get(plain.name))


@dataclass(frozen=True)
class Variable:
    """A column that a setting names, in the rows that are studied."""

    source: ScoredTable
    setting: str
    name: str
    whole: pa.ChunkedArray
    """What is missing, and what a comma means, shows only in the column as a whole."""
    rows: Ints
    markers: tuple[str, ...]
    """The user's own, for missing cells."""
    recoding: Recoding | None = None

    @classmethod
    def of(cls, source: ScoredTable, setting: str, name: str, rows: Ints) -> Self:
        position = source.index(name, setting)
        name, whole = source.data.column_names[position], source.data[position]
        return cls(source, setting, name, whole, rows, tuple(source.markers))

    def as_written(self) -> Self:
        return replace(self, recoding=None)

    def cells(self) -> Factor:
        """The entries exactly as they are spelt, so that ids which differ in case stay apart."""
        names, codes = entries(self.whole)
        missing = self._missing(names)
        renamed = self._renamed([name for name in names if name not in missing])
        present = np.zeros(len(names), bool)
        present[codes[self.rows]] = True
        keys = [
            (renamed.get(name, name) or None) if there and name not in missing else None
            for name, there in zip(names, present, strict=True)
        ]
        firsts, codes = merged(keys, codes[self.rows])
        return Factor([keys[first] or "" for first in firsts], codes)

    def groups(self) -> Factor:
        """The entries in their natural order. Spellings of one name go under the commonest."""
        cells = self.cells()
        counts = np.bincount(cells.codes + 1, minlength=len(cells.names) + 1)[1:]
        commonest = np.argsort(-counts, stable=True)
        spellings = [cells.names[i] for i in commonest]
        ranks = np.append(np.argsort(commonest), -1)[cells.codes]
        firsts, codes = merged([*map(label_key, spellings), None], ranks)
        names = [spellings[first] for first in firsts]
        order = self._order(names)
        return Factor([names[i] for i in order], np.append(np.argsort(order), -1)[codes])

    def numbers(self, *, any_scale: bool = False) -> Floats:
        """The entries as numbers, with NaN where one is missing.

        Args:
            any_scale: Whether it would do no harm to read every number as a thousandth.
        """
        if self.recoding and not self.recoding.keeps_numbers:  # its bands are for groups
            return self.as_written().numbers(any_scale=any_scale)
        numbers = self._numbers(any_scale)
        self.refuse_codes(numbers)
        return numbers

    def refuse_codes(self, numbers: Floats) -> None:
        """Stop at a code for a missing answer, unless `recode` names it."""
        named = [number(typed) for _, typed in self.recoding.rules] if self.recoding else []
        if not (codes := [f"{c:.0f}" for c in undeclared_codes(numbers) if c not in named]):
            return
        rest = numbers[~np.isnan(numbers) & ~np.isin(numbers, list(map(float, codes)))]
        declared = [part for code in codes for part in (" ", Setting("missing", code))]
        raise InputError(
            f"The column {self.name!r} runs from {rest.min():,.10g} to {rest.max():,.10g}, but "
            f"also holds {' and '.join(codes)}, as surveys write for a missing answer. If so, add",
            *declared,
            ". Keep a real number with ",
            Setting("recode", f"{self.name}: {codes[0]}={codes[0]}"),
            ".",
        )

    def _missing(self, names: list[str]) -> set[str]:
        missing = missing_among(names, self.markers)
        if codes := {label_key(marker) for marker in self.markers if not np.isnan(number(marker))}:
            missing |= {name for name in names if label_key(name) in codes}  # 999.0 is 999
        return missing

    def _renamed(self, names: list[str]) -> dict[str, str]:
        if not self.recoding:
            return {}
        renamed = self.recoding.rename(names, self._label_codes())
        if self.recoding.is_open_ended:
            self.refuse_codes(np.array([number(name) for name in names if renamed.get(name) != ""]))
        return renamed

    def _numbers(self, any_scale: bool) -> Floats:
        plain = None if self.markers or self.recoding else plain_numbers(self.whole)
        if plain is not None and not (np.abs(plain) > _LARGEST).any():
            return plain[self.rows]
        cells = self.cells()
        typed = cells.names
        if self._has_thousands(typed, any_scale):
            typed = [name.replace(",", "") for name in typed]
        found = np.array([*map(number, typed), np.nan])
        for code in np.flatnonzero(~(np.abs(found[:-1]) < _LARGEST))[:1]:
            row, entry = self.rows[cells.codes == code][0], cells.names[code][:40]
            mend = ["Mend the cell, or add ", Setting("missing", entry), "."]
            raise InputError(
                f"{self.source.name}, {self.source.place(row)}: {self.name!r} holds {entry!r}, "
                "but ",
                Setting(self.setting),
                " needs numbers. ",
                *(mend if np.isfinite(found).any() else ["The column has none."]),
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

    def _label_codes(self) -> dict[str, float]:
        about = self.source.data.field(self.source.index(self.name, self.setting))
        codes: dict[str, float] = json.loads(metadata(about, CODES) or "{}")
        return codes

    def _order(self, names: list[str]) -> list[int]:
        """As `recode` lists them, then by the labels' codes, and then naturally."""
        codes, listed = self._label_codes(), self.recoding.names if self.recoding else []
        ranks = [
            (
                listed.index(name) if name in listed else len(listed),
                number(str(codes.get(name, np.inf))),
                natural_key(name),
            )
            for name in names
        ]
        return sorted(range(len(names)), key=ranks.__getitem__)
