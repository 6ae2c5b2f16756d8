"""The options of `detect`, which a sidecar records."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from axiolens.detection.analysis import Evidence
from axiolens.detection.loading import Device
from axiolens.models.folder import DEFAULT
from axiolens.sources.options import ColumnNames, ReadOptions

UNCALIBRATED = "This model's scores are uncalibrated: they rank texts, and are not probabilities."


class Machine(NamedTuple):
    """What a job may use. It is no setting, since another run may go on with other means."""

    threads: int | None = None
    device: Device = "auto"


@dataclass(frozen=True, kw_only=True)
class Settings:
    model: str = DEFAULT
    level: str | None = None
    layout: Literal["scores", "run", "run24"] = "scores"
    per: Literal["text", "passage"] = "text"
    evidence: Evidence | None = None
    directions: bool = False
    any_language: bool = False
    missing: tuple[str, ...] = ()
    score_non_answers: bool = False
    interviewers: tuple[str, ...] = ()
    columns: ColumnNames = ColumnNames()  # noqa: RUF009 (frozen)
    reading: ReadOptions = ReadOptions()  # noqa: RUF009
