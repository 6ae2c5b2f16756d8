"""All that a run learns from: gold or soft labels, extra examples and teachers' scores."""

from random import Random

import numpy as np

from axiolens.methods.base import method_of
from axiolens.models.layouts import Layout
from axiolens.progress import Reporter
from axiolens.taxonomy import Level
from axiolens.training.data.augmentation import as_spoken, with_other_groups, with_typos
from axiolens.training.data.epochs import Epochs, views_of
from axiolens.training.data.splits import Splits
from axiolens.training.data.targets import (
    output_weights,
    positive_weights,
    targets_of,
    with_gold,
)
from axiolens.training.distillation.corpus import unlabelled
from axiolens.training.distillation.teachers import teachers_probabilities
from axiolens.training.distillation.translations import translations
from axiolens.training.distillation.variations import variations
from axiolens.training.recipe import Recipe


def output_levels(recipe: Recipe, splits: Splits) -> list[Level]:
    """The main level, and the finer one if the recipe wants it and the data has it."""
    fine = splits.taxonomy.fine
    wanted = recipe.loss.fine_weight and method_of(recipe).can_learn_fine_level()
    labelled = fine and all(fine.name in s.labels for s in (splits.training, splits.held_out))
    return [splits.taxonomy.level(), *([fine] if fine and wanted and labelled else [])]


def make_epochs(recipe: Recipe, splits: Splits, layout: Layout, reporter: Reporter) -> Epochs:
    method, levels = method_of(recipe), output_levels(recipe, splits)
    shares = output_weights([len(level.values) for level in levels], recipe.loss)
    held_out = method.held_out(levels[0])
    shares *= [name not in held_out for level in levels for name in level.names]
    gold = np.hstack([splits.training.probabilities[level.name] for level in levels])
    weights = positive_weights(gold, recipe.loss)
    arguments, targets = list(splits.training.arguments), targets_of(gold, weights)
    if distil := recipe.distil:
        arguments += unlabelled(distil, splits, reporter)
        arguments += variations(arguments, layout.tokenizer, distil.copies)
        # Teachers read a text's fullest form, and the student learns that answer for each form.
        taught = teachers_probabilities(distil.teachers, arguments, levels[0], reporter)
        targets = with_gold(targets_of(taught, weights), targets, distil.gold_share)
    for extra in splits.extra * recipe.data.extra_repeats:
        arguments += extra.arguments
        known = [
            extra.probabilities[level.name] for level in levels if level.name in extra.probabilities
        ]
        targets = np.vstack([targets, targets_of(np.hstack(known), weights)])
    originals, translated = (
        translations(arguments, distil, splits, reporter) if distil else ([], [])
    )
    if distil and originals:
        arguments += originals
        taught = teachers_probabilities(distil.teachers, originals, levels[0], reporter)
        targets = np.vstack([targets, targets_of(taught, weights)])
    random = Random(recipe.seed)
    copies = with_other_groups(arguments, recipe.data.swaps, random)
    copies += with_typos(arguments, recipe.data.typos, random)
    copies += as_spoken(arguments, recipe.data.spoken, random)
    first = len(arguments) + len(copies)
    sides = {row: original for row, (original, _) in enumerate(translated, first)}
    copies += translated  # only now, or the German "man" would be swapped for "woman"
    arguments += [copy for _, copy in copies]
    targets = np.vstack([targets, targets[[row for row, _ in copies]]]) * shares
    return Epochs(
        layout,
        list(views_of(arguments, recipe.input).values()),
        method.sampler(targets),
        batch_size=recipe.training.batch_size,
        seed=recipe.seed,
        originals=sides if distil and distil.consistency else None,
    )
