"""The columns to hold equal, as predictors of a regression."""

import numpy as np

from axiolens.errors import InputError, Note, Setting
from axiolens.scored.factors import number, plain_numbers
from axiolens.stats.arrays import Floats
from axiolens.study.variables import Variable

MAX_PREDICTORS = 100
_MOST_NUMBERS_AMONG_NAMES = 12


def covariates(variables: list[Variable], rows: int, notes: list[Note]) -> Floats:
    """[rows, predictors] with NaN where a cell is missing.

    A column of numbers is one predictor. Any other has one for each entry but the first.
    """
    blocks: list[Floats] = [np.zeros((rows, 0))]
    for variable in variables:
        if _holds_numbers(variable):
            blocks.append(variable.numbers(any_scale=True)[:, None])
            notes.append(f"Adjusted for {variable.name!r} as a number{extent(blocks[-1])}.")
            continue
        factor = variable.groups()
        if sum(block.shape[1] for block in blocks) + len(factor.names) > MAX_PREDICTORS:
            raise InputError(
                f"The column {variable.name!r} has {len(factor.names):,} different entries, and ",
                Setting("adjust"),
                f" takes {MAX_PREDICTORS} in all. Make broader categories.",
            )
        # Even a column with one entry keeps a predictor, which marks its missing cells.
        indicators = factor.codes[:, None] == np.arange(1, max(2, len(factor.names)))
        blocks.append(np.where(factor.codes[:, None] < 0, np.nan, indicators))
        notes.append(f"Adjusted for {variable.name!r} as {len(factor.names)} categories.")
    return np.hstack(blocks)


def extent(numbers: Floats) -> str:
    """The least and the greatest, which give away a code such as 999 for "refused"."""
    known = numbers[~np.isnan(numbers)]
    return f" from {known.min():,.10g} to {known.max():,.10g}" if len(known) else ""


def _holds_numbers(variable: Variable) -> bool:
    """Many numbers beside a few words are numbers with faults, for which an error follows."""
    if plain_numbers(variable.whole) is not None:
        return True
    names = variable.cells().names
    count = sum(not np.isnan(number(name.replace(",", ""))) for name in names)
    return count == len(names) or count > max(_MOST_NUMBERS_AMONG_NAMES, len(names) / 2)
