"""Word documents: the body with its tables and text boxes, then the footnotes and endnotes.

The XML is walked here, since python-docx, docx2python and mammoth all give hidden text and tables
of contents, and none gives the labels that Word's numbering makes. Headers, footers and comments
lie in parts of their own, which are never opened.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from axiolens.sources.documents.document import Document
from axiolens.sources.documents.packages import Package, Style, inherited, opened
from axiolens.sources.documents.runs import BREAK, Run, list_label, row_of, text_of

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Tracked deletions, the old end of a move, tab stops, and the small print above a ruby's base.
_NOT_TEXT = {"del", "moveFrom", "pPr", "rt"}
_CONTENTS = re.compile(r"(?i)(?:toc|contents) ?(?:\d|heading)|table of figures")
_LEVELS = 9
_SWITCHES = ("rPr/vanish", "rPr/b", "rPr/i")
_OFF = (None, "0", "false", "off")
_NUMBERING = ("pPr/numPr/numId", "pPr/numPr/ilvl")


def read_word(path: Path, name: str) -> Document:
    with opened(path, name, "a Word file") as package:
        main = _related(package, "")["officeDocument"]
        related = _related(package, main)
        parts = {
            kind: package.xml(related[kind]) if related.get(kind) in package.parts else Element("")
            for kind in ("styles", "numbering", "footnotes", "endnotes")
        }
        if (body := package.xml(main)).tag != "document":
            raise KeyError(body.tag)
        reader = _Reader(parts["styles"], parts["numbering"])
        roots = (body, parts["footnotes"], parts["endnotes"])
        text = text_of(run for root in roots for run in reader.blocks(root))
    if not text and any(node.tag in ("blip", "imagedata") for node in body.iter()):
        return Document.scanned(name)
    if "aFChunk" in related:
        advice = "Open it in Word and save it again to make that a part of its text."
        return Document(text, notes=(f"{name} embeds a file, which was not read. {advice}",))
    return Document(text)


def _related(package: Package, part: str) -> dict[str, str]:
    """The parts that one refers to, by their kind. "" stands for the package."""
    folder, file = posixpath.split(part)
    index = posixpath.join(folder, "_rels", f"{file}.rels")
    if index not in package.parts:
        return {} if part else {"officeDocument": "word/document.xml"}
    targets = {
        posixpath.basename(link.attrib["Type"]): posixpath.join(folder, link.attrib["Target"])
        for link in package.xml(index)
    }
    return {kind: posixpath.normpath(target).lstrip("/") for kind, target in targets.items()}


class _Reader:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {
            style.get("styleId"): _properties(style, "name", "basedOn", *_SWITCHES, *_NUMBERING)
            for style in styles.iter("style")
        }
        lists = {x.get("abstractNumId"): _levels(x) for x in numbering.iter("abstractNum")}
        self._lists = {
            x.get("numId"): lists.get(_value("abstractNumId", x), {}) | _levels(x)
            for x in numbering.iter("num")
        }
        self._counts: Counter[tuple[str | None, str]] = Counter()

    def blocks(self, parent: Element) -> Iterator[Run]:
        for child in _children(parent):
            if child.tag == "p":
                yield from self._paragraph(child)
            elif child.tag != "tr":
                yield from self.blocks(child)
            elif child.find("trPr/del") is None:
                yield from row_of(map(self.blocks, child))

    def _paragraph(self, paragraph: Element) -> Iterator[Run]:
        if not len(paragraph):
            yield BREAK
            return
        name = _value("pPr/pStyle", paragraph)
        style = inherited(name, self._styles)
        if _CONTENTS.fullmatch(style.get("name") or name or ""):
            return
        boxes: list[Element] = []
        runs = list(self._runs(paragraph, style, Run(""), boxes))
        if runs and (label := self._label(style | _properties(paragraph, *_NUMBERING))):
            yield runs[0]._replace(text=label)
        yield from runs
        frame = paragraph.find("pPr/framePr[@dropCap]")
        is_initial = frame is not None and frame.get("dropCap") != "none"
        if boxes or not (is_initial or paragraph.find("pPr/rPr/del") is not None):
            yield BREAK
        for box in boxes:
            yield from self.blocks(box)

    def _runs(
        self, parent: Element, style: Style, look: Run, boxes: list[Element]
    ) -> Iterator[Run]:
        """A paragraph's own text. Its text boxes are set aside, so that they cut no sentence."""
        for child in _children(parent):
            if child.tag == "t" or child.tag in _CHARACTERS:
                yield look._replace(text=_CHARACTERS.get(child.tag, child.text or ""))
            elif child.tag == "txbxContent":
                boxes.append(child)
            elif child.tag == "r":
                own = style
                if child.find("rPr") is not None:
                    named = inherited(_value("rPr/rStyle", child), self._styles)
                    own = style | named | _properties(child, *_SWITCHES)
                hidden, bold, italic = (own.get(switch) not in _OFF for switch in _SWITCHES)
                if not hidden:
                    yield from self._runs(child, style, Run("", bold, italic), boxes)
            elif child.tag != "rPr":
                yield from self._runs(child, style, look, boxes)

    def _label(self, style: Style) -> str:
        number, level = style.get("pPr/numPr/numId"), style.get("pPr/numPr/ilvl") or "0"
        self._counts[number, level] += 1
        label = self._lists.get(number, {}).get(level, "")
        return re.sub(r"%\d", str(self._counts[number, level]), label)


def _levels(numbered: Element) -> dict[str, str]:
    levels = numbered.findall(".//lvl")[:_LEVELS]
    return {x.get("ilvl", "0"): list_label(_value("lvlText", x) or "") for x in levels}


def _value(path: str, element: Element) -> str | None:
    for tag in path.split("/"):  # which is several times as quick as finding by the path
        if (found := element.find(tag)) is None:
            return None
        element = found
    return element.get("val", "")


def _properties(element: Element, *paths: str) -> Style:
    return {path: value for path in paths if (value := _value(path, element)) is not None}


def _children(parent: Element) -> list[Element]:
    if parent.tag == "AlternateContent":  # the same once more, in a form for older programs
        return [form for form in parent if next(form.iter("t"), None) is not None][:1]
    return [child for child in parent if child.tag not in _NOT_TEXT and not _is_generated(child)]


def _is_generated(element: Element) -> bool:
    """A form's prompt, a table of contents, or a notice that a footnote goes on."""
    if element.tag == "sdt":
        contents = element.find("sdtPr/*/docPartGallery[@val='Table of Contents']")
        is_prompt = _value("sdtPr/showingPlcHdr", element) not in _OFF
        return is_prompt or contents is not None
    return element.tag in ("footnote", "endnote") and element.get("type", "normal") != "normal"
