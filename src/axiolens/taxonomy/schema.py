"""What a taxonomy is, and its TOML file."""

import tomllib
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from axiolens.errors import InputError, listing, problems, suggestion

FORMAT = 1


def name_key(name: str) -> str:
    """A name without the case and spacing that people vary when they type it."""
    return "".join(name.casefold().replace("_", " ").replace("-", " ").split())


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class Value(_Part):
    name: str = Field(min_length=1)
    description: str = ""
    hypothesis: str = ""
    """The sentence that an NLI model tests a text against."""
    examples: tuple[str, ...] = Field(default=(), exclude=True)
    """Texts that have it. They may quote people, so no model or sidecar stores them."""
    members: tuple[str, ...] = ()
    """Values of the finer level for a main value; main values for a coarser one."""


class Level(_Part):
    name: str = Field(min_length=1)
    values: tuple[Value, ...] = Field(min_length=1)

    @property
    def names(self) -> list[str]:
        return [value.name for value in self.values]

    @model_validator(mode="after")
    def _names_are_usable(self) -> Self:
        counts = Counter(map(name_key, self.names))
        if repeated := [name for name in self.names if counts[name_key(name)] > 1]:
            raise ValueError(f"these names are repeated: {listing(repeated)}")
        if joined := [name for name in self.names if ";" in name]:
            raise ValueError(f"';' separates names, so it cannot be in one: {listing(joined)}")
        return self


class Taxonomy(_Part):
    """Levels from fine to coarse. Models learn the `main` one, and a finer one if there is one."""

    format: int = FORMAT
    name: str = "custom"
    main: str = "value"
    levels: tuple[Level, ...] = Field(min_length=1)

    @classmethod
    def flat(cls, names: list[str]) -> Self:
        """A taxonomy of one level, from names alone."""
        return cls(levels=(Level(name="value", values=tuple(Value(name=n) for n in names)),))

    @property
    def fine(self) -> Level | None:
        """The level below the main one."""
        return None if self.levels[0].name == self.main else self.levels[0]

    @property
    def coarse(self) -> tuple[Level, ...]:
        """The levels whose values are groups of main values."""
        return self.levels[2 if self.fine else 1 :]

    def level(self, name: str | None = None) -> Level:
        """The main level, or the one with this name or this number of values."""
        wanted = name_key(str(name or self.main))
        for level in self.levels:
            if wanted in (name_key(level.name), str(len(level.values))):
                return level
        names = [level.name for level in self.levels]
        raise InputError(f"There is no level {name!r}. {suggestion(str(name), names)}")

    def membership(self, level: Level) -> NDArray[np.bool_]:
        """[main values, values of a coarse level]: which belongs to which."""
        return np.array([[name in v.members for v in level.values] for name in self.level().names])

    @model_validator(mode="before")
    @classmethod
    def _accept_short_form(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        if isinstance(found := data.get("format"), int) and found > FORMAT:
            raise ValueError(f"format {found} is newer than format {FORMAT}; upgrade axiolens")
        if "values" in data and "levels" not in data:
            data = dict(data)
            data["levels"] = [{"name": "value", "values": data.pop("values")}]
        return data

    @model_validator(mode="after")
    def _levels_fit_together(self) -> Self:
        names = [level.name for level in self.levels]
        if self.main not in names[:2] or len(set(names)) < len(names):
            raise ValueError("levels need distinct names, and `main` must be the first or second")
        main = self.level()
        for level in self.levels[1:]:
            below = self.levels[0] if level is main else main
            for value in level.values:
                if not value.members or not set(value.members) <= set(below.names):
                    raise ValueError(f"{value.name!r} needs members from level {below.name!r}")
        return self


def read_taxonomy(path: Path) -> Taxonomy:
    try:
        return Taxonomy.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        raise InputError(f"{path} is not a valid taxonomy: {problems(error)}.") from error
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the taxonomy {path}: {error}") from error


@cache
def schwartz() -> Taxonomy:
    """The built-in taxonomy."""
    return read_taxonomy(Path(__file__).with_name("schwartz.toml"))
