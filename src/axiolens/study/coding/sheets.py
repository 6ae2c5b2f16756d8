"""The one reader of coders' sheets, sheets of disagreements and tables of final codes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from axiolens.datasets.labelled import parse_flag
from axiolens.errors import InputError, Setting
from axiolens.scored import columns
from axiolens.sources.cells import cell_text
from axiolens.sources.dispatch import ReadOptions, read_table
from axiolens.sources.table import Table
from axiolens.sources.writing import unguarded
from axiolens.study.coding import cells
from axiolens.study.coding.cells import CODERS, DISAGREEMENT, DISPUTED, DRAW, NO_VALUE, TEXT
from axiolens.study.coding.codes import KEY_COLUMNS, Code, Coder, Codes, Final, Mark, Text
from axiolens.study.findings import MODEL

_ABOUT = (columns.DOCUMENT, cells.WORDING, cells.STANCE, cells.CONCLUSION)
_TEXT_PART = re.compile(rf"{TEXT}, part \d+")


def open_sheet(
    path: Path, encoding: str | None = None, sheet: str | None = None, *, name: str | None = None
) -> Table:
    """Read a coded file. Errors name the settings for coded files, not for the scored table."""
    try:
        table = read_table(
            path, ReadOptions(encoding=encoding, sheet=sheet), expected=[columns.ROW], name=name
        )
        whole = Table.of(table.read_all(), table.name)
    except InputError as error:
        if error.setting == "header_rows":
            raise InputError(
                f"{name or path} seems to have a second row of headings. Delete it."
            ) from error
        raise error.renamed(encoding="coded_encoding", sheet="coded_sheet") from error
    whole.notes.extend(table.notes)
    return whole


def is_sheet(table: Table) -> bool:
    """Whether axiolens laid the table out, and not the user."""
    return table.find(columns.ROW) is not None and table.find(NO_VALUE, DISAGREEMENT) is not None


def read_codes(tables: Sequence[Table], categories: Sequence[str] | None = None) -> Codes:
    """The codes in any of our sheets. A coder's sheet gives them its name.

    Args:
        tables: Coders' sheets, sheets of disagreements and tables of final codes.
        categories: Those to look for. By default, all that a sheet has a column for.
    """
    if len({Path(table.name).resolve() for table in tables}) < len(tables):
        raise InputError(Setting("coded"), " names one sheet twice. Each coder needs their own.")
    parts = [_Sheet(table, categories).read() for table in tables]
    coders = [coder for part in parts for coder in part.coders]
    if len({coder.name for coder in coders}) < len(coders):  # the tables of two studies
        coders = [
            coder if coder.name == table.name else replace(coder, name=f"{coder.name} ({number})")
            for number, (table, part) in enumerate(zip(tables, parts, strict=True), 1)
            for coder in part.coders
        ]
    return Codes(
        coders,
        [batch for part in parts for batch in part.settlements],
        [note for table in tables for note in table.notes],
    )


def short_names(coders: Sequence[Coder]) -> list[str]:
    """Without the folders and extensions of their files, where that leaves them apart."""
    names = [coder.name for coder in coders]
    stems = [Path(n).stem if re.search(r"\.[a-z]{3,7}$", n, re.IGNORECASE) else n for n in names]
    return stems if len({*stems, MODEL}) > len(stems) else names


def categories_in(table: Table) -> list[str]:
    """The columns between the text and `no value`, but for those that hold prose."""
    names = (table.columns[column] for column in _columns_of_marks(table))
    return [unguarded(name).strip().removeprefix(columns.PREFIX) for name in names]


def _columns_of_marks(table: Table) -> list[int]:
    first = table.find(DISAGREEMENT, TEXT, columns.ROW) or 0
    last, rows, found = table.find(NO_VALUE), list(table.rows()), []
    for column, name in list(enumerate(table.columns))[first + 1 : last]:
        typed = [cell for row in rows if (cell := _typed(row[column]))]
        marks = sum(c in (DISPUTED, cells.NOT_ASKED) or bool(cells.read_mark(c)) for c in typed)
        if name.strip() and name not in cells.OURS and 2 * marks >= len(typed):
            found.append(column)
    return found


class _Sheet:
    def __init__(self, table: Table, categories: Sequence[str] | None) -> None:
        self.table = table
        wanted = categories_in(table) if categories is None else categories
        self.marked = self._columns({name: name for name in wanted})
        if not self.marked:
            such_as = f" such as {wanted[0]!r}" if wanted else ""
            raise InputError(
                f"{table.name} has no column for a value{such_as}. Use the ",
                Setting("level"),
                " that the sample was drawn with.",
            )
        table.index(columns.ROW)
        taken = set(self.marked.values())
        self.named = {
            n: c for n in cells.OURS if (c := table.find(n)) is not None and c not in taken
        }
        self.parts = [c for c, name in enumerate(table.columns) if _TEXT_PART.fullmatch(name)]
        self.unwanted = self._unwanted()

    def read(self) -> Codes:
        lines = [(row, code) for row in self.table.rows() if (code := self._blank(row))]
        if DISAGREEMENT in self.named and DRAW not in self.named:
            settled = [replace(code, marks=self._settled(row, code)) for row, code in lines]
            return Codes(settlements=[Coder(self.table.name, settled)])
        coders = self._coder_columns()
        if coders:
            codes = self._final_codes(lines, coders)
        else:
            coded = [replace(code, marks=self._coded(row, code)) for row, code in lines]
            codes = Codes([Coder(self.table.name, coded)])
        asked = any(cells.asks_directions(self._cell(row, DRAW)) for row, _ in lines)
        if asked or any(Mark.OPPOSED in code.marks.values() for code in codes):
            settlements = list(map(_with_appeals, codes.settlements))
            return Codes(list(map(_with_appeals, codes.coders)), settlements)
        return codes

    def _unwanted(self) -> list[int]:
        """Categories that nobody looks for now. A line that has only such a mark is still coded.

        A column that is marked beside "no value", or in every line, is the coder's own.
        """
        if NO_VALUE not in self.named:
            return []
        rows, found = list(self.table.rows()), []
        for column in set(_columns_of_marks(self.table)) - set(self.marked.values()):
            own = [row for row in rows if _is_there(row[column])]
            if len(own) < len(rows) and not any(_is_there(r[self.named[NO_VALUE]]) for r in own):
                found.append(column)
        return found

    def _columns(self, names: Mapping[str, str]) -> dict[str, int]:
        headers = list(map(unguarded, self.table.columns))
        found = {key: columns.our_column(name, headers) for key, name in names.items()}
        return {key: column for key, column in found.items() if column is not None}

    def _cell(self, row: Sequence[object], name: str) -> str:
        return _typed(row[self.named[name]]) if name in self.named else ""

    def _blank(self, row: Sequence[object]) -> Code | None:
        """A line without its marks. A line of totals has neither a row nor a text."""
        key = {n: cells.key_cell(n, self._cell(row, n)) for n in KEY_COLUMNS if n in self.named}
        pieces = [self.named[TEXT], *self.parts] if TEXT in self.named else []
        words = "".join(unguarded(cell_text(row[column])) for column in pieces).strip()
        if not key[columns.ROW] and not words:
            return None
        text = Text(words, **key, **{name: self._cell(row, name) for name in _ABOUT})
        origin = self._cell(row, DRAW)
        return Code(text, {}, cells.read_ticket(origin), origin.startswith(cells.CHOSEN))

    def _marks(self, typed: Mapping[str, str], code: Code) -> dict[str, Mark]:
        marks = {}
        for name, cell in typed.items():
            if not (mark := cells.read_mark(cell)):
                raise InputError(
                    f"{self.table.name}, row {code.text.row}: {name!r} holds {cell[:40]!r}. "
                    f"{cells.HOW_TO_MARK} A value that is opposed gets -1."
                )
            marks[name] = mark
        return marks

    def _coded(self, row: Sequence[object], code: Code) -> dict[str, Mark]:
        typed = {name: _typed(row[column]) for name, column in self.marked.items()}
        unasked = (cells.NOT_ASKED, "") if self._cell(row, CODERS) else (cells.NOT_ASKED,)
        typed = {name: cell for name, cell in typed.items() if cell not in unasked}
        none = self._cell(row, NO_VALUE)
        marks = self._marks(typed, code)
        if any(_is_there(row[column]) for column in self.unwanted):
            return marks
        if not none and not any(typed.values()):
            return {}
        # Neither a value nor "no value": a blank line that was filled up with zeros.
        denied = self._cell(row, DRAW) and parse_flag(none) is False
        return {} if denied and set(marks.values()) <= {Mark.NO} else marks

    def _settled(self, row: Sequence[object], code: Code) -> dict[str, Mark]:
        """Only the cells that were asked: the others show what the coders then agreed on."""
        said = self._cell(row, DISAGREEMENT)
        asked = [
            name
            for name in self.marked
            if re.search(rf"(^|\.\s+){re.escape(name)}: (yes|opposed) by ", said)
        ]
        typed = {name: _typed(row[self.marked[name]]) for name in asked or self.marked}
        open_ = (DISPUTED, cells.NOT_ASKED)
        marks = self._marks({n: cell for n, cell in typed.items() if cell not in open_}, code)
        # It says nothing of directions by itself, so it takes them from the coders' sheets.
        return {name: Mark.APPEAL if mark is Mark.YES else mark for name, mark in marks.items()}

    def _coder_columns(self) -> dict[str, dict[str, int]]:
        """Each coder's columns, in a table of final codes."""
        if CODERS not in self.named:
            return {}
        ending = cells.coder_column("", next(iter(self.marked)))
        headers = map(unguarded, self.table.columns[self.named[CODERS] :])
        coders = [name.removesuffix(ending) for name in headers if name.endswith(ending)]
        return {
            coder: self._columns({name: cells.coder_column(coder, name) for name in self.marked})
            for coder in coders
        }

    def _final_codes(
        self, lines: list[tuple[list[object], Code]], coders: dict[str, dict[str, int]]
    ) -> Codes:
        """A final mark that does not follow from the coders' was settled."""

        def filled(row: list[object], code: Code, own: dict[str, int]) -> dict[str, Mark]:
            return self._marks({n: c for n, at in own.items() if (c := _typed(row[at]))}, code)

        coded: dict[str, list[Code]] = {coder: [] for coder in coders}
        settled = []
        for row, code in lines:
            said = {coder: filled(row, code, own) for coder, own in coders.items()}
            for coder in filter(said.get, coders):
                coded[coder].append(replace(code, marks=said[coder]))
            agreed, final = Final(code, dict(said)), filled(row, code, self.marked)
            if marks := {n: mark for n, mark in final.items() if mark is not agreed.mark(n)}:
                settled.append(replace(code, marks=marks))
        return Codes([Coder(*part) for part in coded.items()], [Coder(self.table.name, settled)])


def _typed(cell: object) -> str:
    return unguarded(cell_text(cell)).strip()


def _is_there(cell: object) -> bool:
    return cells.read_mark(_typed(cell)) not in (None, Mark.NO)


def _with_appeals(coder: Coder) -> Coder:
    def directed(code: Code) -> Code:
        marks = {n: Mark.APPEAL if mark is Mark.YES else mark for n, mark in code.marks.items()}
        return replace(code, marks=marks)

    return Coder(coder.name, list(map(directed, coder.codes)))
