"""Recipes: everything that decides a training run, validated before it starts."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from axiolens.errors import RecipeError, problems, suggestion
from axiolens.models.layouts import Method

BUILT_IN = Path(__file__).with_name("recipes")
Share = Annotated[float, Field(ge=0, le=1)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _keys_are_known(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}. {suggestion(key, cls.model_fields)}")
        return data


class ClassifierOptions(_Section):
    pooling: Literal["mean", "cls"] = "mean"


class Training(_Section):
    epochs: PositiveInt = 3
    batch_size: PositiveInt = 16
    learning_rate: PositiveFloat = 5e-5
    head_learning_rate: PositiveFloat | None = None
    weight_decay: NonNegativeFloat = 0.01
    warmup: NonNegativeFloat = 0.1
    """A share of all steps if below 1, else a number of steps."""
    decay: Literal["linear", "cosine", "none"] = "linear"
    dropout: Share | None = None
    frozen_layers: NonNegativeInt = 0
    frozen_embeddings: bool = False
    select: Literal["map", "mean_f1", "last"] = "map"
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    checkpoint_seconds: NonNegativeFloat = 120


class Loss(_Section):
    positive_weight: Literal["none", "sqrt", "odds"] = "sqrt"
    max_positive_weight: PositiveFloat = 6
    fine_weight: NonNegativeFloat = 0.5


class Lora(_Section):
    rank: PositiveInt = 16
    alpha: PositiveFloat = 32


class Decision(_Section):
    calibrate: bool = True
    thresholds: Literal["one", "fixed"] = "one"


class Export(_Section):
    format: Literal["onnx", "onnx-int8", "safetensors"] = "onnx"


class Recipe(_Section):
    method: Method = "classifier"
    backbone: str
    revision: str | None = None
    taxonomy: str | None = None
    input: Literal["premise", "argument", "both"] = "both"
    window: PositiveInt = 256
    seed: NonNegativeInt = 1
    classifier: ClassifierOptions = ClassifierOptions()
    training: Training = Training()
    loss: Loss = Loss()
    lora: Lora | None = None
    decision: Decision = Decision()
    export: Export = Export()


def built_in_recipes() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.toml"))


def read_recipe(source: str, overrides: Sequence[str] = ()) -> Recipe:
    """A built-in recipe or a TOML file, with `KEY=VALUE` overrides."""
    path = BUILT_IN / f"{source}.toml" if source in built_in_recipes() else Path(source)
    if not path.is_file():
        hint = suggestion(source, built_in_recipes())
        raise RecipeError(f"{source!r} is neither a built-in recipe nor a file. {hint}")
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise RecipeError(f"The recipe {source} is not valid UTF-8 TOML: {error}") from error
    for override in overrides:
        _apply(settings, override)
    try:
        return Recipe.model_validate(settings)
    except ValidationError as error:
        raise RecipeError(f"The recipe {source} is not valid: {problems(error)}") from error


def _apply(settings: dict[str, Any], override: str) -> None:
    key, equals, typed = override.partition("=")
    if not equals:
        raise RecipeError(f"--set needs KEY=VALUE, such as training.epochs=2, not {override!r}.")
    *sections, name = key.strip().split(".")
    for section in sections:
        settings = settings.setdefault(section, {})
        if not isinstance(settings, dict):
            raise RecipeError(f"--set {key}: {section!r} is a setting, not a section.")
    try:
        settings[name] = tomllib.loads(f"value = {typed}")["value"]
    except tomllib.TOMLDecodeError:
        settings[name] = typed  # a string needs no quotes on the command line
