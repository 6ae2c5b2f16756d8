"""Zipped XML, which Word and OpenDocument files both are."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from axiolens.sources.documents.document import (
    Cause,
    UnreadableError,
    check_tags,
    has_password,
    too_large,
    unreadable,
)

MAX_XML_BYTES = 100_000_000
MAX_RATIO = 200
MAX_DEPTH = 100
"""Each piece of text is handed up through all the elements around it."""
_RATIO_ALLOWANCE = 10_000_000
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
# RuntimeError covers a password on the zip file.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ParseError, RuntimeError, ValueError)
_DEEPEST_STYLE = 20

Style = dict[str, str]
Styles = dict[str | None, Style]


class Package:
    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._archive, self._name, self._tags = archive, name, 0
        self.parts = set(archive.namelist())

    def xml(self, part: str) -> Element:
        """Without namespaces, in which alone the versions of both formats differ here."""
        entry = self._archive.getinfo(part)
        if entry.file_size > MAX_XML_BYTES:
            raise too_large(self._name, f"{MAX_XML_BYTES // 10**6} MB unpacked, without pictures")
        if entry.file_size > _RATIO_ALLOWANCE + MAX_RATIO * entry.compress_size:
            raise too_large(self._name, f"{MAX_RATIO} times its packed size")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("zipfile bounds no other method by the declared size.")
        with self._archive.open(entry) as file:
            markup = file.read(entry.file_size)
        self._tags += markup.count(b"<")
        check_tags(self._name, self._tags)
        parser = XMLParser(target=_Builder())
        parser.feed(markup)
        root: Element = parser.close()
        level = [root]
        for _ in range(MAX_DEPTH):
            level = [child for element in level for child in element]
        if level:
            raise ParseError("No program nests its elements so deeply.")
        return root


@contextmanager
def opened(path: Path, name: str, kind: str) -> Iterator[Package]:
    """Turns whatever is amiss in the file into a message, also while its parts are walked."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                yield Package(archive, name)
        except UnreadableError:
            raise
        except (*_DAMAGE, LookupError, OSError) as error:
            file.seek(0)
            raise _refusal(file.read(2**20), name, kind) from error


def inherited(name: str | None, styles: Styles) -> Style:
    """A style, with what it takes from those that it is based on."""
    style: Style = {}
    for _ in range(_DEEPEST_STYLE):
        if not name or name not in styles:
            break
        style, name = styles[name] | style, styles[name].get("basedOn")
    return style


def _refusal(head: bytes, name: str, kind: str) -> Exception:
    if not head.startswith(_COMPOUND_FILE):
        return unreadable(Cause.DAMAGED, f"{name} is damaged or is not {kind}. Save it again.")
    if "WordDocument".encode("utf-16-le") in head:
        return unreadable(Cause.FORMAT, f"{name} is an old .doc file. Save it as .docx.")
    return has_password(name)


class _Builder(TreeBuilder):
    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        return super().start(_local(tag), {_local(key): value for key, value in attrs.items()})

    def doctype(self, *_: object) -> None:
        raise ParseError("Neither format declares entities, and they can expand without end.")


def _local(name: str) -> str:
    return name.rpartition("}")[2]
