"""One way in for every kind of file: inspect it into a description, and open it by that."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from axiolens.errors import InputError, Message, Note, Setting
from axiolens.sources.delimited import describe_delimited, holds_a_table, read_delimited
from axiolens.sources.documents.downloads import PARLAMINT
from axiolens.sources.documents.extracts import Extracts
from axiolens.sources.documents.folders import expand
from axiolens.sources.documents.rows import read_documents
from axiolens.sources.formats import (
    DOCUMENTS,
    OTHER_DOCUMENTS,
    READABLE,
    STATISTICS,
    WORKBOOKS,
    format_of,
    unknown_format,
)
from axiolens.sources.json_files import describe_json, read_json
from axiolens.sources.nested import with_fields
from axiolens.sources.options import Description, ReadOptions
from axiolens.sources.table import Table
from axiolens.sources.text import read_lines

__all__ = ["WITH_HEADERS", "ReadOptions", "describe", "files_of", "open_table", "read_table"]

WITH_HEADERS = ("csv", "tsv", *WORKBOOKS)
_WHOLE_TEXTS = (*DOCUMENTS, *OTHER_DOCUMENTS, "folder")


def read_table(
    path: Path,
    options: ReadOptions | None = None,
    *,
    expected: Sequence[str] = (),
    name: str | None = None,
) -> Table:
    """Inspect and open a file, or a folder of documents.

    Args:
        path: The file or folder.
        options: What the user said about it.
        expected: Columns that will be asked for. They help to find the header, and one with dots
            in its name is drawn out of a nested field.
        name: What messages call the file, if not its path.
    """
    name = name or str(path)
    description, notes = describe(path, name, options or ReadOptions(), expected)
    table = open_table(path, name, description)
    table.notes[:0] = notes
    return with_fields(table, expected)


def describe(
    path: Path, name: str, options: ReadOptions, expected: Sequence[str] = ()
) -> tuple[Description, list[Note]]:
    """Settle how a file is read, with notes on what was decided. A description stays as it is."""
    if not path.exists():
        raise InputError(f"There is no file {name}. Check the name and the folder.")
    if isinstance(options, Description):
        return options, []
    if path.is_dir():
        given = options.describing("folder")
    else:
        own = replace(options, encoding=options.encoding_of(path), encodings=())
        given = own.describing(options.format or format_of(path))
    if given.kind not in (*READABLE, *_WHOLE_TEXTS) or given.kind == "zip":
        raise unknown_format(path, name, options.format)
    notes: list[Note] = []
    has_header = (given.header_rows, given.skip_rows) != (None, None)
    if (
        given.kind == "txt"
        and not given.format
        and (has_header or _is_table(path, given, expected))
    ):
        given = replace(given, kind="tsv")
        as_text = Setting("input_format", "txt")
        notes.append(Message(f"{name}: read as a table. ", as_text, " makes it one text."))
    if given.sheet and given.kind not in (*WORKBOOKS, "json", "jsonl"):
        raise InputError(
            f"{name} is not a workbook, so it has no sheets. Drop ", Setting("sheet"), "."
        )
    if has_header and given.kind not in WITH_HEADERS:
        setting = Setting("skip_rows" if given.header_rows is None else "header_rows")
        raise InputError(f"{name} has no header rows. Drop ", setting, ".")
    more: list[Note] = []
    if given.kind in ("csv", "tsv"):
        given, more = describe_delimited(path, name, given, expected)
    elif given.kind in ("jsonl", "json"):
        given, more = describe_json(path, name, given)
    elif given.kind in WORKBOOKS:
        from axiolens.sources.workbooks import describe_workbook

        given, more = describe_workbook(path, name, given, expected)
    return given, notes + more


def open_table(
    path: Path,
    name: str,
    description: Description,
    extracts: Extracts | None = None,
    *,
    alone: bool = True,
) -> Table:
    """Read a file as its description says.

    Args:
        path: The file or folder.
        name: What messages call it.
        description: From `describe`.
        extracts: Keeps the text of documents for a caller that will open them again.
        alone: False if there are other inputs, among which an unreadable document gets a row.
    """
    kind = description.kind
    if kind in _WHOLE_TEXTS:
        return read_documents(path, name, description, extracts or Extracts(), alone=alone)
    if kind in ("csv", "tsv"):
        return read_delimited(path, name, description)
    if kind in ("jsonl", "json"):
        return read_json(path, name, description)
    if kind in WORKBOOKS:
        from axiolens.sources.workbooks import read_workbook

        return read_workbook(path, name, description)
    if kind == "parquet":
        from axiolens.sources.parquet import read_parquet

        return read_parquet(path, name)
    if kind in STATISTICS:
        from axiolens.sources.spss_stata import read_variables

        return read_variables(path, name, kind, description.encoding)
    return Table.from_rows(
        name,
        ["text"],
        lambda: ([line.rstrip("\r\n")] for line in read_lines(path, name, description.encoding)),
    )


def files_of(
    path: Path, options: ReadOptions, name: str | None = None
) -> tuple[list[Path], list[Note]]:
    """What to open for a path: the tables in a folder of tables, or else the path itself."""

    def is_table(file: Path) -> bool:
        own = replace(options.describing("txt"), encoding=options.encoding_of(file))
        return not options.format and _is_table(file, own, ())

    return expand(path, name or str(path), is_table)


def _is_table(path: Path, given: Description, expected: Sequence[str]) -> bool:
    if ".md" in path.suffixes:
        return False
    try:
        if PARLAMINT.match(next(read_lines(path, str(path), given.encoding), "")):
            return False
        return holds_a_table(path, str(path), given, expected)
    except InputError:  # reading it as a document tells the cause
        return False
