"""Translations, which learn the targets of their originals.

A teacher that reads one language can so teach many, and on one scale.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from axiolens.argument import Argument
from axiolens.progress import Reporter
from axiolens.sources.cells import cell_text
from axiolens.sources.dispatch import read_table
from axiolens.training.data.augmentation import Copies
from axiolens.training.data.splits import Splits
from axiolens.training.recipe import Distil

COLUMNS = ("original", "translation")
_SIDE_BY_SIDE = 4  # translations that share one reading of their original


def translations(settings: Distil, splits: Splits, reporter: Reporter) -> dict[str, list[Argument]]:
    """Each original's translations, but for texts that the model is measured on."""
    held_out = splits.measured
    translated = defaultdict(list)
    for original, translation in _pairs(settings.translations):
        if original and translation and held_out.isdisjoint((original, translation)):
            translated[original].append(Argument(translation))
    if settings.translations:
        reporter.note(f"Learning from {sum(map(len, translated.values())):,} translations")
    return translated


def side_by_side(
    arguments: Sequence[Argument], translated: Mapping[str, list[Argument]], *, first: int
) -> tuple[dict[int, list[Argument]], Copies]:
    """The translations to be read with each row, and the further rows that this takes.

    Those are numbered from `first`. They are copies of an original that has many translations,
    or that has a conclusion, which its translations lack.
    """
    rows: dict[str, int] = {}
    for row, argument in enumerate(arguments):
        rows.setdefault(argument.premise.strip(), row)
    beside: dict[int, list[Argument]] = {}
    copies: Copies = []
    for original, texts in translated.items():
        row = rows[original]
        for start in range(0, len(texts), _SIDE_BY_SIDE):
            group = texts[start : start + _SIDE_BY_SIDE]
            if start or arguments[row].conclusion:
                beside[first + len(copies)] = group
                copies.append((row, Argument(original)))
            else:
                beside[row] = group
    return beside, copies


def _pairs(sources: Sequence[str]) -> Iterator[tuple[str, str]]:
    for source in sources:
        table = read_table(Path(source), expected=COLUMNS)
        original, translation = map(table.index, COLUMNS)
        for row in table.rows():
            yield cell_text(row[original]).strip(), cell_text(row[translation]).strip()
