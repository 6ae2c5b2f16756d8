"""Files that are one text each, alone or in a folder.

A new format is a name in `formats.DOCUMENTS` and a function in `READERS`.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

from axiolens.errors import InputError, Note, listing
from axiolens.sources.cells import Row
from axiolens.sources.formats import DOCUMENTS, TABLES, format_of
from axiolens.sources.options import ReadOptions
from axiolens.sources.table import Table
from axiolens.sources.text import read_text

Reader = Callable[[Path, str, ReadOptions], str]
"""From a file, what messages call it and the user's options to its text."""

READERS: dict[str, Reader] = {
    "txt": lambda path, name, options: read_text(path, name, options.encoding),
}
_COLUMNS = ["file", "text"]
_ABOUT_THE_FOLDER = ("readme", "license", "licence", "codebook", "changelog", "citation", "notes")


def read_document(path: Path, name: str, options: ReadOptions, kind: str) -> Table:
    return Table.from_rows(name, _COLUMNS, [[path.name, READERS[kind](path, name, options)]])


def read_folder(folder: Path, name: str, options: ReadOptions) -> Table:
    """A row for each document in and below a folder."""
    visible = _visible_files(folder)
    files = [file for file in visible if format_of(file) in DOCUMENTS]
    if not files:
        endings = listing(f".{kind}" for kind in DOCUMENTS)
        raise InputError(f"The folder {name} holds no table and no document ({endings}).")

    def rows() -> Iterator[Row]:
        for file in files:
            text = READERS[format_of(file)](file, str(file), options)
            yield [file.relative_to(folder).as_posix(), text]

    table = Table.from_rows(name, _COLUMNS, rows)
    if others := [file.name for file in visible if format_of(file) not in DOCUMENTS]:
        table.note(f"{name}: left out {len(others)} file(s): {listing(others, 5)}")
    return table


def expand(path: Path, is_table: Callable[[Path], bool]) -> tuple[list[Path], list[Note]]:
    """A folder of tables as its files, and notes. A folder of documents is itself one table.

    Args:
        path: A file, which stands for itself, or a folder.
        is_table: Tells whether a `.txt` file holds a table.
    """
    if not path.is_dir():
        return [path], []
    files = _visible_files(path)
    # Spark and its kin mark what is not data with a leading underscore.
    data = [file for file in files if all(part[0] != "_" for part in file.relative_to(path).parts)]
    data = [file for file in data if not _is_about_the_folder(file)] or data
    texts = [file for file in data if format_of(file) in DOCUMENTS]
    if all(format_of(file) == "txt" and is_table(file) for file in texts):
        tables = [file for file in data if format_of(file) in (*TABLES, "txt")]
    else:
        tables = [file for file in data if format_of(file) in TABLES]
        tables = tables if len(tables) > len(texts) else []
    if not tables:
        return [path], []
    others = sorted(file.name for file in set(files) - set(tables))
    return tables, [f"{path}: read its tables, and left out {listing(others, 5)}"] if others else []


def _is_about_the_folder(file: Path) -> bool:
    name = file.name.lower()
    return name.partition(".")[0] in _ABOUT_THE_FOLDER or name.endswith(".axiolens.json")


def _visible_files(folder: Path) -> list[Path]:
    """Without hidden files, and those by which Office locks an open one."""
    return sorted(
        file
        for file in folder.rglob("*")
        if file.is_file()
        and not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    )
