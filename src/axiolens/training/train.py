"""`axiolens train`: a recipe and data in, a model folder out."""

import json
import shutil
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from axiolens.errors import InputError, RecipeError
from axiolens.files import atomic_folder, sha256
from axiolens.models.decisions import Rule
from axiolens.models.folder import MANIFEST, ONNX, ModelFolder, locate, model_parts
from axiolens.models.manifest import Manifest
from axiolens.models.scorer import MeanScorer
from axiolens.overwriting import check_folder
from axiolens.progress import Reporter
from axiolens.sources.options import ReadOptions
from axiolens.taxonomy import Taxonomy, read_taxonomy, schwartz
from axiolens.training.checkpoint import remove_checkpoint
from axiolens.training.data.splits import Splits, read_splits
from axiolens.training.distillation.teachers import Teacher
from axiolens.training.experiment import Experiment, data_hashes
from axiolens.training.output.assess import Assessment, assess
from axiolens.training.output.card import write_card
from axiolens.training.output.credits import credits_for
from axiolens.training.output.export import export
from axiolens.training.recipe import Recipe
from axiolens.training.start import Start, start

_LIBRARIES = ("axiolens", "torch", "transformers", "peft", "tokenizers", "onnxruntime")


@dataclass(frozen=True)
class Trained:
    manifest: Manifest
    splits: Splits | None
    assessment: Assessment | None


def train(
    recipe: Recipe,
    data: Path | None,
    output: Path,
    reporter: Reporter,
    options: ReadOptions | None = None,
    *,
    force: bool = False,
) -> Trained:
    """Run again after a kill to resume: the checkpoint lies beside `output` until it is done."""
    sources = [recipe.backbone, *recipe.members, *(recipe.distil.teachers if recipe.distil else ())]
    inputs = [data, *(locate(name) for name in sources if name)]
    earlier = check_folder(output, model_parts, force=force, inputs=inputs)
    if data is None and (recipe.training.epochs or recipe.members):
        raise InputError("This recipe learns from labelled texts. Name them with --data.")
    splits = read_splits(data, recipe, reporter, options) if data else None
    taxonomy = splits.taxonomy if splits else _taxonomy(recipe)
    scratch = output.resolve().with_name(f"{output.resolve().name}.checkpoint")
    parents = [ModelFolder.open(name) for name in (recipe.distil.teachers if recipe.distil else ())]
    origin: Start | None = None
    history: dict[str, Any] = {}
    if splits and recipe.backbone and recipe.training.epochs:
        origin, history = _fitted(Experiment(recipe, splits, scratch, reporter))
    elif recipe.backbone:
        origin = start(recipe, taxonomy, [taxonomy.level()], None)
    parents += [origin.parent] if origin and origin.parent else []
    members = [member for name in recipe.members for member in ModelFolder.open(name).members()]

    with atomic_folder(output, earlier) as draft:
        parts = _single(origin, recipe, draft) if origin else _ensemble(members, taxonomy, draft)
        del origin  # assessing loads the exported network, and one large one at a time is enough
        plain = [taxonomy.level(), *taxonomy.coarse]
        hashes = data_hashes(recipe, splits) if splits else {}
        manifest = Manifest(
            **parts,
            taxonomy=taxonomy,
            calibrated=False,
            levels={level.name: Rule.plain(len(level.values)) for level in plain},
            recipe=_without_paths(recipe),
            training=history,
            data=hashes,
            credits=credits_for(hashes, parents + members, recipe.data.credits),
            libraries={name: version(name) for name in _LIBRARIES},
        )
        _write(manifest, draft)
        assessment = None
        if splits:
            # Decisions are fitted on what users will run, rounding and all.
            scorer = MeanScorer([Teacher(m, reporter) for m in ModelFolder.open(draft).members()])
            assessment = assess(scorer, recipe, splits)
            fitted = {
                "calibrated": recipe.decision.calibrate,
                "levels": assessment.rules,
                "validated_on": splits.held_out_name,
                "validation": assessment.figures,
                "agreement": assessment.agreement,
            }
            _write(manifest := manifest.model_copy(update=fitted), draft)
        write_card(manifest, output.resolve().name, draft)
    if history:
        remove_checkpoint(scratch)
    return Trained(manifest, splits, assessment)


def _fitted(experiment: Experiment) -> tuple[Start, dict[str, Any]]:
    ran = experiment.run()
    facts = {"hardware": str(experiment.hardware), "kept_epoch": ran.kept_epoch}
    return experiment.start, facts | asdict(ran)


def _taxonomy(recipe: Recipe) -> Taxonomy:
    return read_taxonomy(Path(recipe.taxonomy)) if recipe.taxonomy else schwartz()


def _single(origin: Start, recipe: Recipe, folder: Path) -> dict[str, Any]:
    network, files = export(origin, recipe.export.format, folder)
    runtime = "onnx" if ONNX in files else "torch"
    return {"runtime": runtime, "network": network, "files": files}


def _ensemble(members: list[ModelFolder], taxonomy: Taxonomy, folder: Path) -> dict[str, Any]:
    files = {}
    for member in members:
        if member.manifest.taxonomy.level().names != taxonomy.level().names:
            raise RecipeError(f"The member {member.path} knows other values than the data has.")
        name = member.path.resolve().name
        if (folder / name).exists():
            raise RecipeError(f"Two members' folders are called {name!r}. Rename one.")
        shutil.copytree(member.path, folder / name)
        files[f"{name}/{MANIFEST}"] = sha256(folder / name / MANIFEST)
    return {"runtime": "ensemble", "members": [f.split("/")[0] for f in files], "files": files}


def _without_paths(recipe: Recipe) -> Any:
    """A model is passed on, and need not tell where its maker keeps files."""

    def short(setting: Any) -> Any:
        if isinstance(setting, dict):
            return {key: short(value) for key, value in setting.items()}
        if isinstance(setting, list):
            return list(map(short, setting))
        return (
            Path(setting).name
            if isinstance(setting, str) and Path(setting).is_absolute()
            else setting
        )

    return short(recipe.model_dump(mode="json", exclude_none=True))


def _write(manifest: Manifest, folder: Path) -> None:
    figures = json.dumps(manifest.model_dump(include={"validation", "agreement"}))
    rounded = json.loads(figures, parse_float=lambda x: round(float(x), 5))
    text = manifest.model_copy(update=rounded).model_dump_json(indent=1)
    (folder / MANIFEST).write_bytes(text.encode() + b"\n")
