"""The dates and times of SPSS, Stata and SAS, which are numbers with a display format."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

_SPSS_START, _START = datetime(1582, 10, 14), datetime(1960, 1, 1)
_DAY, _SECOND, _MILLISECOND = timedelta(1), timedelta(seconds=1), timedelta(milliseconds=1)
# The first days of the months that followed a leap second, which Stata's %tC counts.
_LEAPS = sorted(
    [datetime(year, 1, 1) for year in (*range(1973, 1981), 1988, 1990, 1991, 1996, 1999)]
    + [datetime(year, 1, 1) for year in (2006, 2009, 2017)]
    + [
        datetime(y, 7, 1)
        for y in (1972, 1981, 1982, 1983, 1985, 1992, 1993, 1994, 1997, 2012, 2015)
    ]
)


@dataclass(frozen=True)
class Clock:
    """One way to count time.

    Args:
        unit: What the format shows: "moment", "day", "week", "month", "quarter" or "duration".
        formats: The display formats that count so.
        usual: The one of them that is written.
        read: From a number to a datetime, or to a timedelta for a duration.
        write: The way back.
    """

    unit: str
    formats: str
    usual: str
    read: Callable[[float], Any]
    write: Callable[[Any], float]


def _counting(unit: str, formats: str, usual: str, start: Any, step: timedelta) -> Clock:
    def read(count: float) -> Any:
        whole, part = divmod(count, 1)
        # Beyond five decimals of a second, a double holds only noise after four centuries.
        return start + step * int(whole) + step * (round(part, 5) if step == _SECOND else part)

    return Clock(unit, formats, usual, read, lambda moment: (moment - start) / step)


def _months(unit: str, usual: str, months: int) -> Clock:
    def read(count: float) -> datetime:
        years, month = divmod(int(count // 1) * months, 12)
        return datetime(1960 + years, month + 1, 1)

    return Clock(
        unit, f"{usual}.*", usual, read, lambda m: ((m.year - 1960) * 12 + m.month - 1) // months
    )


def _stata_week(count: float) -> datetime:
    """Each year has 52 weeks, which start on 1 January, and of which the last is longer."""
    years, week = divmod(int(count // 1), 52)
    return datetime(1960 + years, 1, 1) + timedelta(weeks=week)


def _stata_weeks(moment: datetime) -> float:
    return (moment.year - 1960) * 52 + min(51, (moment.timetuple().tm_yday - 1) // 7)


def _without_leaps(count: float) -> datetime:
    moment = _START + count * _MILLISECOND
    for leap in _LEAPS:
        moment -= _SECOND * (moment >= leap)
    return moment


def _with_leaps(moment: datetime) -> float:
    return (moment - _START) / _MILLISECOND + 1000 * sum(moment >= leap for leap in _LEAPS)


_NOTHING = timedelta()
_WIDTH = r"[\d.]*"
_SPSS = (
    _counting("day", f"[AEJS]?DATE{_WIDTH}", "SDATE10", _SPSS_START, _SECOND),
    _counting("moment", f"(DATETIME|YMDHMS){_WIDTH}", "DATETIME20", _SPSS_START, _SECOND),
    _counting("week", f"WKYR{_WIDTH}", "WKYR10", _SPSS_START, _SECOND),
    _counting("month", f"MOYR{_WIDTH}", "MOYR8", _SPSS_START, _SECOND),
    _counting("quarter", f"QYR{_WIDTH}", "QYR8", _SPSS_START, _SECOND),
    _counting("duration", f"[DM]?TIME{_WIDTH}", "TIME10", _NOTHING, _SECOND),
)
_SAS_DAYS = (
    "DATE|DAY|DOWNAME|JULDAY|JULIAN|MONNAME|MONTH|MONYY|QTRR?|YEAR|YYMON|WEEK(DATE|DATX|DAY|[UVW])"
    "|WORDDAT[EX]|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|(B|E|IS)8601DA|NLDATE[A-Z]*"
    "|EURDF(DD|DE|DN|DWN|MN|MY|WDX|WKX)"
)
_SAS_MOMENTS = (
    "DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|(B|E|IS)8601D[NTXZ]|NLDATM[A-Z]*"
    "|EURDFDT"
)
_SAS_TIMES = "TIME|TIMEAMPM|TOD|HHMM|HOUR|MMSS|(B|E|IS)8601(T[MXZ]|LZ)|NLTIM(E|AP)"
CLOCKS = {
    "sav": _SPSS,
    "por": _SPSS,
    "dta": (
        _counting("day", "%t?d.*", "%td", _START, _DAY),
        _counting("duration", "%tc[HhMmSsAa:._]+", "%tcHH:MM:SS", _NOTHING, _MILLISECOND),
        _counting("moment", "%tc.*", "%tc", _START, _MILLISECOND),
        Clock("moment", "%tC.*", "%tC", _without_leaps, _with_leaps),
        Clock("week", "%tw.*", "%tw", _stata_week, _stata_weeks),
        _months("month", "%tm", 1),
        _months("quarter", "%tq", 3),
        _months("month", "%th", 6),
    ),
    "sas7bdat": (
        _counting("day", f"({_SAS_DAYS}){_WIDTH}", "DATE9", _START, _DAY),
        _counting("moment", f"({_SAS_MOMENTS}){_WIDTH}", "DATETIME20", _START, _SECOND),
        _counting("duration", f"({_SAS_TIMES}){_WIDTH}", "TIME8", _NOTHING, _SECOND),
    ),
}


def clock_of(kind: str, display: str) -> Clock | None:
    display = display.replace("%-", "%", 1)  # which only aligns it to the left
    return next((clock for clock in CLOCKS[kind] if re.fullmatch(clock.formats, display)), None)


def read_times(counts: list[Any], clock: Clock) -> list[Any]:
    """Dates, times of day, datetimes or timedeltas. A count that no calendar has becomes None."""

    def read(count: float) -> Any:
        try:
            found = clock.read(count)
        except (OverflowError, ValueError):
            return None
        return None if isinstance(found, timedelta) and abs(found.days) > 10**7 else found

    found = {count: read(count) for count in set(counts) - {None}}
    known = [moment for moment in found.values() if moment is not None]
    if clock.unit == "duration":
        if all(_NOTHING <= span < _DAY for span in known):
            found = {c: s if s is None else (datetime.min + s).time() for c, s in found.items()}
    elif clock.unit != "moment" and all(moment.time() == time() for moment in known):
        found = {count: moment and moment.date() for count, moment in found.items()}
    return list(map(found.get, counts))


def write_times(cells: list[Any], kind: str, display: str) -> tuple[list[Any], str] | None:
    """The numbers, and the first format that holds them whole: their own, or its like, or a finer.

    Args:
        cells: As from `read_times`, all of one type.
        kind: The format of the file to write.
        display: The format that they had in a file of any program, if they come from one.
    """
    moments = {cell: _as_counted(cell) for cell in set(cells) - {None}}
    example = next(iter(moments), None)
    if isinstance(example, time | timedelta):
        units = ["duration"]
    else:
        before = next(filter(None, (clock_of(program, display) for program in CLOCKS)), None)
        units = [before.unit] if before and before.unit != "duration" else []
        units += ["moment"] if isinstance(example, datetime) else ["day"]
    own = clock_of(kind, display)
    choices = [(own, display)] if own and own.unit in units else []
    choices += [(c, c.usual) for unit in units for c in CLOCKS[kind] if c.unit == unit]
    for clock, form in choices:
        counts = {cell: clock.write(moment) for cell, moment in moments.items()}
        if all(_is_kept(counts[cell], moment, clock, kind) for cell, moment in moments.items()):
            return list(map(counts.get, cells)), form
    return None


def _as_counted(cell: Any) -> Any:
    if isinstance(cell, time):
        return datetime.combine(date.min, cell) - datetime.min
    return datetime.combine(cell, time()) if type(cell) is date else cell


def _is_kept(count: float, moment: Any, clock: Clock, kind: str) -> bool:
    if kind == "sav" and clock.unit != "duration" and count < 0:
        return False  # SPSS knows no day before the Gregorian calendar's first
    try:
        return bool(abs(clock.read(count) - moment) < _MILLISECOND / 50)
    except OverflowError:
        return False
