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

import pyarrow as pa

from axiolens.files import atomic, scratch_folder
from axiolens.sources.arrays import DECIMALS, cells_of, metadata, texts_of
from axiolens.sources.cells import cell_text, distinct
from axiolens.sources.formats import output_format
from axiolens.sources.table import Table

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
# A spreadsheet that assumes another separator ignores our quotes, and starts a cell at these.
_OTHER_SEPARATORS = {",": ";|\t\r\n", "\t": ",;|\t\r\n"}
_FORMULA_AHEAD = r"""(?=['" ]*[=+\-@])"""
_INNER_FORMULAS = {
    own: re.compile(f"(?<=[{others}]){_FORMULA_AHEAD}") for own, others in _OTHER_SEPARATORS.items()
}
_INNER_GUARD = re.compile(f"(?<=[,;|\t\r\n])'{_FORMULA_AHEAD}")
_NUMBER = re.compile(r"\s*[+-]?(\d[\d.,]*|[.,]\d+)(e[+-]?\d+)?%?\s*", re.IGNORECASE)


def save_table(table: Table, path: Path) -> None:
    """Write a table, whole or not at all, in the format of its path's extension."""
    kind = output_format(path)
    with atomic(path) as draft:
        write_table(table, draft, kind)


def write_table(table: Table, path: Path | None, kind: str, *, for_people: bool = True) -> None:
    """Stream the batches to a file.

    Args:
        table: What to write.
        path: None is standard output, for a text format.
        kind: One of `formats.WRITABLE`.
        for_people: Start CSV and TSV with the byte-order mark that tells Excel they are UTF-8.
    """
    if kind in ("csv", "tsv", "jsonl") or path is None:
        with _opened(path) as file:
            if path and for_people and kind != "jsonl":
                file.write("\ufeff")
            if kind == "jsonl":
                _write_json_lines(table, file)
            else:
                _write_delimited(table, file, "," if kind == "csv" else "\t")
    elif kind == "xlsx":
        from axiolens.sources.sheet_writing import write_sheet

        with scratch_folder() as scratch:
            write_sheet(table, path, scratch)
    elif kind == "parquet":
        from axiolens.sources.parquet import write_parquet

        write_parquet(table, path)
    else:
        from axiolens.sources.spss_stata_writing import write_variables

        write_variables(table, path, kind)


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
    options: dict[str, Any] = {"encoding": "utf-8", "newline": ""}
    if path is not None:
        with path.open("w", **options) as file:
            yield file
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(**options)
    yield sys.stdout
    sys.stdout.flush()


def _write_delimited(table: Table, file: TextIO, separator: str) -> None:
    def spelt(field: pa.Field, column: pa.Array) -> list[str]:
        if decimals := metadata(field, DECIMALS):
            form = f".{decimals}f"
            return ["" if cell is None else format(cell, form) for cell in column.to_pylist()]
        texts = texts_of(column)
        if pa.types.is_integer(column.type):
            return texts
        return list(map({text: guarded(text, separator) for text in set(texts)}.__getitem__, texts))

    class Lines:
        """csv quotes a cell for a lone carriage return only if its own line end has one."""

        def write(self, line: str) -> None:
            file.write(line[:-2] + "\n")

    writer = csv.writer(Lines(), delimiter=separator)
    writer.writerow(guarded(name, separator) for name in table.columns)
    for batch in table.batches:
        writer.writerows(zip(*map(spelt, table.schema, batch.columns), strict=True))


def _write_json_lines(table: Table, file: TextIO) -> None:
    keys = distinct(table.columns)
    for batch in table.batches:
        for row in zip(*map(cells_of, table.schema, batch.columns), strict=True):
            record = dict(zip(keys, map(_json_cell, row), strict=True))
            file.write(json.dumps(record, ensure_ascii=False, default=cell_text) + "\n")


def _json_cell(cell: Any) -> Any:
    """JSON has no NaN and no infinity."""
    return cell_text(cell) or None if isinstance(cell, float) and not math.isfinite(cell) else cell
