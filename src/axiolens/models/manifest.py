"""`axiolens.json`: all that is known of a model, beside its weights."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from axiolens.models.architecture import Architecture, Stored
from axiolens.models.decisions import Calibration, Decisions, Scaling
from axiolens.models.layouts import LayoutSpec, MethodName
from axiolens.scored.training_texts import TrainingTexts
from axiolens.taxonomy import Taxonomy
from axiolens.taxonomy.directions import DIRECTIONS
from axiolens.texts.language import ENGLISH

FORMAT = 2


class Network(Stored):
    method: MethodName
    base_model: str
    revision: str | None
    base_model_bytes: int
    """Its size in float32, to download and to hold in memory."""
    base_model_hash: str | None = None
    """The SHA-256 of its weights, where the model is assembled from them without torch."""
    layout: LayoutSpec
    architecture: Architecture

    @property
    def needs_base_model(self) -> bool:
        """Whether its folder holds only what was learnt."""
        return bool(self.architecture.adapters or self.base_model_hash)


class LanguageFigures(Stored):
    """How the scores of translations by people compare with those of their English originals."""

    texts: int
    correlation: float
    """The mean over the main level's values."""
    shifts: dict[str, dict[str, float]]
    """By level, then by value: the translations' mean score less the originals'."""


class Manifest(Stored):
    format: int = FORMAT
    runtime: Literal["onnx", "torch", "ensemble"]
    network: Network | None = None
    members: tuple[str, ...] = ()
    """An ensemble's model folders, inside its own."""
    taxonomy: Taxonomy
    languages: Annotated[tuple[str, ...], Field(min_length=1)] = (ENGLISH,)
    """The ISO 639-1 codes of those that it reads. Models of the first release name none."""
    calibrated: bool
    levels: dict[str, Calibration]
    """The levels that the model supports, each with its calibration and thresholds."""
    alone: dict[str, Scaling] = {}
    """By level: the scaling for a text without a conclusion, where that has one of its own."""
    directions: dict[str, Scaling] = {}
    """The scaling of `threatened` and `opposed`. Without them, opposition may raise a score."""
    exclusive: tuple[PositiveFloat, ...] = ()
    """Where the values exclude each other: the share of the coded texts that had each."""
    read_whole: int = 0
    """A text of up to so many words is read in one piece, as the coded texts were."""
    training_texts: TrainingTexts | None = None
    """Of the user's own tables that it, or a model before it, learnt from."""
    validated_on: str | None = None
    optimistic: bool = False
    """Whether a model that it learnt from had learnt from the texts that it was validated on."""
    validation: dict[str, dict[str, dict[str, Any]]] = {}
    """Figures by level, then by the texts that they were measured on."""
    agreement: dict[str, dict[str, Any]] = {}
    """By table: how far its values agree with labels that are no gold, such as a model's."""
    noise: dict[str, dict[str, float]] = {}
    """By level and value: the mean score of held-out texts that lack the value."""
    language_figures: dict[str, LanguageFigures] = {}
    """For each language that was measured, whether or not the model lists it."""
    recipe: dict[str, Any] = {}
    training: dict[str, Any] = {}
    """How the run went: hardware, time, and each epoch's loss and score."""
    data: dict[str, str] = {}
    """The SHA-256 of each file that the model learnt from or was validated on."""
    credits: tuple[str, ...] = ()
    libraries: dict[str, str] = {}
    files: dict[str, str] = {}
    """The SHA-256 of each part that the model needs in order to run."""

    @property
    def decisions(self) -> Decisions:
        return Decisions(self.taxonomy, self.levels, self.directions, self.alone)

    @property
    def validation_learnt(self) -> float:
        """The share of the task's validation split that it learnt from."""
        return float(self.recipe.get("data", {}).get("learn_validation", 0))

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if not (self.members if self.runtime == "ensemble" else self.network):
            raise ValueError("it describes neither a network nor members")
        if self.taxonomy.main not in self.levels:
            raise ValueError("it has no thresholds for the main level")
        for name, rule in [*self.levels.items(), *self.alone.items()]:
            if len(rule.slopes) != len(self.taxonomy.level(name).values):
                raise ValueError(f"the thresholds of level {name!r} do not fit the taxonomy")
        if len(self.exclusive) not in (0, len(self.taxonomy.level().values)):
            raise ValueError("the shares of its exclusive values do not fit the taxonomy")
        sizes = {name: len(scaling.slopes) for name, scaling in self.directions.items()}
        if sizes and sizes != dict.fromkeys(DIRECTIONS, len(self.taxonomy.level().values)):
            raise ValueError("its directions do not fit the taxonomy")
        return self
