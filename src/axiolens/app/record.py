"""What a study keeps on disk. docs/app.md describes this format, which must open for ever."""

import json
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, Field, StringConstraints, ValidationError

from axiolens.app.durable import written
from axiolens.errors import InputError, problems
from axiolens.models.folder import DEFAULT
from axiolens.study.options import DateOrder, ProfileOptions, Step

FORMAT = 2
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Stored = TypeVar("Stored", bound=BaseModel)


class State(StrEnum):
    DRAFT = "draft"
    SCORING = "scoring"
    SCORED = "scored"
    DELETED = "deleted"
    """What is left of its folder is to be removed."""


class Setup(BaseModel):
    """The options of `detect`. Whatever is None is found from the files."""

    model: str = DEFAULT
    text_column: list[str] | None = None
    conclusion_column: str | None = None
    stance_column: str | None = None
    input_format: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    header_rows: int | None = Field(None, ge=0)
    metadata: str | None = None
    """The name of one of the study's files."""
    per: Literal["text", "passage"] = "text"
    level: str | None = None
    any_language: bool = False
    score_non_answers: bool = False
    missing: list[str] = []


class Asked(BaseModel):
    """The options of `profile`."""

    where: list[str] = []
    by: list[str] = []
    adjust: list[str] = []
    trend: str | None = None
    over: str | None = None
    period: Step | None = None
    date_order: DateOrder | None = None
    cluster: str | None = None
    weights: str | None = None
    centre: bool = False
    level: str | None = None
    precision: float | None = None
    coded: bool = False
    """Whether the study's coded sample corrects the findings."""

    def question(self) -> ProfileOptions:
        fields = self.model_dump(exclude={"coded"})
        fields |= {name: tuple(fields[name]) for name in ("where", "by", "adjust")}
        return ProfileOptions(**fields)


class Record(BaseModel):
    """study.json"""

    format: int = FORMAT
    name: Name
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    state: State = State.DRAFT
    setup: Setup = Setup()
    asked: Asked = Asked()
    """The last question that had an answer."""
    texts: int = 0
    notes: list[str] = []
    """On how the files were read and scored."""
    error: str | None = None
    """Why the last scoring stopped."""


class Draw(BaseModel):
    """The options of `sample`."""

    size: int
    seed: int = 1
    by: list[str] = []
    level: str | None = None


def load(kind: type[Stored], path: Path) -> Stored:
    try:
        fields = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"The study's file {path.name} is damaged: it is not JSON.") from error
    found = fields.get("format") if isinstance(fields, dict) else None
    if isinstance(found, int) and found > FORMAT:
        raise InputError("A newer axiolens has saved this study. Upgrade axiolens to open it.")
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"The study's file {path.name} is damaged ({problems(error)}).") from error


def save(record: Record, path: Path) -> None:
    fields = record.model_dump(mode="json") | {"format": FORMAT}
    with written(path) as draft:
        draft.write_text(json.dumps(fields) + "\n", encoding="utf-8")
