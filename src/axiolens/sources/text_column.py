"""Telling the column of open answers from those of ids, dates and labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import pyarrow as pa

from axiolens.errors import InputError, Setting, listing
from axiolens.sources.arrays import texts_of
from axiolens.sources.cells import is_gap
from axiolens.sources.exports import export_of
from axiolens.sources.header import PLAIN_TEXT_COLUMNS, names_a_column
from axiolens.sources.nested import is_raw_json, leaves
from axiolens.sources.table import Table
from axiolens.taxonomy import name_key
from axiolens.texts.words import count_words

_ENOUGH = 300  # different cells, to judge a column by
_PROSE_WORDS = 3
_LABEL_WORDS = 7
_BETWEEN_CHOICES = re.compile("[,;|]")


@dataclass
class _Cells:
    """The beginnings of a column's different texts, and how often each came."""

    counts: Counter[str] = field(default_factory=Counter)

    def add(self, texts: Iterable[str]) -> None:
        for text, count in Counter(texts).items():
            if not (is_gap(text) or is_raw_json(text)):
                self.counts[text if len(text) < 200 else f"{text[:200]} {len(text)}"] += count

    @property
    def enough(self) -> bool:
        return len(self.counts) > _ENOUGH

    @property
    def prose(self) -> bool:
        """Several words a cell, mostly letters: not names, dates or codes."""
        joined = " ".join(self.counts)
        wordy = sum(map(str.isalpha, joined)) > 0.6 * len(joined)
        return wordy and count_words(joined) > _PROSE_WORDS * len(self.counts)

    @property
    def repeated(self) -> bool:
        once = sum(count == 1 for count in self.counts.values())
        few = not self.enough and 2 * once < len(self.counts) and self.counts.total() > 3
        return few or self.ticked

    @property
    def ticked(self) -> bool:
        """Lists of a few choices, as from a question at which several may be ticked."""
        lists = [set(map(str.strip, _BETWEEN_CHOICES.split(cell))) for cell in self.counts]
        uses = Counter(choice for choices in lists for choice in choices)
        shared = [c for c in lists if len(c) > 1 and all(uses[choice] > 1 for choice in c)]
        sentences = 2 * sum(cell.rstrip()[-1] in ".!?" for cell in self.counts) > len(lists)
        return 2 * len(shared) >= len(lists) > 2 and not sentences

    @property
    def long(self) -> bool:
        """Too long for the choices of a closed question."""
        return count_words(" ".join(self.counts)) > (_LABEL_WORDS + 1) * len(self.counts)

    @property
    def brief(self) -> bool:
        """Like the choices of a closed question, which are no sentences."""
        long = sum(count_words(c) > _LABEL_WORDS or c.rstrip()[-1] in ".!?" for c in self.counts)
        return 2 * long < len(self.counts)


def text_column(table: Table, taken: Collection[int | None]) -> str:
    """The one column that is named like text, or else the one that holds prose."""
    free = [column for column in range(len(table.columns)) if column not in taken]
    others = _closed_or_own(table.columns)
    questions = [column for column in free if table.columns[column] not in others]
    alone, free = len(free) == 1, questions or free
    sure = [column for column in free if name_key(table.columns[column]) in PLAIN_TEXT_COLUMNS]
    if len(sure) == 1:
        found = _survey(table, sure).get(table.columns[sure[0]])
        if found is not None and not found.repeated:
            return table.columns[sure[0]]
    cells = _survey(table, free)
    if len(free) == len(cells) == 1 and (alone or not next(iter(cells.values())).brief):
        return next(iter(cells))
    varied = [name for name, found in cells.items() if not found.repeated]
    prose = [name for name in varied if cells[name].prose]
    named = [name for name in cells if names_a_column(name.rpartition(".")[2])]
    # Whole sentences that are repeated may be texts that several people rated.
    sentences = [name for name in named if name not in varied and not cells[name].brief]
    plain = [table.columns[column] for column in sure]
    plain = [name for name in plain if name in varied or name in sentences]
    likely = [name for name in named if name in prose and not _may_be_labels(cells[name])]
    if plain:
        candidates = list(dict.fromkeys(plain + prose))
    else:
        candidates = likely or prose or sentences or [name for name in named if name in varied]
    candidates = candidates or [name for name in cells if cells[name].prose and cells[name].long]
    if len(candidates) == 1:
        return candidates[0]
    raise _which_column(table, candidates or list(cells) or [table.columns[c] for c in free], cells)


def _closed_or_own(names: list[str]) -> set[str]:
    """A survey program's own columns, and KoboToolbox's: "question" with "question/choice"."""
    export = export_of(names)
    stems = {name: [name[: at.start()] for at in re.finditer("/", name)] for name in names}
    uses = Counter(stem for found in stems.values() for stem in found)
    closed = {name for name in names if uses[name] > 1}
    choices = {name for name in names if closed.intersection(stems[name])}
    return closed | choices | {name for name in names if export and export.adds(name)}


def _may_be_labels(cells: _Cells) -> bool:
    """In a small table, the choices of a closed question have had no room to repeat."""
    return cells.brief and len(cells.counts) <= 10 and cells.counts.total() > len(cells.counts)


def _survey(table: Table, columns: list[int]) -> dict[str, _Cells]:
    """Each column of text, and each text within a nested one, until it has shown enough."""
    cells: dict[str, _Cells] = defaultdict(_Cells)
    kinds = (pa.types.is_string, pa.types.is_binary, pa.types.is_struct, pa.types.is_null)
    unsettled = [c for c in columns if any(kind(table.schema.field(c).type) for kind in kinds)]
    for batch in table.batches:
        for column in unsettled.copy():
            name, texts = table.columns[column], defaultdict(list)
            for cell in texts_of(batch.column(column)):
                for leaf, text in leaves(name, cell) if cell[:1] == "{" else [(name, cell)]:
                    texts[leaf].append(text)
            for leaf, found in texts.items():
                cells[leaf].add(found)
            if any(cells[leaf].enough for leaf in texts):
                unsettled.remove(column)
        if not unsettled:
            break
    names = [table.columns[column] for column in columns]
    return dict(cells) or {name: _Cells() for name in names}


def _which_column(table: Table, names: list[str], cells: dict[str, _Cells]) -> InputError:
    labels = table.labels
    shown = [f"{name!r} ({labels[name][:60]})" if name in labels else repr(name) for name in names]
    more = f" and {len(names) - 30:,} more" if len(names) > 30 else ""
    closed = [name for name in names if name in cells and cells[name].repeated]
    why = f" The cells of {listing(closed, 5)} repeat, as labels do." if closed else ""
    return InputError(
        f"Which column of {table.name} holds the text? Name one or more with ",
        Setting("text_column"),
        f": {', '.join(shown[:30])}{more}.{why}",
    )
