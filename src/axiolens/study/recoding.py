"""Rules such as "pid: Left=1..3; Right=5..7", which merge, band and name a column's entries."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from axiolens.errors import InputError, Setting, listing, suggestion
from axiolens.scored.factors import number
from axiolens.study.spelling import label_key, unquoted

REST = "*"
_RECODE = Setting("recode")


class GivenName(str):
    """A group's name from a rule. Unlike a code, it is understood without its column."""

    __slots__ = ()


@dataclass(frozen=True)
class Recoding:
    column: str
    rules: tuple[tuple[str, str], ...]
    """Each new name, which is empty for "missing", and what was typed after its `=`."""

    @classmethod
    def parse(cls, typed: str, columns: Sequence[str]) -> Self:
        """A column's name may hold a colon too, so the longest one that fits counts."""
        known = [c for c in columns if typed.casefold().startswith(f"{c.casefold()}:")]
        column = max(known, key=len, default=typed.partition(":")[0])
        parts = [
            part.partition("=") for part in typed[len(column) + 1 :].split(";") if part.strip()
        ]
        if not parts or not all(entries.strip() for _, _, entries in parts):
            raise InputError(
                _RECODE,
                ' takes a column and names for its entries, such as "pid: Left=1..3; Right=5..7" '
                f'or "sex: Men=0; Women=1", not {typed[:60]!r}.',
            )
        return cls(unquoted(column), tuple((_name(n), es.strip()) for n, _, es in parts))

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for name, _ in self.rules if name))

    @property
    def keeps_numbers(self) -> bool:
        """Whether the column is still one of numbers, as when a scale is reversed."""
        return not any(math.isnan(number(name)) for name in self.names)

    @property
    def is_open_ended(self) -> bool:
        """Whether a band such as `65..` would take in any code for a missing answer."""
        items = [item.strip() for _, typed in self.rules for item in typed.split(",")]
        return any(item.startswith("..") or item.endswith("..") for item in items)

    def rename(self, entries: Sequence[str], codes: Mapping[str, float]) -> dict[str, str]:
        """The new name of each entry that a rule takes.

        Args:
            entries: Those of the whole column.
            codes: The number behind each label, by which users of SPSS and Stata know it too.
        """
        numbers = {entry: number(str(codes.get(entry, entry))) for entry in entries}
        renamed: dict[str, str] = {}
        for name, typed in self.rules:
            for entry in [] if typed == REST else self._taken(typed, numbers):
                if renamed.setdefault(entry, name) != name:
                    raise InputError(
                        "In ",
                        _RECODE,
                        f", {entry!r} in {self.column!r} belongs to both {renamed[entry]!r} and "
                        f"{name!r}. A range includes both its ends.",
                    )
        rest = [name for name, typed in self.rules if typed == REST]
        if not renamed and not rest:
            raise InputError(
                "No rule of ", _RECODE, f" fits {self.column!r}, which has {listing(entries)}."
            )
        return dict.fromkeys(entries, rest[0]) | renamed if rest else renamed

    def _taken(self, typed: str, numbers: dict[str, float]) -> list[str]:
        entries = list(numbers)
        if whole := _spelt(unquoted(typed), entries):  # an entry may hold a comma
            return whole
        taken = []
        for item in filter(None, map(unquoted, typed.split(","))):
            low, dots, high = item.partition("..")
            ends = number(low.strip() or "-inf"), number(high.strip() or "inf")
            if dots and ends[0] <= ends[1]:
                taken += [entry for entry in entries if ends[0] <= numbers[entry] <= ends[1]]
            elif found := _spelt(item, entries):
                taken += found
            elif not math.isnan(code := number(item)):  # a code may go unused
                taken += [e for e in entries if numbers[e] == code != number(e)]
            else:
                raise InputError(
                    f"The column {self.column!r} has no entry {item[:40]!r} for ",
                    _RECODE,
                    f". {suggestion(item, entries[:1000])}",
                )
        return taken


def _name(typed: str) -> str:
    name = unquoted(typed)
    return GivenName(name) if any(map(str.isalpha, name)) else name


def _spelt(wanted: str, entries: Sequence[str]) -> list[str]:
    key = label_key(wanted)
    return [entry for entry in entries if label_key(entry) == key]
