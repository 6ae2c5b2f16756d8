"""Texts that are too long for one of Excel's cells, and go on in a sheet of their own.

A text is found there by what its cell holds, not by where that stands, so rows can be sorted.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from axiolens.sources.cells import cell_text

SHEET = "axiolens long cells"
HEADER = ["cell", "begins with", "goes on with", "check"]
BEGINNING = 100
_CELL_UNITS = 32_767
SHORTEST_PART = 10_000


class Splitter:
    """Cuts texts so that no two cells with different sequels hold the same."""

    def __init__(self) -> None:
        self._wholes: dict[str, str] = {}

    def parts(self, text: str) -> list[str]:
        # Excel counts a character beyond the basic plane, such as an emoji, twice.
        size = (
            _CELL_UNITS if len(text) < SHORTEST_PART or max(text) <= "\uffff" else _CELL_UNITS // 2
        )
        if len(text) <= size:
            return [text]
        cut, whole = size, check(text)
        while self._wholes.setdefault(check(text[:cut]), whole) != whole and cut > SHORTEST_PART:
            cut -= 1
        return [text[:cut], *(text[start : start + size] for start in range(cut, len(text), size))]


class Sequels:
    """The rows of that sheet. Those without a check are known by their beginning alone."""

    def __init__(self, rows: Iterable[Sequence[Any]]) -> None:
        self._sequels: dict[str, dict[str, str]] = defaultdict(lambda: defaultdict(str))
        for row in rows:
            address, beginning, part, checked, *_ = [*map(cell_text, row), "", "", "", ""]
            self._sequels[checked or _start(beginning)][address] += part
        self.doubtful = False
        """Whether a sequel had to be chosen by its address, which sorting changes."""

    def whole(self, text: str, address: str) -> str:
        found = self._sequels.get(check(text)) or self._sequels.get(_start(text), {})
        if len(set(found.values())) > 1:
            self.doubtful = True
            return text + found.get(address, "")
        return text + next(iter(found.values()), "")


def check(text: str) -> str:
    """Without white space, since spreadsheets respell line ends."""
    return "#" + hashlib.blake2b("".join(text.split()).encode(), digest_size=8).hexdigest()


def _start(text: str) -> str:
    return "".join(text[:BEGINNING].split())[: BEGINNING // 2]
