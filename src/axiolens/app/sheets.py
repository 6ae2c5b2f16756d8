"""A study's codes as the sheets of `axiolens sample`, and such sheets as its codes."""

import numpy as np
import pyarrow as pa

from axiolens.app import coding
from axiolens.app.opened import Opened
from axiolens.app.record import Coder, Codes, Draw
from axiolens.app.store import CHANGING
from axiolens.errors import InputError, listing
from axiolens.scored import columns
from axiolens.sources.table import Table
from axiolens.study.coding.cells import DISAGREEMENT, DISPUTED, DRAW, NO_VALUE
from axiolens.study.coding.codes import Coder as Sheet
from axiolens.study.coding.codes import Mark
from axiolens.study.coding.matching import find_rows
from axiolens.study.coding.sheets import read_codes
from axiolens.taxonomy import Level


def coders_sheet(opened: Opened, codes: Codes, coder: Coder) -> pa.Table:
    sheet, level = coding.sample_of(opened, codes), coding.level_of(opened, codes)
    said = [coder.codes.get(position) for position in range(1, len(sheet) + 1)]
    marks = [[1 if name in (values or ()) else None for values in said] for name in level.names]
    marks.append([1 if values == [] else None for values in said])
    return _with_marks(sheet, [pa.array(column, pa.int64()) for column in marks], level)


def settling_sheet(opened: Opened, codes: Codes) -> pa.Table:
    """The disputed texts, with a question mark for what is not settled."""
    level, disputes = coding.level_of(opened, codes), coding.disputes(codes)
    sheet = coding.sample_of(opened, codes).take(pa.array([p - 1 for p in disputes], pa.int64()))

    def mark(position: int, value: str) -> str | None:
        if value in disputes[position]:
            settled = codes.settled.get(position, {}).get(value)
            return DISPUTED if settled is None else str(int(settled))
        return "1" if any(value in c.codes.get(position, ()) for c in codes.coders) else None

    marks = [pa.array([mark(p, name) for p in disputes], pa.string()) for name in level.names]
    said = [
        "\n".join(
            f"{value}: yes by {', '.join(by['yes'])}, no by {', '.join(by['no'])}."
            for value, by in values.items()
        )
        for values in disputes.values()
    ]
    sheet = _with_marks(sheet, marks, level).drop_columns([NO_VALUE, DRAW])
    return sheet.add_column(sheet.num_columns - len(marks), DISAGREEMENT, pa.array(said, "string"))


def coded_sheets(opened: Opened, codes: Codes) -> dict[str, pa.Table]:
    """By file name, the sheets that correct the findings."""
    sheets = {
        f"{coder.name}.xlsx": coders_sheet(opened, codes, coder)
        for coder in codes.coders
        if len(coder.codes) > 1
    }
    if sheets and any(coding.standing_settlements(codes).values()):
        sheets[f"{coding.SETTLED}.xlsx"] = settling_sheet(opened, codes)
    return sheets


def take_in(opened: Opened, table: Table, name: str) -> str:
    """Add a coded sheet, whole or not at all, and say what it brought.

    Args:
        opened: The study. One without a sample takes the sheet's draw as its own.
        table: A coder's sheet, or one of settled disagreements.
        name: The coder's. The sheet's codes replace theirs for the same texts.
    """
    with CHANGING:
        before = coding.codes_of(opened.study)
        level = coding.level_of(opened, before) if before else _level_in(opened, table)
        read = read_codes([table], level.names)
        (sheet,) = read.coders or read.settlements
        if absent := [v for v in level.names if columns.our_column(v, table.columns) is None]:
            raise InputError(f"{table.name} has no column for {listing(absent, 3)}. Put it back.")
        if not read.coders:
            with coding.changing(opened.study) as codes:
                return _settle(opened, codes, sheet, level)
        codes = before or Codes(draw=_draw_in(sheet, level))
        blank = coding.sample_of(opened, codes) if before else None
        size = min(_draw_in(sheet, level).size, int(opened.source.ok.sum()))
        if blank is None or size > codes.draw.size:
            codes.draw.size = size
            larger = coding.fresh_sheet(opened, codes.draw)
            if blank is not None:
                coding.check_continues(larger, blank)
            blank = larger
        lines = _by_position(opened, blank, sheet, level)
        if not lines:
            raise InputError(f"{table.name} is not coded yet. Put 1 under each text's values.")
        known = [coder for coder in codes.coders if coder.name.casefold() == name.casefold()]
        coder = known[0] if known else coding.add_coder(codes, name)
        for position, marks in lines.items():
            coder.codes[position] = [level.names[value] for value in np.flatnonzero(marks)]
        coding.store_sample(opened.study, blank, codes)
    return f"Took in {len(lines):,} coded texts as {coder.name}'s."


def _with_marks(sheet: pa.Table, marks: list[pa.Array], level: Level) -> pa.Table:
    first = sheet.column_names.index(NO_VALUE) - len(level.values)
    for position, column in enumerate(marks, first):
        sheet = sheet.set_column(position, sheet.column_names[position], column)
    return sheet


def _level_in(opened: Opened, table: Table) -> Level:
    """The level of which the sheet has the largest share."""
    taxonomy, own = opened.source.layout.taxonomy, opened.source.layout.level
    levels = [own, *taxonomy.coarse] if own is taxonomy.level() else [own]

    def share(level: Level) -> float:
        there = [columns.our_column(name, table.columns) is not None for name in level.names]
        return sum(there) / len(there)

    return max(levels, key=share)


def _draw_in(sheet: Sheet, level: Level) -> Draw:
    """The first release's sheets name no draw, and had the default seed unless one was chosen."""
    tickets = [code.ticket for code in sheet.codes if code.ticket]
    size = max([len(sheet.codes), *(ticket.position for ticket in tickets)])
    if draw := next((ticket.draw for ticket in tickets), None):
        return Draw(size=size, seed=draw.seed, by=list(draw.by), level=level.name)
    return Draw(size=size, level=level.name)


def _by_position(
    opened: Opened, blank: pa.Table, sheet: Sheet, level: Level
) -> dict[int, list[float]]:
    """The sheet's marks under the places that their texts have in the study's sample."""
    (ours,) = read_codes([Table.of(blank, "The sample")], level.names).coders
    rows = find_rows(ours.codes, ours.name, opened.source)
    positions = {row: position for position, row in enumerate(rows, 1)}
    found = {}
    for code, row in zip(sheet.done, find_rows(sheet.done, sheet.name, opened.source), strict=True):
        if row not in positions:
            raise InputError(
                f"{sheet.name} is from another draw: its row {code.text.row} is not in this "
                "study's sample. Use a sheet from this study, or discard its sample first."
            )
        marks = (code.marks.get(name) for name in level.names)
        found[positions[row]] = [mark is not Mark.NO if mark else np.nan for mark in marks]
    return found


def _settle(opened: Opened, codes: Codes, sheet: Sheet, level: Level) -> str:
    disputes, count = coding.disputes(codes), 0
    lines = _by_position(opened, coding.sample_of(opened, codes), sheet, level)
    for position, marks in lines.items():
        for value, mark in zip(level.names, marks, strict=True):
            if value in disputes.get(position, {}) and not np.isnan(mark):
                codes.settled.setdefault(position, {})[value] = bool(mark)
                count += 1
    return f"Took in {count:,} settled disagreements."
