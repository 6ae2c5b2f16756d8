"""Word documents: the body with its tables and text boxes, then the footnotes and endnotes.

The XML is walked here, since python-docx leaves out tracked insertions and text boxes. Headers,
footers and comments lie in parts of their own, which are never opened.
"""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser, parse

from axiolens.sources.documents.document import Cause, Document, too_large, unreadable

MAX_XML_BYTES = 100_000_000
MAX_RATIO = 200
_RATIO_ALLOWANCE = 10_000_000
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Tracked deletions, the old end of a move, tab stops, and the small print above a ruby's base.
_NOT_TEXT = {"del", "moveFrom", "pPr", "rt"}


def read_word(path: Path, name: str) -> Document:
    try:
        with zipfile.ZipFile(path) as archive:
            main = _related(archive, "", name)["officeDocument"]
            related = _related(archive, main, name)
            parts = [main, *(related[k] for k in ("footnotes", "endnotes") if k in related)]
            lines, has_pictures = [], False
            for root in (_part(archive, part, name) for part in parts):
                if root.tag not in ("document", "footnotes", "endnotes"):
                    raise KeyError(root.tag)
                lines += "".join(_blocks(root)).split("\n")
                has_pictures |= any(node.tag in ("blip", "imagedata") for node in root.iter())
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ParseError, RuntimeError) as error:
        raise _refusal(path, name) from error
    text = "\n".join(filter(None, map(str.strip, lines)))
    if has_pictures and not text:
        return Document.scanned(name)
    if "aFChunk" in related:
        advice = "Open it in Word and save it again to make that a part of its text."
        return Document(text, notes=(f"{name} embeds a file, which was not read. {advice}",))
    return Document(text)


def _refusal(path: Path, name: str) -> Exception:
    with path.open("rb") as file:
        head = file.read(2**20)
    if head.startswith(_COMPOUND_FILE) and "WordDocument".encode("utf-16-le") in head:
        return unreadable(Cause.FORMAT, f"{name} is an old .doc file. Save it as .docx.")
    if head.startswith(_COMPOUND_FILE):
        return unreadable(Cause.PASSWORD, f"{name} has a password. Save a copy without one.")
    return unreadable(Cause.DAMAGED, f"{name} is damaged or is not a Word file. Save it again.")


class _Builder(TreeBuilder):
    """Drops namespaces, in which alone Strict Open XML differs here."""

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        return super().start(_local(tag), {_local(key): value for key, value in attrs.items()})

    def doctype(self, *_: object) -> None:
        raise ParseError("Word declares no entities, and they can expand without end.")


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _part(archive: zipfile.ZipFile, part: str, name: str) -> Element:
    entry = archive.getinfo(part)
    if entry.file_size > MAX_XML_BYTES:
        raise too_large(name, f"{MAX_XML_BYTES // 10**6} MB unpacked, not counting pictures")
    if entry.file_size > _RATIO_ALLOWANCE + MAX_RATIO * entry.compress_size:
        raise too_large(name, f"{MAX_RATIO} times its packed size")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("zipfile bounds no other method by the declared size.")
    with archive.open(entry) as file:
        return parse(file, XMLParser(target=_Builder())).getroot()


def _related(archive: zipfile.ZipFile, part: str, name: str) -> dict[str, str]:
    """The parts that one refers to, by their kind. "" stands for the package."""
    folder, file = posixpath.split(part)
    index = posixpath.join(folder, "_rels", f"{file}.rels")
    if index not in archive.namelist():
        return {} if part else {"officeDocument": "word/document.xml"}
    targets = {
        posixpath.basename(link.attrib["Type"]): posixpath.join(folder, link.attrib["Target"])
        for link in _part(archive, index, name)
    }
    return {kind: posixpath.normpath(target).lstrip("/") for kind, target in targets.items()}


def _children(parent: Element) -> list[Element]:
    if parent.tag == "AlternateContent":  # the same text box once more, for older programs
        return parent[:1]
    return [child for child in parent if child.tag not in _NOT_TEXT]


def _blocks(parent: Element) -> Iterator[str]:
    for child in _children(parent):
        if _is_contents(child):
            continue
        if child.tag == "p":
            boxes: list[Element] = []
            yield from _runs(child, boxes)
            if boxes or child.find("pPr/rPr/del") is None:  # a deleted mark joins two paragraphs
                yield "\n"
            for box in boxes:
                yield from _blocks(box)
        elif child.tag == "tr":
            if child.find("trPr/del") is None:
                cells = ("".join(_blocks(cell)).strip() for cell in child)
                yield "\t".join(filter(None, cells)) + "\n"
        else:
            yield from _blocks(child)


def _runs(parent: Element, boxes: list[Element]) -> Iterator[str]:
    """A paragraph's own text. Its text boxes are set aside, so that they cut no sentence."""
    for child in _children(parent):
        if child.tag == "t":
            yield child.text or ""
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif child.tag == "txbxContent":
            boxes.append(child)
        elif not _is_hidden(child):
            yield from _runs(child, boxes)


def _is_hidden(run: Element) -> bool:
    vanish = run.find("rPr/vanish")
    return vanish is not None and vanish.get("val") not in ("0", "false", "off")


def _is_contents(block: Element) -> bool:
    """A table of contents repeats the headings, with their page numbers."""
    if block.tag == "sdt":
        return block.find("sdtPr/*/docPartGallery[@val='Table of Contents']") is not None
    style = block.find("pPr/pStyle") if block.tag == "p" else None
    return style is not None and style.get("val", "").rstrip("123456789") in ("TOC", "Contents")
