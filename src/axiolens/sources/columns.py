"""Which columns of a user's table hold the text."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Self

import pyarrow as pa

from axiolens.argument import Argument
from axiolens.errors import InputError, Message, Note, Setting, listing
from axiolens.sources.arrays import texts_of
from axiolens.sources.cells import MAX_CELL_CHARACTERS, is_gap
from axiolens.sources.cut_texts import with_whole_texts
from axiolens.sources.nested import with_fields
from axiolens.sources.options import ColumnNames, Description
from axiolens.sources.table import Table
from axiolens.sources.text_column import text_column

__all__ = ["ID", "ColumnNames", "TextColumns"]

ID = "Argument ID"


@dataclass(frozen=True)
class TextColumns:
    table: Table
    """The user's table, with a further column where the text lay within a nested field."""
    texts: list[int]
    conclusion: int | None
    stance: int | None
    cut: int | None = None
    """The column whose texts are cut short, if the text column holds them whole."""

    @classmethod
    def find(
        cls, table: Table, names: ColumnNames | None = None, besides: Collection[int | None] = ()
    ) -> Self:
        """The named columns and, from all of the table's rows, those that were not named.

        Args:
            table: It must be one that can be read more than once.
            names: What the user said.
            besides: Columns that are known to hold something else.
        """
        names = names or ColumnNames()
        table = with_fields(table, names.given)
        conclusion, stance = _context(table, names)
        texts, cut = list(map(table.index, names.texts)), None
        if len(set(texts)) < len(texts):
            raise InputError("The same column is named twice in ", Setting("text_column"), ".")
        if not texts and table.unread is not None:  # documents, whose own text comes last
            texts = [len(table.columns) - 1]
        if not texts:
            name = text_column(table, {conclusion, stance, *besides})
            table = with_fields(table, [name])
            table, text = with_whole_texts(table, chosen := table.index(name))
            texts, cut = [text], None if text == chosen else chosen
        if conclusion in texts:
            conclusion = stance = None
        return cls(table, texts, conclusion, stance, cut)

    @classmethod
    def described(cls, table: Table, description: Description) -> Self:
        """The columns that were chosen before."""
        context = description.conclusion_column, description.stance_column
        table = with_fields(table, [*filter(None, context), *description.text_columns])
        conclusion, stance = (None if name is None else table.index(name) for name in context)
        texts = list(map(table.index, description.text_columns))
        if not description.whole_texts:
            return cls(table, texts, conclusion, stance)
        table, whole = with_whole_texts(table, texts[0])
        return cls(table, [whole], conclusion, stance, texts[0])

    def added_to(self, description: Description) -> Description:
        names = self.table.columns
        return replace(
            description,
            text_columns=tuple(names[c] for c in (self.texts if self.cut is None else [self.cut])),
            conclusion_column=None if self.conclusion is None else names[self.conclusion],
            stance_column=None if self.stance is None else names[self.stance],
            whole_texts=self.cut is not None,
        )

    @property
    def text(self) -> int:
        return self.texts[0]

    def describe(self) -> str:
        """Which columns are read, each with its question's wording."""
        labels = self.table.labels

        def named(column: int) -> str:
            name = self.table.columns[column]
            return f"{name!r} ({labels[name][:80]})" if name in labels else repr(name)

        parts = [f"the text from {', '.join(map(named, self.texts))}"]
        for role, column in (("conclusion", self.conclusion), ("stance", self.stance)):
            if column is not None:
                parts.append(f"the {role} from {named(column)}")
        return "read " + ", ".join(parts)

    def arguments(self, batch: pa.RecordBatch, first_row: int) -> Iterator[list[Argument]]:
        """For each row of a batch, an argument for each text column."""
        context = [
            [""] * len(batch) if column is None else _known(texts_of(batch.column(column)))
            for column in (self.conclusion, self.stance)
        ]
        rows = zip(*context, *(texts_of(batch.column(c)) for c in self.texts), strict=True)
        for number, (conclusion, stance, *texts) in enumerate(rows, first_row):
            where = f"{self.table.name}, row {number}: "
            if max(map(len, texts)) > MAX_CELL_CHARACTERS:
                limit = f"the limit of {MAX_CELL_CHARACTERS:,} characters"
                raise InputError(f"{where}the text is longer than {limit}. Split it.")
            try:
                yield [Argument(text, conclusion, stance if conclusion else "") for text in texts]
            except InputError as error:
                advice = " Mend it, or read the texts alone with "
                raise InputError(
                    where, *error.parts, advice, Setting("conclusion_column", ""), "."
                ) from error

    def premises(self, batch: pa.RecordBatch, first_row: int) -> list[str]:
        """The texts of `arguments`, which are made only where they may find a fault."""
        rows = zip(*(texts_of(batch.column(c)) for c in self.texts), strict=True)
        texts = [text for row in rows for text in row]
        if self.conclusion is None and max(map(len, texts), default=0) <= MAX_CELL_CHARACTERS:
            return texts
        return [argument.premise for row in self.arguments(batch, first_row) for argument in row]

    def all_arguments(self) -> Iterator[Argument]:
        """Row by row, for a table with one text column."""
        number = 1
        for batch in self.table.batches:
            yield from (first for first, *_ in self.arguments(batch, number))
            number += len(batch)


def _known(cells: list[str]) -> list[str]:
    gaps = set(filter(is_gap, set(cells)))
    return ["" if cell in gaps else cell for cell in cells]


def _context(table: Table, names: ColumnNames) -> tuple[int | None, int | None]:
    conclusion = table.index(names.conclusion) if names.conclusion else None
    stance = table.index(names.stance) if names.stance else None
    # Other tables have columns called "conclusion" or "stance" too: only the pair counts.
    if names.conclusion is None and (stance is not None or table.find("stance") is not None):
        conclusion = table.find("conclusion")
    if names.stance is None and conclusion is not None:
        stance = table.find("stance")
    if names.stance and conclusion is None:
        raise InputError(
            "A stance column needs a conclusion: add ", Setting("conclusion_column"), "."
        )
    if stance is None or names.stance or names.conclusion:
        return conclusion, stance
    stances = {cell for b in table.batches for cell in _known(texts_of(b.column(stance)))} - {""}
    unknown = sorted(cell for cell in stances if not _is_stance(cell))
    # Among premises with stances, another word is a slip, which reading the rows will point to.
    slips = table.find("premise") is not None and len(unknown) < len(stances)
    if unknown and not slips:
        table.note(_texts_alone(table, unknown))
        return None, None
    return conclusion, stance


def _is_stance(cell: str) -> bool:
    try:
        Argument("", "a conclusion", cell)
    except InputError:
        return False
    return True


def _texts_alone(table: Table, stances: list[str]) -> Note:
    return Message(
        f"{table.name}: read no conclusion and no stance, since {listing(stances, 3)} is not 'in "
        "favor of' or 'against'. To read the texts as arguments, recode it and add ",
        Setting("stance_column"),
        ".",
    )
