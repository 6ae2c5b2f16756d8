"""How much each row counts."""

import numpy as np

from axiolens.errors import InputError, Note, Setting
from axiolens.scored.identity import repeats
from axiolens.scored.table import ScoredTable
from axiolens.stats.arrays import Floats, Ints
from axiolens.stats.sampling import effective_size
from axiolens.study.variables import Variable

_HEAVY, _COSTLY, _NAMED = 5, 0.9, 5


def survey_weights(variable: Variable, warnings: list[Note]) -> Floats:
    source, weights = variable.source, variable.numbers(any_scale=True)
    scored = source.ok[variable.rows]
    for position in np.flatnonzero(scored & (weights < 0))[:1]:
        raise InputError(
            f"{source.name}, {source.place(variable.rows[position])}: the weight is "
            f"{weights[position]:g}, but ",
            Setting("weights"),
            " needs numbers of 0 or more.",
        )
    if not (weights[scored] > 0).any():
        raise InputError(
            f"The column {variable.name!r} has no number above 0 for ", Setting("weights"), "."
        )
    if unweighted := (scored & ~(weights > 0)).sum():
        warnings.append(
            "One scored row has a missing weight or a weight of 0, and is left out."
            if unweighted == 1
            else f"{unweighted:,} scored rows have a missing weight or a weight of 0, and are "
            "left out."
        )
    return weights


def shares_of_text(source: ScoredTable, rows: Ints, texts: Ints) -> Floats:
    """Each scored row's part of its text. Passages count by their words, as in a text's score."""
    words = np.ones(len(rows)) if source.words is None else source.words[rows].clip(min=1)
    shares: Floats = words / np.bincount(texts, words)[texts]
    return shares


def effective_documents(weights: Floats, documents: Ints) -> float:
    return effective_size(weights[~repeats(documents)])


def costly_weights(source: ScoredTable, rows: Ints, weights: Floats, documents: Ints) -> str | None:
    """A warning that names the few rows whose weights take much of the precision."""
    if (weights == weights[0]).all():
        return None
    firsts = ~repeats(documents)
    rows, weights = rows[firsts], weights[firsts]
    median = np.median(weights)
    heavy = np.flatnonzero(weights > _HEAVY * median)
    heavy = heavy[np.argsort(-weights[heavy], stable=True)]
    now, without = effective_size(weights), effective_size(np.delete(weights, heavy))
    if now > _COSTLY * without:
        return None
    named = "; ".join(f"{source.place(rows[i])} has {weights[i]:.4g}" for i in heavy[:_NAMED])
    more = f"; and {len(heavy) - _NAMED:,} more" if len(heavy) > _NAMED else ""
    return (
        f"The weights leave an effective sample size of {now:,.0f} out of {len(rows):,}, which "
        f"widens every interval. It would be {without:,.0f} without those over {_HEAVY} times the "
        f"median of {median:.4g}: {named}{more}. Check or trim them."
    )
