"""Single cells and column names."""

import json
import re
from collections.abc import Sequence
from datetime import date, time, timedelta
from typing import Any

from axiolens.texts.missing import is_marker

MAX_CELL_CHARACTERS = 10_000_000
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")

Row = list[Any]


def cell_text(cell: Any) -> str:
    """A cell as a person would type it."""
    if isinstance(cell, str):
        return cell
    if cell is None or (isinstance(cell, float) and cell != cell):
        return ""
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    if isinstance(cell, bytes):  # some programs write Parquet text without saying that it is text
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, timedelta):  # 30:00:00, and not "1 day, 6:00:00"
        hours, rest = divmod(abs(cell), timedelta(hours=1))
        return f"{'-' * (cell.days < 0)}{hours:02}{str(rest)[1:]}"
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return str(cell)


def is_gap(text: str) -> bool:
    """Whether a cell is blank, or holds a mark for nothing such as `NA`."""
    return not text.strip() or is_marker(text)


def encodable(text: str) -> str:
    """Half of a cut emoji has no UTF-8 form. One character takes its place, so offsets hold."""
    return text if text.isascii() else _HALF_A_PAIR.sub("\ufffd", text)


def filled(row: Sequence[Any]) -> int:
    """How many of a row's cells hold something."""
    return sum(1 for cell in row if cell_text(cell).strip())


def distinct(names: Sequence[str]) -> list[str]:
    """Column names for formats in which a repeated one would hide its twin."""
    taken = set(names)
    result: dict[str, str] = {}
    copies: dict[str, int] = {}
    for name in names:
        free = name
        while free in result or (free != name and free in taken):
            copies[name] = copies.get(name, 1) + 1
            free = f"{name} ({copies[name]})"
        result[free] = name
    return list(result)
