"""The coded texts that a classifier learns from, out of sheets and users' own tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from axiolens.argument import Argument
from axiolens.datasets.own_labels import labels_in
from axiolens.errors import InputError, Note, listing, suggestion
from axiolens.scored.training_texts import fingerprints
from axiolens.sources.table import Table
from axiolens.study.coding.codes import Final, shares
from axiolens.study.coding.sheets import categories_in, is_sheet, read_codes
from axiolens.taxonomy import Taxonomy, name_key
from axiolens.texts.passages import passages_of
from axiolens.texts.screening import Screen
from axiolens.texts.status import Status

_LEAST_TO_TELL_EXCLUSIVE = 30
_MOST_COPIES = 10  # that add to a text's weight
_ROUNDING = 1.02


class Origin(IntEnum):
    SHEET = 0
    """From one of our sheets, which `profile` may later get as its coded sample."""
    CHOSEN = 1
    """Picked by a model or a person. Such a text teaches, and never measures."""
    TABLE = 2


class Line(NamedTuple):
    text: str
    codes: dict[str, float]
    """For each category that was asked."""
    origin: Origin


@dataclass(frozen=True)
class CodedTexts:
    """Each text once, so that none is ever measured by a model that has learnt a copy of it."""

    texts: list[str]
    codes: NDArray[np.float64]
    """[texts, categories] from 0 to 1, and NaN where a category was not asked."""
    copies: NDArray[np.float32]
    """How much each text weighs, against the usual one."""
    origins: NDArray[Any]

    @classmethod
    def of(cls, lines: Sequence[Line], categories: Sequence[str]) -> Self:
        lines = sorted(lines, key=lambda line: line.origin)
        given = np.array([[line.codes.get(c, np.nan) for c in categories] for line in lines])
        given = given.reshape(len(lines), len(categories))
        _, firsts, which, counts = np.unique(
            fingerprints(line.text for line in lines), True, True, True
        )
        sums, asked = np.zeros((2, len(firsts), len(categories)))
        np.add.at(sums, which, np.nan_to_num(given))
        np.add.at(asked, which, ~np.isnan(given))
        # In the order of the fingerprints, so that the order of the lines changes nothing.
        origins = np.array([lines[first].origin for first in firsts], int)
        order = np.argsort(origins, kind="stable")
        copies = (counts / np.median(counts if lines else 1)).clip(1, _MOST_COPIES)
        return cls(
            [lines[first].text for first in firsts[order]],
            np.where(asked, sums / asked.clip(min=1), np.nan)[order],
            copies[order].astype(np.float32),
            origins[order],
        )

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def exclusive(self) -> bool:
        """Whether the coders never gave a text two categories, in enough texts to show it."""
        totals = np.nansum(self.codes, 1)
        several = (np.nansum(self.codes, 0) > 0).sum() > 1
        enough = (totals > 0).sum() >= _LEAST_TO_TELL_EXCLUSIVE
        return bool(several and enough and totals.max() <= _ROUNDING)


def lines_of(finals: Sequence[Final], categories: Sequence[str]) -> list[Line]:
    """Coders who differ on a text, and have not settled it, give it the share of their votes."""
    return [
        Line(
            final.code.text.words,
            {name: code for name, code in zip(categories, codes, strict=True) if code >= 0},
            Origin.CHOSEN if final.code.chosen else Origin.SHEET,
        )
        for final, codes in zip(finals, shares(finals, categories).tolist(), strict=True)
    ]


def read_coded(
    tables: Sequence[Table],
    codebook: Taxonomy | None,
    notes: list[Note],
    *,
    text_column: str | None = None,
    labels: Sequence[str] = (),
) -> tuple[Taxonomy, CodedTexts]:
    """The codebook, which is made of the categories' names if none is given, and the texts."""
    lines: list[Line] = []
    known = codebook.level().names if codebook else []
    if sheets := list(filter(is_sheet, tables)):
        names = _spelt_as_known((n for sheet in sheets for n in categories_in(sheet)), known)
        if codebook and (unknown := [name for name in names if name not in known]):
            raise InputError(
                f"The coded sheet has {listing(unknown)}, which the codebook lacks. "
                + suggestion(unknown[0], known)
            )
        codes = read_codes(sheets, names)
        notes += codes.notes
        for coder in codes.coders:
            if not coder.done:
                raise InputError(f"{coder.name} is not coded yet: no text has a mark.")
            if blank := len(coder.codes) - len(coder.done):
                notes.append(f"{coder.name}: {blank:,} texts have no mark, and count as not coded.")
        lines += lines_of(codes.final(), names)
        known = list(dict.fromkeys([*known, *names]))
    for table in (table for table in tables if not is_sheet(table)):
        chosen = labels or (_named_in(codebook, table) if codebook else ())
        own, texts, asked = labels_in(
            table, codebook, text_column=text_column, label_columns=chosen
        )
        if lacking := [name for name in own.level().names if name not in asked]:
            table.note(f"{table.name} has no column for {listing(lacking)}, which is not a no.")
        notes += table.notes
        names = _spelt_as_known(own.level().names, known)
        columns = [column for column, name in enumerate(own.level().names) if name in asked]
        for argument, row in zip(
            texts.arguments, texts.probabilities[own.main].tolist(), strict=True
        ):
            lines.append(Line(argument.premise, {names[c]: row[c] for c in columns}, Origin.TABLE))
        known = list(dict.fromkeys([*known, *names]))
    readable = [line for line in lines if any(map(str.isalpha, line.text))]
    if len(readable) < len(lines):
        notes.append(f"{len(lines) - len(readable):,} coded rows have no words, and are left out.")
    if tables and not readable:
        raise InputError(f"{tables[0].name} has no coded text with words in it.")
    taxonomy = codebook or Taxonomy.flat(known)
    return taxonomy, CodedTexts.of(readable, taxonomy.level().names)


def as_read(texts: Iterable[str], languages: tuple[str, ...]) -> list[str]:
    """Each text as detection hands it to the model: tidied, and without an interviewer's turns."""
    screen = Screen(languages=languages, any_language=True, score_non_answers=True)
    read = []
    for text in texts:
        _, passages = passages_of(Argument(text), screen)
        read.append(" ".join(p.argument.premise for p in passages if p.status == Status.OK) or text)
    return read


def _named_in(codebook: Taxonomy, table: Table) -> list[str]:
    """The categories' columns, beside which a survey has others of 0 and 1. Lists come first."""
    names = set(map(name_key, codebook.level().names))
    named = [column for column in table.columns if name_key(column) in names]
    return named if table.find("labels") is None else []


def _spelt_as_known(names: Iterable[str], known: Sequence[str]) -> list[str]:
    spellings = {name_key(name): name for name in known}
    return list(dict.fromkeys(spellings.setdefault(name_key(name), name) for name in names))
