"""Whether coded lines are still a random sample. A correction from chosen texts is a new bias."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from axiolens.errors import InputError, listing
from axiolens.scored.table import ScoredTable
from axiolens.stats.arrays import Floats, Ints
from axiolens.stats.design import Design
from axiolens.stats.regression import Skew, regress
from axiolens.stats.sampling import random_order, took_turns
from axiolens.study.coding.cells import DRAW, NO_VALUE
from axiolens.study.coding.codes import Coder, Draw, Ticket
from axiolens.study.coding.sampling import pool_of, strata_of
from axiolens.study.corpus import Corpus

_DEFAULT_SEED, _ABSENT = 1, -1
_BY_CHANCE = 1e-6
_FALSE_ALARMS = 1e-3
_MOST_GROWTH = 1.1
"""Scoring again can change some rows' status, and so the number of scored rows."""
_GAP = "Texts may be left uncoded only from the end, since choosing them would bias the result."


Draws = dict[Draw, dict[int, int]]
"""For each draw, the rows of its coded texts by their places in it."""


def draws_of(sheets: Sequence[Coder]) -> Draws:
    """The draws that the sheets name, unless one has a gap. Coders may share a draw out."""
    draws: Draws = defaultdict(dict)
    for code in (code for sheet in sheets for code in sheet.done):
        if code.ticket:
            draws[code.ticket.draw][code.ticket.position] = _ABSENT if code.at is None else code.at
    for draw, positions in draws.items():
        gap = min(set(range(1, len(positions) + 2)) - set(positions))
        if gap > len(positions):
            continue
        holders = [s for s in sheets if any(c.ticket and c.ticket.draw == draw for c in s.codes)]
        for sheet in holders:
            for code in sheet.codes:
                if code.ticket == Ticket(draw, gap):
                    raise _skipped(sheet, code.text.row)
        raise InputError(
            f"{holders[0].name} lacks text {gap} of its draw, but has later ones. {_GAP} Draw "
            "again with the same seed, and put the deleted lines back."
        )
    return draws


def drawn_from(draws: Draws, corpus: Corpus, learnt: int) -> Ints:
    """The scored rows that the coded ones stand for.

    A table that has grown, as by a second wave, does not show which of its rows could be drawn.
    So the profiled rows must then be about as many as could, and hold the coded ones. A draw may
    have left out the `learnt` rows, on whose texts the model was trained.
    """
    scored = np.flatnonzero(corpus.source.ok)
    drawable = len(scored) - learnt
    for draw in (draw for draw in draws if draw.within):
        if (now := len(pool_of(corpus.source, draw.within))) - learnt > _MOST_GROWTH * draw.pool:
            raise InputError(
                f"Some coded texts were drawn from {draw.pool:,} rows, and cannot stand for the "
                f"{now:,} that their wave has now. Draw anew."
            )
    grown = [draw for draw in draws if not draw.within and drawable > _MOST_GROWTH * draw.pool]
    for draw in grown:
        inside = np.isin(list(draws[draw].values()), corpus.scored_rows).mean()
        if inside and (corpus.scored > _MOST_GROWTH * draw.pool or _MOST_GROWTH * inside < 1):
            raise InputError(
                f"The coded texts were drawn from {draw.pool:,} rows, and cannot stand for others "
                f"of these {len(scored):,}. Profile the table that they were drawn from, or draw "
                "anew."
            )
    return corpus.scored_rows if grown else scored


def check_groups(draws: Draws, source: ScoredTable, pool: Ints) -> None:
    """Refuse groups that have changed since they took turns, since the weights would be wrong."""
    for draw, coded in draws.items():
        rows = [coded[position] for position in sorted(coded)]
        own = pool_of(source, draw.within) if draw.within else pool
        if not draw.by or len(own) != draw.pool or not np.isin(rows, own).all():
            continue
        if not took_turns(strata_of(source, draw.by, own)[np.searchsorted(own, rows)]):
            raise InputError(
                f"The coded texts were drawn by {listing(draw.by)}, whose groups have changed "
                "since. Put the entries back as they were, and give new groups a column of their "
                "own."
            )


def check_unnumbered(sheets: Sequence[Coder], source: ScoredTable) -> bool:
    """Refuse a gap in sheets that name no draw, as far as one shows.

    Args:
        sheets: From the first release, or made in another way.
        source: The scored table.

    Returns:
        Whether the sheets are the beginning of the draw that the default seed gives.
    """
    done = {tuple(code.text.key.items()) for sheet in sheets for code in sheet.done}
    for sheet in sheets:
        marked = [tuple(code.text.key.items()) in done for code in sheet.codes]
        if not all(marked[: sum(marked)]):
            raise _skipped(sheet, sheet.codes[marked.index(False)].text.row)

    scored = np.flatnonzero(source.ok)
    positions = np.full(len(source.data), len(scored))
    positions[scored[random_order(np.zeros(len(scored), np.intp), _DEFAULT_SEED)]] = range(
        len(scored)
    )
    in_sheets = [code.at for sheet in sheets for code in sheet.done if code.at is not None]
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


def _skipped(sheet: Coder, row: str) -> InputError:
    return InputError(
        f"{sheet.name}: the text of row {row} has no mark, though later ones have. "
        f"If it has no value, put 1 under {NO_VALUE!r}: skipping would bias the result."
    )
