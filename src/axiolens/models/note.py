"""What a scored table and its sidecar say of the model."""

from typing import Any

from axiolens.datasets.download import CHECKSUMS
from axiolens.models.folder import ModelFolder
from axiolens.models.known import STAMPED
from axiolens.scored.sidecar import ModelNote


def model_stamp(folder: ModelFolder) -> str:
    """The cell of the column `model`, such as "default@1a2b3c4d"."""
    return f"{folder.path.resolve().name}@{folder.hash[:STAMPED]}"


def model_note(folder: ModelFolder, *, with_context: bool) -> ModelNote:
    """Describe a model to those who have only its scores.

    Args:
        folder: The model.
        with_context: Whether texts came with a conclusion, which decides the figures that apply.
    """
    manifest, view = folder.manifest, "argument" if with_context else "premise"
    decisions = manifest.decisions if with_context else manifest.decisions.without_conclusion
    in_context = {
        level: by["argument"]["noise"]
        for level, by in manifest.validation.items()
        if with_context and "noise" in by.get("argument", {})
    }
    return ModelNote(
        name=folder.path.resolve().name,
        hash=folder.hash,
        calibrated=manifest.calibrated,
        base_models=[member.network.base_model for member in folder.members()],
        validated_on=manifest.validated_on,
        on_valueeval=CHECKSUMS["labels-validation.tsv"] in manifest.data.values(),
        taxonomy=manifest.taxonomy,
        rules={level: rule.model_dump() for level, rule in decisions.rules.items()},
        validation={level: _figures(by, view) for level, by in manifest.validation.items()},
        language_shifts={code: f.shifts for code, f in manifest.language_figures.items()},
        noise=manifest.noise | in_context,
        directions=bool(manifest.directions),
        training_texts=manifest.training_texts,
    )


def _figures(by_view: dict[str, dict[str, Any]], view: str) -> dict[str, Any]:
    figures = by_view.get(view) or next(iter(by_view.values()))
    return {key: figures[key] for key in ("arguments", "f1", "mean_f1", "per_value")}
