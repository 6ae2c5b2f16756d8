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

from axiolens.errors import InputError, Note, Setting, suggestion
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
from axiolens.texts.status import OUTSIDE_THE_SAMPLE, Status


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
        return cls(table.name, data, sidecar, layout, places, list(table.notes))._without_copies()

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
    def outside(self) -> NDArray[np.bool_]:
        """Which rows are nobody's answer: totals, an interviewer's, or of a strange status."""
        names, codes = self._statuses
        kinds = [Status.of(name) for name in names]
        return np.array([kind is None or kind in OUTSIDE_THE_SAMPLE for kind in kinds], bool)[codes]

    def statuses(self, rows: Codes) -> Counter[str]:
        names, codes = self._statuses
        counts = np.bincount(codes[rows], minlength=len(names)).tolist()
        return +Counter(dict(zip(names, counts, strict=True)))

    @cached_property
    def scores(self) -> NDArray[np.float64]:
        """[rows, values], of which only the rows that are `ok` mean anything."""
        return self.scores_in(self.layout.scores)

    def scores_in(self, positions: list[int]) -> NDArray[np.float64]:
        scores = np.array([numbers(self.data[column]) for column in positions]).T
        for row, value in np.argwhere(self.ok[:, None] & ~((scores >= 0) & (scores <= 1)))[:1]:
            column = positions[value]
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

    def place(self, row: int, *, whole: bool = False) -> str:
        """Where a row came from, such as "wave2.csv, row 17, q3", or its `whole` document."""
        source, number, question = (
            self.cell(row, self.layout.ours[name]) if name in self.layout.ours else ""
            for name in (columns.SOURCE, columns.ROW, columns.QUESTION)
        )
        return ", ".join(filter(None, [source, f"row {number}", "" if whole else question[:40]]))

    def listed(self, level: Level, column: str = columns.VALUES) -> NDArray[np.bool_]:
        """[rows, values]: which a row lists in that column, itself or by one of its members."""
        lists, codes = entries(self.own(column))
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
        for position in self.layout.theirs(self.data.num_columns):
            yield self.data.column_names[position], encode(self.data[position])[1]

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

    def _without_copies(self) -> Self:
        copies = identity.pasted_again(self.places.passages, self._contents())
        if not copies.any():
            return self
        kept = np.flatnonzero(~copies)
        self.notes.append(f"{self.name} has {copies.sum():,} rows twice. Each of them counts once.")
        return replace(self, data=self.data.take(kept), places=self.places.take(kept))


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


def _places(data: pa.Table, layout: Layout) -> Places:
    def codes(name: str) -> Codes:
        if name not in layout.ours:
            return np.zeros(len(data), np.intp)
        if name in (columns.ROW, columns.START):  # 1 and 1.0 are one number
            return np.unique(numbers(data[layout.ours[name]]), return_inverse=True)[1]
        return encode(data[layout.ours[name]])[1]

    # Version 0.1.0 wrote no column `document`, so there the source and the row's number stand in.
    unnamed = np.ones(len(data), bool)
    if columns.DOCUMENT in layout.ours:
        cells = as_text(data[layout.ours[columns.DOCUMENT]])
        unnamed = ~pc.match_substring_regex(cells, PATTERNS[columns.DOCUMENT]).to_numpy()
    numbered = (codes(name) * unnamed for name in (columns.SOURCE, columns.ROW))
    documents = joint(codes(columns.DOCUMENT), *numbered)
    return Places(documents, codes(columns.QUESTION), codes(columns.START), unnamed)
