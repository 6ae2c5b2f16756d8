"""Whether coded lines are still a random sample. A correction from chosen texts is a new bias."""

from collections import defaultdict

import numpy as np

from axiolens.errors import InputError
from axiolens.scored.reading import ScoredTable
from axiolens.stats.arrays import Floats, Ints
from axiolens.stats.design import Design
from axiolens.stats.regression import Skew, regress
from axiolens.stats.sampling import random_order
from axiolens.study.matching import ABSENT
from axiolens.study.sheets import DRAW, NO_VALUE, Draw, Sheet

_DEFAULT_SEED = 1
_BY_CHANCE = 1e-6
_FALSE_ALARMS = 1e-3
_MOST_GROWTH = 1.1
"""Scoring again can change some rows' status, and so the number of scored rows."""
_GAP = "Texts may be left uncoded only from the end, since choosing them would bias the result."


def check_draws(sheets: list[Sheet], studied: int) -> None:
    """Refuse a gap in the draws that the sheets name. Coders may share a draw out among them."""
    coded: dict[Draw, set[int]] = defaultdict(set)
    for line in (line for sheet in sheets for line in sheet.lines):
        if line.draw and line.marks is not None:
            coded[line.draw].add(line.position)
    for draw, positions in coded.items():
        if studied > _MOST_GROWTH * draw.pool:
            raise InputError(
                f"The coded texts were drawn from {draw.pool:,} rows, and cannot stand for these "
                f"{studied:,}. Profile the rows that they were drawn from, or draw anew."
            )
        gap = min(set(range(1, len(positions) + 2)) - positions)
        if gap > len(positions):
            continue
        holders = [s for s in sheets if any(line.draw == draw for line in s.lines)]
        for sheet in holders:
            for line in sheet.lines:
                if (line.draw, line.position) == (draw, gap):
                    raise _skipped(sheet, line.row)
        raise InputError(
            f"{holders[0].name} lacks text {gap} of its draw, but has later ones. {_GAP} Draw "
            "again with the same seed, and put the deleted lines back."
        )


def check_unnumbered(sheets: list[Sheet], found: list[list[int]], source: ScoredTable) -> bool:
    """Refuse a gap in sheets that name no draw, as far as one shows.

    Args:
        sheets: From the first release, or made in another way.
        found: Their lines' rows.
        source: The scored table.

    Returns:
        Whether the sheets are the beginning of the draw that the default seed gives.
    """
    lines = [line for sheet in sheets for line in sheet.lines]
    done = {tuple(line.key.items()) for line in lines if line.marks is not None}
    for sheet in sheets:
        marked = [tuple(line.key.items()) in done for line in sheet.lines]
        if not all(marked[: sum(marked)]):
            raise _skipped(sheet, sheet.lines[marked.index(False)].row)

    scored = np.flatnonzero(source.ok)
    positions = np.full(len(source.data), len(scored))
    positions[scored[random_order(np.zeros(len(scored), np.intp), _DEFAULT_SEED)]] = range(
        len(scored)
    )
    in_sheets = [row for rows in found for row in rows if row != ABSENT]
    drawn = positions[list(dict.fromkeys(in_sheets))]
    if not len(drawn) or drawn.max() + 1 == len(drawn):
        return True
    in_order = len(drawn) >= 10 and (np.diff(drawn) > 0).all()
    if in_order or ((drawn.max() + 1) / len(scored)) ** len(drawn) < _BY_CHANCE:
        raise InputError(
            f"{sheets[0].name} lacks {drawn.max() + 1 - len(drawn):,} of the first "
            f"{drawn.max() + 1:,} texts that were drawn. {_GAP} Put back the deleted lines, "
            f"or the column {DRAW!r} if it was removed."
        )
    return False


def check_balance(name: str, scores: Floats, coded: Ints, names: list[str]) -> None:
    """Refuse coded rows whose scores differ from the others' by more than chance allows."""
    rows = np.arange(len(scores))
    predictors = np.column_stack([np.isin(rows, coded), np.ones(len(rows))])
    design = Design(predictors, np.ones(len(rows)), rows)
    (gap,) = regress(design, scores, np.eye(2)[:1], Skew.of(scores, rows))
    p = np.nan_to_num(gap.p_values(), nan=1)
    if p.min() < _FALSE_ALARMS / len(p):
        raise InputError(
            f"{name} is not a random sample: its texts score far from the others on "
            f"{names[p.argmin()]!r}. If lines were deleted from it, put them back."
        )


def _skipped(sheet: Sheet, row: str) -> InputError:
    return InputError(
        f"{sheet.name}: the text of row {row} has no mark, though later ones have. "
        f"If it has no value, put 1 under {NO_VALUE!r}: skipping would bias the result."
    )
