"""An input table as the builder sees it: first scanned to its last row, then text by text."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

import pyarrow as pa

from axiolens.argument import Argument
from axiolens.errors import InputError, Setting, listing
from axiolens.sources.arrays import texts_of
from axiolens.sources.cells import cell_text, is_gap
from axiolens.sources.columns import TextColumns
from axiolens.sources.nested import is_raw_json, leaves
from axiolens.sources.no_answers import LAST_ROWS, closing_rows, marked_rows
from axiolens.texts.status import Outcome, Status
from axiolens.texts.transcripts import Transcripts

_MAY_NAME_SPEAKERS = re.compile(r"(?i)speaker(?:[ _]?(?:name|id|label))?|column \d")  # or no header
_LABELLED_ROWS = 100
_RAW_JSON = str(Outcome(Status.UNREADABLE, "JSON"))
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
    """The status of what is not to be scored, such as a total or a document with no text."""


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
    no_answers: dict[int, str]
    """The status of each row, from 1, that is nobody's answer."""
    missing_codes: dict[int, list[pa.Array]]

    @classmethod
    def of(
        cls, columns: TextColumns, interviewers: Sequence[str] = (), *, totals: bool = True
    ) -> Self:
        """Read every row, so that a bad one is found before any text is scored."""
        table, rows, transcripts = columns.table, 0, Transcripts(interviewers)
        fingerprint = hashlib.blake2b(digest_size=6)
        digest = hashlib.blake2b(ascii([table.name, table.columns]).encode())
        no_answers: dict[int, str] = {}
        last, raw, worded = pa.Table.from_batches([], table.schema), "", False
        for batch in table.batches:
            digest.update(batch.serialize())
            for text in columns.premises(batch, rows + 1):
                transcripts.add(text)
                words = "" if is_gap(text) else " ".join(text.split())
                if words and not worded:
                    raw, worded = text, not is_raw_json(text)
                fingerprint.update(f"{words}\n".encode())
            if table.unread is None:
                marked = _interviewers_rows(batch, columns.texts, transcripts) | marked_rows(
                    batch, columns.texts
                )
                no_answers |= {rows + 1 + at: status for at, status in marked.items()}
                last = pa.concat_tables([last, pa.Table.from_batches([batch])])[-LAST_ROWS:]
            rows += len(batch)
        closing = closing_rows(table, last, columns.texts)
        no_answers |= {rows + 1 + at: status for at, status in closing}
        if not totals:
            no_answers = {row: s for row, s in no_answers.items() if not s.startswith(Status.TOTAL)}
        if raw and not worded:
            raise _only_json(columns, raw)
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
            no_answers,
            table.missing_codes,
        )


def entries(
    columns: TextColumns, scan: InputScan, source: int = 0
) -> Iterator[tuple[Argument, Entry]]:
    """Each text of a table, row by row and within a row question by question."""
    before = 0
    for batch in columns.table.batches:
        for offset, arguments in enumerate(columns.arguments(batch, before + 1)):
            row = before + offset + 1
            status = (columns.table.unread or scan.no_answers).get(row)
            for question, argument in enumerate(arguments):
                unread = status or (_RAW_JSON if is_raw_json(argument.premise) else None)
                yield argument, Entry(source, row, question, batch, offset, unread)
        before += len(batch)


def _interviewers_rows(
    batch: pa.RecordBatch, texts: Sequence[int], transcripts: Transcripts
) -> dict[int, str]:
    rows: dict[int, str] = {}
    for at, name in enumerate(batch.schema.names):
        if at not in texts and _MAY_NAME_SPEAKERS.fullmatch(name.strip()):
            speakers = texts_of(batch.column(at))
            asking = {
                who for who in set(speakers) if len(who) < 100 and transcripts.leaves_out(who)
            }
            rows |= {row: Status.INTERVIEWER.value for row, x in enumerate(speakers) if x in asking}
    return rows


def _only_json(columns: TextColumns, example: str) -> InputError:
    name, column = columns.table.name, columns.table.columns[columns.text]
    if columns.table.unread is not None:
        setting = Setting("input_format", "json")
        return InputError(f"{name} holds JSON, not words. To read its rows, add ", setting, ".")
    said = f"{name}: {column!r} holds JSON, not words. "
    if fields := [field for field, _ in leaves(column, example)]:
        advice = f": {listing(fields)}."
        return InputError(said, "Name one of its fields with ", Setting("text_column"), advice)
    return InputError(
        said,
        "Join each list into one text, or name a JSON file's inner list with ",
        Setting("sheet"),
        ".",
    )
