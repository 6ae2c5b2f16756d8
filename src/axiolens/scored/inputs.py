"""An input table as the builder sees it: first surveyed to its last row, then text by text."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, Self

import pyarrow as pa

from axiolens.argument import Argument
from axiolens.sources.cells import cell_text, is_gap
from axiolens.sources.columns import TextColumns
from axiolens.sources.footers import footers
from axiolens.texts.passages import speakers_of

_LABELLED_ROWS = 100
_NAMED_SPEAKERS = 20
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


@dataclass
class Transcripts:
    """Who speaks in those of a table's texts that are transcripts."""

    with_interviewer: int = 0
    interviewers: set[str] = field(default_factory=set)
    without: int = 0
    """How many do not say who the interviewer is."""
    speakers: set[str] = field(default_factory=set)
    """Some of those who speak in these."""

    def add(self, speakers: dict[str, bool]) -> None:
        if any(speakers.values()):
            self.with_interviewer += 1
            self.interviewers |= {name for name, asks in speakers.items() if asks}
        elif speakers:
            self.without += 1
            if len(self.speakers) < _NAMED_SPEAKERS:
                self.speakers |= speakers.keys()

    def __bool__(self) -> bool:
        return bool(self.with_interviewer or self.without)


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
    def of(cls, columns: TextColumns) -> Self:
        """Read every row, so that a bad one is found before any text is scored."""
        table, rows, transcripts = columns.table, 0, Transcripts()
        fingerprint = hashlib.blake2b(digest_size=6)
        digest = hashlib.blake2b(ascii([table.name, table.columns]).encode())
        for batch in table.batches:
            digest.update(batch.serialize())
            for arguments in columns.arguments(batch, rows + 1):
                for text in (argument.premise for argument in arguments):
                    transcripts.add(speakers_of(text))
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
