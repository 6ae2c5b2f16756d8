"""Which rows count, and which document each belongs to."""

from collections import defaultdict
from itertools import groupby

import numpy as np

from axiolens.errors import InputError, Message, Note, Setting, listing
from axiolens.scored import columns
from axiolens.scored.factors import entries, joint
from axiolens.scored.identity import repeats
from axiolens.scored.table import ScoredTable
from axiolens.stats.arrays import Flags, Ints, rows_by_code
from axiolens.study.conditions import rows_where
from axiolens.study.options import ProfileOptions
from axiolens.study.variables import Variables
from axiolens.taxonomy import name_key
from axiolens.texts.interviewers import is_interviewer, labelled_interviewers
from axiolens.texts.status import Status

_SPEAKERS = ("speaker", "speakerlabel", "speakername", "speakerrole", "role")


def counted_rows(
    variables: Variables, where: tuple[str, ...], notes: list[Note]
) -> tuple[Ints, bool]:
    """The answers that meet the conditions, scored ones first, and whether anyone only asked."""
    source = variables.source
    if not source.ok.any():
        raise InputError(
            f"{source.name} has no row with the status 'ok', so there is nothing to profile."
        )
    rows = rows_where(variables, where)
    if where:
        kept = f"{len(rows):,} of {len(source.data):,} rows meet "
        notes.append(Message(kept, Setting("where"), "."))
    if strange := source.statuses(rows[source.outside[rows]]):
        notes.append(
            f"Rows that are left out for their status: {listing(strange, 4)} "
            f"({strange.total():,} in all)."
        )
        rows = rows[~source.outside[rows]]
    asking = interviewers_rows(source)[rows]
    if asking.any() and source.ok[rows[~asking]].any():  # else they are what was asked for
        notes.append(f"{asking.sum():,} rows are an interviewer's, and are left out.")
        rows = rows[~asking]
    has_interviewer = bool(asking.any()) or Status.INTERVIEWER in strange
    return rows[np.argsort(~source.ok[rows], stable=True)], has_interviewer


def interviewers_rows(source: ScoredTable) -> Flags:
    """By their label, where scoring gave them no status: in rows of turns, or in old tables."""
    found, names = np.zeros(len(source.data), bool), source.data.column_names
    ours = source.layout.ours.get(columns.SPEAKER)
    theirs = (i for i in source.layout.theirs(len(names)) if name_key(names[i]) in _SPEAKERS)
    for column in theirs:
        labels, codes = entries(source.data[column])
        found |= np.array(list(map(is_interviewer, labels)), bool)[codes]
    if ours is None or (source.sidecar and "interviewers" in source.sidecar.options):
        return found
    labels, codes = entries(source.data[ours])
    found |= np.array(list(map(is_interviewer, labels)), bool)[codes]
    texts = source.places.texts
    for rows in rows_by_code(texts, texts.max() + 1):
        said = defaultdict(list)
        for code, turn in groupby(rows[np.argsort(source.places.starts[rows])], codes.__getitem__):
            if labels[code]:
                said[labels[code]].append(" ".join(map(source.text, turn)))
        asking = labelled_interviewers(said)
        found[rows] |= np.array([labels[code] in asking for code in codes[rows]], bool)
    return found


def documents_of(
    variables: Variables, rows: Ints, options: ProfileOptions, setting: str = "cluster"
) -> Ints:
    """Stacked tables of version 0.1.0 repeat their row numbers, so a column must part them."""
    source, places = variables.source, variables.source.places.take(rows)
    if not repeats(places.passages)[places.by_number].any():
        return places.documents
    named = [*options.by, *options.adjust, options.over, options.trend, options.cluster]
    parts = [
        (variables.get("cluster", name, rows).as_written().cells().codes + 1) * places.by_number
        for name in named
        if name and name in source.data.column_names
    ]
    if options.cluster or not repeats(joint(places.passages, *parts))[places.by_number].any():
        return joint(places.documents, *parts)
    raise InputError(
        f"Row numbers repeat in {source.name}, as in stacked tables of axiolens 0.1.0, so its "
        "documents cannot be told apart. Name a column that has an entry for each respondent or "
        "document with ",
        Setting(setting),
        f", or add a last column {columns.SOURCE!r} that names each table.",
    )
