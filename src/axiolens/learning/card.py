"""A learnt model's card, and what the command says of it."""

import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from axiolens.learning.validation import FOLDS, LEAST_MEASURED
from axiolens.models.folder import CARD
from axiolens.models.manifest import Manifest
from axiolens.reports.reliability import WEAK_F1
from axiolens.texts.language import language_name

LEAST_EXAMPLES = 10
LEAST_SUPPORT = 5
"""Measured texts that have a category, below which its F1 is not shown."""


def figures_of(manifest: Manifest) -> dict[str, Any] | None:
    return manifest.validation.get(manifest.taxonomy.main, {}).get("premise")


def need(examples: int, figures: dict[str, Any] | None) -> str:
    """What a category lacks, from how many coded texts have it and from its figures."""
    if examples < LEAST_EXAMPLES:
        return "more examples"
    if figures and figures["support"] and figures["f1"] < WEAK_F1:
        return "more examples, or a sharper description"
    return ""


def needs(manifest: Manifest) -> dict[str, str]:
    measured = (figures_of(manifest) or {}).get("per_value", {})
    counts = manifest.training["with_value"]
    return {name: need(count, measured.get(name)) for name, count in counts.items()}


def summary(manifest: Manifest) -> list[str]:
    if not (figures := figures_of(manifest)):
        return [
            "Its accuracy is unknown, and its scores only rank texts: measuring takes at least "
            f"{LEAST_MEASURED} random, coded texts. `axiolens sample --codebook` draws them."
        ]
    low, high = figures["interval"]["mean_f1"]
    lines = [
        f"On {manifest.validated_on}: mean F1 {figures['mean_f1']:.2f} "
        f"(95% interval {low:.2f} to {high:.2f})."
    ]
    if manifest.exclusive:
        lines.append("No coded text has two categories, so the model gives a text one at most.")
    if wanting := [name for name, lack in needs(manifest).items() if lack]:
        lines.append(f"These need more examples: {'; '.join(wanting)}.")
    return lines


def write_card(manifest: Manifest, name: str, folder: Path) -> None:
    environment = Environment(
        undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters |= {
        "figure": lambda number: f"{number:.2f}".removeprefix("0"),
        "plain": lambda text: re.sub(r"([\\`*_\[\]<>|])", r"\\\1", " ".join(text.split())),
        "language": language_name,
        "count": "{:,}".format,
    }
    template = Path(__file__).with_name("card.md.jinja").read_text(encoding="utf-8")
    card = environment.from_string(template).render(
        name=name,
        model=manifest,
        level=manifest.taxonomy.level(),
        figures=figures_of(manifest),
        needs=needs(manifest),
        folds=FOLDS,
        least_support=LEAST_SUPPORT,
        least_measured=LEAST_MEASURED,
    )
    (folder / CARD).write_text(card, encoding="utf-8")
