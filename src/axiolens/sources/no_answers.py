"""Rows that are nobody's answer: totals, a survey's previews, and withdrawn consent."""

import re
from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from axiolens.sources.arrays import as_text
from axiolens.sources.cells import cell_text, is_gap
from axiolens.sources.exports import export_of
from axiolens.taxonomy import name_key
from axiolens.texts.status import Outcome, Status

LAST_ROWS = 5
_SUMS = (
    r"(?:grand |sub-?|overall )?totals?|sum|count|mean|average|gesamt(?:summe|ergebnis)?"
    r"|(?:zwischen)?summe|insgesamt|ergebnis|(?:eind)?totaal|totale?(?: g[eé]n[eé]rale?)?|somme"
    r"|suma|soma|razem|totalt|i alt|yhteensä|toplam|итого|всего|合计|总计|合計|総計|합계"
)
_LABEL = rf"(?:{_SUMS})(?: [\pL ]{{1,20}})?|[^.!?]{{1,40}} (?:total|ergebnis)"
_TOTAL = rf"(?i)^\s*(?:{_LABEL})\s*(?:\(.{{1,20}}\))?\s*:?\s*$"
_BARE_TOTAL = re.compile(rf"(?:{_SUMS})\s*:?", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(?:sources?|notes?|base|quelle): |n ?= ?\d", re.IGNORECASE)
_WORDLESS = r"^[^\pL]*$"
_WITHDRAWN = r"(?i)^\s*(?:consent[ _-](?:revoked|withdrawn)|(?:withdr[ea]wn?|revoked) consent)\s*$"
_WITHDRAWN_IF_CONSENT = r"(?i)^\s*(?:withdr[ea]wn?|revoked)\s*$"


def marked_rows(batch: pa.RecordBatch, texts: Sequence[int]) -> dict[int, str]:
    """The status of each such row, by its position in the batch.

    Args:
        batch: Of a user's table.
        texts: The positions of its text columns.
    """
    found: dict[int, Status] = {}
    export, names = export_of(batch.schema.names), list(map(name_key, batch.schema.names))
    for name, statuses in (export.no_answers if export else {}).items():
        if name_key(name) in names:
            cells = as_text(batch.column(names.index(name_key(name)))).to_pylist()
            keys = (cell.strip().casefold().removesuffix(".0") for cell in cells)
            found |= {row: statuses[key] for row, key in enumerate(keys) if key in statuses}
    wordless = [_rows(as_text(batch.column(column)), _WORDLESS) for column in texts]
    blank = set.intersection(*wordless)
    for at, (name, column) in enumerate(zip(names, batch.columns, strict=True)):
        if not pa.types.is_string(column.type):
            continue
        if blank and at not in texts:
            totals = (row for row in blank & _rows(column, _TOTAL) if _starts_at(batch, row, at))
            found |= dict.fromkeys(totals, Status.TOTAL)
        pattern = f"{_WITHDRAWN}|{_WITHDRAWN_IF_CONSENT}" if "consent" in name else _WITHDRAWN
        found |= dict.fromkeys(_rows(column, pattern), Status.CONSENT_WITHDRAWN)
    return {row: status.value for row, status in found.items()}


def closing_rows(last: pa.Table, texts: Sequence[int]) -> Iterator[tuple[int, str]]:
    """Totals and footnotes under a table, whose first word may stand where the texts do.

    Args:
        last: The last `LAST_ROWS` rows. Positions count back from -1.
        texts: The positions of its text columns.
    """
    rows = list(zip(*(column.to_pylist() for column in last.columns), strict=True))
    held = [{at: t for at, c in enumerate(row) if not is_gap(t := cell_text(c))} for row in rows]
    for back, cells in enumerate(reversed(held), 1):
        first, *others = [cell.strip() for cell in cells.values()] or [""]
        # Among answers with nothing beside them, "Total" is an answer too.
        emptier = any(other.keys() - cells.keys() - set(texts) for other in held)
        summed = others and not any(re.search(r"[^\W\d]", cell) for cell in others)
        if _BARE_TOTAL.fullmatch(first) and (summed or (emptier and not others)):
            yield -back, Status.TOTAL.value
        elif _FOOTNOTE.match(first) and emptier and not others:
            yield -back, str(Outcome(Status.TOTAL, "footnote"))


def _rows(column: pa.Array, pattern: str) -> set[int]:
    return set(pc.indices_nonzero(pc.match_substring_regex(column, pattern)).to_pylist())


def _starts_at(batch: pa.RecordBatch, row: int, column: int) -> bool:
    return not any(cell_text(batch.column(at)[row].as_py()).strip() for at in range(column))
