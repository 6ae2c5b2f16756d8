"""Running headers and footers, page numbers and line numbers on printed pages.

A line is taken for one only by its place and its form together, so that a refrain, or an
interviewer's "Mm-hm" at the top of two pages, stays.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from axiolens.texts.speakers import line_numbers

# As shares of a page's height.
_MARGIN = 0.15
_OUTER_MARGIN = 0.05
_SAME_HEIGHT = 0.004
_NUMBER = r"(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
_FRAME = r"[-\u2013\u2014\[\]() ]*"
_PAGE_NUMBER = re.compile(
    rf"{_FRAME}(?:(?i:.{{0,60}}\bpage|p\.) ?)?{_NUMBER}(?: ?(?:of|/) ?\d+)?{_FRAME}"
)
_BY_A_BROWSER = re.compile(r"\d{1,4}[./-]\d\d?[./-]\d{2,4},? \d\d?:\d\d|(?:https?|file)://|about:")


class Line(NamedTuple):
    text: str
    top: float
    bottom: float
    """From 0 at the top of the page to 1 at its foot."""
    is_artifact: bool = False
    is_bold: bool = False

    @property
    def slot(self) -> int:
        return round(self.bottom / _SAME_HEIGHT)

    @property
    def edge_distance(self) -> float:
        return min(self.bottom, 1 - self.top)


def without_headers_footers(pages: list[list[Line]]) -> list[list[Line]]:
    pages = _without_line_numbers(pages)
    running = _running(pages)
    # Browsers print the title on a level with the date or the address.
    printed = {
        line.slot + step
        for page in pages
        for line in page
        if line.edge_distance < _OUTER_MARGIN and _BY_A_BROWSER.search(line.text)
        for step in (-1, 0, 1)
    }

    def looks_like_it(line: Line) -> bool:
        return line.edge_distance < _MARGIN and (
            line.is_artifact
            or line.slot in printed
            or (line.slot, _pattern(line)) in running
            or bool(_PAGE_NUMBER.fullmatch(line.text))
        )

    kept = []
    for page in pages:
        downwards = sorted(page, key=lambda line: line.bottom)
        head = _set_apart(downwards, lambda line: line.top < 0.5 and looks_like_it(line))
        foot = _set_apart(downwards[::-1], lambda line: line.top > 0.5 and looks_like_it(line))
        gone = {*head, *foot}
        kept.append([line for line in page if line not in gone])
    return kept


def _pattern(line: Line) -> str:
    return re.sub(r"\d+", "0", line.text)


def _running(pages: list[list[Line]]) -> set[tuple[int, str]]:
    """Lines that return at a height where most lines do, which is outside the pages' body."""
    slots: dict[int, Counter[str]] = defaultdict(Counter)
    for page in pages:
        outer = [line for line in page if line.edge_distance < _MARGIN]
        # Once for each page, since a line may stand in two of its columns.
        for slot, pattern in {(x.slot + step, _pattern(x)) for x in outer for step in (-1, 0, 1)}:
            slots[slot][pattern] += 1
    running = set()
    for slot, patterns in slots.items():
        returning = {pattern: count for pattern, count in patterns.items() if count > 1}
        if 2 * sum(returning.values()) > patterns.total():
            running |= {(slot, pattern) for pattern in returning}
    return running


def _set_apart(lines: list[Line], looks_like_it: Callable[[Line], bool]) -> list[Line]:
    """From one edge inwards, the lines that look like a header or footer and that a gap ends."""
    gaps = [max(a.top, b.top) - min(a.bottom, b.bottom) for a, b in pairwise(lines)]
    usual = median(gaps or [0.0])
    count = 0
    for number, (line, gap) in enumerate(zip(lines, [*gaps, 1.0], strict=False), 1):
        if not looks_like_it(line):
            break
        # Beyond the first such line, double spacing is no gap.
        least = max(0.5 * (line.bottom - line.top), 1.3 * usual if count else 0)
        if line.is_artifact or gap > least:
            count = number
    return lines[:count]


def _without_line_numbers(pages: list[list[Line]]) -> list[list[Line]]:
    lengths = iter(line_numbers([line.text for page in pages for line in page]))
    cut = ([line._replace(text=line.text[next(lengths) :]) for line in page] for page in pages)
    return [[line for line in page if line.text] for page in cut]
