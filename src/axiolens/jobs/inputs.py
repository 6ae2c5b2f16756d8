"""A job's input files, checked to their last row before any text is scored."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from axiolens.argument import Argument
from axiolens.errors import InputError, Note, listing
from axiolens.tables.columns import ColumnNames, TextColumns
from axiolens.tables.reading import ReadOptions, format_of, read_table
from axiolens.tables.table import MAX_CELL_CHARACTERS, Row, Table
from axiolens.tables.text import DOCUMENT_SUFFIXES
from axiolens.tables.writing import FORMATS
from axiolens.taxonomy import name_key
from axiolens.texts.passages import is_transcript


class Record(NamedTuple):
    source: str
    number: int
    cells: Row
    """Under the columns of all inputs together."""
    text: int
    """Which cell holds the text."""


@dataclass(frozen=True)
class Source:
    path: Path
    name: str
    options: ReadOptions
    names: ColumnNames
    required: tuple[str, ...] = ()

    def open(self) -> tuple[Table, TextColumns]:
        expected = [*self.names.given, *self.required]
        table = read_table(self.path, self.options, expected=expected, name=self.name)
        return table, TextColumns.find(table, self.names, list(map(table.index, self.required)))


@dataclass(frozen=True)
class Inputs:
    """Several tables as one, in which columns of the same name are joined."""

    sources: list[Source]
    columns: list[str]
    types: dict[str, Any]
    places: list[list[int]]
    """For each source, where its columns stand among `columns`."""
    counts: list[int]
    text_columns: list[str]
    with_context: bool
    with_transcripts: bool
    notes: list[Note]
    digest: str
    """Of every name and cell."""

    @classmethod
    def survey(cls, sources: Sequence[Source]) -> Self:
        positions: dict[tuple[str, int], int] = {}
        columns: list[str] = []
        types: dict[str, Any] = {}
        notes: list[Note] = []
        places, counts, texts, with_context = [], [], [], False
        digest, with_transcripts = hashlib.blake2b(), False
        for source in sources:
            table, found = source.open()
            digest.update(ascii([source.name, table.columns]).encode())
            number = 0
            for number, row in enumerate(table.rows, 1):
                argument = found.argument(row, number)
                _check_length(argument, source.name, number)
                with_transcripts = with_transcripts or is_transcript(argument.premise)
                digest.update(ascii(row).encode())
            counts.append(number)
            seen: Counter[str] = Counter()
            place = []
            for name in table.columns:
                seen[name_key(name)] += 1
                key = name_key(name), seen[name_key(name)]
                if key not in positions:
                    positions[key] = len(columns)
                    columns.append(name)
                place.append(positions[key])
                # Where inputs differ on a column's type, or two columns share a name, it is text.
                kind = table.types.get(name, str) if table.columns.count(name) == 1 else str
                if types.setdefault(columns[place[-1]], kind) != kind:
                    types[columns[place[-1]]] = str
            places.append(place)
            texts.append(columns[place[found.text]])
            notes += table.notes
            with_context |= found.conclusion is not None
        return cls(
            list(sources),
            columns,
            types,
            places,
            counts,
            list(dict.fromkeys(texts)),
            with_context,
            with_transcripts,
            notes,
            digest.hexdigest(),
        )

    def records(self, only: int | None = None) -> Iterator[tuple[Argument, Record]]:
        """The rows of every source, or of the one at this position."""
        for position in range(len(self.sources)) if only is None else [only]:
            source, place = self.sources[position], self.places[position]
            table, found = source.open()
            in_place = place == list(range(len(self.columns)))
            for number, row in enumerate(table.rows, 1):
                cells = row if in_place else _spread(row, place, len(self.columns))
                yield (
                    found.argument(row, number),
                    Record(source.name, number, cells, place[found.text]),
                )


def expand(path: Path) -> tuple[list[Path], list[str]]:
    """A folder of tables as its files, and notes. A folder of texts is itself one table."""
    if not path.is_dir():
        return [path], []
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    )
    # Spark and its kin mark what is not data with a leading underscore.
    data = [file for file in files if all(part[0] != "_" for part in file.relative_to(path).parts)]
    tables = [file for file in data if format_of(file) in FORMATS]
    texts = [file for file in files if file.suffix.lower() in DOCUMENT_SUFFIXES]
    if len(tables) <= len(texts):
        return [path], []
    others = sorted(file.name for file in set(files) - set(tables))
    return tables, [f"{path}: read its tables, and left out {listing(others, 5)}"] * bool(others)


def _check_length(argument: Argument, source: str, number: int) -> None:
    if len(argument.premise) > MAX_CELL_CHARACTERS:
        raise InputError(
            f"{source}, row {number}: the text is longer than the limit of "
            f"{MAX_CELL_CHARACTERS:,} characters. Split it."
        )


def _spread(row: Row, place: list[int], width: int) -> Row:
    cells: Row = [None] * width
    for position, cell in zip(place, row, strict=True):
        cells[position] = cell
    return cells
