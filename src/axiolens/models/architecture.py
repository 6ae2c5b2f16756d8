"""What it takes, beside the encoder's own configuration, to rebuild a network."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveFloat, PositiveInt


class Stored(BaseModel):
    """A part of a model's manifest."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Adapters(Stored):
    rank: PositiveInt
    alpha: PositiveFloat


class Graph(Stored):
    spans: tuple[tuple[int, int], ...]
    """Where each label's tokens start and end in the input."""
    parents: tuple[int, ...]
    """For each finer value and each direction, the label whose vector it reads."""
    adjacency: tuple[tuple[float, ...], ...]
    """Normalised: a row says how much that label takes from each label."""
    layers: NonNegativeInt
    width: PositiveInt
    dropout: float
    residual: bool


class Architecture(Stored):
    outputs: PositiveInt
    """Logits for each input: all of them, or one where an input is a pair."""
    pooling: Literal["mean", "cls"] = "mean"
    adapters: Adapters | None = None
    activation_limit: PositiveFloat | None = None
    """The input of each linear map in the encoder's layers is clipped to plus and minus this."""
    nli_classes: tuple[int, int] | None = None
    """Entailment and contradiction in the backbone's own head, if that head is used."""
    graph: Graph | None = None
