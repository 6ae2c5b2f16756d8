"""What a study keeps on disk. docs/app.md describes this format, which must open for ever."""

import json
import re
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, StringConstraints

from axiolens.files import atomic
from axiolens.models.folder import DEFAULT
from axiolens.sources.options import Description
from axiolens.study.options import DateOrder, Direction, ProfileOptions, Step
from axiolens.versioned import load_versioned

FORMAT = 2
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Stored = TypeVar("Stored", bound=BaseModel)


class State(StrEnum):
    ARRIVING = "arriving"
    """Its files are on their way, and no list shows it."""
    DRAFT = "draft"
    SCORING = "scoring"
    SCORED = "scored"
    DELETED = "deleted"
    """What is left of its folder is to be removed."""


class Reading(BaseModel):
    """How to read a file. Whatever is None is found from it."""

    input_format: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    skip_rows: int | None = Field(None, ge=0)
    header_rows: int | None = Field(None, ge=0)


class Setup(Reading):
    """The options of `detect`."""

    model: str = DEFAULT
    text_column: list[str] | None = None
    conclusion_column: str | None = None
    stance_column: str | None = None
    metadata: str | None = None
    """The name of one of the study's files."""
    per: Literal["text", "passage"] = "text"
    level: str | None = None
    any_language: bool = False
    score_non_answers: bool = False
    no_totals: bool = False
    missing: list[str] = []
    interviewer: list[str] = []
    files: dict[str, Reading] = {}
    """By name, for the files that have their own."""
    renamed: dict[str, str] = {}
    """In a further wave: from its names of columns to the study's."""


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
    direction: Direction | None = None
    missing: list[str] = []
    recode: list[str] = []
    precision: float | None = None
    coded: bool = False
    """Whether the study's coded sample corrects the findings."""

    def question(self) -> ProfileOptions:
        fields = self.model_dump(exclude={"coded"})
        fields |= {name: tuple(own) for name, own in fields.items() if isinstance(own, list)}
        return ProfileOptions(**fields)


class Record(BaseModel):
    """study.json"""

    format: int = FORMAT
    name: Name
    wave: Name = "Wave 1"
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    state: State = State.DRAFT
    setup: Setup = Setup()
    asked: Asked = Asked()
    """The last question that had an answer."""
    read_as: dict[str, Description] = {}
    """Each table as the preview showed it, which scoring obeys."""
    readable: bool | None = None
    """Whether any preview has shown anything. None before the first."""
    texts: int = 0
    scored: int | None = None
    """How many of the texts. Format 1 did not say."""
    notes: list[str] = []
    """On how the files were read and scored."""
    error: str | None = None
    """Why the last scoring stopped."""

    @property
    def is_stray(self) -> bool:
        """An upload that is unfinished, or that could never be read."""
        return self.state is State.ARRIVING or (
            self.state is State.DRAFT and self.readable is False
        )

    def stored(self) -> str:
        return json.dumps(self.model_dump(mode="json") | {"format": FORMAT}) + "\n"


class Draw(BaseModel):
    """The options of `sample`."""

    size: int
    seed: int = 1
    by: list[str] = []
    level: str | None = None


def load(kind: type[Stored], path: Path) -> Stored:
    return load_versioned(kind, path, f"The study's file {path.name}", migrate=_without_paths)


def save(record: Record, path: Path) -> None:
    """Once this returns the file is on disk, and until then the one before it is."""
    with atomic(path, durable=True) as draft:
        draft.write_text(record.stored(), encoding="utf-8")


def _without_paths(fields: Any) -> Any:
    """A note of format 1 could begin with the study's folder."""
    if (
        isinstance(fields, dict)
        and fields.get("format") == 1
        and isinstance(fields.get("notes"), list)
    ):
        folder = re.compile(r"^(/|[A-Za-z]:\\).*?[/\\][0-9a-f]{12}[/\\](?=files)")
        return fields | {"notes": [folder.sub("", str(note)) for note in fields["notes"]]}
    return fields
