"""From a column of dates to periods."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from axiolens.errors import InputError, Setting
from axiolens.scored.factors import merged, number
from axiolens.sources.dates import read_dates, without_time
from axiolens.stats.arrays import Floats, Ints
from axiolens.study.options import DateOrder, Step
from axiolens.study.variables import Variable

MAX_PERIODS = 2000
_MONTHS = {"year": 12, "quarter": 3, "month": 1}


@dataclass(frozen=True)
class Periods:
    step: Step
    starts: list[tuple[date, str]]
    """In order, each as its first day and its name."""
    codes: Ints
    """[rows] positions in `starts`, and -1 where the date is missing."""

    def elapsed(self) -> Floats:
        """[rows]: how many steps each row lies after the first period, or NaN."""
        counts = [
            day.toordinal()
            if self.step == "day"
            else (12 * day.year + day.month - 1) // _MONTHS[self.step]
            for day, _ in self.starts
        ]
        elapsed: Floats = np.array([*counts, np.nan])[self.codes] - counts[0]
        return elapsed


def periods_of(variable: Variable, step: Step | None, order: DateOrder | None) -> Periods:
    variable = variable.as_written()
    cells = variable.cells()
    variable.refuse_codes(np.array([number(name) for name in cells.names]))
    spellings = [without_time(name) for name in cells.names]
    firsts, codes = merged([*spellings, None], cells.codes)
    days = read_dates([spellings[first] for first in firsts], variable.name, order)
    if not (known := [day for day in days if day]):
        raise InputError(f"The column {variable.name!r} holds no dates for ", Setting("over"), ".")
    if len(set(known)) == 1:
        raise InputError(
            f"Every date in {variable.name!r} is {known[0].isoformat()}, so ",
            Setting("over"),
            " has no change to follow. Anonymous surveys often hide the real dates like this.",
        )
    step = step or _fitting_step(known)
    periods = [_period(day, step) if day else None for day in days]
    ordered = sorted(set(filter(None, periods)))
    if len(ordered) > MAX_PERIODS:
        raise InputError(
            f"That makes more than {MAX_PERIODS:,} periods. Choose a longer ",
            Setting("period"),
            ".",
        )
    positions = {period: position for position, period in enumerate(ordered)}
    codes = np.array([positions[p] if p else -1 for p in [*periods, None]])[codes]
    return Periods(step, ordered, codes)


def _fitting_step(days: list[date]) -> Step:
    span = (max(days) - min(days)).days
    yearly = len({(day.year, day.month) for day in days}) == len({day.year for day in days})
    if (
        span > 4 * 365
        or (span > 300 and yearly)
        or all((day.month, day.day) == (1, 1) for day in days)
    ):
        return "year"
    if all(day.day == 1 and day.month % 3 == 1 for day in days):
        return "quarter"
    return "month" if span > 90 or all(day.day == 1 for day in days) else "day"


def _period(day: date, step: Step) -> tuple[date, str]:
    quarter = (day.month + 2) // 3
    return {
        "year": (date(day.year, 1, 1), str(day.year)),
        "quarter": (date(day.year, 3 * quarter - 2, 1), f"{day.year}-Q{quarter}"),
        "month": (day.replace(day=1), day.isoformat()[:7]),
        "day": (day, day.isoformat()),
    }[step]
