"""Web pages: what a reader sees of the page's own content. Nothing that it links to is opened."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from axiolens.sources.documents.document import Document, too_large

MAX_DEPTH = 20_000
"""The standard's way to parse takes time that grows with the square of the depth."""
_SHORTEST_MENU = 3  # links

_BLOCKS = re.compile(
    "address|article|aside|blockquote|br|caption|center|dd|details|div|dl|dt|fieldset|figcaption|"
    "figure|footer|form|h[1-6]|header|hr|legend|li|main|ol|p|pre|section|summary|table|tr|ul"
)
_CELLS = ("td", "th")
_NOT_SHOWN = (
    "script, style, title, noscript, noframes, template, svg, canvas, iframe, video, audio, "
    "button, select, del, rt, rp, dialog, [hidden]:not([hidden=until-found]), "
    "[style*='display:none' i], [style*='display: none' i], .sr-only, .visually-hidden, "
    "[style*='mso-element:comment'], .MsoCommentReference"
)
_ROLES = "navigation banner contentinfo complementary search dialog alertdialog menu menubar"
_NAMES = (
    "nav navbar navigation menu sidebar breadcrumb breadcrumbs footer site-footer site-header "
    "skip-link cookie-banner cookie-notice cookie-consent pagination"
)
_HEADERS_FOOTERS = ", ".join(
    [
        "nav, aside, footer, header:not(article *, main *, section *)",
        "div[title=header], div[title=footer]",  # LibreOffice's
        *(f"[role={role}]" for role in _ROLES.split()),
        *(f".{name}, #{name}" for name in _NAMES.split()),
    ]
)
_MAIN = "main, [role=main]"
_TAG = re.compile(r"(?is)<script\b.*?(?:</script|\Z)|<(/?)([a-z][\w:-]*+)[^<>]*+(?<!/)>")
_NEEDS_NO_END = re.compile("area|br|col|d[dt]|hr|img|input|li|link|meta|option|p|source|t[dhr]|wbr")


class _Piece(NamedTuple):
    text: str
    link: int | None = None
    """Tells the link that it stands in from other links."""


def read_page(markup: str, name: str) -> Document:
    _check_depth(markup, name)
    if (body := LexborHTMLParser(markup).body) is None:
        return Document("")
    # A wrapper around the content may have a class such as "sidebar" too, or wait for a script.
    mains = [main for main in body.css(_MAIN) if "hidden" not in main.attributes]
    skipped = {node.mem_id for node in body.css(f"{_NOT_SHOWN}, {_HEADERS_FOOTERS}")}
    text = _text(mains[0], skipped) if len(mains) == 1 else ""
    return Document(text or _text(body, skipped))


def _check_depth(markup: str, name: str) -> None:
    unclosed: Counter[str] = Counter()
    depth = 0
    for tag in _TAG.finditer(markup):
        element = (tag[2] or "").lower()
        if not element or _NEEDS_NO_END.fullmatch(element) or (tag[1] and not unclosed[element]):
            continue
        step = -1 if tag[1] else 1
        unclosed[element] += step
        if (depth := depth + step) > MAX_DEPTH:
            raise too_large(name, f"{MAX_DEPTH:,} elements that are open at once")


def _text(root: LexborNode, skipped: set[int]) -> str:
    breaks = groupby(_pieces(root, skipped), key=lambda piece: piece.text == "\n")
    lines = [list(pieces) for is_break, pieces in breaks if not is_break]
    lines = [line for line in lines if any(piece.text.strip() for piece in line)]
    kept = []
    for only_links, run in groupby(lines, key=_has_only_links):
        group = list(run)
        links = {piece.link for line in group for piece in line} - {None}
        if not only_links or len(links) < _SHORTEST_MENU:
            kept += ["".join(piece.text for piece in line) for line in group]
    cells = ([" ".join(cell.split()) for cell in line.split("\t")] for line in kept)
    return "\n".join("\t".join(filter(None, row)) for row in cells)


def _has_only_links(line: list[_Piece]) -> bool:
    return not any(piece.link is None and re.search(r"\w", piece.text) for piece in line)


def _pieces(root: LexborNode, skipped: set[int]) -> Iterator[_Piece]:
    """In reading order, without recursion, since old pages leave thousands of tags open."""
    pending: list[tuple[LexborNode | str, int | None, bool]] = [(root, None, False)]
    while pending:
        node, link, preformatted = pending.pop()
        if isinstance(node, str):
            yield _Piece(node)
        elif node.is_text_node:
            text = node.text_content or ""
            for part in re.split("(\n)", text) if preformatted else [re.sub(r"\s+", " ", text)]:
                yield _Piece(part, link)
        elif node.is_element_node and (node is root or node.mem_id not in skipped):
            tag = node.tag
            edge = _edge(node)
            if tag == "a" and "href" in node.attributes:
                link = node.mem_id
            inside: list[LexborNode | str] = [edge, *node.iter(include_text=True), edge]
            pending += [(n, link, preformatted or tag == "pre") for n in reversed(inside) if n]


def _edge(element: LexborNode) -> str:
    """What parts an element from its neighbours. A cell's only paragraph breaks no line."""
    if element.tag in _CELLS:
        return "\t"
    if element.tag == "p" and element.parent and element.parent.tag in _CELLS:
        is_first = element.prev is None or (element.prev.is_text_node and element.prev.prev is None)
        is_last = element.next is None or (element.next.is_text_node and element.next.next is None)
        return " " if is_first and is_last else "\n"
    return "\n" if _BLOCKS.fullmatch(element.tag or "") else ""
