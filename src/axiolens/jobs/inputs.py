"""A job's input files, checked to their last row before any text is scored."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from axiolens.argument import Argument
from axiolens.errors import Note
from axiolens.scored.inputs import Entry, Survey, entries
from axiolens.sources.columns import TextColumns
from axiolens.sources.options import ColumnNames, ReadOptions
from axiolens.sources.reading import read_table


@dataclass(frozen=True)
class Source:
    """Enough to open an input again, here or on another node."""

    path: Path
    name: str
    options: ReadOptions
    names: ColumnNames
    required: tuple[str, ...] = ()

    def open(self) -> TextColumns:
        expected = [*self.names.given, *self.required]
        table = read_table(self.path, self.options, expected=expected, name=self.name)
        return TextColumns.find(table, self.names, list(map(table.index, self.required)))


@dataclass(frozen=True)
class Inputs:
    sources: list[Source]
    surveys: list[Survey]
    notes: list[Note]

    @classmethod
    def survey(cls, sources: Sequence[Source]) -> Self:
        surveys: list[Survey] = []
        notes: list[Note] = []
        choices: dict[str, list[str]] = defaultdict(list)
        for source in sources:
            found = source.open()
            surveys.append(Survey.of(found))
            notes += found.table.notes
            if found.table.columns not in (["text"], ["file", "text"]):  # these leave no choice
                choices[found.describe()].append(source.name)
        for choice, (first, *others) in choices.items():
            notes.append(
                f"{first} and {len(others):,} more: {choice}" if others else f"{first}: {choice}"
            )
        return cls(list(sources), surveys, notes)

    @property
    def digest(self) -> str:
        """Of every name and cell."""
        return hashlib.blake2b("".join(s.digest for s in self.surveys).encode()).hexdigest()

    def records(self, only: int | None = None) -> Iterator[tuple[Argument, Entry]]:
        """The texts of every source, or of the one at this position."""
        for position in range(len(self.sources)) if only is None else [only]:
            yield from entries(self.sources[position].open(), position)
