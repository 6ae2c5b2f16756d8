"""From a file to its text, whatever its format, and only once in a job."""

import pickle
import re
import sqlite3
import weakref
from pathlib import Path

import webencodings

from axiolens.errors import InputError, Message
from axiolens.sources.documents.document import (
    Cause,
    Document,
    UnreadableError,
    check_length,
    too_large,
    unreadable,
)
from axiolens.sources.documents.downloads import parts_of
from axiolens.sources.documents.open_document import read_open_document
from axiolens.sources.documents.rtf import is_rtf, read_rtf
from axiolens.sources.documents.word import read_word
from axiolens.sources.limits import TooLargeError
from axiolens.sources.text import read_pieces, read_text
from axiolens.texts.status import Outcome, Status

MAX_MARKUP_CHARACTERS = 50_000_000
_CHARSET = re.compile(r"<meta\s[^<>]*?charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_WHISPER = re.compile(
    r"(?m)^\[[\d:.]{9,12} --> [\d:.]{9,12}\] +|\ADetecting language.*\s+Detected language: .*\s+"
)
"""What it prints beside the words, which are subtitles in all but name."""
_CAUSES = {"encoding": Cause.ENCODING, "input_format": Cause.TOO_LARGE}
"""By the setting that the message about a text file names."""


def extract(path: Path, name: str, kind: str, encoding: str | None) -> Document:
    """Read a file, or raise `UnreadableError`.

    Args:
        path: The file.
        name: What messages call it.
        kind: Its format.
        encoding: That of a text file which has no mark and declares none.
    """
    try:
        document = _read(path, name, kind, encoding)
    except UnreadableError:
        raise
    except TooLargeError as error:
        raise unreadable(Cause.TOO_LARGE, *error.parts) from error
    except InputError as error:
        raise unreadable(_CAUSES.get(error.setting or "", Cause.DAMAGED), *error.parts) from error
    except OSError as error:
        problem = f"{name} cannot be opened: {error.strerror}."
        raise unreadable(Cause.NO_ACCESS, problem) from error
    check_length(name, len(document.text))
    return document


def _read(path: Path, name: str, kind: str, encoding: str | None) -> Document:
    if kind == "txt":
        return Document(_WHISPER.sub("", read_text(path, name, encoding)))
    if kind in ("docx", "odt", "rtf", "pdf") and path.suffix.lower() == ".gz":
        problem = f"{name} is packed with gzip, which only text may be. Unpack it."
        raise unreadable(Cause.FORMAT, problem)
    if kind == "docx":
        return read_word(path, name)
    if kind == "odt":
        return read_open_document(path, name)
    if kind == "rtf" or (kind == "doc" and is_rtf(path)):  # as Nexis has called its RTF
        return read_rtf(path, name)
    if kind == "pdf":
        from axiolens.sources.documents.pdf import read_pdf

        return read_pdf(path, name)
    if kind == "html":
        from axiolens.sources.documents.web import read_page

        return read_page(_markup(path, name, encoding or _declared(path, name)), name)
    if kind in ("srt", "vtt"):
        from axiolens.sources.documents.subtitles import read_subtitles

        return read_subtitles(_markup(path, name, encoding), name)
    problem = f"{name} is a .{kind} file, which axiolens cannot read. Save it as .docx or .pdf."
    raise unreadable(Cause.FORMAT, problem)


def _markup(path: Path, name: str, encoding: str | None) -> str:
    pieces, size = [], 0
    for piece in read_pieces(path, name, encoding):
        pieces.append(piece)
        if (size := size + len(piece)) > MAX_MARKUP_CHARACTERS:
            raise too_large(name, f"{MAX_MARKUP_CHARACTERS:,} characters with its markup")
    return "".join(pieces)


def _declared(path: Path, name: str) -> str | None:
    """The encoding that a web page names."""
    named = _CHARSET.search(next(read_pieces(path, name, "latin-1"), ""))
    found = webencodings.lookup(named[1]) if named else None
    # A page whose tag could be read as ASCII is not UTF-16, whatever the tag says.
    return found.codec_info.name if found and not found.name.startswith("utf-16") else None


class Extracts:
    """The documents that a job has read, since it passes over its inputs several times.

    They lie in a database that SQLite keeps in a private temporary file once it grows, and
    deletes. A copy for another process starts empty.
    """

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE documents (path BLOB PRIMARY KEY, document BLOB)")
        weakref.finalize(self, self._database.close)

    def __reduce__(self) -> tuple[type["Extracts"], tuple[()]]:
        return Extracts, ()

    def get(
        self, path: Path, name: str, kind: str, encoding: str | None, *, whole: bool = False
    ) -> Document:
        """A file's text or, for one that cannot be read, its status and a note.

        A download comes in its parts, unless it is wanted `whole`.
        """
        query = "SELECT document FROM documents WHERE path = ?"
        if found := self._database.execute(query, [bytes(path)]).fetchone():
            kept: Document = pickle.loads(found[0])
            return kept
        try:
            document = extract(path, name, kind, encoding)
        except UnreadableError as error:
            outcome = Outcome(Status.UNREADABLE, error.cause.value)
            document = Document("", outcome, (Message(*error.parts),))
        if not whole and (found := parts_of(document.text)):
            document = document._replace(text="", download=found[0], parts=tuple(found[1]))
        if kind != "txt":  # which is as quickly read again
            row = bytes(path), pickle.dumps(document)
            self._database.execute("INSERT INTO documents VALUES (?, ?)", row)
        return document
