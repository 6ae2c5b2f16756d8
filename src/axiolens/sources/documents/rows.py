"""A table with a row for each document."""

from collections.abc import Iterator
from pathlib import Path

from axiolens.errors import InputError, Message, Note, listing
from axiolens.sources.cells import Row
from axiolens.sources.documents.extracts import Extracts
from axiolens.sources.documents.folders import documents_in
from axiolens.sources.formats import format_of
from axiolens.sources.options import ReadOptions
from axiolens.sources.table import Table
from axiolens.texts.status import Status

FILE, TEXT = "file", "text"
_MOST_NOTES = 20


def read_documents(
    path: Path, name: str, options: ReadOptions, extracts: Extracts, *, alone: bool
) -> Table:
    """A file, or the files in and below a folder. Each is read when its row is.

    Args:
        path: The file or folder.
        name: What messages call it.
        options: What the user said about it.
        extracts: Keeps what was read for the next pass.
        alone: There is no other input, so it is an error if not one file can be read.
    """
    is_folder = path.is_dir()
    files, notes = documents_in(path, name, options.metadata) if is_folder else ([path], [])
    unread: dict[int, str] = {}

    def rows() -> Iterator[Row]:
        remarks: list[tuple[str, Note]] = []
        for number, file in enumerate(files, 1):
            if is_folder:
                cell, kind = file.relative_to(path).as_posix(), format_of(file)
                called = str(Path(name, cell))
            else:
                cell, kind, called = file.name, options.format or format_of(file), name
            document = extracts.get(file, called, kind, options.encoding_of(file))
            if document.status:
                unread[number] = document.status
            remarks += [(cell, note) for note in document.notes]
            yield [cell, document.text]
        if alone and count_unreadable(table) == len(files):
            raise nothing_read(remarks[0][1], len(files))
        for _, note in remarks[:_MOST_NOTES]:
            table.note(note)
        if more := [cell for cell, _ in remarks[_MOST_NOTES:]]:
            table.note(f"{name}: {len(more):,} more were not read in full: {listing(more, 100)}")

    table = Table.from_rows(name, [FILE, TEXT], rows)
    table.notes, table.unread = notes, unread
    return table


def count_unreadable(table: Table) -> int:
    return sum(Status.of(status) is Status.UNREADABLE for status in (table.unread or {}).values())


def nothing_read(cause: Note, files: int) -> InputError:
    parts = cause.parts if isinstance(cause, Message) else (cause,)
    if files == 1:
        return InputError(*parts)
    return InputError(f"None of the {files:,} documents can be read. ", *parts)
