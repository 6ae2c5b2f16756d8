"""All that a run learns from: gold or soft labels, extra examples and teachers' scores."""

from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from axiolens.argument import Argument
from axiolens.datasets.labelled import LabelledArguments
from axiolens.errors import RecipeError, suggestion
from axiolens.models.folder import ModelFolder
from axiolens.models.layouts import Layout
from axiolens.models.scorer import MeanScorer
from axiolens.progress import Reporter
from axiolens.sources.columns import TextColumns
from axiolens.sources.options import ColumnNames
from axiolens.sources.reading import read_table
from axiolens.taxonomy import Level
from axiolens.texts.passages import passages_of
from axiolens.texts.screening import Screen
from axiolens.training.data.disguises import with_other_groups, with_typos
from axiolens.training.data.epochs import Epochs, views_of
from axiolens.training.data.pairs import PairSampler
from axiolens.training.data.splits import Splits, fixed_sample
from axiolens.training.data.targets import (
    Targets,
    gold_targets,
    output_weights,
    positive_weights,
    soft_targets,
)
from axiolens.training.distillation.teachers import Teacher
from axiolens.training.distillation.variations import variations
from axiolens.training.recipe import Distil, Recipe

_LONGEST_PREMISE = 800  # characters: about the longest in ValueEval'23


def output_levels(recipe: Recipe, splits: Splits) -> list[Level]:
    """The main level, and the finer one if the recipe wants it and the data has it."""
    fine = splits.taxonomy.fine
    wanted = recipe.nli.hypotheses == "both" if recipe.method == "nli" else recipe.loss.fine_weight
    labelled = fine and all(fine.name in s.labels for s in (splits.training, splits.held_out))
    return [splits.taxonomy.level(), *([fine] if fine and wanted and labelled else [])]


def make_epochs(recipe: Recipe, splits: Splits, layout: Layout, reporter: Reporter) -> Epochs:
    levels = output_levels(recipe, splits)
    shares = output_weights([len(level.values) for level in levels], recipe.loss)
    shares *= _not_held_out(recipe, levels)
    gold = np.hstack([splits.training.chances[level.name] for level in levels])
    weights = positive_weights(gold, recipe.loss)
    arguments, targets = list(splits.training.arguments), gold_targets(gold, weights)
    if recipe.distil:
        arguments += unlabelled(recipe.distil, splits, reporter)
        arguments += variations(arguments, layout.tokenizer, recipe.distil.copies)
        targets = _with_teachers(targets, arguments, recipe.distil, levels[0], reporter)
    for extra in splits.extra * recipe.data.extra_repeats:
        arguments += extra.arguments
        targets = np.vstack([targets, _extra_targets(extra, levels, weights)])
    random = Random(recipe.seed)
    copies = with_other_groups(arguments, recipe.data.swaps, random)
    copies += with_typos(arguments, recipe.data.typos, random)
    arguments += [copy for _, copy in copies]
    targets = np.vstack([targets, targets[[row for row, _ in copies]]]) * shares
    return Epochs(
        layout,
        list(views_of(arguments, recipe.input).values()),
        targets,
        batch_size=recipe.training.batch_size,
        seed=recipe.seed,
        pairs=PairSampler(targets, recipe.nli) if recipe.method == "nli" else None,
    )


def _not_held_out(recipe: Recipe, levels: list[Level]) -> list[bool]:
    main, held_out = levels[0], set(recipe.nli.held_out)
    for name in held_out - set(main.names):
        raise RecipeError(f"nli.held_out names no value {name!r}. {suggestion(name, main.names)}")
    held_out |= {name for value in main.values if value.name in held_out for name in value.members}
    return [name not in held_out for level in levels for name in level.names]


def _extra_targets(extra: LabelledArguments, levels: list[Level], weights: np.ndarray) -> Targets:
    """A level that the table does not label gets no pull."""
    known = [level for level in levels if level.name in extra.chances]
    gold = np.hstack([extra.chances[level.name] for level in known])
    unknown = len(weights) - gold.shape[1]
    return np.pad(gold_targets(gold, weights[: gold.shape[1]]), [(0, 0), (0, 0), (0, unknown)])


def unlabelled(settings: Distil, splits: Splits, reporter: Reporter) -> list[Argument]:
    """The corpus as passages, each once, and none that the run is measured on."""
    passages: dict[Argument, None] = {}
    for source in settings.texts:
        names = ColumnNames(text=settings.text_column)
        table = read_table(Path(source), expected=names.given)
        columns = TextColumns.find(table, names)
        for argument in columns.all_arguments():
            passages |= dict.fromkeys(_examples_in(argument))
    labelled = {a.premise for part in (splits.held_out, splits.selection) for a in part.arguments}
    kept = [argument for argument in passages if argument.premise not in labelled]
    if settings.limit:
        kept = [kept[row] for row in fixed_sample(len(kept), settings.limit)]
    reporter.note(f"Distilling on {len(kept):,} unlabelled passages")
    return kept


def _examples_in(text: Argument) -> list[Argument]:
    """A text of a labelled argument's length stays as it is, so that it can be told from those."""
    if len(premise := text.premise.strip()) <= _LONGEST_PREMISE:
        return [replace(text, premise=premise)] if premise else []
    _, passages = passages_of(text, Screen(keeps_all=True))
    return [passage.argument for passage in passages if passage.words]


def _with_teachers(
    gold: Targets, arguments: list[Argument], settings: Distil, main: Level, reporter: Reporter
) -> Targets:
    """Teachers read a text's fullest form, and the student learns that answer for each form."""
    folders = [member for name in settings.teachers for member in ModelFolder.open(name).members()]
    for folder in folders:
        if folder.manifest.taxonomy.level().names != main.names:
            raise RecipeError(f"The teacher {folder.path} knows other values than the data has.")
    teacher = MeanScorer([Teacher(folder, reporter) for folder in folders])
    targets = soft_targets(teacher.logits(arguments), gold.shape[2])
    taught = targets[: len(gold)]
    share = np.where(taught.sum(1, keepdims=True) > 0, settings.gold_share, 1)
    targets[: len(gold)] = share * gold + (1 - share) * taught
    return targets
