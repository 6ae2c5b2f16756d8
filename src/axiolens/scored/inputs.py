"""An input table as the builder sees it: first surveyed to its last row, then text by text."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

import pyarrow as pa

from axiolens.argument import Argument
from axiolens.sources.cells import cell_text, is_gap
from axiolens.sources.columns import TextColumns
from axiolens.sources.footers import footers
from axiolens.texts.transcripts import Transcripts

_LABELLED_ROWS = 100
# Words and small whole numbers, which no format respells, as it may a date or a fraction.
_PLAIN_LABEL = re.compile(r"(?:\d{1,9}|[^\W\d][\w ]{0,30})")


class Entry(NamedTuple):
    """Where a text came from."""

    source: int
    row: int
    """From 1."""
    question: int
    """Which of the source's text columns holds it."""
    batch: pa.RecordBatch
    offset: int
    unread: str | None = None
    """The status of a document that gave no text."""


@dataclass(frozen=True)
class InputScan:
    name: str
    schema: pa.Schema
    texts: list[int]
    rows: int
    with_context: bool
    transcripts: Transcripts
    fingerprint: str
    """Of the texts and plain labels: the same in every format, and another for another wave."""
    digest: str
    """Of every name and cell."""

    @classmethod
    def of(cls, columns: TextColumns, interviewers: Sequence[str] = ()) -> Self:
        """Read every row, so that a bad one is found before any text is scored."""
        table, rows, transcripts = columns.table, 0, Transcripts(interviewers)
        fingerprint = hashlib.blake2b(digest_size=6)
        digest = hashlib.blake2b(ascii([table.name, table.columns]).encode())
        for batch in table.batches:
            digest.update(batch.serialize())
            for arguments in columns.arguments(batch, rows + 1):
                for text in (argument.premise for argument in arguments):
                    transcripts.add(text)
                    words = "" if is_gap(text) else " ".join(text.split())
                    fingerprint.update(f"{words}\n".encode())
            rows, last = rows + len(batch), batch
        for number, start in footers(last, rows) if rows else ():
            table.note(
                f"{table.name}: row {number:,} ({start[:40]!r}) looks like a total or a footnote, "
                "and counts as a row. If it is one, delete it."
            )
        for row in islice(table.rows(), _LABELLED_ROWS):
            cells = (cell_text(cell).strip().casefold().removesuffix(".0") for cell in row)
            labels = sorted(c for c in cells if _PLAIN_LABEL.fullmatch(c) and not is_gap(c))
            fingerprint.update(f"{labels}\n".encode())
        return cls(
            table.name,
            table.schema,
            columns.texts,
            rows,
            columns.conclusion is not None,
            transcripts,
            fingerprint.hexdigest(),
            digest.hexdigest(),
        )


def entries(columns: TextColumns, source: int = 0) -> Iterator[tuple[Argument, Entry]]:
    """Each text of a table, row by row and within a row question by question."""
    before = 0
    for batch in columns.table.batches:
        for offset, arguments in enumerate(columns.arguments(batch, before + 1)):
            row = before + offset + 1
            unread = columns.table.unread.get(row) if columns.table.unread else None
            for question, argument in enumerate(arguments):
                yield argument, Entry(source, row, question, batch, offset, unread)
        before += len(batch)
