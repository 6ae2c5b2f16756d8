"""One way in for every kind of file."""

from collections.abc import Sequence
from pathlib import Path

from axiolens.errors import InputError, Message, Note, Setting
from axiolens.sources.delimited import holds_a_table, read_delimited
from axiolens.sources.documents.extracts import Extracts
from axiolens.sources.documents.folders import expand
from axiolens.sources.documents.rows import read_documents
from axiolens.sources.formats import (
    DOCUMENTS,
    OTHER_DOCUMENTS,
    READABLE,
    WORKBOOKS,
    binary_kind,
    format_of,
)
from axiolens.sources.json_files import read_json
from axiolens.sources.nested import with_fields
from axiolens.sources.options import ReadOptions
from axiolens.sources.table import Table
from axiolens.sources.text import read_lines

__all__ = ["WITH_HEADERS", "ReadOptions", "files_of", "read_table"]

WITH_HEADERS = ("csv", "tsv", *WORKBOOKS)


def read_table(
    path: Path,
    options: ReadOptions | None = None,
    *,
    expected: Sequence[str] = (),
    name: str | None = None,
    extracts: Extracts | None = None,
    alone: bool = True,
) -> Table:
    """Open a file, or a folder of documents.

    Args:
        path: The file or folder.
        options: What the user said about it.
        expected: Columns that will be asked for. They help to find the header, and one with dots
            in its name is drawn out of a nested field.
        name: What messages call the file, if not its path.
        extracts: Keeps the text of documents for a caller that will open them again.
        alone: False if there are other inputs, among which an unreadable document gets a row.
    """
    options, name = options or ReadOptions(), name or str(path)
    if not path.exists():
        raise InputError(f"There is no file {name}. Check the name and the folder.")
    kind = "folder" if path.is_dir() else options.format or format_of(path)
    if kind not in (*READABLE, *OTHER_DOCUMENTS, "folder"):
        raise _unknown_format(path, name, options)
    unsaid_text = kind == "txt" and not options.format
    if unsaid_text and (options.header_rows is not None or _is_table(path, options, expected)):
        kind = "tsv"
    if options.sheet and kind not in WORKBOOKS:
        raise InputError(
            f"{name} is not a workbook, so it has no sheets. Drop ", Setting("sheet"), "."
        )
    if options.header_rows is not None and kind not in WITH_HEADERS:
        raise InputError(f"{name} has no header rows. Drop ", Setting("header_rows"), ".")
    if kind in (*DOCUMENTS, *OTHER_DOCUMENTS, "folder"):
        return read_documents(path, name, options, extracts or Extracts(), alone=alone)
    table = _read(path, name, kind, options, expected)
    if unsaid_text and kind == "tsv":
        table.note(
            Message(
                f"{name}: read as a table. ", Setting("input_format", "txt"), " makes it one text."
            )
        )
    return with_fields(table, expected)


def files_of(path: Path, options: ReadOptions) -> tuple[list[Path], list[Note]]:
    """What to open for a path: the tables in a folder of tables, or else the path itself."""
    return expand(path, lambda file: not options.format and _is_table(file, options, ()))


def _is_table(path: Path, options: ReadOptions, expected: Sequence[str]) -> bool:
    if ".md" in path.suffixes:
        return False
    try:
        return holds_a_table(path, str(path), options, expected)
    except InputError:  # reading it as a document tells the cause
        return False


def _read(path: Path, name: str, kind: str, options: ReadOptions, expected: Sequence[str]) -> Table:
    if kind in ("csv", "tsv"):
        return read_delimited(path, name, options, expected, "," if kind == "csv" else "\t")
    if kind in ("jsonl", "json"):
        return read_json(path, name, options.encoding, by_line=kind == "jsonl")
    if kind in WORKBOOKS:
        from axiolens.sources.workbooks import read_workbook

        return read_workbook(path, name, options, expected)
    if kind == "parquet":
        from axiolens.sources.parquet import read_parquet

        return read_parquet(path, name)
    if kind in ("sav", "dta"):
        from axiolens.sources.spss_stata import read_variables

        return read_variables(path, name, kind, options.encoding)
    return Table.from_rows(
        name,
        ["text"],
        lambda: ([line.rstrip("\r\n")] for line in read_lines(path, name, options.encoding)),
    )


def _unknown_format(path: Path, name: str, options: ReadOptions) -> InputError:
    if options.format:
        problem = f"There is no format {options.format!r}."
    elif kind := format_of(path):
        problem = f"{name} is a .{kind} file, which axiolens cannot read."
    else:
        problem = f"{name} has no extension to tell its format by."
    with path.open("rb") as file:
        if found := binary_kind(file.read(32)):
            problem += f" It begins like {found}."
    advice = f"{problem} Save it as one of {', '.join(READABLE)}, or say which it is with "
    return InputError(advice, Setting("input_format"), ".")
