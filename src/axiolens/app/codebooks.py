"""A study's own codebook. An edit is one change of the history, and rewrites the marks too."""

from collections.abc import Sequence

import pyarrow as pa
from pydantic import BaseModel, ValidationError

from axiolens.app.changes import CODEBOOK, Entry, Scheme, SetCode, SetScheme, SetSettled
from axiolens.app.coded import Coded
from axiolens.app.history import removal, stale
from axiolens.app.wording import counted
from axiolens.errors import InputError, listing, problems
from axiolens.learning.meaning import meaning_of
from axiolens.study.coding.codes import Mark, Marks
from axiolens.taxonomy import Level, Taxonomy, Value, name_key

MOST_CATEGORIES = 60
"""As many as have a key to code by."""
_LONGEST_NAME, _LONGEST_TEXT = 100, 5000


class Category(BaseModel):
    name: str
    description: str = ""
    examples: list[str] = []

    def value(self) -> Value:
        examples = tuple(filter(None, map(str.strip, self.examples)))
        if not 0 < len(name := " ".join(self.name.split())) <= _LONGEST_NAME:
            raise InputError(f"Give each category a name of up to {_LONGEST_NAME} characters.")
        if len(self.description) + sum(map(len, examples)) > _LONGEST_TEXT:
            raise InputError(f"{name!r} has more than {_LONGEST_TEXT:,} characters. Shorten it.")
        value = Value(name=name, description=self.description, examples=examples)
        if not meaning_of(value) and not examples:
            raise InputError(f"The name {name!r} does not say what is meant. Describe it.")
        return value

    @classmethod
    def of(cls, value: Value) -> "Category":
        description = value.description or value.hypothesis
        return cls(name=value.name, description=description, examples=list(value.examples))


def has_one(coded: Coded) -> bool:
    return bool((scheme := coded.history.scheme) and scheme.is_codebook)


def level_of(coded: Coded) -> Level:
    if not has_one(coded):
        raise stale("This study has no codebook.")
    return coded.scheme.level


def taxonomy_of(level: Level) -> Taxonomy:
    return Taxonomy(main=level.name, levels=(level,))


def as_table(level: Level) -> pa.Table:
    """As `axiolens learn` reads it."""
    lines = [
        {"name": v.name, "description": v.description, "examples": "\n".join(v.examples)}
        for v in level.values
    ]
    return pa.Table.from_pylist(lines)


def scheme_of(values: Sequence[Value]) -> Scheme:
    if not 0 < len(values) <= MOST_CATEGORIES:
        raise InputError(f"A codebook in the app has 1 to {MOST_CATEGORIES} categories.")
    try:
        level = Level(name=CODEBOOK, values=tuple(values))
    except ValidationError as error:
        raise InputError(f"That is no valid codebook: {problems(error)}.") from error
    examples = {value.name: value.examples for value in values if value.examples}
    return Scheme(level=level, directions=False, examples=examples)


def replace(coded: Coded, old: Sequence[str], new: Sequence[Category]) -> None:
    """Put categories in the place of others: add, reword, merge, split or remove.

    A mark carries over wherever it follows from the old ones. Elsewhere the text is asked again.
    """
    level, values = level_of(coded), [category.value() for category in new]
    if not set(old) <= set(level.names):
        raise stale("The codebook has changed elsewhere, so this was not saved.")
    if len(old) > 1 and len(new) != 1:
        raise InputError("Merge categories into one, or split one into several.")
    at = min(map(level.names.index, old), default=len(level.names))
    kept = [value for value in level.values if value.name not in old]
    names = [value.name for value in values]
    entries: list[Entry] = [SetScheme(value=scheme_of([*kept[:at], *values, *kept[at:]]))]

    finals = coded.finals()
    for code in coded.history.all(SetCode):
        marks = code.value or {}
        mark = _joined([marks.get(name) for name in old])
        if len(new) > 1 and old and marks and finals[code.text].share(old[0]) > 0:
            mark = None  # nobody has said which part it is
        entries.append(code.model_copy(update={"value": _with(marks, old, names, mark)}))
    settled = [entry for entry in coded.history.all(SetSettled) if entry.category in old]
    entries += map(removal, settled)
    for text in {entry.text for entry in settled if entry.text in finals}:
        mark = _joined([finals[text].mark(name) for name in old])
        if mark and (len(new) == 1 or mark is Mark.NO):
            entries += [SetSettled(category=name, text=text, value=mark) for name in names]
    coded.history.add(_said(old, names), entries)


def take_in(coded: Coded, categories: Sequence[Category]) -> None:
    """Add the categories that are new, and reword the others. None is removed or renamed."""
    values = {name_key(value.name): value for value in level_of(coded).values}
    for value in (category.value() for category in categories):
        known = values.get(name_key(value.name), value)
        values[name_key(value.name)] = value.model_copy(update={"name": known.name})
    said = f"Took in a codebook of {counted(len(categories), 'line')}"
    coded.history.add(said, [SetScheme(value=scheme_of(list(values.values())))])


def _joined(marks: Sequence[Mark | None]) -> Mark | None:
    """Any yes is a yes, but a no takes a no to every part."""
    if Mark.YES in marks:
        return Mark.YES
    return Mark.NO if marks and None not in marks else None


def _with(marks: Marks, old: Sequence[str], new: Sequence[str], mark: Mark | None) -> Marks:
    others = {name: own for name, own in marks.items() if name not in old}
    return others | (dict.fromkeys(new, mark) if mark else {})


def _said(old: Sequence[str], new: Sequence[str]) -> str:
    if not old or not new:
        return f"Removed {listing(old)}" if old else f"Added {listing(new)}"
    if len(old) == len(new):
        return f"Reworded {listing(old)}" + (f" as {listing(new)}" if old != new else "")
    return f"{'Merged' if len(old) > 1 else 'Split'} {listing(old)} into {listing(new)}"
