"""When two spellings are one entry, and the order in which people list entries."""

import math
import re
import unicodedata

from axiolens.scored.factors import number

_IDLE_END = re.compile(r"(?<=\d)\.0+$|(?<=\w)[.,;!]$")


def label_key(label: str) -> str:
    """An entry without the case, spacing and final stop that people vary."""
    return _IDLE_END.sub("", " ".join(unicodedata.normalize("NFKC", label).casefold().split()))


def unquoted(typed: str) -> str:
    typed = typed.strip()
    return typed[1:-1] if len(typed) > 1 and typed[0] == typed[-1] in "'\"" else typed


def natural_key(name: str) -> tuple[float, list[str | int]]:
    """Sorts by number, or else with Ward 2 before Ward 10."""
    as_number = number(name)
    parts = re.split(r"(\d{1,18})", label_key(name))
    chunks = [int(part) if position % 2 else part for position, part in enumerate(parts)]
    return (math.inf if math.isnan(as_number) else as_number), chunks
