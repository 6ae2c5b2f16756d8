"""`axiolens train`: a recipe and data in, a model folder out."""

from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from axiolens.errors import InputError, RecipeError
from axiolens.files import atomic_folder
from axiolens.models.folder import ModelFolder, locate, model_parts
from axiolens.models.manifest import Manifest
from axiolens.models.scorer import MeanScorer
from axiolens.overwriting import check_folder
from axiolens.progress import Reporter
from axiolens.scored.training_texts import TrainingTexts
from axiolens.sources.options import ReadOptions
from axiolens.taxonomy import Taxonomy, read_taxonomy, schwartz
from axiolens.texts.language import ENGLISH
from axiolens.training.checkpoint import remove_checkpoint
from axiolens.training.data.splits import Splits, read_splits
from axiolens.training.distillation.teachers import Teacher
from axiolens.training.experiment import Experiment, data_hashes
from axiolens.training.output.assess import assess
from axiolens.training.output.card import write_card
from axiolens.training.output.credits import credits_for
from axiolens.training.output.folder import (
    without_paths,
    write_ensemble,
    write_manifest,
    write_network,
)
from axiolens.training.output.zero_shot import plain_rules, rules_from_neutral_texts
from axiolens.training.recipe import Recipe
from axiolens.training.start import Start, start

_LIBRARIES = ("axiolens", "torch", "transformers", "peft", "tokenizers", "onnxruntime")
_VALIDATION_LABELS = "labels-validation.tsv"


def train(
    recipe: Recipe,
    data: Path | None,
    output: Path,
    reporter: Reporter,
    options: ReadOptions | None = None,
    *,
    force: bool = False,
) -> Manifest:
    """Run again after a kill to resume: the checkpoint lies beside `output` until it is done."""
    teachers = recipe.distil.teachers if recipe.distil else ()
    inputs = [data, *(locate(n) for n in (recipe.backbone, *recipe.members, *teachers) if n)]
    earlier = check_folder(output, model_parts, force=force, inputs=inputs)
    scratch = output.resolve().with_name(f"{output.resolve().name}.checkpoint")

    # Read the data.
    if data is None and (recipe.training.epochs or recipe.members):
        raise InputError("This recipe learns from labelled texts. Name them with --data.")
    splits = read_splits(data, recipe, reporter, options) if data else None
    taxonomy = splits.taxonomy if splits else _taxonomy(recipe)
    hashes = data_hashes(recipe, splits) if splits else {}
    parents = [ModelFolder.open(name) for name in teachers]
    members = [member for name in recipe.members for member in ModelFolder.open(name).members()]

    # Train the network, unless this is an ensemble or a zero-shot model.
    origin: Start | None = None
    history: dict[str, Any] = {}
    if splits and recipe.backbone and recipe.training.epochs:
        origin, history = _fitted(Experiment(recipe, splits, scratch, reporter))
    elif recipe.backbone:
        origin = start(recipe, taxonomy, [taxonomy.level()], None)
    started_from = [origin.parent] if origin and origin.parent else []
    parents += started_from
    languages = recipe.languages or _shared_languages(started_from or members)

    earlier_models = [model.manifest for model in parents + members]
    directions = origin.directions if origin else bool(members[0].manifest.directions)

    with atomic_folder(output, earlier) as draft:
        if origin:
            parts = write_network(origin, recipe, draft)
        else:
            parts = write_ensemble(members, taxonomy, draft)
        del origin  # the exported network is loaded next, and one large one at a time is enough
        manifest = Manifest(
            **parts,
            taxonomy=taxonomy,
            languages=languages,
            calibrated=False,
            levels=plain_rules(taxonomy),
            recipe=without_paths(recipe),
            training=history,
            data=hashes,
            training_texts=_training_texts(
                splits if data and data.is_file() else None, earlier_models
            ),
            credits=credits_for(hashes, parents + members, recipe.data.credits),
            libraries={name: version(name) for name in _LIBRARIES},
        )
        write_manifest(manifest, draft)

        # Fit the decisions on what users will run, rounding and all.
        scorer = MeanScorer([Teacher(m, reporter) for m in ModelFolder.open(draft).members()])
        fitted: dict[str, Any] = {}
        if splits:
            assessment = assess(scorer, recipe, splits, directions=directions)
            fitted = {
                "calibrated": recipe.decision.calibrate,
                "levels": dict(assessment.decisions.rules),
                "alone": dict(assessment.decisions.alone),
                "directions": dict(assessment.decisions.directions),
                "noise": assessment.noise,
                "validated_on": splits.held_out_name,
                "optimistic": any(_has_seen(parent, manifest) for parent in earlier_models),
                "validation": assessment.figures,
                "agreement": assessment.agreement,
            }
        elif manifest.network and manifest.network.layout.controls:
            fitted = {"levels": rules_from_neutral_texts(scorer, taxonomy)}
        manifest = manifest.model_copy(update=fitted)
        write_manifest(manifest, draft)
        write_card(manifest, output.resolve().name, draft)
    if history:
        remove_checkpoint(scratch)
    return manifest


def _fitted(experiment: Experiment) -> tuple[Start, dict[str, Any]]:
    ran = experiment.run()
    facts = {"hardware": str(experiment.hardware), "kept_epoch": ran.kept_epoch}
    return experiment.start, facts | asdict(ran)


def _training_texts(own: Splits | None, parents: list[Manifest]) -> TrainingTexts | None:
    """All of a user's table, since its held-out part sets the calibration and the thresholds."""
    parts = [own.training, own.selection, own.held_out, *own.extra] if own else []
    inherited = [parent.training_texts for parent in parents if parent.training_texts]
    if not parts and not inherited:
        return None
    return sum(inherited, TrainingTexts.of([a.premise for part in parts for a in part.arguments]))


def _has_seen(parent: Manifest, child: Manifest) -> bool:
    """Whether the parent, or a model before it, learnt from texts that validate the child."""
    same_split = child.data.get(_VALIDATION_LABELS, "") == parent.data.get(_VALIDATION_LABELS)
    return same_split and (parent.optimistic or parent.validation_learnt > child.validation_learnt)


def _shared_languages(models: list[ModelFolder]) -> tuple[str, ...]:
    """Teachers have no say: a student reads what its own backbone reads."""
    first, *others = [model.manifest.languages for model in models] or [(ENGLISH,)]
    if not (shared := tuple(code for code in first if all(code in other for other in others))):
        raise RecipeError("The members have no language in common. Name some in `languages`.")
    return shared


def _taxonomy(recipe: Recipe) -> Taxonomy:
    return read_taxonomy(Path(recipe.taxonomy)) if recipe.taxonomy else schwartz()
