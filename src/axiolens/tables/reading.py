"""One way in for every kind of file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from axiolens.errors import InputError, suggestion
from axiolens.tables import text
from axiolens.tables.delimited import read_delimited
from axiolens.tables.table import Table

FORMATS = ("csv", "tsv", "jsonl", "xlsx", "parquet", "txt", "lines")
_OTHER_SUFFIXES = {"tab": "tsv", "ndjson": "jsonl", "pq": "parquet", "md": "txt", "xlsm": "xlsx"}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    sheet: str | None = None


def format_of(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    return _OTHER_SUFFIXES.get(suffix, suffix)


def read_table(
    path: Path,
    options: ReadOptions | None = None,
    *,
    expected: Sequence[str] = (),
    name: str | None = None,
) -> Table:
    """Open a file or a folder of texts. `expected` column names help to find the header."""
    options, name = options or ReadOptions(), name or str(path)
    if not path.exists():
        raise InputError(f"There is no file {name}. Check the name and the folder.")
    if options.sheet and (options.format or format_of(path)) != "xlsx":
        raise InputError(f"{name} is not an xlsx workbook, so it has no sheets. Drop --sheet.")
    match "txt" if path.is_dir() else options.format or format_of(path):
        case "csv" | "tsv" as kind:
            lines = text.read_lines(path, name, options.encoding)
            separator = "," if kind == "csv" else "\t"
            return read_delimited(name, lines, usual_separator=separator, expected=expected)
        case "jsonl":
            return text.read_json_lines(path, name, options.encoding)
        case "txt":
            return text.read_documents(path, name, options.encoding)
        case "lines":
            return text.read_text_per_line(path, name, options.encoding)
        case "xlsx":
            from axiolens.tables.excel import read_sheet

            return read_sheet(path, name, options.sheet, expected)
        case "parquet":
            from axiolens.tables.parquet import read_parquet

            return read_parquet(path, name)
        case unknown:
            raise InputError(
                f"Cannot read {name} as {unknown!r}. Convert it, or name its format with "
                f"--input-format. {suggestion(unknown, FORMATS)}"
            )
