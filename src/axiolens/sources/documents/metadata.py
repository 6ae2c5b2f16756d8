"""Joining a table about documents to them, by their file names as people type them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from axiolens.errors import InputError, Note, Setting, listing
from axiolens.sources.arrays import texts_of
from axiolens.sources.dispatch import read_table
from axiolens.sources.documents.downloads import TEXT
from axiolens.sources.documents.folders import documents_in
from axiolens.sources.documents.rows import FILE
from axiolens.sources.formats import DOCUMENTS, OTHER_DOCUMENTS, format_of
from axiolens.sources.options import ReadOptions
from axiolens.sources.table import Repeatable, Table
from axiolens.taxonomy import name_key

_NAMED_FOR_FILES = (FILE, "filename", "file name", "path")
_MOST_NAMES = 50


class _File(NamedTuple):
    cell: str
    """Its name in the column `file`."""
    path: Path


def match_metadata(
    path: Path, inputs: Sequence[tuple[Path, str]], options: ReadOptions
) -> tuple[list[pa.Table], list[Note]]:
    """For each input, a table with a row for each of its documents; and what did not match.

    Args:
        path: The user's table.
        inputs: Documents, and folders of them, each with what messages call it.
        options: What the user said. Its `format` is about the documents.
    """
    groups = [_files_of(source, called, options) for source, called in inputs]
    files = [file for group in groups for file in group]
    inside = (Path(called, path.relative_to(s)) for s, called in inputs if path.is_relative_to(s))
    name = str(next(inside, path))
    table = read_table(path, replace(options, format=None), name=name)
    if path.is_dir() or table.unread is not None:
        raise InputError(f"{name} is not a table. Check ", Setting("metadata"), ".")
    about = table.read_all()
    key, matches = _key_column(table, about, files)
    typed = texts_of(about.column(key))
    rows = _row_of_each(matches, typed, files, name)

    notes = [*table.notes]
    notes.append(
        f"{name}: joined to {len(rows):,} of {len(files):,} files by {table.columns[key]!r}"
    )
    if lone := [file.cell for number, file in enumerate(files) if number not in rows]:
        notes.append(f"{name} has no row for {len(lone):,} file(s): {listing(lone, _MOST_NAMES)}")
    if lone := [cell.strip() for row, cell in enumerate(typed) if not matches[row]]:
        notes.append(f"{name}: {len(lone):,} row(s) match no file: {listing(lone, _MOST_NAMES)}")

    if name_key(table.columns[key]) == FILE:
        about = about.remove_column(key)
    taken = iter([rows.get(number) for number in range(len(files))])
    return [about.take(pa.array(islice(taken, len(x)), pa.int64())) for x in groups], notes


def with_metadata(table: Table, about: pa.Table) -> Table:
    """The documents, with the columns about them between `file` and `text`."""
    *own, text = table.schema
    taken = set(map(name_key, table.columns))
    names = [f"{n} (metadata)" if name_key(n) in taken else n for n in about.column_names]
    schema = pa.schema([*own, *about.rename_columns(names).schema, text])

    def batches() -> Iterator[pa.RecordBatch]:
        files: dict[str, int] = {}  # a download has several rows
        for batch in table.batches:
            rows = [files.setdefault(file, len(files)) for file in batch[FILE].to_pylist()]
            columns = [column.combine_chunks() for column in about.take(rows).columns]
            yield pa.record_batch([*batch.columns[:-1], *columns, batch[TEXT]], schema=schema)

    return replace(table, schema=schema, batches=Repeatable(batches))


def _files_of(source: Path, name: str, options: ReadOptions) -> list[_File]:
    if not source.exists():
        raise InputError(f"There is no file {name}. Check the name and the folder.")
    if source.is_dir():
        files, _ = documents_in(source, name, options.metadata)
        return [
            _File(file.relative_to(source).as_posix(), source.resolve() / file.relative_to(source))
            for file in files
        ]
    if (options.format or format_of(source)) not in (*DOCUMENTS, *OTHER_DOCUMENTS):
        raise InputError(Setting("metadata"), f" adds columns to documents, and {name} is not one.")
    return [_File(source.name, source.resolve())]


def _key_column(table: Table, about: pa.Table, files: list[_File]) -> tuple[int, list[list[int]]]:
    """The column of file names, and for each of its cells the files that it may mean."""
    by_name = defaultdict(list)
    for number, file in enumerate(files):
        for spelling in set(map(_key, _spellings(file.path.name))):
            by_name[spelling].append(number)
    named = table.find(*_NAMED_FOR_FILES)
    columns = range(about.num_columns) if named is None else [named]
    found = {c: _matches(texts_of(about.column(c)), files, by_name) for c in columns}
    reached = {c: len({number for cell in found[c] for number in cell}) for c in columns}
    best = max(columns, key=reached.__getitem__)
    if not reached[best]:
        where = (
            table.name if named is None else f"The column {table.columns[named]!r} of {table.name}"
        )
        raise InputError(
            f"{where} names none of the files, such as {files[0].cell!r}. Give their names in a "
            f"column {FILE!r}."
        )
    if rivals := [c for c in columns if 2 * reached[c] > reached[best] and found[c] != found[best]]:
        names = listing(table.columns[column] for column in sorted([best, *rivals]))
        raise InputError(
            f"{table.name} seems to have file names in {names}. Call the right column {FILE!r}."
        )
    return best, found[best]


def _matches(
    cells: list[str], files: list[_File], by_name: dict[str, list[int]]
) -> list[list[int]]:
    """Folders count as far as they are typed, up to where the documents were moved from."""
    typed = [
        [p for p in re.split(r"[/\\]", c.strip().strip('"')) if p not in ("", ".")] for c in cells
    ]
    agreeing = [
        {n: _agreeing(parts, files[n]) for n in by_name.get(_key(parts[-1]), [])} if parts else {}
        for parts in typed
    ]
    depths = [file.cell.count("/") for file in files]
    above = max([0, *(count - depths[n] for row in agreeing for n, count in row.items())])
    matches = []
    for parts, row in zip(typed, agreeing, strict=True):
        fitting = [n for n in row if row[n] >= min(len(parts) - 1, depths[n] + above)]
        # "a.txt" is the file of that very name, rather than A.txt, a.txt.gz or old/a.txt.
        exact = [n for n in fitting if files[n].cell == "/".join(parts)]
        whole = [n for n in fitting if depths[n] == len(parts) - 1]
        matches.append(exact or whole or fitting)
    return matches


def _agreeing(parts: list[str], file: _File) -> int:
    """How many folders above a typed name are the file's own."""
    upwards = zip(reversed(parts[:-1]), reversed(file.path.parts[:-1]), strict=False)
    return sum(takewhile(bool, (_key(typed) == _key(own) for typed, own in upwards)))


def _spellings(name: str) -> list[str]:
    unpacked = re.sub(r"(?i)\.gz$", "", name)
    return [name, unpacked, Path(unpacked).stem]


def _key(name: str) -> str:
    """macOS stores an accent apart from its letter, and a spreadsheet turns 007 into 7."""
    name = " ".join(unicodedata.normalize("NFC", name).casefold().split())
    return name.lstrip("0") or "0" if name.isdecimal() else name


def _row_of_each(
    matches: list[list[int]], typed: list[str], files: list[_File], name: str
) -> dict[int, int]:
    rows: dict[int, int] = {}
    for row, numbers in enumerate(matches):
        if len(numbers) > 1:
            meant = listing(Path(*files[n].path.parts[-2:]).as_posix() for n in numbers)
            raise InputError(
                f"{name}: {typed[row]!r} may mean {meant}. Give its folder and its ending."
            )
        if numbers and (first := rows.setdefault(numbers[0], row)) != row:
            raise InputError(
                f"{name} has two rows for {files[numbers[0]].cell!r}: {typed[first]!r} and "
                f"{typed[row]!r}. Keep one."
            )
    return rows
