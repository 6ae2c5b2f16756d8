"""The lines of a study's history. docs/app.md describes this format, which must open for ever."""

from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from axiolens.study.coding.codes import Mark, Text
from axiolens.taxonomy import Level

Key = tuple[str, str, int]
CODEBOOK = "codebook"


class Known(BaseModel):
    """A text that the history names by a number."""

    wave: str = ""
    """The folder of a further wave."""
    text: Text


class Scheme(BaseModel):
    """What coders are asked."""

    level: Level
    directions: bool
    """Whether they tell an appeal from opposition."""
    examples: dict[str, tuple[str, ...]] = {}
    """By category, since a level does not store its own."""

    @model_validator(mode="after")
    def _with_examples(self) -> Self:
        values = [
            value.model_copy(update={"examples": self.examples.get(value.name, ())})
            for value in self.level.values
        ]
        self.level = self.level.model_copy(update={"values": tuple(values)})
        return self

    @property
    def is_codebook(self) -> bool:
        """Whether the user wrote it in the app, and a model learns it."""
        return self.level.name == CODEBOOK

    @property
    def noun(self) -> str:
        """What the screens call one of the things to mark."""
        return "category" if self.is_codebook else "value"


class Sample(BaseModel):
    seed: int
    by: list[str]
    pools: dict[str, int]
    """For each wave, how many texts could be drawn."""
    texts: list[int]
    """In the order of coding. Each wave's texts are the beginning of that wave's draw."""


class SetScheme(BaseModel):
    kind: Literal["scheme"] = "scheme"
    value: Scheme | None = None

    @property
    def key(self) -> Key:
        return self.kind, "", 0


class SetSample(BaseModel):
    kind: Literal["sample"] = "sample"
    value: Sample | None = None

    @property
    def key(self) -> Key:
        return self.kind, "", 0


class SetCoder(BaseModel):
    kind: Literal["coder"] = "coder"
    coder: str
    value: Literal[True] | None = None

    @property
    def key(self) -> Key:
        return self.kind, self.coder, 0


class SetCode(BaseModel):
    kind: Literal["code"] = "code"
    coder: str
    text: int
    value: dict[str, Mark] | None = None
    """A category that is missing was not asked."""
    chosen: bool = False
    """Whether the text was picked for the coder, and not reached in the sample's order."""

    @property
    def key(self) -> Key:
        return self.kind, self.coder, self.text


class SetSettled(BaseModel):
    kind: Literal["settled"] = "settled"
    category: str
    text: int
    value: Mark | None = None

    @property
    def key(self) -> Key:
        return self.kind, self.category, self.text


Entry = SetScheme | SetSample | SetCoder | SetCode | SetSettled
"""Gives one thing a new value, or with None removes it."""


class Change(BaseModel):
    """It is made, and taken back, as a whole."""

    time: datetime = Field(default_factory=lambda: datetime.now(UTC))
    said: str
    coder: str | None = None
    """Who made it on the coder's screen."""
    undoes: int | None = None
    """The number of a change, from 1."""
    texts: dict[int, Known] = {}
    """Those that no earlier change has named."""
    entries: list[Annotated[Entry, Field(discriminator="kind")]]
