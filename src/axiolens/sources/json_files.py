"""Reading JSON Lines, and JSON files that hold an array."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from axiolens.errors import InputError
from axiolens.sources.arrays import CellTypes
from axiolens.sources.cells import encodable
from axiolens.sources.table import Table, check_width
from axiolens.sources.text import read_lines, read_pieces

MAX_JSON_CHARACTERS = 500_000_000
_EXAMPLE = '{"text": "…"}'

Record = dict[str, Any]


def read_json(path: Path, name: str, encoding: str | None, *, by_line: bool) -> Table:
    """Either kind of file, whichever the extension promised."""
    start = "".join(islice(read_pieces(path, name, encoding), 1)).lstrip()
    if not start.startswith("[") and (by_line or _begins_with_a_record(start)):
        return _table(name, lambda: _lines(path, name, encoding))
    records = _array(path, name, encoding)
    return _table(name, lambda: records)


def _table(name: str, records: Callable[[], Iterable[Record]]) -> Table:
    """A first pass finds the keys, since any record may bring a new one."""
    types: dict[str, CellTypes] = defaultdict(CellTypes)
    for record in records():
        for key, cell in record.items():
            types[key].add((cell,))
        check_width(name, len(types))
    if not types:
        raise InputError(f"{name} is empty. Each row needs an object such as {_EXAMPLE}.")
    schema = pa.schema(found.field(encodable(key)) for key, found in types.items())
    return Table.from_rows(name, schema, lambda: (list(map(r.get, types)) for r in records()))


def _begins_with_a_record(start: str) -> bool:
    first, _, rest = start.partition("\n")
    return first.rstrip().endswith("}") and rest.lstrip().startswith("{")


def _lines(path: Path, name: str, encoding: str | None) -> Iterator[Record]:
    for number, line in enumerate(read_lines(path, name, encoding), 1):
        if line.strip():
            record = _parse(line, name, number)
            if not isinstance(record, dict):
                raise InputError(f"{name}, line {number}: not an object such as {_EXAMPLE}.")
            yield record


def _array(path: Path, name: str, encoding: str | None) -> list[Record]:
    pieces, size = [], 0
    for piece in read_pieces(path, name, encoding):
        pieces.append(piece)
        if (size := size + len(piece)) > MAX_JSON_CHARACTERS:
            raise InputError(
                f"{name} is longer than the limit of {MAX_JSON_CHARACTERS:,} characters for one "
                "JSON value. Save it as JSON Lines, which can have any size."
            )
    content = _parse("".join(pieces), name) if size else []
    if isinstance(content, dict):  # an API's answer, such as {"data": [...], "next": null}
        lists = [v for v in content.values() if isinstance(v, list) and v]
        lists = [v for v in lists if isinstance(v[0], dict)] or lists
        content = lists[0] if len(lists) == 1 and "text" not in content else [content]
        if len(content) == 1 and _holds_only_tables(content[0]):
            content = None
    if isinstance(content, list) and all(isinstance(item, str | None) for item in content):
        return [{"text": item} for item in content]
    if not isinstance(content, list) or not all(isinstance(item, dict) for item in content):
        raise InputError(
            f"{name} needs one array with an object for each row: [{_EXAMPLE}]. "
            'In pandas, save it with orient="records".'
        )
    return content


def _holds_only_tables(record: Any) -> bool:
    """As where each key is a column, or a table of its own."""
    return isinstance(record, dict) and all(isinstance(v, list | dict) for v in record.values())


def _parse(text: str, name: str, line: int | None = None) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too large or too deeply nested")
        advice = " Each line needs one object." if line else ""
        line = line or getattr(error, "lineno", 1)
        raise InputError(f"{name}, line {line}: not valid JSON ({cause}).{advice}") from error
