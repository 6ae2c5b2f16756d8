"""All that a run learns from: gold or soft labels, extra examples and teachers' scores."""

from random import Random

import numpy as np

from axiolens.argument import Argument
from axiolens.methods.base import method_of
from axiolens.models.folder import ModelFolder
from axiolens.models.layouts import Layout
from axiolens.progress import Reporter
from axiolens.taxonomy import Level
from axiolens.taxonomy.directions import DIRECTIONS, OPPOSED, directed, direction_levels
from axiolens.training.data.augmentation import as_spoken, with_other_groups, with_typos
from axiolens.training.data.epochs import Epochs, views_of
from axiolens.training.data.splits import Splits
from axiolens.training.data.targets import TargetMaker, with_gold
from axiolens.training.distillation.corpus import unlabelled
from axiolens.training.distillation.teachers import teachers_probabilities
from axiolens.training.distillation.translations import side_by_side, translations
from axiolens.training.distillation.variations import variations
from axiolens.training.recipe import Recipe


def output_levels(recipe: Recipe, splits: Splits) -> list[Level]:
    """The main level, then the finer one and the directions where they are wanted and known."""
    main, fine = splits.taxonomy.level(), splits.taxonomy.fine
    wanted = recipe.loss.fine_weight and method_of(recipe).can_learn_fine_level()
    labelled = fine and all(fine.name in s.labels for s in (splits.training, splits.held_out))
    levels = [main, *([fine] if fine and wanted and labelled else [])]
    teachers = recipe.distil.teachers if recipe.distil else ()
    taught = teachers and all(ModelFolder.open(name).manifest.directions for name in teachers)
    known = taught or any(OPPOSED in rows.labels for rows in (splits.training, *splits.extra))
    return levels + (direction_levels(main) if known and recipe.loss.direction_weight else [])


def make_epochs(recipe: Recipe, splits: Splits, layout: Layout, reporter: Reporter) -> Epochs:
    method, levels = method_of(recipe), output_levels(recipe, splits)
    main, labelled = levels[0], (splits.training, *splits.extra)
    targets_of = TargetMaker(levels, recipe.loss, [rows.probabilities for rows in labelled])
    unseen = method.held_out(main)
    unseen |= {directed(direction, name) for direction in DIRECTIONS for name in unseen}
    shares = targets_of.shares()
    shares *= [name not in unseen for level in levels for name in level.names]
    arguments, targets = list(splits.training.arguments), targets_of(splits.training.probabilities)
    if distil := recipe.distil:
        arguments += unlabelled(distil, splits, reporter)
        arguments += variations(arguments, layout.tokenizer, distil.copies)
        # Teachers read a text's fullest form, and the student learns that answer for each form.
        taught = teachers_probabilities(distil.teachers, arguments, main, reporter)
        targets = with_gold(targets_of(taught), targets, distil.gold_share)
    for extra in splits.extra * recipe.data.extra_repeats:
        arguments += extra.arguments
        targets = np.vstack([targets, targets_of(extra.probabilities)])
    translated = translations(distil, splits, reporter) if distil else {}
    # An original that is there already keeps its labels. The teachers score the others.
    known = {argument.premise.strip() for argument in arguments}
    if distil and (originals := [Argument(text) for text in translated if text not in known]):
        arguments += originals
        taught = teachers_probabilities(distil.teachers, originals, main, reporter)
        targets = np.vstack([targets, targets_of(taught)])
    random = Random(recipe.seed)
    copies = with_other_groups(arguments, recipe.data.swaps, random)
    copies += with_typos(arguments, recipe.data.typos, random)
    copies += as_spoken(arguments, recipe.data.spoken, random)
    beside, carriers = side_by_side(arguments, translated, first=len(arguments) + len(copies))
    copies += carriers
    arguments += [copy for _, copy in copies]
    targets = np.vstack([targets, targets[[row for row, _ in copies]]]) * shares
    return Epochs(
        layout,
        list(views_of(arguments, recipe.input).values()),
        method.sampler(targets),
        batch_size=recipe.training.batch_size,
        seed=recipe.seed,
        translations=beside,
    )
