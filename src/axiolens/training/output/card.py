"""The model card, generated from the manifest."""

import re
from pathlib import Path

import numpy as np
from jinja2 import Environment, StrictUndefined

from axiolens.evaluation.metrics import Counts
from axiolens.models.folder import CARD, CHART
from axiolens.models.manifest import Manifest
from axiolens.reports.model_charts import reliability_chart
from axiolens.reports.reliability import WEAK_F1
from axiolens.texts.language import language_name
from axiolens.training.output.zero_shot import FALSE_ALARMS

_LEAST_SUPPORT = 10
_TEXTS = {
    "argument": "Premise, stance and conclusion",
    "premise": "The text alone",
    "zhihu": "Zhihu: another domain, translated",
    "zhihu-originals": "Zhihu: the Chinese originals",
}


def write_card(manifest: Manifest, name: str, folder: Path) -> None:
    figures = manifest.validation.get(manifest.taxonomy.main, {})
    environment = Environment(
        undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters["figure"] = lambda number: f"{number:.3f}".removeprefix("0")
    environment.filters["plain"] = lambda text: re.sub(
        r"([\\`*_\[\]<>|])", r"\\\1", " ".join(text.split())
    )
    environment.filters["language"] = language_name
    template = Path(__file__).with_name("card.md.jinja").read_text(encoding="utf-8")
    card = environment.from_string(template).render(
        name=name,
        model=manifest,
        figures=figures,
        texts=_TEXTS,
        largest_shifts=_largest_shifts(manifest),
        parent=_parent(manifest),
        hypotheses=_hypotheses(manifest),
        directed={n: f for n, f in manifest.agreement.items() if "opposed_recall" in f},
        cautions=cautions(manifest),
        false_alarms=FALSE_ALARMS,
    )
    (folder / CARD).write_text(card, encoding="utf-8")
    if figures:
        curves = {
            _TEXTS[view]: f["reliability"] for view, f in figures.items() if "zhihu" not in view
        }
        (folder / CHART).write_text(reliability_chart(curves), encoding="utf-8")


def cautions(manifest: Manifest) -> dict[str, str]:
    """What the figures warn of: for each title, the words that follow it."""
    if not (views := manifest.validation.get(manifest.taxonomy.main)):
        return {}
    figures = next(iter(views.values()))
    values, found = figures["per_value"], {}
    support = np.array([f["support"] for f in values.values()], dtype=float)
    always = Counts(support, np.full_like(support, figures["arguments"]), support).f1
    if round(figures["f1"], 3) <= round(float(always), 3):
        found["No better than guessing"] = (
            f"since giving every text every value has an F1 of {always:.3f}. "
            "Train for longer, on more texts or at another learning rate."
        )
    if weak := "; ".join(name for name, f in values.items() if f["f1"] < WEAK_F1):
        found["Weak values"] = (
            f"with an F1 under {WEAK_F1}: {weak}. "
            "Do not rest a finding on them without a coded sample."
        )
    if rare := "; ".join(name for name, f in values.items() if f["support"] < _LEAST_SUPPORT):
        found["Hardly measured"] = (
            f"on fewer than {_LEAST_SUPPORT} texts that have them: {rare}. "
            "Their figures and their calibration are rough. Label more such texts."
        )
    return found


def _parent(manifest: Manifest) -> str | None:
    """The trained model that training went on from, if the backbone was not the base model."""
    backbone: str = manifest.recipe.get("backbone", "")
    if not manifest.network or Path(manifest.network.base_model).name == Path(backbone).name:
        return None
    return backbone


def _hypotheses(manifest: Manifest) -> dict[str, str]:
    if not manifest.network or manifest.network.method != "nli":
        return {}
    # Those of the finer level follow, if it was learnt.
    return dict(zip(manifest.taxonomy.level().names, manifest.network.layout.labels, strict=False))


def _largest_shifts(manifest: Manifest) -> dict[str, tuple[str, float]]:
    """For each measured language, the value that it shifts most, and how far."""
    return {
        code: max(figures.shifts[manifest.taxonomy.main].items(), key=lambda pair: abs(pair[1]))
        for code, figures in manifest.language_figures.items()
    }
