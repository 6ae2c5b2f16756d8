"""OpenDocument text: the body with its tables, then its text boxes and notes."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from axiolens.sources.documents.document import Document, has_password
from axiolens.sources.documents.packages import Style, Styles, inherited, opened
from axiolens.sources.documents.runs import BREAK, Run, list_label, row_of, text_of

_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_SET_ASIDE = ("note-body", "text-box")
_NOT_TEXT = re.compile(
    "tracked-changes|annotation|note-citation|table-of-content|.*-index|placeholder|hidden-text|"
    "ruby-text|title|desc|binary-data|forms|number"
)
_SPACING = re.compile(r"[ \t\r\n]+")


def read_open_document(path: Path, name: str) -> Document:
    with opened(path, name, "an OpenDocument text") as package:
        manifest = "META-INF/manifest.xml"
        if manifest in package.parts and package.xml(manifest).findall("*/encryption-data"):
            raise has_password(name)
        content = package.xml("content.xml")
        named = [package.xml("styles.xml")] if "styles.xml" in package.parts else []
        every = (x for root in (*named, content) for x in root.iterfind("*/*"))
        styles = {x.get("name"): _own(x) for x in every if x.tag in ("style", "list-style")}
        [body] = content.findall("body/text")
        parts = [body]  # grows while it is read
        text = text_of(run for part in parts for run in _runs(part, {}, styles, parts))
    if not text and next(body.iter("image"), None) is not None:
        return Document.scanned(name)
    return Document(text)


def _runs(element: Element, style: Style, styles: Styles, later: list[Element]) -> Iterator[Run]:
    style = style | inherited(element.get("style-name"), styles)
    if "none" in (style.get("display"), element.get("display")):
        return
    look = Run("", style.get("font-weight") == "bold", style.get("font-style") == "italic")
    if element.tag == "table-row":
        yield from row_of(_runs(cell, style, styles, later) for cell in element)
        return
    own = _CHARACTERS.get(element.tag) or _SPACING.sub(" ", element.text or "")
    if element.tag in ("p", "h") and (own.strip() or len(element)):
        own = style.pop("label", "") + own
    yield look._replace(text=own)
    for child in element:
        if child.tag in _SET_ASIDE:
            later.append(child)
        elif not _NOT_TEXT.fullmatch(child.tag):
            yield from _runs(child, style, styles, later)
        yield look._replace(text=_SPACING.sub(" ", child.tail or ""))
    if element.tag in ("p", "h"):
        yield BREAK


def _own(style: Element) -> Style:
    found = {"basedOn": style.get("parent-style-name", "")}
    if (level := style.find("list-level-style-number")) is not None:
        found["label"] = list_label(level.get("num-prefix", "") + level.get("num-suffix", ""))
    if (own := style.find("text-properties")) is not None:
        found |= {k: v for k in ("display", "font-weight", "font-style") if (v := own.get(k))}
    return found
