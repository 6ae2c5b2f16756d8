"""Reading text files: line by line, as JSON Lines, or as documents."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from axiolens.errors import InputError
from axiolens.tables.table import MAX_CELL_CHARACTERS, Row, Table, column_types

MAX_LINE_CHARACTERS = 3 * MAX_CELL_CHARACTERS
DOCUMENT_SUFFIXES = (".txt", ".md")


def read_lines(path: Path, name: str, encoding: str | None) -> Iterator[str]:
    """A file's lines with their own line ends."""
    advice = "Name its encoding with --encoding, such as cp1252 or utf-16, or save it as UTF-8."
    not_text = f"{name} is not {encoding or 'UTF-8'} text. {advice}"
    try:
        with path.open(encoding=encoding or "utf-8", newline="") as file:
            line = file.readline(MAX_LINE_CHARACTERS).removeprefix("\ufeff")
            if "\0" in line:
                raise InputError(not_text)
            while line:
                if len(line) >= MAX_LINE_CHARACTERS - 1:
                    limit = f"the limit of {MAX_LINE_CHARACTERS:,} characters"
                    raise InputError(f"{name} has a line longer than {limit}. Split it.")
                yield line
                line = file.readline(MAX_LINE_CHARACTERS)
    except UnicodeError as error:
        raise InputError(not_text) from error
    except LookupError as error:
        raise InputError(f"There is no encoding {encoding!r}. {advice}") from error


def read_json_lines(path: Path, name: str, encoding: str | None) -> Table:
    """One object a line. A first pass finds the keys, since any line may bring a new one."""
    seen: dict[str, set[type]] = {}
    for record in _objects(path, name, encoding):
        for key, cell in record.items():
            beyond_int64 = type(cell) is int and cell.bit_length() > 63
            seen.setdefault(key, set()).add(str if beyond_int64 else type(cell))
    if not seen:
        raise InputError(f'{name} is empty. Each line needs an object such as {{"text": "…"}}.')
    columns = list(seen)
    rows = ([record.get(key) for key in columns] for record in _objects(path, name, encoding))
    return Table(name, columns, rows, types=column_types(columns, seen.values()))


def _objects(path: Path, name: str, encoding: str | None) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(read_lines(path, name, encoding), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large or too deeply nested")
            raise InputError(
                f"{name}, line {number}: not valid JSON ({cause}). Each line needs one object."
            ) from error
        if not isinstance(record, dict):
            raise InputError(f'{name}, line {number}: not an object such as {{"text": "…"}}.')
        yield record


def read_text_per_line(path: Path, name: str, encoding: str | None) -> Table:
    lines = read_lines(path, name, encoding)
    return Table(name, ["text"], ([line.rstrip("\r\n")] for line in lines))


def read_documents(path: Path, name: str, encoding: str | None) -> Table:
    """A text file as one row, or a folder as a row for each text file in and below it."""
    if not path.is_dir():
        return Table(name, ["file", "text"], _documents([path], path.parent, encoding))
    visible = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    )
    files = [file for file in visible if file.suffix.lower() in DOCUMENT_SUFFIXES]
    if not files:
        raise InputError(f"The folder {name} holds no .txt or .md file. Name tables one by one.")
    others = len(visible) - len(files)
    notes = [f"{name}: left out {others} file(s) that are not .txt or .md"] if others else []
    return Table(name, ["file", "text"], _documents(files, path, encoding), notes=notes)


def _documents(files: list[Path], root: Path, encoding: str | None) -> Iterator[Row]:
    for file in files:
        lines, size = [], 0
        for line in read_lines(file, str(file), encoding):
            lines.append(line)
            if (size := size + len(line)) > MAX_CELL_CHARACTERS:
                limit = f"the limit of {MAX_CELL_CHARACTERS:,} characters for one text"
                advice = "Split it, or use --input-format lines."
                raise InputError(f"{file} is longer than {limit}. {advice}")
        yield [file.relative_to(root).as_posix(), "".join(lines)]
