"""The one reader of scored tables: renamed, sorted, filtered, stacked or saved by a spreadsheet."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from axiolens.errors import InputError, Note, Setting, listing, suggestion
from axiolens.scored import columns, identity
from axiolens.scored.factors import Codes, encode, entries, joint, merged, numbers
from axiolens.scored.identity import Places
from axiolens.scored.layout import PATTERNS, REQUIRED, Layout
from axiolens.scored.sidecar import Sidecar, read_sidecar
from axiolens.sources.arrays import as_text
from axiolens.sources.dispatch import WITH_HEADERS, ReadOptions, read_table
from axiolens.sources.formats import format_of
from axiolens.sources.table import Table
from axiolens.sources.writing import unguarded
from axiolens.taxonomy import Level, name_key
from axiolens.texts.status import Status


@dataclass(frozen=True)
class ScoredTable:
    """A scored table in memory. What is worked out from it is kept, for the next question."""

    name: str
    data: pa.Table
    sidecar: Sidecar | None
    layout: Layout
    places: Places
    notes: list[Note]

    @classmethod
    def of(
        cls, table: Table, sidecar: Sidecar | None = None, text_column: str | None = None
    ) -> Self:
        """Read a table to its end. Rows that were pasted in twice are kept once.

        Args:
            table: From a file or a frame.
            sidecar: Its sidecar, if it has one.
            text_column: The column of texts, if that is not plain.
        """
        data = table.read_all()
        layout = Layout.find(data, table.name, sidecar, text_column)
        places = _places(data, layout)
        return cls(table.name, data, sidecar, layout, places, list(table.notes))._untangled()

    def index(self, name: str, setting: str) -> int:
        """The position of a column that a setting names."""
        if (found := Table.of(self.data, self.name).find(name)) is None:
            hint = suggestion(name, self.data.column_names)
            raise InputError(
                f"{self.name} has no column {name!r} for ", Setting(setting), f". {hint}"
            )
        return found

    def own(self, name: str) -> pa.ChunkedArray | None:
        """One of our columns, if the table has it."""
        return self.data[self.layout.ours[name]] if name in self.layout.ours else None

    @property
    def markers(self) -> list[str]:
        """The user's own markers for missing cells."""
        return list(self.sidecar.options.get("missing") or []) if self.sidecar else []

    @cached_property
    def per_passage(self) -> bool:
        return columns.START in self.layout.ours or bool(identity.repeats(self.places.texts).any())

    @cached_property
    def ok(self) -> NDArray[np.bool_]:
        """Which rows have scores."""
        names, codes = self._statuses
        return np.array([name == Status.OK for name in names], bool)[codes]

    @cached_property
    def foreign(self) -> NDArray[np.bool_]:
        """Which rows have a status that scoring does not give, as a line of totals has."""
        names, codes = self._statuses
        return np.array([Status.of(name) is None for name in names], bool)[codes]

    def statuses(self, rows: Codes) -> Counter[str]:
        names, codes = self._statuses
        counts = np.bincount(codes[rows], minlength=len(names)).tolist()
        return +Counter(dict(zip(names, counts, strict=True)))

    @cached_property
    def scores(self) -> NDArray[np.float64]:
        """[rows, values], of which only the rows that are `ok` mean anything."""
        scores = np.array([numbers(self.data[column]) for column in self.layout.scores]).T
        for row, value in np.argwhere(self.ok[:, None] & ~((scores >= 0) & (scores <= 1)))[:1]:
            column = self.layout.scores[value]
            raise InputError(
                f"{self.name}, {self.place(row)}: {self.data.column_names[column]!r} holds "
                f"{self.cell(row, column)[:40]!r}, not a score from 0 to 1. Score the texts again."
            )
        return scores

    @cached_property
    def words(self) -> NDArray[np.float64] | None:
        """Each row's length. A table without the counts has its texts split at spaces."""
        if (column := self.own(columns.WORDS)) is not None:
            counted = numbers(column)
            if (counted[self.ok] >= 0).all():
                return counted
        if not self.layout.texts:
            return None
        spaced = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(self.texts))
        return np.array(pc.list_value_length(spaced).to_numpy(), float)

    @cached_property
    def texts(self) -> pa.ChunkedArray:
        """Empty strings if the table has none. Stacked inputs may each fill another column."""
        texts = pa.chunked_array([pa.repeat(pa.scalar("", pa.large_string()), len(self.data))])
        for column in self.layout.texts:
            texts = pc.if_else(pc.equal(texts, ""), as_text(self.data[column]), texts)
        return texts

    @cached_property
    def text_codes(self) -> Codes:
        return encode(self.texts)[1]

    def text(self, row: int) -> str:
        return unguarded(self.texts[int(row)].as_py())

    def cells(self, rows: Codes, column: int) -> list[str]:
        return [unguarded(c).strip() for c in as_text(self.data[column].take(rows)).to_pylist()]

    def cell(self, row: int, column: int) -> str:
        return unguarded(as_text(self.data[column].slice(int(row), 1))[0].as_py()).strip()

    def place(self, row: int) -> str:
        """Where a row came from, such as "wave2.csv, row 17, q3"."""
        source, number, question = (
            self.cell(row, self.layout.ours[name]) if name in self.layout.ours else ""
            for name in (columns.SOURCE, columns.ROW, columns.QUESTION)
        )
        return ", ".join(filter(None, [source, f"row {number}", question[:40]]))

    def listed(self, level: Level) -> NDArray[np.bool_]:
        """[rows, values]: which a row lists under `values`, itself or by one of its members."""
        lists, codes = entries(self.own(columns.VALUES))
        own = {name_key(name): i for i, name in enumerate(self.layout.level.names)}
        named = pc.split_pattern(pa.array(lists, pa.string()), ";")
        names, which = entries(pa.chunked_array([named.flatten()]))
        positions = np.array([own.get(name_key(name), -1) for name in names], np.intp)[which]
        flags = np.zeros((len(lists), len(own) + 1), bool)
        flags[pc.list_parent_indices(named).to_numpy(), positions] = True
        if level.name == self.layout.level.name:
            return flags[codes, :-1]
        return (flags[:, :-1] @ self.layout.taxonomy.membership(level))[codes]

    def carried(self) -> Iterator[tuple[str, Codes]]:
        """The user's own columns, without the texts."""
        taken = {*self.layout.ours.values(), *self.layout.scores, *self.layout.texts}
        for position, name in enumerate(self.data.column_names):
            if position not in taken:
                yield name, encode(self.data[position])[1]

    @cached_property
    def _statuses(self) -> tuple[list[str], Codes]:
        written, codes = entries(self.own(columns.STATUS))
        names = [str(Status.OK) if s.lower() == Status.OK else s or "no status" for s in written]
        firsts, codes = merged(list(names), codes)
        return [names[first] for first in firsts], codes

    def _contents(self) -> Iterator[Codes]:
        yield from (self.text_codes, self.places.questions, self.places.starts)
        yield encode(self.data[self.layout.scores[0]])[1]
        for _, codes in self.carried():
            if identity.repeats(codes).any():  # a running number differs even between copies
                yield codes

    def _untangled(self) -> Self:
        """Without copies of rows, and with the documents of stacked tables told apart."""
        table, copies = self, identity.pasted_again(self.places.passages, self._contents())
        if not copies.any() and self.layout.texts and len(self.data):
            copies = identity.scored_twice(self.text_codes, self._contents())
        if copies.any():
            kept = np.flatnonzero(~copies)
            note = f"{self.name} has {copies.sum():,} rows twice. Each of them counts once."
            table = replace(self, data=self.data.take(kept), places=self.places.take(kept))
            table.notes.append(note)
        places = table.places
        numbered = ~_named_documents(table.data, table.layout)
        if not identity.repeats(places.passages)[numbered].any():
            return table
        stretches = identity.stacked_tables(numbers(table.own(columns.ROW)))
        signs = [
            (name, codes)
            for name, codes in [*table.carried(), ("", stretches)]
            if identity.tells_tables_apart(codes * numbered, places)
        ]
        if signs:
            by = listing([name for name, _ in signs if name], 3) or "their order"
            documents = joint(places.documents, *(codes * numbered for _, codes in signs))
            note = f"Row numbers repeat in {self.name}. Its documents were told apart by {by}."
            table = replace(table, places=replace(places, documents=documents))
        else:
            note = f"Rows of {self.name} that have the same number count as one document."
        table.notes.append(note)
        return table


def open_scored(
    path: Path, options: ReadOptions | None = None, text_column: str | None = None
) -> ScoredTable:
    """Read a scored file or a folder of shards, with its sidecar if it has one.

    Args:
        path: From `axiolens detect`.
        options: How to read the file.
        text_column: The column of texts, if that is not plain.
    """
    options = options or ReadOptions()
    if (options.format or format_of(path)) in WITH_HEADERS:
        options = replace(options, header_rows=1)  # so that an odd first answer raises no doubt
    table = _read_shards(path) if path.is_dir() else read_table(path, options, expected=REQUIRED)
    return ScoredTable.of(table, read_sidecar(path), text_column)


def _read_shards(folder: Path) -> Table:
    paths = sorted(
        p for p in folder.iterdir() if format_of(p) == "parquet" and p.name[0] not in "._"
    )
    if not paths:
        raise InputError(f"The folder {folder} holds no Parquet shards. Name a scored table.")
    shards = [read_table(path).read_all() for path in paths]
    for path, shard in zip(paths, shards, strict=True):
        if shard.column_names != shards[0].column_names:
            raise InputError(f"{path} has other columns than {paths[0]}. Move it away.")
    return Table.of(pa.concat_tables(shards, promote_options="permissive"), str(folder))


def _named_documents(data: pa.Table, layout: Layout) -> NDArray[np.bool_]:
    """Which rows say what document they belong to. Those of the first release do not."""
    if columns.DOCUMENT not in layout.ours:
        return np.zeros(len(data), bool)
    cells = as_text(data[layout.ours[columns.DOCUMENT]])
    return np.array(pc.match_substring_regex(cells, PATTERNS[columns.DOCUMENT]).to_numpy(), bool)


def _places(data: pa.Table, layout: Layout) -> Places:
    def codes(name: str) -> Codes:
        if name not in layout.ours:
            return np.zeros(len(data), np.intp)
        if name in (columns.ROW, columns.START):  # 1 and 1.0 are one number
            return np.unique(numbers(data[layout.ours[name]]), return_inverse=True)[1]
        return encode(data[layout.ours[name]])[1]

    unnamed = ~_named_documents(data, layout)
    by_number = (codes(name) * unnamed for name in (columns.SOURCE, columns.ROW))
    documents = joint(codes(columns.DOCUMENT), *by_number)
    return Places(documents, codes(columns.QUESTION), codes(columns.START))
