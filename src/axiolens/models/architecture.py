"""What it takes, beside the encoder's own configuration, to rebuild a network."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt


class Stored(BaseModel):
    """A part of a model's manifest."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Adapters(Stored):
    rank: PositiveInt
    alpha: PositiveFloat


class Architecture(Stored):
    outputs: PositiveInt
    pooling: Literal["mean", "cls"] = "mean"
    adapters: Adapters | None = None
