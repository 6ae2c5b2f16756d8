"""The part of a recipe that chooses a method and sets its options."""

from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from axiolens.errors import suggestion
from axiolens.models.layouts import MethodName

Share = Annotated[float, Field(ge=0, le=1)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _keys_are_known(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}. {suggestion(key, cls.model_fields)}")
        return data

    @field_validator("*", mode="before")
    @classmethod
    def _one_string_is_a_list(cls, value: Any, field: ValidationInfo) -> Any:
        wants_list = cls.model_fields[field.field_name or ""].annotation == tuple[str, ...]
        return [value] if wants_list and isinstance(value, str) else value


class ClassifierOptions(Section):
    pooling: Literal["mean", "cls"] | None = None
    """By default, that of the classifier that training starts from, or else the mean."""


class NliOptions(Section):
    head: Literal["backbone", "new"] = "backbone"
    hypotheses: Literal["main", "both"] = "main"
    wording: Literal["taxonomy", "paper"] = "taxonomy"
    controls: tuple[str, ...] = ()
    negatives: PositiveInt | None = None
    sampling: Literal["uniform", "hard"] = "uniform"
    held_out: tuple[str, ...] = ()


class GraphOptions(Section):
    edges: Literal["conditional", "paper"] = "conditional"
    neighbours: PositiveInt = 4
    neighbour_share: Share = 0.25
    layers: NonNegativeInt = 3
    width: PositiveInt = 400
    dropout: Share = 0.3
    residual: bool = True
    short_names: bool = False


class MethodOptions(Section):
    method: MethodName = "classifier"
    classifier: ClassifierOptions = ClassifierOptions()
    nli: NliOptions = NliOptions()
    graph: GraphOptions = GraphOptions()
