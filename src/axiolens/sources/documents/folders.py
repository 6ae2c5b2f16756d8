"""What a folder holds: tables or documents, and what is left out."""

import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from axiolens.errors import InputError, Note, listing
from axiolens.files import is_clutter
from axiolens.sources.formats import DOCUMENTS, OTHER_DOCUMENTS, TABLES, format_of

_NEVER_DATA = ("readme", "license", "licence", "codebook")
_ABOUT_THE_FOLDER = (*_NEVER_DATA, "changelog", "citation", "notes")


def documents_in(
    folder: Path, name: str, metadata: str | None = None
) -> tuple[list[Path], list[Note]]:
    """The files in and below a folder that get a row, and a note on the others."""
    visible, closed = _contents(folder)
    if metadata:
        table = Path(metadata).resolve()
        visible = [file for file in visible if file.name != table.name or file.resolve() != table]
    # A browser saves a page's frames and advertisements in a folder beside it.
    assets = {f.with_name(f"{f.stem}_files") for f in visible if format_of(f) == "html"}
    files = [
        file
        for file in visible
        if format_of(file) in (*DOCUMENTS, *OTHER_DOCUMENTS) and file.parent not in assets
    ]
    files = [file for file in files if not _is_never_data(file)] or files
    if not files:
        endings = listing(f".{kind}" for kind in DOCUMENTS)
        raise InputError(f"The folder {name} holds no table and no document ({endings}).")
    notes = _on_closed(name, folder, closed)
    if others := sorted(set(visible) - set(files)):
        kinds = Counter(file.suffix.lower() or "without an ending" for file in others)
        counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
        names = listing(file.relative_to(folder).as_posix() for file in others)
        notes.append(f"{name}: left out {len(others):,} file(s): {names}. In all: {counts}.")
    return files, notes


def expand(
    path: Path, name: str, is_table: Callable[[Path], bool]
) -> tuple[list[Path], list[Note]]:
    """A folder of tables as its files, and notes. A folder of documents is itself one table.

    Args:
        path: A file, which stands for itself, or a folder.
        name: What messages call it.
        is_table: Tells whether a `.txt` file holds a table.
    """
    if not path.is_dir():
        return [path], []
    files, closed = _contents(path)
    # Spark and its kin mark what is not data with a leading underscore.
    data = [file for file in files if all(part[0] != "_" for part in file.relative_to(path).parts)]
    data = [file for file in data if not _is_about_the_folder(file)] or data
    plain = [file for file in data if format_of(file) == "txt"]
    if all(map(is_table, plain)):
        tables, plain = [file for file in data if format_of(file) in (*TABLES, "txt")], []
    else:
        tables = [file for file in data if format_of(file) in TABLES]
    others = [f for f in data if format_of(f) in DOCUMENTS and format_of(f) != "txt"]
    # One table beside one PDF is most likely a survey with its questionnaire.
    if len(tables) <= len(plain) or len(tables) < len(plain) + len(others):
        return [path], []
    notes = _on_closed(name, path, closed)
    if left := sorted(file.name for file in set(files) - set(tables)):
        notes.append(f"{name}: read its tables, and left out {listing(left, 5)}")
    return tables, notes


def _is_never_data(file: Path) -> bool:
    """Nexis Uni puts a list of the articles beside them."""
    return file.stem.lower() in _NEVER_DATA or file.stem.endswith("_doclist")


def _is_about_the_folder(file: Path) -> bool:
    name = file.name.lower()
    return name.partition(".")[0] in _ABOUT_THE_FOLDER or name.endswith(".axiolens.json")


def _contents(folder: Path) -> tuple[list[Path], list[Path]]:
    """Its files; and closed folders, links to folders, and what is neither file nor folder."""
    files: list[Path] = []
    closed: list[Path] = []
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = filter(_is_visible, folders)
        closed += [Path(parent, name) for name in folders if Path(parent, name).is_symlink()]
        for entry in (Path(parent, name) for name in names if _is_visible(name)):
            (files if entry.is_file() else closed).append(entry)
    closed += [Path(error.filename) for error in errors]
    return sorted(files), sorted(closed)


def _is_visible(name: str) -> bool:
    """Not hidden, and not a file by which Office locks an open one."""
    return not name.startswith((".", "~$")) and not is_clutter(Path(name))


def _on_closed(name: str, folder: Path, closed: list[Path]) -> list[Note]:
    names = listing(entry.relative_to(folder).as_posix() for entry in closed)
    return [f"{name}: left out links and what cannot be opened: {names}"] if closed else []
