"""A study's codes as sheets, and coded sheets as changes of its history."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from axiolens.app import coding, sampling
from axiolens.app.changes import Entry, Known, Scheme, SetCode, SetSample, SetScheme, SetSettled
from axiolens.app.coded import Coded
from axiolens.app.opened import score_columns
from axiolens.app.record import Draw
from axiolens.app.wording import counted, excerpt, spans
from axiolens.errors import InputError, listing
from axiolens.scored import columns
from axiolens.scored.table import ScoredTable
from axiolens.sources.table import Table
from axiolens.study.coding import layouts
from axiolens.study.coding.cells import DRAW
from axiolens.study.coding.codes import Code, Codes, Mark
from axiolens.study.coding.matching import located
from axiolens.study.coding.sheets import read_codes
from axiolens.study.coding.workbook import workbook
from axiolens.taxonomy import Level, Taxonomy

_SHOWN = 50


def coders_sheet(coded: Coded, coder: str | None) -> pa.Table:
    """Without a coder, the blank sheet."""
    own = coding.codes_of(coded.history, coder) if coder else {}
    lines = coded.blank()
    lines |= {t: replace(coded.places()[t], chosen=True) for t in own if t not in lines}
    codes = [replace(c, marks=own[t].value or {}) if t in own else c for t, c in lines.items()]
    scheme = coded.scheme
    return layouts.coders_sheet(codes, scheme.level.names, directions=scheme.directions)


def settling_sheet(coded: Coded) -> pa.Table:
    disputed = [final for final in coded.finals().values() if final.disputed]
    return layouts.disagreements_sheet(disputed, coded.scheme.level.names)


def final_codes(coded: Coded, source: ScoredTable) -> pa.Table:
    """With the user's own columns, and none of the model's."""
    finals, scheme = list(coded.finals().values()), coded.scheme
    shown = {*source.layout.ours.values(), *source.layout.texts, *source.layout.context}
    shown -= {source.layout.ours.get(name) for name in (columns.SPEAKER, columns.LANGUAGE)}
    theirs = sorted(set(range(source.data.num_columns)) - shown - score_columns(source))
    carried = source.data.select(theirs).take(pa.array([f.code.at for f in finals], pa.int64()))
    names, directions = scheme.level.names, scheme.directions
    return layouts.final_table(finals, names, directions=directions, carried=carried)


def as_workbook(coded: Coded, sheet: pa.Table) -> bytes:
    return workbook(sheet, taxonomy_of(coded), coded.scheme.level)


def taxonomy_of(coded: Coded) -> Taxonomy:
    """The model's, unless the coders have another codebook."""
    taxonomy, level = coded.source.layout.taxonomy, coded.scheme.level
    own = any((other.name, other.names) == (level.name, level.names) for other in taxonomy.levels)
    return taxonomy if own else Taxonomy(main=level.name, levels=(level,))


@dataclass(frozen=True)
class Intake:
    """What a sheet would change. Nothing has been changed yet."""

    said: str
    entries: list[Entry]
    texts: dict[int, Known]
    coders: list[str]

    def replacements(self, coded: Coded) -> dict[str, Any] | None:
        pairs = [(coded.history.now(e), e) for e in self.entries]
        lost = [
            (old, new)
            for old, new in pairs
            if isinstance(new, SetCode | SetSettled) and old.value not in (None, new.value)
        ]
        positions = coded.positions()
        shown = [
            {
                "position": positions.get(new.text),
                "text": excerpt(coded.history.texts[new.text].text.words),
                "before": described(old, coded.scheme),
                "after": described(new, coded.scheme),
            }
            for old, new in lost[:_SHOWN]
        ]
        return {"count": len(lost), "coders": self.coders, "texts": shown} if lost else None

    def make(self, coded: Coded) -> str:
        if not coded.history.add(self.said, self.entries, self.texts):
            return "The study has all that this sheet holds already."
        gaps = coded.gaps()
        return f"{self.said}." + (f" Nobody has coded {spans(gaps, 'text')} yet." if gaps else "")


def described(entry: Entry, scheme: Scheme | None) -> str:
    if isinstance(entry, SetSettled):
        words = {None: "undecided", Mark.NO: "not there", Mark.OPPOSED: "opposed"}
        return f"{entry.category}: {words.get(entry.value, 'there')}"
    return coding.in_words(entry.value, scheme) if isinstance(entry, SetCode) else ""


def intake(coded: Coded, table: Table, name: str) -> Intake:
    """Check a sheet of any kind.

    Args:
        coded: The study's codes. Without a sample, it takes the sheet's draw as its own.
        table: A coder's sheet, settled disagreements, or a table of final codes.
        name: The coder's, for a coder's sheet.
    """
    history = coded.history
    level = history.scheme.level if history.scheme else _level_in(coded.source, table)
    codes = located(read_codes([table], level.names), coded.source)
    if absent := [n for n in level.names if columns.our_column(n, table.columns) is None]:
        raise InputError(f"{table.name} has no column for {listing(absent, 3)}. Put it back.")
    if not codes.coders:
        return _settling(coded, codes, table.name)
    if not any(coder.done for coder in codes.coders):
        raise InputError(f"{table.name} is not coded yet. Put 1 under all that fits each text.")
    scheme = history.scheme or Scheme(level=level, directions=codes.directions)
    if scheme.directions and not codes.directions:
        raise InputError(
            f"{table.name} does not tell an appeal from opposition, as this study's coders do: "
            f"it is from an earlier version, or lacks its column {DRAW!r}. Use a sheet from this "
            "study, or discard the sample first."
        )
    entries, texts, numbers = _sample_for(coded, codes, table.name)
    entries.append(SetScheme(value=scheme))
    names = []
    for coder in codes.coders:
        added = coding.known_or_new(history, name if coder.name == table.name else coder.name)
        names.append(added.coder)
        entries.append(added)
        for code in coder.done:
            marks = {n: coding.as_asked(scheme, mark) for n, mark in code.marks.items()}
            text = numbers[code.at]
            entries.append(SetCode(coder=added.coder, text=text, value=marks, chosen=code.chosen))
    entries += _settlements(scheme, codes, numbers)
    count = counted(len({code.at for code in codes}), "coded text")
    said = f"Took in {count} from {table.name} as {' and '.join(names)}'s"
    return Intake(said, entries, texts, names)


def _sample_for(
    coded: Coded, codes: Codes, sheet: str
) -> tuple[list[Entry], dict[int, Known], dict[int | None, int]]:
    """The sample, drawn or enlarged as far as the sheet goes, and each row's number."""
    before, size = coded.history.sample, len(coded.drawn)
    entries: list[Entry] = []
    texts: dict[int, Known] = {}
    lines = [code for coder in codes.coders for code in coder.codes if not code.chosen]
    drawn, wanted = coded.drawn, _draw_in(lines)
    wanted.size = min(wanted.size, sampling.drawable(coded))
    if wanted.size > size:
        if before:
            wanted.seed, wanted.by = before.seed, before.by
        sample, texts = sampling.drawn(coded, wanted)
        entries, drawn = [SetSample(value=sample)], sample.texts
    rows = [code.at for code in codes if code.at is not None]
    found, texts = coded.numbered(rows, texts)
    numbers: dict[int | None, int] = dict(zip(rows, found, strict=True))
    sampled = set(drawn)
    for code in codes:
        if code.at is None or not (code.chosen or numbers[code.at] in sampled):
            raise InputError(
                f"{sheet} is from another draw: its row {code.text.row} is not in this study's "
                "sample. Use a sheet from this study, or discard its sample first."
            )
    return entries, texts, numbers


def _draw_in(lines: list[Code]) -> Draw:
    """The first release's sheets name no draw, and had the default seed unless one was chosen."""
    tickets = sorted((code.ticket for code in lines if code.ticket), key=lambda t: t.position)
    if not tickets:
        return Draw(size=len({code.text for code in lines}))
    sizes = {ticket.draw: ticket.position for ticket in tickets}
    first = min(sizes, key=lambda draw: draw.seed)
    return Draw(size=sum(sizes.values()), seed=first.seed, by=list(first.by))


def _settling(coded: Coded, codes: Codes, sheet: str) -> Intake:
    finals = coded.finals()
    numbers = {final.code.at: text for text, final in finals.items()}
    entries = _settlements(coded.scheme, codes, numbers)
    standing: list[Entry] = [e for e in entries if e.category in finals[e.text].disputed]
    return Intake(f"Took in {counted(len(standing), 'settlement')} from {sheet}", standing, {}, [])


def _settlements(scheme: Scheme, codes: Codes, numbers: dict[int | None, int]) -> list[SetSettled]:
    return [
        SetSettled(text=numbers[code.at], category=name, value=coding.as_asked(scheme, mark))
        for batch in codes.settlements
        for code in batch.done
        for name, mark in code.marks.items()
        if code.at is not None and code.at in numbers
    ]


def _level_in(source: ScoredTable, table: Table) -> Level:
    """The level of which the sheet has the largest share."""
    taxonomy, own = source.layout.taxonomy, source.layout.level

    def share(level: Level) -> float:
        return float(
            np.mean([columns.our_column(n, table.columns) is not None for n in level.names])
        )

    return max([own, *taxonomy.coarse] if own is taxonomy.level() else [own], key=share)
