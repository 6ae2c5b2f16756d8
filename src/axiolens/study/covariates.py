"""The columns to hold equal, as predictors of a regression."""

import numpy as np

from axiolens.errors import InputError, Note, Setting
from axiolens.scored.factors import number
from axiolens.stats.arrays import Floats
from axiolens.study.variables import Variable

MAX_PREDICTORS = 100
_MOST_NUMBERS_AMONG_NAMES = 12
_ALWAYS_CODES, _MOST_CODES, _ROWS_FOR_A_CODE = 5, 20, 5


def covariates(variables: list[Variable], rows: int, units: int, notes: list[Note]) -> Floats:
    """[rows, predictors] with NaN where a cell is missing.

    A quantity is one predictor. Any other column has one for each entry but the first.

    Args:
        variables: The columns.
        rows: How many rows they have.
        units: From how many respondents or documents.
        notes: Gets how each column was read.
    """
    blocks: list[Floats] = [np.zeros((rows, 0))]
    for variable in variables:
        if _is_quantity(variable, units):
            blocks.append(variable.numbers(any_scale=True)[:, None])
            notes.append(f"Adjusted for {variable.name!r} as a number{extent(blocks[-1])}.")
            continue
        factor = variable.groups()
        if sum(block.shape[1] for block in blocks) + len(factor.names) > MAX_PREDICTORS:
            raise InputError(
                f"The column {variable.name!r} has {len(factor.names):,} different entries, and ",
                Setting("adjust"),
                f" takes {MAX_PREDICTORS} in all. Make broader categories with ",
                Setting("recode"),
                ".",
            )
        # Even a column with one entry keeps a predictor, which marks its missing cells.
        indicators = factor.codes[:, None] == np.arange(1, max(2, len(factor.names)))
        blocks.append(np.where(factor.codes[:, None] < 0, np.nan, indicators))
        notes.append(f"Adjusted for {variable.name!r} as {len(factor.names)} categories.")
    return np.hstack(blocks)


def extent(numbers: Floats) -> str:
    known = numbers[~np.isnan(numbers)]
    return f" from {known.min():,.10g} to {known.max():,.10g}" if len(known) else ""


def _is_quantity(variable: Variable, units: int) -> bool:
    """Many numbers beside a few words are numbers with faults, for which an error follows."""
    if variable.recoding and not variable.recoding.keeps_numbers:
        return False
    names = variable.cells().names
    numbers = np.array([number(name.replace(",", "")) for name in names])
    count = np.isfinite(numbers).sum()
    if count < len(names):
        return bool(count > max(_MOST_NUMBERS_AMONG_NAMES, len(names) / 2))
    return not _may_be_codes(numbers, units)


def _may_be_codes(distinct: Floats, units: int) -> bool:
    """A few whole numbers, or ones that count up from 0 or 1, as regions are numbered.

    Categories fit a quantity too, whereas a line through codes holds nothing equal.
    """
    if (
        not 2 < len(distinct) <= max(_ALWAYS_CODES, units / _ROWS_FOR_A_CODE)
        or (distinct % 1).any()
    ):
        return False
    numbered = distinct.min() in (0, 1) and distinct.max() < min(60, 1.25 * len(distinct))
    return bool(len(distinct) <= _MOST_CODES or numbered)
