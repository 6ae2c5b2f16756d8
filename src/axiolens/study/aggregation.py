"""A scored table with one row for each respondent, author or document."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from axiolens.errors import Note
from axiolens.scored import columns
from axiolens.scored.builder import score_field
from axiolens.scored.factors import encode, joint
from axiolens.scored.identity import repeats
from axiolens.scored.table import ScoredTable
from axiolens.sources.writing import unguarded
from axiolens.stats.arrays import Flags, Ints, ratio
from axiolens.study.levels import model_of
from axiolens.study.options import ProfileOptions
from axiolens.study.selection import documents_of, interviewers_rows
from axiolens.study.variables import Variables
from axiolens.study.weights import shares_of_text

TEXTS = "texts"
_OURS_TO_KEEP = (
    *(columns.QUESTION, columns.ROW, columns.SOURCE, columns.SPEAKER),
    *(columns.LANGUAGE, columns.DOCUMENT, columns.MODEL),
)


def aggregate(source: ScoredTable, by: Sequence[str], notes: list[Note]) -> pa.Table:
    """The columns that are constant in every unit, its texts and words, and its mean scores.

    Each text counts once, as in a profile. A unit with no scored text keeps its row.

    Args:
        source: The scored table.
        by: The columns whose entries are the units. Without any, the documents are.
        notes: Gets what the user should know.
    """
    by = [source.data.column_names[source.index(name, "by")] for name in by]
    units, documents = _units(source, by, notes)
    answers = ~source.outside & ~interviewers_rows(source)
    count, scored = units.max(initial=-1) + 1, np.flatnonzero(source.ok & answers)
    model_of(source, scored)  # which refuses scores that are not on one scale

    texts = joint(units, documents, source.places.questions)[scored]
    own, shares = units[scored], shares_of_text(source, scored, texts)
    counts = {TEXTS: np.bincount(own[~repeats(texts)], minlength=count)}
    if source.words is not None:
        counts[columns.WORDS] = np.bincount(own, source.words[scored], count).astype(np.intp)
    positions = [
        *source.layout.scores,
        *(p for at in source.layout.directions.values() for p in at),
    ]
    members = sparse.csr_array((shares, (own, scored)), (count, len(units)))
    totals = members @ np.nan_to_num(source.scores_in(positions))
    means = ratio(totals, counts[TEXTS][:, None].astype(float), np.nan).round(columns.DECIMALS)

    table = _constant(source, units, answers | ~np.isin(units, units[answers]))
    names = [source.data.column_names[position] for position in positions]
    free = columns.free_names(counts, [*table.column_names, *names])
    for name, column in zip(free, counts.values(), strict=True):
        table = table.append_column(name, pa.array(column))
    for name, mean in zip(names, means.T, strict=True):
        table = table.append_column(score_field(name), pa.array(mean, from_pandas=True))
    return table


def _units(source: ScoredTable, by: Sequence[str], notes: list[Note]) -> tuple[Ints, Ints]:
    """Each row's unit, numbered in the table's order, and its document."""
    rows, variables = np.arange(len(source.data)), Variables(source)
    options = ProfileOptions(by=tuple(by), cluster=by[0] if by else None)
    units = documents = documents_of(variables, rows, options, setting="by")
    if by:
        ids = [variables.get("by", name, rows).cells().codes + 1 for name in by]
        unnamed = np.any([codes == 0 for codes in ids], axis=0)
        units = joint(*ids, (documents + 1) * unnamed)
        if lacking := len(np.unique(documents[unnamed])):
            notes.append(
                f"{lacking:,} respondents or documents have no entry in "
                f"{' or '.join(map(repr, by))}. Each keeps a row of its own."
            )
    _, firsts, codes = np.unique(units, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[codes], documents


def _constant(source: ScoredTable, units: Ints, counted: Flags) -> pa.Table:
    """A row for each unit, with the columns on which its `counted` rows agree."""
    data, layout, rows = source.data, source.layout, np.flatnonzero(counted)
    firsts = rows[np.unique(units[rows], return_index=True)[1]]
    ours = [at for name, at in layout.ours.items() if name in _OURS_TO_KEEP]
    kept = []
    for position in sorted([*layout.theirs(data.num_columns), *ours]):
        codes = encode(data[position])[1]
        if (codes[rows] == codes[firsts][units[rows]]).all():
            kept.append(position)
    table = data.select(kept).take(firsts)
    for position, (field, column) in enumerate(zip(table.schema, table.columns, strict=True)):
        if field.type == pa.string() and pc.any(pc.match_substring(column, "'")).as_py():
            cells = [cell and unguarded(cell) for cell in column.to_pylist()]
            table = table.set_column(position, field, pa.array(cells, field.type))
    return table
