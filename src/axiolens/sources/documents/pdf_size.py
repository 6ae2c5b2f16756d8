"""What a PDF unpacks to. PDFium unpacks a page's content whole, and cannot be stopped."""

import base64
import mmap
import re
import zlib
from contextlib import suppress
from pathlib import Path

from axiolens.sources.documents.document import too_large
from axiolens.sources.limits import Budget

MAX_BYTES = 500_000_000
MAX_STREAM_BYTES = 50_000_000
MAX_TEXTS = 100_000
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_FILTER = re.compile(rb"/(Fl|A85|ASCII85)(?:ateDecode|Decode)?\b")
_LEFT_PACKED = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")


def check_size(path: Path, name: str) -> None:
    if (size := path.stat().st_size) > MAX_BYTES:
        raise too_large(name, f"{MAX_BYTES // 10**6} MB")
    if not size:
        return
    budget = Budget(path, name, "Split it.")
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        starts = [stream.end() for stream in _STREAM.finditer(data)]
        for start, end in zip(starts, [*starts[1:], size], strict=False):
            about = data[max(0, start - 1000) : start].rpartition(b" obj")[2]
            if (filters := _FILTER.findall(about)) and not _LEFT_PACKED.search(about):
                unpacked = _unpacked(data[start : min(end, start + MAX_STREAM_BYTES)], filters[:4])
                if len(unpacked) > MAX_STREAM_BYTES:
                    raise too_large(name, f"{MAX_STREAM_BYTES // 10**6} MB for one page unpacked")
                if unpacked.count(b"Tj") + unpacked.count(b"TJ") > MAX_TEXTS:
                    raise too_large(name, f"{MAX_TEXTS:,} pieces of text on one page")
                budget.spend(len(unpacked))


def _unpacked(stream: bytes, filters: list[bytes]) -> bytes:
    """As far as the limit. What is damaged gives PDFium no more."""
    for name in filters:
        if name != b"Fl":
            with suppress(ValueError):
                stream = base64.a85decode(stream.partition(b"~>")[0])
            continue
        unpacking, pieces, size = zlib.decompressobj(), [], 0
        for at in range(0, len(stream), 4096):
            try:
                pieces.append(unpacking.decompress(stream[at : at + 4096]))
            except zlib.error:
                break
            if (size := size + len(pieces[-1])) > MAX_STREAM_BYTES:
                return b"".join(pieces)
            if unpacking.eof:
                break
        stream = b"".join(pieces)
    return stream
