"""Totals and footnotes under a table, which look like its rows."""

import re
from collections.abc import Iterator

import pyarrow as pa

from axiolens.sources.cells import cell_text

_LAST_ROWS = 5
_TOTAL = re.compile(r"(?:grand |sub-?)?totals?:?|sum:?", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(?:sources?|notes?|base): ", re.IGNORECASE)


def footers(batch: pa.RecordBatch, rows: int) -> Iterator[tuple[int, str]]:
    """The number and first cell of each. Only its author can tell that such a row is no answer.

    Args:
        batch: A table's last batch.
        rows: How many rows the whole table has.
    """
    last = batch.slice(max(0, len(batch) - _LAST_ROWS))
    cells = zip(*(column.to_pylist() for column in last.columns), strict=True)
    for number, row in enumerate(cells, rows - len(last) + 1):
        first, *others = [text for cell in row if (text := cell_text(cell).strip())] or [""]
        if _TOTAL.fullmatch(first) or (_FOOTNOTE.match(first) and len(row) > 1 and not others):
            yield number, first
