"""Translations, which learn the targets of their originals.

A teacher that reads one language can so teach many, and on one scale.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from axiolens.argument import Argument
from axiolens.progress import Reporter
from axiolens.sources.cells import cell_text
from axiolens.sources.dispatch import read_table
from axiolens.training.data.augmentation import Copies
from axiolens.training.data.splits import Splits
from axiolens.training.recipe import Distil

COLUMNS = ("original", "translation")


def translations(
    arguments: Sequence[Argument], settings: Distil, splits: Splits, reporter: Reporter
) -> tuple[list[Argument], Copies]:
    """The originals that are to follow `arguments`, and each translation with its original's row.

    An original that is among `arguments` keeps its row, and so passes on its gold labels too.
    """
    held_out = splits.measured
    rows: dict[str, int] = {}
    for row, argument in enumerate(arguments):
        rows.setdefault(argument.premise.strip(), row)
    originals: list[Argument] = []
    copies: Copies = []
    for original, translation in _pairs(settings.translations):
        if original and translation and held_out.isdisjoint((original, translation)):
            if original not in rows:
                rows[original] = len(arguments) + len(originals)
                originals.append(Argument(original))
            copies.append((rows[original], Argument(translation)))
    if settings.translations:
        reporter.note(f"Learning from {len(copies):,} translations")
    return originals, copies


def _pairs(sources: Sequence[str]) -> Iterator[tuple[str, str]]:
    for source in sources:
        table = read_table(Path(source), expected=COLUMNS)
        original, translation = map(table.index, COLUMNS)
        for row in table.rows():
            yield cell_text(row[original]).strip(), cell_text(row[translation]).strip()
