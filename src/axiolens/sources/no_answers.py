"""Rows that are nobody's answer: totals, a survey's previews, and withdrawn consent."""

import math
import re
from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from axiolens.sources.arrays import LABEL, as_text, metadata, texts_of
from axiolens.sources.cells import cell_text, is_gap
from axiolens.sources.exports import export_of
from axiolens.sources.table import Table
from axiolens.taxonomy import name_key
from axiolens.texts.status import Outcome, Status

LAST_ROWS = 5
_SUMS = (
    r"(?:grand |sub-?|overall )?totals?|sum|gesamt(?:summe|ergebnis)?"
    r"|(?:zwischen)?summe|insgesamt|ergebnis|(?:eind)?totaal|totale?(?: g[eé]n[eé]rale?)?|somme"
    r"|suma|soma|razem|totalt|i alt|yhteensä|toplam|итого|всего|合计|总计|合計|総計|합계"
    r"|(?:total|del)?summa|hovedtotal|kaikki yhteensä|genel toplam|celkem|spolu|összesen|ukupno"
    r"|skupaj|kokku|kopā|iš viso|σύνολο|общий итог|всього|jumlah|المجموع|總計|小计|小計"
)
_LABEL = rf"(?:{_SUMS})(?: [^\W\d]+){{0,3}}|[^.!?]{{1,40}} (?:total|ergebnis)"
_TOTAL = re.compile(rf"(?:{_LABEL}) ?(?:\(.{{1,20}}\))? ?:?", re.IGNORECASE)
_BARE_TOTAL = re.compile(
    rf"(?:{_SUMS}|count|mean|average|anzahl|mittelwert|moyenne|promedio)\s*:?", re.IGNORECASE
)
_FOOTNOTE = re.compile(
    r"(?:sources?|notes?|base|quelle|applied filters):\s|n ?= ?\d|end of file$|\(\d+ rows",
    re.IGNORECASE,
)
_WORDLESS = r"^[^\pL]*$"
_NUMBER = r"^\d+(\.\d+)?$"
_WITHDRAWN = ("consentrevoked", "consentwithdrawn", "withdrawnconsent", "withdrewconsent")
_PHRASES = {"surveypreview": Status.PREVIEW} | dict.fromkeys(_WITHDRAWN, Status.CONSENT_WITHDRAWN)
"""Cells that are unmistakable in any column."""


def marked_rows(batch: pa.RecordBatch, texts: Sequence[int]) -> dict[int, str]:
    """The status of each such row, by its position in the batch.

    Args:
        batch: Of a user's table.
        texts: The positions of its text columns.
    """
    found: dict[int, Status] = {}
    blank = set.intersection(*(_rows(as_text(batch.column(c)), _WORDLESS) for c in texts))
    names = batch.schema.names
    if not (export := export_of(names)):  # Qualtrics' older layout has its names as labels
        export = export_of(labels := [metadata(column, LABEL) for column in batch.schema])
        names = labels if export else names
    marks = {name_key(n): cells for n, cells in (export.previews if export else {}).items()}
    for name, column in zip(map(name_key, names), batch.columns, strict=True):
        if blank:  # a total's label is the first thing in its row
            rows = sorted(blank)
            cells = dict(zip(rows, map(str.strip, texts_of(column.take(rows))), strict=True))
            if totals := {row for row, cell in cells.items() if _TOTAL.fullmatch(cell)}:
                # Beside an answer too, "Total agreement" is the choice of a closed question.
                answered = {
                    cell.strip() for r, cell in enumerate(texts_of(column)) if r not in blank
                }
                found |= {row: Status.TOTAL for row in totals if cells[row] not in answered}
            blank = {row for row, cell in cells.items() if not cell}
        if name in marks:
            keys = [cell.strip().casefold().removesuffix(".0") for cell in texts_of(column)]
            # Without the code of an ordinary answer, the numbers may be somebody else's.
            known = {key for key in marks[name] if "0" in keys or not key.isdigit()}
            found |= {row: Status.PREVIEW for row, key in enumerate(keys) if key in known}
        elif pa.types.is_string(column.type):
            subject = "consent" if "consent" in name else ""
            for row in _rows(column, "(?i)withdr|revoked|preview"):
                cell = name_key(column[row].as_py())
                if status := _PHRASES.get(cell) or _PHRASES.get(subject + cell):
                    found[row] = status
    return {row: status.value for row, status in found.items()}


def closing_rows(table: Table, last: pa.Table, texts: Sequence[int]) -> Iterator[tuple[int, str]]:
    """Totals and footnotes under a table, whose first word may stand where the texts do.

    Args:
        table: It is read again if a row may hold its sums.
        last: Its last `LAST_ROWS` rows. Positions count back from -1.
        texts: The positions of its text columns.
    """
    rows = list(zip(*(column.to_pylist() for column in last.columns), strict=True))
    held = [{at: t for at, c in enumerate(row) if not is_gap(t := cell_text(c))} for row in rows]
    for back, cells in enumerate(reversed(held), 1):
        first, *others = [cell.strip() for cell in cells.values()] or [""]
        # Among answers with nothing beside them, "Total" is an answer too.
        emptier = any(other.keys() - cells.keys() - set(texts) for other in held)
        summed = others and not any(re.search(r"[^\W\d]", cell) for cell in others)
        once = sum(first in map(str.strip, other.values()) for other in held) == 1
        labelled = back == 1 and summed and first[0].isalpha() and not cells.keys() & set(texts)
        named = _BARE_TOTAL.fullmatch(first) and (summed or (emptier and not others))
        if once and (named or (labelled and _holds_a_sum(table, list(cells)[1:]))):
            yield -back, Status.TOTAL.value
        elif _FOOTNOTE.match(first) and emptier and not others:
            yield -back, str(Outcome(Status.TOTAL, "footnote"))


def _holds_a_sum(table: Table, columns: list[int]) -> bool:
    """Whether a column's last number is the sum of three or more above it, whatever its label."""
    parts: dict[int, list[pa.Array]] = {at: [] for at in columns}
    for batch in table.batches:
        for at, numbers in parts.items():
            cells = pc.replace_substring(as_text(batch.column(at)), ",", ".")
            numbers.append(cells.filter(pc.match_substring_regex(cells, _NUMBER)).cast("double"))
    for numbers in parts.values():
        found = pa.concat_arrays(numbers).to_numpy()
        if (found[:-1] > 0).sum() > 2 and math.isclose(found[:-1].sum(), found[-1], rel_tol=1e-4):
            return True
    return False


def _rows(column: pa.Array, pattern: str) -> set[int]:
    return set(pc.indices_nonzero(pc.match_substring_regex(column, pattern)).to_pylist())
