"""Dates as people spell them. A spelling that is not known here is refused, never guessed at."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from axiolens.errors import InputError, Setting

DateOrder = Literal["dmy", "mdy"]

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +", re.IGNORECASE)
_TIME = re.compile(
    r"([T ,_]+|(?<=[a-z]\d{4}):)(at )?\d{1,2}:\d\d(:\d\d([.,]\d+)?)?(\s?[ap]\.?m\b\.?)?"
    r"( ?(?-i:Z|[A-Z]{3,4})\b)?( ?[+-]\d{1,2}(:?\d\d)?)?( \(.*\))?",  # the zone
    re.IGNORECASE,
)
_NUMERIC = re.compile(r"(\d{1,2})([./ -]) ?(\d{1,2})\2 ?(\d{4}|\d\d)")
_EPOCH = re.compile(r"(\d{9}|1\d{9})(?:\d{3}){0,3}(?:\.\d+)?")  # seconds since 1970, or finer
_SERIAL = re.compile(r"([34]\d{4})(?:\.\d+)?")  # a spreadsheet's count of days: 1982 to 2036
_DAY, _NAME = r"(?P<d>\d{1,2})(?:st|nd|rd|th)?", r"(?P<name>[a-z]{3,9})"
_YEAR = r"(?P<y>1\d{3}|20\d\d)"
_RECENT_YEAR = r"(?P<y>(?:1[89]|20)\d\d)"  # so that 110503 is not a month of the year 1105
_CLOCK = r"(?:T?(?:[01]\d|2[0-3])(?:[0-5]\d){1,2}Z?)?"
_SPELLINGS = [
    re.compile(spelling, re.IGNORECASE)
    for spelling in (
        _YEAR,
        rf"{_RECENT_YEAR}(?P<m>\d\d)",  # 201105
        rf"{_RECENT_YEAR}(?P<m>\d\d)(?P<d>\d\d){_CLOCK}",  # 20210304, 202103041230
        rf"{_YEAR}[./ -] ?(?P<m>\d{{1,2}})[./ -] ?{_DAY}\.?",  # 2021-03-04
        rf"{_YEAR}(?:[/ -]|-?m|\.(?=\d\d))(?P<m>\d{{1,2}})",  # 2021-03, 2021m3
        rf"(?P<m>\d{{1,2}})[./ -]{_YEAR}",  # 03/2021
        rf"{_YEAR}[ /-]?Q(?P<q>[1-4])",
        rf"Q(?P<q>[1-4])[ /-]?{_YEAR}",
        rf"(?P<q>[1-4]) Q {_YEAR}",  # as SPSS saves it
        rf"{_YEAR}[ -]?H(?P<h>[12])",
        rf"{_YEAR}(?-i:w)(?P<week>\d\d?)",  # the weeks of Stata and SPSS start on 1 January
        rf"(?P<week>\d\d?) WK {_YEAR}",
        rf"{_YEAR}-?W(?P<w>\d\d)",
        rf"{_YEAR}年(?P<m>\d{{1,2}})月(?:{_DAY}日)?",
        rf"{_DAY}(?: of)?[./ -]*{_NAME}[.,/ -]*(?P<y>\d{{4}}|\d\d)",  # 4 March 2021, 04mar2021
        rf"{_NAME}[./ -]*{_DAY}[,/ -]+(?P<y>\d{{4}}|\d\d)",  # March 4, 2021
        rf"{_NAME}[.,/ -]*{_YEAR}",
        rf"{_YEAR}[./ -]*{_NAME}(?:[./ -]*{_DAY})?",
    )
]
_LONGEST = 120


def without_time(cell: str) -> str:
    """Far fewer spellings are then left to read."""
    return _TIME.sub("", cell) if ":" in cell else cell


def read_dates(
    cells: Sequence[str], column: str, order: DateOrder | None = None
) -> list[date | None]:
    """Each cell's day, or the first day of its year, quarter or month. A blank cell has none.

    Args:
        cells: The cells of one column, with any missing markers made blank.
        column: What messages call it.
        order: Whether day or month comes first in 01/02/2024, where the column does not show it.
    """
    spellings = {cell: _bare(cell) for cell in cells}
    order = _order_of(list(spellings.values()), column, order)
    days = {}
    for cell, bare in spellings.items():
        try:
            days[cell] = _parse(bare, order) if cell.strip() else None
        except (ValueError, OverflowError) as error:
            raise InputError(
                f"The column {column!r} holds {cell[:40]!r}, which is not a date or a year. "
                "Spell it like 2021-03-31, or compare such groups with ",
                Setting("by"),
                ".",
            ) from error
    return [days[cell] for cell in cells]


def _bare(cell: str) -> str:
    cell = " ".join(without_time(cell[:_LONGEST]).split())
    return re.sub(r"^(\d+)\.0+$", r"\1", _WEEKDAY.sub("", cell))


def _order_of(cells: Sequence[str], column: str, given: DateOrder | None) -> DateOrder:
    found = [match for cell in cells if (match := _NUMERIC.fullmatch(cell))]
    day_first = any(int(match[1]) > 12 for match in found)
    month_first = any(int(match[3]) > 12 for match in found)
    if day_first and month_first:
        raise InputError(
            f"The column {column!r} mixes day-first and month-first dates. Use one order."
        )
    if given:
        if month_first if given == "dmy" else day_first:
            raise InputError(
                f"The column {column!r} holds dates that cannot be in the order {given}. Check ",
                Setting("date_order"),
                ".",
            )
        return given
    # 21-03-04 may begin with its year, so its large first number does not prove a day.
    doubtful = [match[0] for match in found if match[2] == "-" and len(match[4]) == 2]
    unclear = [match[0] for match in found if match[2] != "." and int(match[1]) != int(match[3])]
    if doubtful or (unclear and not (day_first or month_first)):
        raise InputError(
            f"In the column {column!r}, {(doubtful or unclear)[0]!r} may have the day or the "
            "month first. Spell it like 2021-03-31, or say which with ",
            Setting("date_order", "dmy"),
            " or ",
            Setting("date_order", "mdy"),
            ".",
        )
    return "mdy" if month_first else "dmy"


def _parse(cell: str, order: DateOrder) -> date:
    if numeric := _NUMERIC.fullmatch(cell):
        day, month = (numeric[1], numeric[3]) if order == "dmy" else (numeric[3], numeric[1])
        return date(_year(numeric[4]), int(month), int(day))
    # Twelve digits are 202103041230 or, in milliseconds, a day before September 2001.
    if (epoch := _EPOCH.fullmatch(cell)) and not (
        len(cell) == 12 and cell[:2] in ("18", "19", "20")
    ):
        return datetime.fromtimestamp(int(epoch[1]), UTC).date()
    if serial := _SERIAL.fullmatch(cell):
        return date(1899, 12, 30) + timedelta(int(serial[1]))
    match = next(filter(None, (spelling.fullmatch(cell) for spelling in _SPELLINGS)), None)
    if match is None:
        raise ValueError(cell)
    parts = {key: part for key, part in match.groupdict().items() if part}
    if "w" in parts:
        return date.fromisocalendar(int(parts["y"]), int(parts["w"]), 1)
    if "week" in parts:
        if not 1 <= int(parts["week"]) <= 53:
            raise ValueError(cell)
        return date(int(parts["y"]), 1, 1) + timedelta(weeks=int(parts["week"]) - 1)
    if "h" in parts:
        number = 6 * int(parts["h"]) - 5
    elif "name" in parts:
        (number,) = [n for n, m in enumerate(_MONTHS, 1) if m.startswith(parts["name"].lower())]
    else:
        number = 3 * int(parts["q"]) - 2 if "q" in parts else int(parts.get("m", 1))
    return date(_year(parts["y"]), number, int(parts.get("d", 1)))


def _year(digits: str) -> int:
    """Two digits are the latest such year that has begun, since no text comes from the future."""
    if len(digits) == 4:
        return int(digits)
    now = date.today().year
    return now - (now - int(digits)) % 100
