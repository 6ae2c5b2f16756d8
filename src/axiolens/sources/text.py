"""From a file's bytes to its text."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import webencodings

from axiolens.errors import InputError, Setting
from axiolens.sources.cells import MAX_CELL_CHARACTERS
from axiolens.sources.formats import GZIP, binary_kind
from axiolens.sources.limits import Budget

MAX_LINE_CHARACTERS = 3 * MAX_CELL_CHARACTERS
_CHUNK_BYTES = 2**18
_DEFLATE_RATIO = 1032  # the most that gzip can reach
_LINE_END = re.compile(rb"\r\n?|\n")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")
_ACCENTED = re.compile(r"[^\x00-\x7f]\S{0,20}")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_USUAL_ENCODINGS = ("cp1252", "mac-roman")


def read_pieces(path: Path, name: str, encoding: str | None) -> Iterator[str]:
    """A file's text, a bounded piece at a time. A byte-order mark outranks `encoding`."""
    lines, setting = 0, Setting("encoding")
    try:
        "".encode(encoding or "utf-8")  # refuses codecs such as zip, which are not for text
    except LookupError as error:
        raise InputError(f"There is no encoding {encoding!r}. Check ", setting, ".") from error
    codec = webencodings.Encoding("given", codecs.lookup(encoding or "utf-8"))
    try:
        pieces, _ = webencodings.iter_decode(_chunks(path, name), codec, errors="strict")
        for number, piece in enumerate(pieces):
            if number == 0 and _is_binary(piece[:200]):
                raise _not_text(name, piece[:200])
            lines += piece.count("\n") or piece.count("\r")
            yield piece
    except UnicodeDecodeError as error:
        raise _undecodable(name, error, lines) from error
    except UnicodeError as error:
        raise InputError(f"{name} is not {encoding} text. Check ", setting, ".") from error


def read_lines(path: Path, name: str, encoding: str | None) -> Iterator[str]:
    """A file's lines, with their own line ends."""
    rest = ""
    for piece in read_pieces(path, name, encoding):
        if "\n" in piece or "\r" in piece or rest.endswith(("\n", "\r")):
            *lines, rest = io.StringIO(rest + piece, newline="").readlines()
            yield from lines
        else:
            rest += piece
        if len(rest) > MAX_LINE_CHARACTERS:
            limit = f"the limit of {MAX_LINE_CHARACTERS:,} characters"
            raise InputError(f"{name} has a line longer than {limit}. Split it.")
    yield from io.StringIO(rest, newline="")


def read_text(path: Path, name: str, encoding: str | None) -> str:
    """A whole file, as one text."""
    pieces, size = [], 0
    for piece in read_pieces(path, name, encoding):
        pieces.append(piece)
        if (size := size + len(piece)) > MAX_CELL_CHARACTERS:
            raise InputError(
                f"{name} is longer than the limit of {MAX_CELL_CHARACTERS:,} characters for one "
                "text. Split it, or use ",
                Setting("input_format", "lines"),
                ".",
            )
    return "".join(pieces)


def check_not_utf8(path: Path, name: str, encoding: str) -> None:
    """One encoding for several files is in doubt where it would garble one that is sound UTF-8."""
    try:
        words = [w[0] for piece in read_pieces(path, name, None) if (w := _ACCENTED.search(piece))]
        read = words[0].encode().decode(encoding, "replace") if words else ""
    except (InputError, LookupError, OSError):  # reading it tells the cause
        return
    marked = next(_chunks(path, name), b"").startswith(_MARKS)
    if words and not marked and read != words[0]:
        raise InputError(
            f"{name} seems to be UTF-8, and {encoding} would read {words[0]!r} as {read!r}. Give "
            f"the encoding only to the files that need it, as in FILE={encoding}, or add ",
            Setting("encoding", f"{path.name}=utf-8"),
            ".",
        )


def _chunks(path: Path, name: str) -> Iterator[bytes]:
    with path.open("rb") as raw:
        file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(GZIP) else raw
        try:
            if kind := binary_kind(file.peek(32)):
                raise InputError(
                    f"{name} is not a text file: it is {kind}. Give it its own extension, or "
                    "save it as CSV."
                )
            budget = Budget(path, name, "Unpack it first.")
            if file is not raw:
                budget.check(_declared_size(path))
            while chunk := file.read(_CHUNK_BYTES):
                budget.spend(len(chunk))
                yield chunk
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{name} is a damaged or unfinished gzip file.") from error


def _declared_size(path: Path) -> int:
    """What a gzip file's last four bytes say. Those of an unfinished one mean nothing."""
    with path.open("rb") as file:
        file.seek(max(0, (size := path.stat().st_size) - 4))
        declared = int.from_bytes(file.read(), "little")
    return declared if declared <= _DEFLATE_RATIO * size else 0


def _is_binary(start: str) -> bool:
    """Text may hold a stray control character, but not many."""
    return len(_CONTROL.findall(start)) > max(2, len(start) // 20)


def _not_text(name: str, start: str) -> InputError:
    """UTF-16 has a NUL beside each Latin letter."""
    for encoding, zeros in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if zeros.count("\0") > 0.8 * len(zeros) and start.count("\0") < 0.6 * len(start):
            advice = Setting("encoding", encoding)
            return InputError(f"{name} seems to be UTF-16 without its mark. Add ", advice, ".")
    return InputError(f"{name} is a binary file, not text. Save it as CSV or as plain text.")


def _undecodable(name: str, error: UnicodeDecodeError, lines_before: int) -> InputError:
    """Show the line in the usual encodings, since only its writer can tell which is right."""
    data = bytes(error.object)
    if error.encoding.startswith("utf-16"):
        return InputError(f"{name} is damaged or is not UTF-16. Check ", Setting("encoding"), ".")
    if _is_binary(start := data[:200].decode("latin-1")):
        return _not_text(name, start)
    *above, before = _LINE_END.split(data[: error.start])
    line = before[-30:] + _LINE_END.split(data[error.start : error.start + 40])[0]
    parts: list[str | Setting] = [
        f"{name}, line {lines_before + len(above) + 1}, is not {error.encoding.upper()} text: "
        f"{repr(line)[1:]}. Save the file as UTF-8, or name its encoding with ",
        Setting("encoding"),
        ".",
    ]
    for encoding in _USUAL_ENCODINGS:
        with suppress(UnicodeDecodeError):
            reading = f" the line reads {line.decode(encoding)!r}."
            parts += [" With ", Setting("encoding", encoding), reading]
    return InputError(*parts)
