"""What a profile is asked for."""

from dataclasses import dataclass
from typing import Literal, get_args

from axiolens.errors import InputError, Setting, listing

Step = Literal["year", "quarter", "month", "day"]
DateOrder = Literal["dmy", "mdy"]
Direction = Literal["upheld", "threatened", "opposed"]

NO_CLUSTER = "none"
"""For `cluster`: each respondent or document is independent, whatever the table shows."""
LEAST_PRECISION, MOST_PRECISION = 0.5, 50


@dataclass(frozen=True, kw_only=True)
class ProfileOptions:
    """The options of a profile. Columns may be named in any case or spacing.

    Args:
        where: Conditions such as "age>=30" that a row must meet.
        by: Columns of groups to compare. Several are crossed.
        adjust: Columns to hold equal when comparing.
        trend: A column of numbers to regress on.
        over: A column of dates or years.
        period: The steps of `over`.
        date_order: For dates such as 03/04/2020.
        cluster: Rows that share this column are not independent. It may be `NO_CLUSTER`.
        weights: A column of survey weights.
        centre: Subtract each text's mean score.
        level: A coarser level of the taxonomy than the table's.
        direction: Study only this way of standing to a value, and not every appeal to it.
        missing: Entries, such as "999", that stand for no answer in any column.
        recode: Rules such as "pid: Left=1..3; Right=5..7", one for each column.
        precision: With coded texts, the half-width of interval to plan for, in percentage points.
    """

    where: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    adjust: tuple[str, ...] = ()
    trend: str | None = None
    over: str | None = None
    period: Step | None = None
    date_order: DateOrder | None = None
    cluster: str | None = None
    weights: str | None = None
    centre: bool = False
    level: str | None = None
    direction: Direction | None = None
    missing: tuple[str, ...] = ()
    recode: tuple[str, ...] = ()
    precision: float | None = None

    def __post_init__(self) -> None:
        for name, kind in (("period", Step), ("date_order", DateOrder), ("direction", Direction)):
            given, choices = getattr(self, name), get_args(kind)
            if given is not None and given not in choices:
                raise InputError(Setting(name), f" takes one of {listing(choices)}, not {given!r}.")
            if given and kind is not Direction and not self.over:
                raise InputError(
                    Setting(name), " needs a column of dates. Name it with ", Setting("over"), "."
                )
        if self.adjust and not (self.by or self.trend or self.over):
            raise InputError(
                Setting("adjust"),
                " needs something to compare. Name a column with ",
                Setting("by"),
                ", ",
                Setting("trend"),
                " or ",
                Setting("over"),
                ".",
            )
        if self.precision is not None and not LEAST_PRECISION <= self.precision <= MOST_PRECISION:
            raise InputError(
                Setting("precision"),
                f" is in percentage points, from {LEAST_PRECISION} to {MOST_PRECISION}.",
            )
