"""Reading JSON Lines, and the list of records in a JSON file."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from axiolens.errors import InputError, Message, Note, Setting, listing, suggestion
from axiolens.sources.arrays import CellTypes
from axiolens.sources.cells import encodable
from axiolens.sources.limits import TooLargeError
from axiolens.sources.options import Description
from axiolens.sources.table import Table, check_width
from axiolens.sources.text import read_lines, read_pieces

MAX_JSON_CHARACTERS = 500_000_000
MAX_JSON_OBJECTS = 10_000_000
_EXAMPLE = '{"text": "…"}'
_DEEPEST = 6
_CLEAR_LEAD = 5  # how many times more prose than any other list the one with the rows has
_LONGEST_NAME, _SHORTEST_ARTICLE = 15, 200  # characters

Record = dict[str, Any]


def describe_json(path: Path, name: str, given: Description) -> tuple[Description, list[Note]]:
    """Either kind of file, whichever the extension promised. `sheet` is the list with the rows."""
    first, _, rest = next(read_pieces(path, name, given.encoding), "").lstrip().partition("\n")
    by_line = first.rstrip().endswith("}") and rest.lstrip().startswith("{")
    spread = first.rstrip() == "{"  # one object over many lines
    if not (first.startswith("[") or spread) and (given.kind == "jsonl" or by_line):
        return replace(given, kind="jsonl"), []
    found = replace(given, kind="json")
    content = _content(path, name, given.encoding) if given.sheet is None else None
    tops = [
        top
        for top in (content if isinstance(content, list) else [content])
        if isinstance(top, dict)
    ]
    if any("text" in top or (top is not content and _prose(top)) for top in tops):
        return found, []
    prose = Counter[str]()
    for key, record, _ in _listed(content):
        prose[key] += _prose(record)
    ranked = [key for key, size in prose.most_common() if size or isinstance(content, dict)]
    if not ranked or _prose(tops[0]) > max(_SHORTEST_ARTICLE, _CLEAR_LEAD * prose[ranked[0]]):
        return found, []
    # Whatever else an API or a chat's export holds, such as quoted posts, these are its rows.
    best = next((key for key in ("data", "messages") if prose.get(key)), None)
    rivals = [key for key in ranked if prose[key] * _CLEAR_LEAD >= prose[ranked[0]]]
    if best is None and len(rivals) > 1:
        advice = f": {listing(rivals, 25)}."
        raise InputError(f"{name} has several lists. Name one with ", Setting("sheet"), advice)
    ranked.remove(best := best or ranked[0])
    said = f"{name}: read the list {best!r}, and not {listing(ranked)}. "
    notes: list[Note] = [Message(said, Setting("sheet"), " names another.")] if ranked else []
    return replace(found, sheet=best), notes


def read_json(path: Path, name: str, description: Description) -> Table:
    wanted, encoding = description.sheet, description.encoding
    if description.kind == "jsonl" and wanted is None:
        return _table(name, lambda: _lines(path, name, encoding))
    by_line = description.kind == "jsonl"
    content = list(_lines(path, name, encoding)) if by_line else _content(path, name, encoding)
    if wanted is not None:
        lists = defaultdict(list)
        for key, record, above in _listed(content):
            lists[key].append(record | above)
        if wanted not in lists:
            raise InputError(
                f"{name} has no list {wanted!r}. {suggestion(wanted, filter(None, lists))}"
            )
        content = lists[wanted]
    elif isinstance(content, dict) and not all(map(_is_nested, content.values())):
        content = [content]
    if isinstance(content, list) and all(isinstance(item, str | None) for item in content):
        content = [{"text": item} for item in content]
    if not isinstance(content, list) or not all(isinstance(item, dict) for item in content):
        raise InputError(
            f"{name} needs one array with an object for each row: [{_EXAMPLE}]. "
            'In pandas, save it with orient="records".'
        )
    records = list(map(_with_plain_text, content))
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


def _lines(path: Path, name: str, encoding: str | None) -> Iterator[Record]:
    for number, line in enumerate(read_lines(path, name, encoding), 1):
        if line.strip():
            record = _parse(line, name, number)
            if not isinstance(record, dict):
                raise InputError(f"{name}, line {number}: not an object such as {_EXAMPLE}.")
            yield _with_plain_text(record)


def _content(path: Path, name: str, encoding: str | None) -> Any:
    pieces, size, objects = [], 0, 0
    for piece in read_pieces(path, name, encoding):
        pieces.append(piece)
        size, objects = size + len(piece), objects + piece.count("{") + piece.count("[")
        if size > MAX_JSON_CHARACTERS or objects > MAX_JSON_OBJECTS:
            raise TooLargeError(
                f"{name} is past the limit of {MAX_JSON_CHARACTERS:,} characters or "
                f"{MAX_JSON_OBJECTS:,} objects and lists for one JSON value. Save it as JSON "
                "Lines, which can have any size."
            )
    return _parse("".join(pieces), name) if size else []


def _listed(
    content: Any, key: str = "", above: Record | None = None
) -> Iterator[tuple[str, Record, Record]]:
    """Each object in a list, under the list's dotted name, with the plain fields of those above."""
    if isinstance(content, dict) and key.count(".") < _DEEPEST:
        lists = [inner for inner in content.values() if isinstance(inner, list) and inner]
        for name, inner in content.items():
            path = f"{key}.{name}" if key else name
            if not key and lists == [inner] and all(isinstance(item, str) for item in inner):
                yield from ((path, {"text": item}, {}) for item in inner)
            elif _is_nested(inner) and name not in ("text", "text_entities"):
                yield from _listed(inner, path, above)
    elif isinstance(content, list):
        for item in (item for item in content if isinstance(item, dict)):
            yield key, item, above or {}
            if any(map(_is_nested, item.values())):
                own = {f"{key or 'parent'}.{k}": v for k, v in item.items() if not _is_nested(v)}
                yield from _listed(item, key, (above or {}) | own)


def _prose(record: Record, depth: int = 0) -> int:
    """How many characters a record has in sentences of its own, and not in its lists."""
    size = 0
    for cell in _with_plain_text(record).values():
        if isinstance(cell, str) and len(cell) > _LONGEST_NAME:
            size += len(cell) if " " in cell or not cell.isascii() else 0
        elif isinstance(cell, dict) and depth < _DEEPEST:
            size += _prose(cell, depth + 1)
    return size


def _with_plain_text(record: Record) -> Record:
    """Telegram cuts a text that has a link or bold type into parts."""
    parts = record.get("text")
    if isinstance(parts, list) and (not parts or any(isinstance(part, dict) for part in parts)):
        words = [part.get("text") if isinstance(part, dict) else part for part in parts]
        if all(isinstance(word, str) for word in words):
            return record | {"text": "".join(map(str, words))}
    return record


def _is_nested(cell: Any) -> bool:
    return isinstance(cell, list | dict)


def _parse(text: str, name: str, line: int | None = None) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too large or too deeply nested")
        advice = " Each line needs one object." if line else ""
        line = line or getattr(error, "lineno", 1)
        raise InputError(f"{name}, line {line}: not valid JSON ({cause}).{advice}") from error
