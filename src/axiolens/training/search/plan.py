"""Search files: which settings to try, checked against the recipe before any training."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)

from axiolens.errors import RecipeError, problems
from axiolens.methods.options import Section
from axiolens.training.recipe import Recipe, make_recipe, read_settings

BUILT_IN = Path(__file__).parent
Setting = bool | int | float | str
_FIXED_FOR_A_STUDY = ("data.", "taxonomy", "members", "training.select")


class Range(Section):
    """Of whole numbers, if its ends and step are written as such."""

    low: int | float
    high: int | float
    log: bool = False
    step: PositiveInt | PositiveFloat | None = None

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.low >= self.high or (self.log and (self.low <= 0 or self.step)):
            raise ValueError("a range needs low < high, and with `log` a low above 0 and no step")
        return self


class Phase(Section):
    trials: PositiveInt
    space: dict[str, Any] = Field(min_length=1)
    """For each dotted key of the recipe: a Range, a list of choices, or one fixed setting."""

    @field_validator("space")
    @classmethod
    def _flatten(cls, space: dict[str, Any]) -> dict[str, Any]:
        flat = dict(_leaves(space))
        for key, entry in flat.items():
            if key.startswith(_FIXED_FOR_A_STUDY):
                raise ValueError(f"{key} must be the same in all trials: set it in the recipe")
            if isinstance(entry, list) and not (
                entry and all(isinstance(e, Setting) for e in entry)
            ):
                raise ValueError(f"{key} needs a list of one or more plain choices")
        return {
            k: Range(**entry) if isinstance(entry, dict) else entry for k, entry in flat.items()
        }


class Search(Section):
    sampler: Literal["tpe", "random"] = "tpe"
    prune_after: NonNegativeInt = 5
    """From this many finished trials of a phase on, one that lags their median is stopped."""
    trial_epochs: PositiveInt | None = None
    finalists: NonNegativeInt = 1
    """The best trials, which are then trained by the whole recipe."""
    phases: tuple[Phase, ...] = Field(min_length=1)


def read_search(source: str, base: Recipe, most_trials: int | None = None) -> Search:
    name = f"The search {source}"
    settings = read_settings(source, BUILT_IN, "search")
    try:
        search = Search.model_validate(settings)
    except ValidationError as error:
        raise RecipeError(f"{name} is not valid: {problems(error)}") from error
    if base.members or not base.training.epochs:
        raise RecipeError("This recipe trains no network, so there is nothing to search for.")
    for phase in search.phases:
        extremes = {key: _extremes(entry) for key, entry in phase.space.items()}
        first = {key: choices[0] for key, choices in extremes.items()}
        for key, choices in extremes.items():
            for choice in choices:
                varied(base, first | {key: choice}, name)
    phases = tuple(
        phase.model_copy(update={"trials": min(phase.trials, most_trials or phase.trials)})
        for phase in search.phases
    )
    return search.model_copy(update={"phases": phases})


def varied(base: Recipe, changes: Mapping[str, Any], name: str = "The trial") -> Recipe:
    return make_recipe(base.model_dump(exclude_none=True), changes, name)


def _leaves(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, entry in section.items():
        if isinstance(entry, dict) and not entry.keys() & Range.model_fields.keys():
            yield from _leaves(entry, f"{prefix}{key}.")
        else:
            yield prefix + key, entry


def _extremes(entry: Any) -> list[Any]:
    if isinstance(entry, Range):
        return [entry.low, entry.high]
    return entry if isinstance(entry, list) else [entry]
