"""A job's input files, checked to their last row before any text is scored."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import pyarrow as pa

from axiolens.argument import Argument
from axiolens.errors import Note
from axiolens.scored.inputs import Entry, InputScan, entries
from axiolens.sources.columns import TextColumns
from axiolens.sources.dispatch import files_of, read_table
from axiolens.sources.documents.extracts import Extracts
from axiolens.sources.documents.metadata import match_metadata, with_metadata
from axiolens.sources.documents.rows import count_unreadable, nothing_read
from axiolens.sources.options import ColumnNames, ReadOptions


@dataclass(frozen=True)
class Source:
    """Enough to open an input again, here or on another node."""

    path: Path
    name: str
    options: ReadOptions
    names: ColumnNames
    required: tuple[str, ...] = ()
    extracts: Extracts | None = None
    alone: bool = True
    about: pa.Table | None = None
    """The user's metadata, with a row for each of this input's documents."""

    def open(self) -> TextColumns:
        expected = [*self.names.given, *self.required]
        table = read_table(
            self.path,
            self.options,
            expected=expected,
            name=self.name,
            extracts=self.extracts,
            alone=self.alone,
        )
        if self.about is not None:
            table = with_metadata(table, self.about)
        return TextColumns.find(table, self.names, list(map(table.index, self.required)))


@dataclass(frozen=True)
class Inputs:
    sources: list[Source]
    surveys: list[InputScan]
    notes: list[Note]

    @classmethod
    def survey(cls, given: Sequence[Source], interviewers: Sequence[str] = ()) -> Self:
        """Read everything once, from the paths as the user gave them."""
        sources, notes = _opened_for(given)
        extracts, alone = Extracts(), len(sources) == 1
        sources = [
            replace(s, path=s.path.resolve(), extracts=extracts, alone=alone) for s in sources
        ]
        surveys: list[InputScan] = []
        choices: dict[str, list[str]] = defaultdict(list)
        unreadable = 0
        for source in sources:
            found = source.open()
            surveys.append(InputScan.of(found, interviewers))
            notes += found.table.notes
            unreadable += count_unreadable(found.table)
            if _was_chosen(found):
                choices[found.describe()].append(source.name)
        if unreadable and unreadable == sum(survey.rows for survey in surveys):
            raise nothing_read(notes[-1], unreadable)
        for choice, (first, *others) in choices.items():
            notes.append(
                f"{first} and {len(others):,} more: {choice}" if others else f"{first}: {choice}"
            )
        return cls(sources, surveys, notes)

    @property
    def digest(self) -> str:
        """Of every name and cell."""
        return hashlib.blake2b("".join(s.digest for s in self.surveys).encode()).hexdigest()

    def records(self, only: int | None = None) -> Iterator[tuple[Argument, Entry]]:
        """The texts of every source, or of the one at this position."""
        for position in range(len(self.sources)) if only is None else [only]:
            yield from entries(self.sources[position].open(), position)


def _was_chosen(found: TextColumns) -> bool:
    """Plain lines and documents leave no choice of columns to tell of."""
    if found.table.unread is not None:
        return found.conclusion is not None
    return found.table.columns not in (["text"], ["file", "text"])


def _opened_for(given: Sequence[Source]) -> tuple[list[Source], list[Note]]:
    """A folder of tables gives way to its files, and documents gain their metadata."""
    if given and (options := given[0].options).metadata:
        inputs = [(source.path, source.name) for source in given]
        tables, notes = match_metadata(Path(options.metadata), inputs, options)
        options = replace(options, sheet=None, header_rows=None)
        pairs = zip(given, tables, strict=True)
        return [replace(source, options=options, about=about) for source, about in pairs], notes
    sources, notes = [], []
    for source in given:
        files, remarks = files_of(source.path, source.options)
        notes += remarks
        for file in files:
            inner = str(Path(source.name, file.relative_to(source.path)))
            sources.append(
                source if file == source.path else replace(source, path=file, name=inner)
            )
    return sources, notes
