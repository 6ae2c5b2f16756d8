"""Running headers and footers, page numbers and line numbers on printed pages.

A line is furniture only by its place and its form together, so that a refrain, or an
interviewer's "Mm-hm" at the top of two pages, stays.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

# As shares of a page's height.
_MARGIN = 0.15
_OUTER_MARGIN = 0.05  # where browsers print the date and the address
_SAME_HEIGHT = 0.004
_NUMBER = r"(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
_FRAME = r"[-\u2013\u2014\[\]() ]*"
_PAGE_NUMBER = re.compile(
    rf"{_FRAME}(?:(?i:.{{0,60}}\bpage|p\.) ?)?{_NUMBER}(?: ?(?:of|/) ?\d+)?{_FRAME}"
)
_LINE_NUMBER = re.compile(r"(\d{1,5})(?: +|$)")
_FEWEST_NUMBERED = 8


class Line(NamedTuple):
    text: str
    top: float
    bottom: float
    """From 0 at the top of the page to 1 at its foot."""
    is_artifact: bool = False

    @property
    def slot(self) -> int:
        return round(self.bottom / _SAME_HEIGHT)

    @property
    def edge_distance(self) -> float:
        return min(self.bottom, 1 - self.top)


def without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    pages = list(map(_without_line_numbers, pages))
    running = _running(pages)

    def looks_like_it(line: Line) -> bool:
        return line.edge_distance < _MARGIN and (
            line.is_artifact
            or line.edge_distance < _OUTER_MARGIN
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
    return kept if any(kept) else pages


def _pattern(line: Line) -> str:
    return re.sub(r"\d+", "0", line.text)


def _running(pages: list[list[Line]]) -> set[tuple[int, str]]:
    """Lines that return at a height where most lines do, which is outside the pages' body."""
    slots: dict[int, Counter[str]] = defaultdict(Counter)
    for page in pages:
        for line in page:
            if line.edge_distance < _MARGIN:
                for slot in (line.slot - 1, line.slot, line.slot + 1):
                    slots[slot][_pattern(line)] += 1
    running = set()
    for slot, patterns in slots.items():
        returning = {pattern: count for pattern, count in patterns.items() if count > 1}
        if 2 * sum(returning.values()) > patterns.total():
            running |= {(slot, pattern) for pattern in returning}
    return running


def _set_apart(lines: list[Line], looks_like_it: Callable[[Line], bool]) -> list[Line]:
    """From one edge inwards, the lines that look like furniture and that a gap ends."""
    count = 0
    for number, line in enumerate(lines, 1):
        if not looks_like_it(line):
            break
        if number == len(lines) or line.is_artifact or _is_gap(line, lines[number]):
            count = number
    return lines[:count]


def _is_gap(one: Line, other: Line) -> bool:
    space = max(one.top, other.top) - min(one.bottom, other.bottom)
    return space > 0.5 * (one.bottom - one.top)


def _without_line_numbers(page: list[Line]) -> list[Line]:
    """Transcripts and manuscripts count their lines in the margin."""
    found = [_LINE_NUMBER.match(line.text) for line in page]
    numbers = [int(number[1]) for number in found if number]
    counting = sum(after == before + 1 for before, after in pairwise(numbers))
    if counting < _FEWEST_NUMBERED or counting < 0.4 * len(page):
        return page
    known = set(numbers)
    lines = (
        line._replace(text=line.text[number.end() :])
        if number and {int(number[1]) - 1, int(number[1]) + 1} & known
        else line
        for line, number in zip(page, found, strict=True)
    )
    return [line for line in lines if line.text]
