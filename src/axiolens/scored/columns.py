"""The names of the scored table's own columns."""

from collections.abc import Iterable, Sequence

from axiolens.taxonomy import name_key

DECIMALS = 5
OK = "ok"
PREFIX = "axiolens "
QUESTION, TEXT = "question", "text"
ROW, STATUS, VALUES = "row", "status", "values"
START, END, SPEAKER, EVIDENCE, SOURCE = "start", "end", "speaker", "evidence", "source"
LANGUAGE, WORDS, DOCUMENT, MODEL = "language", "words", "document", "model"
OPPOSED = "opposed"
LATER_COLUMNS = (OPPOSED, START, END, SPEAKER, EVIDENCE, LANGUAGE, SOURCE, WORDS, DOCUMENT, MODEL)
"""Ours that may follow the scores."""


def free_names(ours: Iterable[str], theirs: Iterable[str]) -> list[str]:
    """Our columns' names, prefixed until none is taken in any case or spacing."""
    taken, names = set(map(name_key, theirs)), []
    for name in ours:
        while name_key(name) in taken:
            name = PREFIX + name
        taken.add(name_key(name))
        names.append(name)
    return names


def our_column(name: str, columns: Sequence[str]) -> int | None:
    """Where our column of that name is: the one with the most prefixes."""
    positions = {name_key(column): position for position, column in enumerate(columns)}
    found = [
        positions[key]
        for count in range(8)
        if (key := name_key(PREFIX * count + name)) in positions
    ]
    return found[-1] if found else None
