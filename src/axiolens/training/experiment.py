"""One recipe on one set of data, up to the trained network."""

from collections.abc import Callable
from itertools import chain, count
from pathlib import Path

from axiolens.evaluation.calibration import DecisionFitter
from axiolens.evaluation.metrics import Counts, mean_average_precision
from axiolens.evaluation.validation import Predictions
from axiolens.files import sha256
from axiolens.networks.backbone import unfuse_attention
from axiolens.networks.hardware import Hardware
from axiolens.networks.lora import halve_frozen_weights
from axiolens.networks.scorer import TorchScorer
from axiolens.progress import Reporter
from axiolens.training.checkpoint import Checkpoint
from axiolens.training.data.splits import Splits
from axiolens.training.loop import History, fit
from axiolens.training.optimiser import freeze, set_dropout
from axiolens.training.recipe import Recipe
from axiolens.training.start import start
from axiolens.training.training_set import make_epochs, output_levels


class Experiment:
    def __init__(self, recipe: Recipe, splits: Splits, scratch: Path, reporter: Reporter) -> None:
        self.recipe, self.splits, self._reporter = recipe, splits, reporter
        hardware = Hardware.choose(recipe.training.device, recipe.training.precision)
        self.data = data_hashes(recipe, splits)
        # What only matters after the last step may change without losing the steps.
        later = {
            "languages": True,
            "decision": True,
            "export": True,
            "data": {"agreement", "calibration", "credits"},
        }
        settings = recipe.model_dump(mode="json", exclude_defaults=True, exclude=later)  # type: ignore[arg-type]
        self.checkpoint = Checkpoint(scratch, recipe=settings, data=self.data)
        gold = splits.training.labels[splits.taxonomy.main]
        self.start = start(recipe, splits.taxonomy, output_levels(recipe, splits), gold)
        self.hardware = hardware.suited_to(self.start.backbone.config.model_type)

    def run(self, on_epoch: Callable[[int, float], None] | None = None) -> History:
        network, settings = self.start.network, self.recipe.training
        freeze(network, settings)
        if settings.dropout is not None:
            set_dropout(network, settings.dropout)
        if self.hardware.bfloat16 and self.recipe.lora:
            halve_frozen_weights(network)
        if self.hardware.bfloat16 and self.hardware.device.type == "cpu":
            unfuse_attention(network)  # there the fused kind makes a small, slow call for each head
        epochs = make_epochs(self.recipe, self.splits, self.start.layout, self._reporter)
        self._reporter.note(
            f"Training on {self.hardware}: {settings.epochs} x {epochs.steps:,} steps"
        )
        if epochs.truncated:
            self._reporter.note(
                f"{epochs.truncated:,} texts are longer than the window of "
                f"{self.start.layout.spec.window} tokens. Training reads only their first part."
            )

        def validate(epoch: int) -> float:
            score = self._score()
            if on_epoch:
                on_epoch(epoch, score)
            return score

        # A very small table may leave no label to choose an epoch by.
        can_choose = self.splits.selection.labels[self.splits.taxonomy.main].any()
        chooses = on_epoch or (settings.select != "last" and can_choose)
        return fit(
            network,
            epochs,
            self.recipe,
            validate=validate if chooses else None,
            hardware=self.hardware,
            checkpoint=self.checkpoint,
            reporter=self._reporter,
        )

    def _score(self) -> float:
        taxonomy, rows = self.splits.taxonomy, self.splits.selection
        main, gold = taxonomy.level(), rows.labels[taxonomy.main]
        outputs = self.start.description.architecture.outputs
        scorer = TorchScorer(self.start.network, self.start.layout, outputs, self.hardware)
        logits = scorer.logits(rows.arguments)
        if self.recipe.training.select in ("map", "last"):
            return mean_average_precision(logits[:, : len(main.values)], gold)
        fitter = DecisionFitter(**self.recipe.decision.model_dump())
        decisions = fitter.fit(taxonomy, logits, {main.name: gold})
        counts = Counts.of(Predictions.of(decisions, logits, main).found, gold)
        measures = {"f1": counts.f1, "mean_f1": counts.mean_f1, "micro_f1": counts.pooled.f1}
        return float(measures[self.recipe.training.select])


def data_hashes(recipe: Recipe, splits: Splits) -> dict[str, str]:
    files = list(splits.files)
    distil = recipe.distil
    for source in map(Path, distil.texts + distil.translations if distil else ()):
        files += sorted(source.rglob("*")) if source.is_dir() else [source]
    hashes: dict[str, str] = {}
    for file in dict.fromkeys(filter(Path.is_file, files)):
        # A model is passed on, so its record names no folder. Files of one name get a number.
        numbered = (f"{file.name} ({number})" for number in count(2))
        hashes[next(n for n in chain([file.name], numbered) if n not in hashes)] = sha256(file)
    return hashes
