"""A table with a row for each document."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from axiolens.errors import InputError, Message, Note, listing
from axiolens.sources.cells import Row
from axiolens.sources.documents.document import Document
from axiolens.sources.documents.downloads import TEXT
from axiolens.sources.documents.extracts import Extracts
from axiolens.sources.documents.folders import documents_in
from axiolens.sources.formats import format_of
from axiolens.sources.options import ReadOptions
from axiolens.sources.table import Table
from axiolens.texts.status import Status

FILE = "file"
_MOST_NOTES = 20


def read_documents(
    path: Path, name: str, options: ReadOptions, extracts: Extracts, *, alone: bool
) -> Table:
    """A file, or the files in and below a folder. A download gives a row for each of its texts.

    Args:
        path: The file or folder.
        name: What messages call it.
        options: What the user said about it.
        extracts: Keeps what was read for the next pass.
        alone: There is no other input, so it is an error if not one file can be read.
    """
    is_folder = path.is_dir()
    files, notes = documents_in(path, name, options.metadata) if is_folder else ([path], [])
    whole = options.format == "txt"

    def documents() -> Iterator[tuple[str, Document]]:
        for file in files:
            if is_folder:
                cell, kind = file.relative_to(path).as_posix(), format_of(file)
                called = str(Path(name, cell))
            else:
                cell, kind, called = file.name, options.format or format_of(file), name
            yield cell, extracts.get(file, called, kind, options.encoding_of(file), whole=whole)

    about: dict[str, None] = {}
    remarks: list[tuple[str, Note]] = []
    downloads: Counter[str] = Counter()
    unread, count = {}, 0
    for cell, document in documents():
        about |= {column: None for part in document.parts for column in part if column != TEXT}
        remarks += [(cell, note) for note in document.notes]
        if document.parts:
            downloads[document.download] += len(document.parts)
        if odd := sum(len(part) == 1 for part in document.parts):
            said = "have a layout that is not known, so their heads and feet are read as text."
            remarks.append((cell, f"{cell}: {odd:,} article(s) {said}"))
        count += len(document.parts) or 1
        if document.outcome:
            unread[count] = str(document.outcome)

    def rows() -> Iterator[Row]:
        for cell, document in documents():
            for part in document.parts or [{TEXT: document.text}]:
                yield [cell, *map(part.get, about), part[TEXT]]

    for download, texts in downloads.items():
        notes.append(f"{name}: gave a row to each of {texts:,} text(s) from {download}.")
    table = Table.from_rows(name, [FILE, *about, TEXT], rows)
    table.notes, table.unread = [*notes, *(note for _, note in remarks[:_MOST_NOTES])], unread
    if alone and count_unreadable(table) == len(files):
        raise nothing_read(remarks[0][1], len(files))
    if more := [cell for cell, _ in remarks[_MOST_NOTES:]]:
        table.note(f"{name}: {len(more):,} more files have such a note: {listing(more, 100)}")
    return table


def count_unreadable(table: Table) -> int:
    return sum(Status.of(status) is Status.UNREADABLE for status in (table.unread or {}).values())


def nothing_read(cause: Note, files: int) -> InputError:
    parts = cause.parts if isinstance(cause, Message) else (cause,)
    if files == 1:
        return InputError(*parts)
    return InputError(f"None of the {files:,} documents can be read. ", *parts)
