"""Recipes: everything that decides a training run, validated before it starts."""

import copy
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)

from axiolens.errors import RecipeError, problems, suggestion
from axiolens.evaluation.calibration import Thresholds
from axiolens.methods.options import MethodOptions, Section, Share
from axiolens.texts.language import language_names

BUILT_IN = Path(__file__).with_name("recipes")


class Data(Section):
    text_column: str | None = None
    labels: tuple[str, ...] = ()
    grades: dict[str, Share] = Field(default_factory=dict)
    validation_share: Annotated[float, Field(gt=0, lt=1)] = 0.2
    resplit: bool = False
    learn_validation: Annotated[float, Field(ge=0, lt=1)] = 0
    limit: PositiveInt | None = None
    swaps: Annotated[int, Field(ge=0, le=100)] = 0
    typos: Share = 0
    spoken: Share = 0
    extra: tuple[str, ...] = ()
    extra_repeats: PositiveInt = 1
    calibration: tuple[str, ...] = ()
    agreement: tuple[str, ...] = ()
    credits: tuple[str, ...] = ()


class Training(Section):
    epochs: NonNegativeInt = 3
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
    average: Annotated[float, Field(ge=0, lt=1)] = 0
    """The decay of a moving average of the weights, which then stands in for them."""
    select: Literal["map", "f1", "mean_f1", "micro_f1", "last"] = "map"
    select_on: PositiveInt | None = None
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    checkpoint_seconds: NonNegativeFloat = 120


class Loss(Section):
    positive_weight: Literal["none", "sqrt", "odds", "balanced"] = "sqrt"
    max_positive_weight: PositiveFloat = 6
    fine_weight: NonNegativeFloat = 0.5
    direction_weight: NonNegativeFloat = 1
    negative_focus: NonNegativeFloat = 0


class Adversarial(Section):
    steps: PositiveInt = 1
    epsilon: PositiveFloat = 0.01
    site: Literal["layer", "embeddings"] = "layer"


class Distil(Section):
    teachers: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    translations: tuple[str, ...] = ()
    consistency: NonNegativeFloat = 0
    text_column: str | None = None
    limit: PositiveInt | None = None
    gold_share: Share = 0.5
    copies: Annotated[int, Field(ge=0, le=100)] = 0

    @model_validator(mode="after")
    def _has_a_teacher(self) -> Self:
        if not self.teachers:
            raise ValueError("it needs a trained model to learn from: --set distil.teachers=FOLDER")
        return self


class Lora(Section):
    rank: PositiveInt = 16
    alpha: PositiveFloat = 32


class Decision(Section):
    calibrate: bool = True
    thresholds: Thresholds = "expected"


class Export(Section):
    format: Literal["onnx", "onnx-int8", "safetensors", "adapters", "learnt"] = "onnx"


class Recipe(MethodOptions):
    backbone: str = ""
    members: tuple[str, ...] = ()
    revision: str | None = None
    taxonomy: str | None = None
    languages: tuple[str, ...] = ()
    """By default, those of the model that training starts from, or else English."""
    input: Literal["premise", "argument", "both"] = "both"
    window: PositiveInt = 256
    activation_limit: PositiveFloat | None = None
    """By default, that of the model that training starts from, if it has one."""
    seed: NonNegativeInt = 1
    data: Data = Data()
    training: Training = Training()
    loss: Loss = Loss()
    lora: Lora | None = None
    adversarial: Adversarial | None = None
    distil: Distil | None = None
    decision: Decision = Decision()
    export: Export = Export()

    @field_validator("languages")
    @classmethod
    def _can_be_told(cls, codes: tuple[str, ...]) -> tuple[str, ...]:
        for code in codes:
            if code not in language_names():
                raise ValueError(
                    f"{code!r} is not the ISO 639-1 code of a language that axiolens can "
                    "recognise, as 'de' is"
                )
        return tuple(dict.fromkeys(codes))

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if bool(self.backbone) == bool(self.members):
            raise ValueError(
                "name either a `backbone` or, for an ensemble, its `members`, "
                """as in --set 'members=["FOLDER", "FOLDER"]'"""
            )
        if not self.training.epochs and self.method != "nli":
            raise ValueError("training.epochs can be 0 only for the method 'nli'")
        if self.nli.hypotheses == "both" and not self.loss.fine_weight:
            raise ValueError("nli.hypotheses = 'both' needs a loss.fine_weight above 0")
        if self.export.format == "adapters" and not self.lora:
            raise ValueError("export.format = 'adapters' needs a section [lora]")
        frozen = self.training.frozen_embeddings or self.training.frozen_layers
        if self.export.format == "learnt" and (self.lora or not frozen):
            raise ValueError(
                "export.format = 'learnt' needs training.frozen_embeddings or "
                "training.frozen_layers, and no section [lora]"
            )
        return self


def read_recipe(source: str, overrides: Sequence[str] = ()) -> Recipe:
    """A built-in recipe or a TOML file, with `KEY=VALUE` overrides."""
    settings = read_settings(source, BUILT_IN, "recipe")
    return make_recipe(settings, dict(map(_parse, overrides)), f"The recipe {source}")


def make_recipe(settings: Mapping[str, Any], changes: Mapping[str, Any], name: str) -> Recipe:
    """A recipe from nested settings, with changes under dotted keys."""
    settings = copy.deepcopy(dict(settings))
    for key, value in changes.items():
        *path, leaf = key.split(".")
        section = settings
        for part in path:
            section = section.setdefault(part, {})
            if not isinstance(section, dict):
                raise RecipeError(f"Cannot set {key}: {part!r} is a setting, not a section.")
        section[leaf] = value
    try:
        return Recipe.model_validate(settings)
    except ValidationError as error:
        raise RecipeError(f"{name} is not valid: {problems(error)}") from error


def read_settings(source: str, folder: Path, kind: str) -> dict[str, Any]:
    """The TOML file of that name in a built-in folder, or else at that path."""
    built_in = sorted(path.stem for path in folder.glob("*.toml"))
    path = folder / f"{source}.toml" if source in built_in else Path(source)
    if not path.is_file():
        hint = suggestion(source, built_in)
        raise RecipeError(f"{source!r} is neither a built-in {kind} nor a file. {hint}")
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise RecipeError(f"The {kind} {source} is not valid UTF-8 TOML: {error}") from error


def _parse(override: str) -> tuple[str, Any]:
    key, equals, typed = override.partition("=")
    if not equals:
        raise RecipeError(f"--set needs KEY=VALUE, such as training.epochs=2, not {override!r}.")
    try:
        return key.strip(), tomllib.loads(f"value = {typed}")["value"]
    except tomllib.TOMLDecodeError:
        return key.strip(), typed  # a string needs no quotes on the command line
