"""Which columns of a user's table hold the text."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain, islice
from typing import Self

from axiolens.argument import Argument
from axiolens.errors import InputError, listing
from axiolens.tables.header import names_a_column
from axiolens.tables.table import Row, Table, cell_text

ID = "Argument ID"
_SAMPLE_ROWS = 200
_PROSE_WORDS = 3


@dataclass(frozen=True, kw_only=True)
class ColumnNames:
    """The columns that the user named, with "" for none. The rest are looked for."""

    text: str | None = None
    conclusion: str | None = None
    stance: str | None = None

    @property
    def given(self) -> list[str]:
        return [name for name in (self.text, self.conclusion, self.stance) if name]


@dataclass(frozen=True)
class TextColumns:
    source: str
    text: int
    conclusion: int | None
    stance: int | None

    @classmethod
    def find(
        cls, table: Table, names: ColumnNames | None = None, besides: Collection[int | None] = ()
    ) -> Self:
        names = names or ColumnNames()
        conclusion = table.index(names.conclusion) if names.conclusion else None
        stance = table.index(names.stance) if names.stance else None
        # Other tables have columns called "conclusion" or "stance" too: only the pair counts.
        if names.conclusion is None and (stance is not None or table.find("stance") is not None):
            conclusion = table.find("conclusion")
        if names.stance is None and conclusion is not None:
            stance = table.find("stance")
        if names.stance and conclusion is None:
            raise InputError("A stance column needs a conclusion: add --conclusion-column.")
        text = (
            table.index(names.text)
            if names.text
            else _text_column(table, {conclusion, stance, *besides})
        )
        if text == conclusion:
            conclusion = stance = None
        return cls(table.name, text, conclusion, stance)

    def argument(self, row: Row, number: int) -> Argument:
        conclusion = "" if self.conclusion is None else cell_text(row[self.conclusion]).strip()
        stance = "" if self.stance is None or not conclusion else cell_text(row[self.stance])
        try:
            return Argument(cell_text(row[self.text]), conclusion, stance)
        except InputError as error:
            advice = 'Mend it, or read the texts alone with --conclusion-column "".'
            raise InputError(f"{self.source}, row {number}: {error} {advice}") from error


def _text_column(table: Table, taken: Collection[int | None]) -> int:
    """The one column that is named like text, or else the one that holds prose."""
    sample = list(islice(table.rows, _SAMPLE_ROWS))
    table.rows = chain(sample, table.rows)
    free = [column for column in range(len(table.columns)) if column not in taken]
    named = [column for column in free if names_a_column(table.columns[column], ())]
    prose = [column for column in free if _is_prose([cell_text(row[column]) for row in sample])]
    sure = [column for column in named if table.columns[column].lower() in ("text", "premise")]
    candidates = sure or [column for column in named if column in prose] or prose or named or free
    if len(candidates) != 1:
        raise InputError(
            f"Which column of {table.name} holds the text? Name one with --text-column: "
            f"{listing([table.columns[column] for column in candidates], most=30)}."
        )
    if candidates[0] not in named:
        table.notes.append(f"{table.name}: took the text from {table.columns[candidates[0]]!r}")
    return candidates[0]


def _is_prose(cells: list[str]) -> bool:
    """Several words a cell, mostly letters: not names, dates or codes."""
    texts = [cell[:200] for cell in cells if cell.strip()]
    joined = " ".join(texts)
    wordy = sum(map(str.isalpha, joined)) > 0.6 * len(joined)
    return wordy and len(joined.split()) > _PROSE_WORDS * len(texts)
