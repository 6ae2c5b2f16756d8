"""The file beside a scored table that describes its model and its options."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from axiolens.scored.training_texts import TrainingTexts
from axiolens.taxonomy import Taxonomy
from axiolens.versioned import load_versioned

FORMAT = 1
SHARDS_SIDECAR = "_axiolens.json"


class ModelNote(BaseModel):
    name: str
    hash: str
    calibrated: bool
    base_models: list[str]
    validated_on: str | None
    on_valueeval: bool
    """Whether that was a part of Touché23-ValueEval, which a report then cites."""
    taxonomy: Taxonomy
    rules: dict[str, dict[str, list[float]]]
    """Each level's calibration and thresholds."""
    validation: dict[str, dict[str, Any]]
    """Each level's figures, on texts in the form that this table has them."""
    language_shifts: dict[str, dict[str, dict[str, float]]] = Field(default_factory=dict)
    """By language, level and value: how much higher a translation scores than its English."""
    noise: dict[str, dict[str, float]] = Field(default_factory=dict)
    """By level and value: the mean score of held-out texts that lack the value."""
    directions: bool = False
    """Whether a score is an appeal alone. Without directions, opposition raises it too."""
    training_texts: TrainingTexts | None = None


class Sidecar(BaseModel):
    format: int = FORMAT
    axiolens: str
    model: ModelNote
    level: str
    thresholds: dict[str, float]
    options: dict[str, Any]
    text_columns: list[str]
    score_columns: list[str]
    columns: dict[str, str]
    """What the table calls each of our other columns."""
    labels: dict[str, str] = Field(default_factory=dict)
    """The wording of each input column that had one beside its name."""
    table_hash: str | None = None
    """The file's SHA-256 as written, by which a later run knows that nobody has edited it."""

    def to_bytes(self) -> bytes:
        return json.dumps(self.model_dump(mode="json"), indent=1).encode() + b"\n"


def sidecar_path(table: Path) -> Path:
    return (
        table / SHARDS_SIDECAR if table.is_dir() else table.with_name(f"{table.name}.axiolens.json")
    )


def read_sidecar(table: Path) -> Sidecar | None:
    path = sidecar_path(table)
    if not path.is_file():
        return None
    return load_versioned(Sidecar, path, str(path), "Delete it to go on without it.")
