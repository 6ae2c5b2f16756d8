"""What a profile is asked for."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from axiolens.tables.reading import ReadOptions

Period = Literal["year", "quarter", "month", "day"]
DateOrder = Literal["dmy", "mdy"]


@dataclass(frozen=True, kw_only=True)
class Question:
    by: str | None = None
    over: str | None = None
    period: Period | None = None
    date_order: DateOrder | None = None
    cluster: str | None = None
    weights: str | None = None
    centre: bool = False
    coded: Path | None = None
    coded_reading: ReadOptions = field(default_factory=ReadOptions)
    level: str | None = None
    text_column: str | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)
