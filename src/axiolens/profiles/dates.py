"""From a column of dates or years, as people spell them, to periods."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime

from dateutil import parser

from axiolens.errors import InputError
from axiolens.profiles.question import DateOrder, Period

_YEAR = re.compile(r"(\d{4})(?:\.0)?")
_EPOCH = re.compile(r"(\d{9,10})(?:\d{3})?(?:\.\d+)?")  # seconds or milliseconds since 1970
_NUMERIC = re.compile(r"(?:[A-Za-z]+\.?,? )?(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)")
_QUARTER = re.compile(
    r"(?P<y>\d{4})[ -]?Q(?P<q>[1-4])|Q(?P<q2>[1-4])[ /-]?(?P<y2>\d{4})", re.IGNORECASE
)
_TIME = re.compile(
    r"[T ,]+(at )?\d{1,2}:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?"
    r"( ?(?-i:Z|[A-Z]{3,4})\b)?( ?[+-]\d{1,2}(:?\d\d)?)?( \(.*\))?",  # the zone
    re.IGNORECASE,
)
_LONGEST = 60


def without_time(cell: str) -> str:
    """Far fewer spellings are then left to parse."""
    return _TIME.sub("", cell) if ":" in cell else cell


def periods_of(
    cells: Sequence[str], column: str, period: Period | None, order: DateOrder | None
) -> list[tuple[date, str] | None]:
    """Each cell's period, as its first day and its name. A blank cell has none."""
    order = _order_of(cells, column, order)
    days = [_parse(cell, column, order) if cell else None for cell in cells]
    if not (known := [day for day in days if day]):
        raise InputError(f"The column {column!r} holds no dates.")
    period = period or _fitting_period(known)
    return [_period(day, period) if day else None for day in days]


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
                f"The column {column!r} holds dates that cannot be in the order {given}."
            )
        return given
    unclear = [match[0] for match in found if match[2] != "." and int(match[1]) != int(match[3])]
    if unclear and not (day_first or month_first):
        raise InputError(
            f"In the column {column!r}, {unclear[0]!r} may have the day or the month first. "
            "Say which with --date-order dmy or --date-order mdy."
        )
    return "mdy" if month_first else "dmy"


def _parse(cell: str, column: str, order: DateOrder) -> date:
    try:
        if year := _YEAR.fullmatch(cell):
            return date(int(year[1]), 1, 1)
        if epoch := _EPOCH.fullmatch(cell):
            return datetime.fromtimestamp(int(epoch[1]), UTC).date()
        if part := _QUARTER.fullmatch(cell):
            return date(int(part["y"] or part["y2"]), 3 * int(part["q"] or part["q2"]) - 2, 1)
        day_first = order == "dmy" and bool(_NUMERIC.fullmatch(cell))
        # A cell that names no year takes the default's, which gives it away.
        default = datetime(4, 1, 1)
        day = parser.parse(cell[:_LONGEST], default=default, dayfirst=day_first, ignoretz=True)
        if day.year > date.today().year and str(day.year) not in cell:
            day = day.replace(year=day.year - 100)  # no text was written in the future
        if day.year > 999:
            return date(day.year, day.month, day.day)
    except (ValueError, OverflowError):
        pass
    raise InputError(
        f"The column {column!r} holds {cell[:40]!r}, which is not a date or a year. "
        "Spell it like 2021-03-31, or compare such groups with --by."
    )


def _fitting_period(days: list[date]) -> Period:
    span = (max(days) - min(days)).days
    if span > 4 * 365 or all((day.month, day.day) == (1, 1) for day in days):
        return "year"
    if all(day.day == 1 and day.month % 3 == 1 for day in days):
        return "quarter"
    return "month" if span > 90 or all(day.day == 1 for day in days) else "day"


def _period(day: date, period: Period) -> tuple[date, str]:
    quarter = (day.month + 2) // 3
    return {
        "year": (date(day.year, 1, 1), str(day.year)),
        "quarter": (date(day.year, 3 * quarter - 2, 1), f"{day.year}-Q{quarter}"),
        "month": (day.replace(day=1), day.isoformat()[:7]),
        "day": (day, day.isoformat()),
    }[period]
