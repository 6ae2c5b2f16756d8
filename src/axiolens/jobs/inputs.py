"""A job's input files, each inspected once and checked to its last row before any is scored."""

import hashlib
import tempfile
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import pyarrow as pa

from axiolens.argument import Argument
from axiolens.errors import InputError, Note, Setting
from axiolens.scored.inputs import Entry, InputScan, entries
from axiolens.sources.archives import unpack
from axiolens.sources.columns import TextColumns
from axiolens.sources.dispatch import describe, files_of, open_table
from axiolens.sources.documents.extracts import Extracts
from axiolens.sources.documents.metadata import match_metadata, with_metadata
from axiolens.sources.documents.rows import count_unreadable, nothing_read
from axiolens.sources.formats import DOCUMENTS, TABLES, TEXT_TABLES, format_of
from axiolens.sources.options import ColumnNames, Description, ReadOptions, is_named
from axiolens.sources.text import check_not_utf8

_CHECK_SECONDS = 10


class ChangedError(InputError):
    """An input was saved again during a run."""


@dataclass(frozen=True)
class Source:
    """An input, with enough to open it again, here or on another node."""

    path: Path
    name: str
    options: ReadOptions = field(default_factory=ReadOptions)
    """What the user said or, once the file has been inspected, its `Description`."""
    names: ColumnNames = field(default_factory=ColumnNames)
    required: tuple[str, ...] = ()
    extracts: Extracts | None = None
    alone: bool = True
    about: pa.Table | None = None
    """The user's metadata, with a row for each of this input's documents."""
    copy: TextColumns | None = None
    """Its rows as another process has read them."""

    def inspect(self, copy_in: Path | None = None) -> tuple[Self, TextColumns]:
        """The same source with its description, and its table.

        Args:
            copy_in: A folder for a copy of the rows, which is then read in place of the file.
        """
        expected = [*self.names.given, *self.required]
        description, notes = describe(self.path, self.name, self.options, expected)
        table = open_table(self.path, self.name, description, self.extracts, alone=self.alone)
        table.notes[:0] = notes
        if self.about is not None:
            table = with_metadata(table, self.about)
        if copy_in:
            table = table.copied_to(copy_in / "rows")
        if description.text_columns:
            source, found = self, TextColumns.described(table, description)
        else:
            found = TextColumns.find(table, self.names, list(map(table.index, self.required)))
            source = replace(self, options=found.added_to(description))
        if copy_in and found.table.batches is not table.batches:  # it has gained a column
            found = replace(found, table=found.table.copied_to(copy_in / "wider"))
        return replace(source, copy=found) if copy_in else source, found

    def open(self) -> TextColumns:
        return self.copy or self.inspect()[1]


@dataclass(frozen=True)
class Inputs:
    sources: list[Source]
    scans: list[InputScan]
    notes: list[Note]
    versions: list[tuple[Source, object]]
    """Of the inputs as they were given."""

    @classmethod
    def scan(
        cls,
        given: Sequence[Source],
        interviewers: Sequence[str],
        scratch: Path | None,
        copy: bool | Collection[str] = False,
    ) -> Self:
        """Read everything once.

        Args:
            given: With their paths as the user gave them.
            interviewers: The speakers who only ask.
            scratch: A folder that outlives the job, for zip files to be unpacked into.
            copy: Leave the rows there too, so that the files are not read again: those of all
                formats, or of these.
        """
        versions = [(source, _version(source.path)) for source in given]
        given = [_unzipped(source, scratch) for source in given]
        _check_encodings(given)
        sources, notes = _opened_for(given)
        extracts, alone = Extracts(), len(sources) == 1
        scans: list[InputScan] = []
        choices: dict[str, list[str]] = defaultdict(list)
        unreadable = 0
        for at, source in enumerate(sources):
            source = replace(source, path=source.path.absolute(), extracts=extracts, alone=alone)
            kind = source.options.format or format_of(source.path)
            kept = copy if isinstance(copy, bool) else kind in copy
            with _naming_its_encoding(source):
                source, found = source.inspect(_new_folder(scratch) if kept and scratch else None)
            sources[at] = source
            scans.append(InputScan.of(found, interviewers, totals=source.options.totals))
            notes += found.table.notes
            unreadable += count_unreadable(found.table)
            if _was_chosen(found):
                choices[found.describe()].append(source.name)
        if unreadable and unreadable == sum(scan.rows for scan in scans):
            raise nothing_read(notes[-1], unreadable)
        for choice, (first, *others) in choices.items():
            notes.append(
                f"{first} and {len(others):,} more: {choice}" if others else f"{first}: {choice}"
            )
        return cls(sources, scans, notes, versions)

    @property
    def digest(self) -> str:
        """Of every name and cell."""
        return hashlib.blake2b("".join(s.digest for s in self.scans).encode()).hexdigest()

    def records(self, only: int | None = None) -> Iterator[tuple[Argument, Entry]]:
        """The texts of every source, or of the one at this position."""
        checked = time.monotonic()
        for at in range(len(self.sources)) if only is None else [only]:
            for record in entries(self.sources[at].open(), self.scans[at], at):
                # Another node may have a copy of the file, with a time of its own.
                if only is None and time.monotonic() - checked > _CHECK_SECONDS:
                    self._check_versions()
                    checked = time.monotonic()
                yield record

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """Fail if an input is saved again during the block, whatever else that has led to."""
        try:
            yield
        except Exception:
            self._check_versions()
            raise
        self._check_versions()

    def _check_versions(self) -> None:
        for source, version in self.versions:
            if _version(source.path) != version:
                raise ChangedError(
                    f"{source.name} was changed during the run, which has therefore stopped. Run "
                    "it again: the scores that were saved are used."
                )


def _files(path: Path) -> list[Path]:
    """Of a folder, those that may be read, and not a log that grows in it."""
    if not path.is_dir():
        return [path] if path.is_file() else []
    known = (f for f in path.rglob("[!.~]*") if format_of(f) in (*DOCUMENTS, *TABLES))
    return sorted(filter(Path.is_file, known))


def _version(path: Path) -> object:
    return [(file, (state := file.stat()).st_size, state.st_mtime_ns) for file in _files(path)]


@contextmanager
def _naming_its_encoding(source: Source) -> Iterator[None]:
    """Among several files, the advice must be for this one alone."""
    try:
        yield
    except InputError as error:
        if source.alone or error.setting != "encoding":
            raise
        parts = (
            replace(part, value=f"{source.path.name}={part.value}")
            if isinstance(part, Setting) and part.name == "encoding" and part.value
            else part
            for part in error.parts
        )
        raise InputError(*parts) from error


def _was_chosen(found: TextColumns) -> bool:
    """Plain lines and documents leave no choice of columns to tell of."""
    if found.table.unread is not None:
        return found.conclusion is not None
    return found.table.columns not in (["text"], ["file", "text"])


def _new_folder(scratch: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=scratch))


def _unzipped(source: Source, scratch: Path | None) -> Source:
    kind = source.options.format or format_of(source.path)
    if kind != "zip" or scratch is None or not source.path.is_file():
        return source
    unpack(source.path, source.name, folder := _new_folder(scratch) / source.path.name)
    return replace(source, path=folder, options=replace(source.options, format=None))


def _opened_for(given: Sequence[Source]) -> tuple[list[Source], list[Note]]:
    """A folder of tables gives way to its files, and documents gain their metadata."""
    if given and (options := given[0].options).metadata and not isinstance(options, Description):
        inputs = [(source.path, source.name) for source in given]
        tables, notes = match_metadata(Path(options.metadata), inputs, options)
        options = replace(options, sheet=None, skip_rows=None, header_rows=None)
        pairs = zip(given, tables, strict=True)
        return [replace(source, options=options, about=about) for source, about in pairs], notes
    sources, notes = [], []
    for source in given:
        files, remarks = files_of(source.path, source.options, source.name)
        notes += remarks
        for file in files:
            inner = str(Path(source.name, file.relative_to(source.path)))
            sources.append(
                source if file == source.path else replace(source, path=file, name=inner)
            )
    return sources, notes


def _check_encodings(given: Sequence[Source]) -> None:
    """Those that the user gave for all inputs at once."""
    options = given[0].options
    if not (options.encoding or options.encodings) or any(s.options != options for s in given):
        return
    files = {
        file.absolute(): str(Path(s.name, file.relative_to(s.path)))
        for s in given
        for file in _files(s.path)
    }
    files |= {Path(options.metadata).absolute(): options.metadata} if options.metadata else {}
    for pattern, _ in options.encodings:
        if not any(is_named(file, pattern) for file in files):
            raise InputError(f"No input is called {pattern!r}. Check ", Setting("encoding"), ".")
    for file, name in files.items() if len(files) > 1 else ():
        own = any(is_named(file, pattern) for pattern, _ in options.encodings)
        if options.encoding and not own and format_of(file) in (*TEXT_TABLES, "txt", "srt", "vtt"):
            check_not_utf8(file, name, options.encoding)
