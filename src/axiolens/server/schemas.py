"""The bodies of requests and replies, from which the OpenAPI description is made."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from axiolens.argument import Argument
from axiolens.detection.result import Detection
from axiolens.server import limits


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Text(_Request):
    text: str = Field(examples=["We owe our children a living planet."])
    conclusion: str | None = Field(
        None, max_length=limits.CONCLUSION_CHARACTERS, description="What the text argues about."
    )
    stance: str | None = Field(
        None, max_length=20, description="'in favor of' or 'against'. It needs a conclusion."
    )

    def argument(self) -> Argument:
        return Argument(self.text, self.conclusion, self.stance)


class Options(_Request):
    level: str | int | None = Field(None, description="A level's name, or its number of values.")
    evidence: Literal["passages", "words"] | None = Field(
        None, description="Also give the spans that carry each value, counted in code points."
    )
    directions: bool = Field(
        False, description="Also give every value's scores for upheld, threatened and opposed."
    )
    any_language: bool = Field(
        False, description="Also score languages that the model does not read."
    )
    missing: list[Annotated[str, Field(max_length=200)]] = Field(
        [], max_length=100, description="More texts that stand for a missing answer."
    )
    score_non_answers: bool = Field(False, description='Score "don\'t know" and its like.')


class OneRequest(Options, Text):
    pass


class BatchRequest(Options):
    texts: list[str | Text] = Field(max_length=limits.BATCH_TEXTS)


class BatchReply(BaseModel):
    results: list[Detection]


class ModelReply(BaseModel):
    name: str
    hash: str
    calibrated: bool
    directions: bool = Field(description="Whether it tells an appeal from opposition.")
    thresholds: dict[str, dict[str, float]] = Field(description="By level, then by value.")
    card: str = Field(description="The model card, in Markdown.")


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class Problem(BaseModel):
    detail: str
