"""One way out for every kind of table."""

import csv
import io
import json
import math
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from axiolens.errors import InputError, listing
from axiolens.files import atomic
from axiolens.tables.reading import format_of
from axiolens.tables.scored import DECIMALS
from axiolens.tables.table import Score, Table, cell_text, distinct

TEXT_FORMATS = ("csv", "tsv", "jsonl")
FORMATS = (*TEXT_FORMATS, "xlsx", "parquet")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
# A spreadsheet that assumes another separator ignores our quotes, and starts a cell at these.
_OTHER_SEPARATORS = {",": ";|\t\r\n", "\t": ",;|\t\r\n"}
_FORMULA_AHEAD = r"""(?=['" ]*[=+\-@])"""
_INNER_FORMULAS = {
    own: re.compile(f"(?<=[{others}]){_FORMULA_AHEAD}") for own, others in _OTHER_SEPARATORS.items()
}
_INNER_GUARD = re.compile(f"(?<=[,;|\t\r\n])'{_FORMULA_AHEAD}")
_NUMBER = re.compile(r"\s*[+-]?(\d[\d.,]*|[.,]\d+)(e[+-]?\d+)?%?\s*", re.IGNORECASE)


def output_format(path: Path, allowed: tuple[str, ...] = FORMATS) -> str:
    """The format that an output's extension asks for. Call this before any long work."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write, such as out.{allowed[0]}.")
    if (kind := format_of(path)) not in allowed or path.suffix.lower() == ".xlsm":
        endings = listing(f".{name}" for name in allowed)
        raise InputError(
            f"Cannot tell which format to write {path} in. End it in one of {endings}."
        )
    return kind


def save_table(table: Table, path: Path) -> None:
    kind = output_format(path)
    with atomic(path) as draft:
        write_table(table, draft, kind)


def write_table(table: Table, path: Path | None, kind: str, *, for_people: bool = True) -> None:
    """Stream the rows to a file or, in a text format, to standard output.

    A CSV or TSV file for people starts with a byte-order mark, which tells Excel that it is UTF-8.
    """
    if kind in TEXT_FORMATS or path is None:
        with _opened(path) as file:
            if path and for_people and kind != "jsonl":
                file.write("\ufeff")
            if kind == "jsonl":
                _write_json_lines(table, file)
            else:
                _write_delimited(table, file, "," if kind == "csv" else "\t")
    elif kind == "xlsx":
        from axiolens.tables.excel import write_sheet

        write_sheet(table, path)
    else:
        from axiolens.tables.parquet import write_parquet

        write_parquet(table, path)


def guarded(text: str, separator: str = ",") -> str:
    """Put a `'`, which makes it text, before whatever a spreadsheet might run as a formula."""
    if _NUMBER.fullmatch(text):
        return text
    inside = _INNER_FORMULAS[separator].sub("'", text)
    return f"'{inside}" if _FORMULA.match(text) else inside


def unguarded(text: str) -> str:
    text = _INNER_GUARD.sub("", text)
    was_guarded = text[:1] == "'" and _FORMULA.match(text, 1) and not _NUMBER.fullmatch(text, 1)
    return text[1:] if was_guarded else text


@contextmanager
def _opened(path: Path | None) -> Iterator[TextIO]:
    options: dict[str, Any] = {"encoding": "utf-8", "errors": "backslashreplace", "newline": ""}
    if path is not None:
        with path.open("w", **options) as file:
            yield file
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(**options)
    yield sys.stdout
    sys.stdout.flush()


def _write_delimited(table: Table, file: TextIO, separator: str) -> None:
    def score(cell: float | None) -> str:
        return "" if cell is None else f"{cell:.{DECIMALS}f}"

    def text(cell: Any) -> str:
        return guarded(cell_text(cell), separator)

    class Lines:
        """csv quotes a cell for a lone carriage return only if its own line end has one."""

        def write(self, line: str) -> None:
            file.write(line[:-2] + "\n")

    spellers = [score if table.types.get(name) is Score else text for name in table.columns]
    writer = csv.writer(Lines(), delimiter=separator)
    writer.writerow(map(text, table.columns))
    for row in table.rows:
        writer.writerow([spell(cell) for spell, cell in zip(spellers, row, strict=True)])


def _write_json_lines(table: Table, file: TextIO) -> None:
    keys = distinct(table.columns)
    for row in table.rows:
        record = dict(zip(keys, map(_json_cell, row), strict=True))
        file.write(json.dumps(record, ensure_ascii=False, default=cell_text) + "\n")


def _json_cell(cell: Any) -> Any:
    """JSON has no NaN and no infinity."""
    return cell_text(cell) or None if isinstance(cell, float) and not math.isfinite(cell) else cell
