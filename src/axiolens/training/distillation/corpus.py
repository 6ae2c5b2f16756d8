"""The unlabelled texts on which a student learns from its teachers."""

from dataclasses import replace
from pathlib import Path

from axiolens.argument import Argument
from axiolens.progress import Reporter
from axiolens.sources.columns import TextColumns
from axiolens.sources.dispatch import read_table
from axiolens.sources.options import ColumnNames
from axiolens.texts.passages import passages_of
from axiolens.texts.screening import Screen
from axiolens.training.data.splits import Splits, fixed_sample
from axiolens.training.recipe import Distil

_LONGEST_PREMISE = 800  # characters: about the longest in ValueEval'23


def unlabelled(settings: Distil, splits: Splits, reporter: Reporter) -> list[Argument]:
    """The corpus as passages, each once, and none that the run is measured on."""
    passages: dict[Argument, None] = {}
    for source in settings.texts:
        names = ColumnNames(text=settings.text_column)
        table = read_table(Path(source), expected=names.given)
        columns = TextColumns.find(table, names)
        for argument in columns.all_arguments():
            passages |= dict.fromkeys(_examples_in(argument))
    measured = splits.measured
    kept = [argument for argument in passages if argument.premise not in measured]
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
