"""Web pages: what a reader sees of the page's own content. Nothing that it links to is opened.

Extractors of articles are not used, since they drop what looks slight: trafilatura keeps one of
twenty turns "Yes." in a transcript.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from axiolens.sources.documents.document import Document, check_tags, too_large
from axiolens.sources.documents.runs import BREAK, Run, text_of

MAX_TAGS = 1_000_000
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
    "skip-link pagination"
)
_HEADERS_FOOTERS = ", ".join(
    [
        "nav, aside, footer, header:not(article *, main *, section *)",
        "div[title=header], div[title=footer]",  # LibreOffice's
        *(f"[role={role}]" for role in _ROLES.split()),
        *(f".cookie-{name}, #cookie-{name}" for name in ("banner", "notice", "consent")),
    ]
)
_NAMED = ", ".join(f".{name}, #{name}" for name in _NAMES.split())
_MOST_WRAPPERS = 100
_BOLD = re.compile(r"font-weight: ?(?:bold|[6-9]00)")
_SELF_CLOSED = re.compile(r"(?i)<(?!br\b|p\b)([a-z][\w:-]*+)[^<>]*+(?<=/)>")
_MAIN = "main, [role=main]"
_TAG = re.compile(r"(?is)<script\b.*?(?:</script|\Z)|<(/?)([a-z][\w:-]*+)[^<>]*+(?<!/)>")
_NEEDS_NO_END = re.compile("area|br|col|d[dt]|hr|img|input|li|link|meta|option|p|source|t[dhr]|wbr")


class _Piece(NamedTuple):
    run: Run
    link: int | None = None
    """Tells the link that it stands in from other links."""


def read_page(markup: str, name: str) -> Document:
    check_tags(name, markup.count("<"), MAX_TAGS)
    # XHTML's <title/> is empty, while to an HTML parser it holds the rest of the page.
    markup = _SELF_CLOSED.sub(r"\g<0></\1>", markup)
    _check_depth(markup, name)
    if (body := LexborHTMLParser(markup).body) is None:
        return Document("")
    body.strip_tags(["script", "style"])
    hidden = {node.mem_id for node in body.css(_NOT_SHOWN)}
    # What is named "sidebar" and holds most of the page is a wrapper around its content.
    half, named = len(body.text(strip=True)) / 2, body.css(_NAMED)
    wrappers = {x.mem_id for x in named[:_MOST_WRAPPERS] if len(x.text(strip=True)) > half}
    skipped = hidden | {node.mem_id for node in [*named, *body.css(_HEADERS_FOOTERS)]} - wrappers
    mains = [main for main in body.css(_MAIN) if "hidden" not in main.attributes]
    text = _text(mains[0], skipped) if len(mains) == 1 else ""
    return Document(text or _text(body, skipped) or _text(body, hidden))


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
    breaks = groupby(_pieces(root, skipped), key=lambda piece: piece.run.text == "\n")
    lines = [list(pieces) for is_break, pieces in breaks if not is_break]
    lines = [line for line in lines if any(piece.run.text.strip() for piece in line)]
    kept = []
    for only_links, run in groupby(lines, key=_has_only_links):
        group = list(run)
        links = {piece.link for line in group for piece in line} - {None}
        if not only_links or len(links) < _SHORTEST_MENU:
            kept += [piece.run for line in group for piece in [*line, _Piece(BREAK)]]
    return re.sub(r"[^\S\n]+", lambda gap: "\t" if "\t" in gap[0] else " ", text_of(kept))


def _has_only_links(line: list[_Piece]) -> bool:
    return not any(piece.link is None and re.search(r"\w", piece.run.text) for piece in line)


def _pieces(root: LexborNode, skipped: set[int]) -> Iterator[_Piece]:
    """In reading order, without recursion, since old pages leave thousands of tags open."""
    pending: list[tuple[LexborNode | str, _Piece, bool]] = [(root, _Piece(Run("")), False)]
    while pending:
        node, (look, link), preformatted = pending.pop()
        if isinstance(node, str):
            yield _Piece(Run(node))
        elif node.is_text_node:
            text = node.text_content or ""
            for part in re.split("(\n)", text) if preformatted else [re.sub(r"\s+", " ", text)]:
                yield _Piece(look._replace(text=part), link)
        elif node.is_element_node and (node is root or node.mem_id not in skipped):
            tag, edge, attributes = node.tag, _edge(node), node.attributes
            bold = tag in ("b", "strong") or bool(_BOLD.search(attributes.get("style") or ""))
            look = Run("", look.bold or bold, look.italic or tag in ("i", "em"))
            piece = _Piece(look, node.mem_id if tag == "a" and "href" in attributes else link)
            inside: list[LexborNode | str] = [edge, *node.iter(include_text=True), edge]
            pending += [(n, piece, preformatted or tag == "pre") for n in reversed(inside) if n]


def _edge(element: LexborNode) -> str:
    """What parts an element from its neighbours. A cell's only paragraph breaks no line."""
    if element.tag in _CELLS:
        return "\t"
    if element.tag == "p" and element.parent and element.parent.tag in _CELLS:
        is_first = element.prev is None or (element.prev.is_text_node and element.prev.prev is None)
        is_last = element.next is None or (element.next.is_text_node and element.next.next is None)
        return " " if is_first and is_last else "\n"
    return "\n" if _BLOCKS.fullmatch(element.tag or "") else ""
