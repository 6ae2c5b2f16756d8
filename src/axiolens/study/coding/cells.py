"""A sheet's column names, and how marks and tickets are spelt in its cells."""

import json
import re
from functools import lru_cache

from axiolens.datasets.labelled import parse_flag
from axiolens.scored import columns
from axiolens.scored.factors import number
from axiolens.study.coding.codes import KEY_COLUMNS, Code, Draw, Mark, Ticket

TEXT, WORDING, STANCE, CONCLUSION = "text", "wording", "stance", "conclusion"
NO_VALUE, DRAW, DISAGREEMENT, CODERS = "no value", "draw", "disagreement", "coders"
ABOUT_TEXT = (columns.DOCUMENT, *KEY_COLUMNS, WORDING, TEXT, STANCE, CONCLUSION)
OURS = (*ABOUT_TEXT, NO_VALUE, DRAW, DISAGREEMENT, CODERS)
DISPUTED, NOT_ASKED, CHOSEN = "?", "not asked", "chosen"
NUMBERS = {Mark.NO: 0, Mark.YES: 1, Mark.APPEAL: 1, Mark.OPPOSED: -1}
HOW_TO_MARK = "Write 1 for a value that is there, and 0 or nothing for one that is not."
HOW_TO_MARK_DIRECTIONS = (
    "Write 1 for a value that is appealed to, -1 for one that is opposed, and 0 or nothing for "
    "the others."
)

_AND, _DIRECTIONS = " & ", ", with opposed"
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_TICKET = re.compile(
    rf"(\d+), seed (\d+), from (\d+)(?:{_DIRECTIONS})?"
    rf"(?:, where ({_QUOTED}) is ({_QUOTED}))?(?:, by (.+))?",
    re.DOTALL,
)
_ASKS_DIRECTIONS = re.compile(rf"(\d+, seed \d+, from \d+|{CHOSEN}|unknown){_DIRECTIONS}")


def origin_cell(code: Code, *, directions: bool) -> str:
    """How a text came to be coded, and whether its coder was asked for directions."""
    asked = _DIRECTIONS if directions else ""
    if not code.ticket:
        return (CHOSEN if code.chosen else "unknown") + asked
    draw, position = code.ticket
    cell = f"{position}, seed {draw.seed}, from {draw.pool}{asked}"
    if draw.within:
        cell += ", where " + " is ".join(json.dumps(s, ensure_ascii=False) for s in draw.within)
    return f"{cell}, by {_AND.join(draw.by)}" if draw.by else cell


def read_ticket(cell: str) -> Ticket | None:
    if not (found := _TICKET.fullmatch(cell)):
        return None
    try:
        within = (json.loads(found[4]), json.loads(found[5])) if found[4] else None
    except ValueError:
        return None
    by = tuple(found[6].split(_AND)) if found[6] else ()
    return Ticket(Draw(int(found[2]), int(found[3]), by, within), int(found[1]))


def asks_directions(origin: str) -> bool:
    return bool(_ASKS_DIRECTIONS.match(origin))


@lru_cache
def read_mark(cell: str) -> Mark | None:
    """None if the cell is no mark. A lone dash is none, since people also write it for no."""
    if cell.casefold() == Mark.OPPOSED or number(cell.replace("\u2212", "-")) == -1:
        return Mark.OPPOSED
    flag = parse_flag(cell or "0")
    return None if flag is None else Mark.YES if flag else Mark.NO


def key_cell(column: str, cell: str) -> str:
    """A number is the same whether it was saved as 1, 1.0 or 1,00."""
    if column in (columns.ROW, columns.START) and (whole := number(cell)).is_integer():
        return str(int(whole))
    return cell


def coder_column(coder: str, category: str) -> str:
    return f"{coder} | {category}"
