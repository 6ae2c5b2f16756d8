"""Is this the same run? Unfinished work carries a stamp of all that it depends on."""

import hashlib
import json
from collections.abc import Mapping

Stamp = dict[str, str]


def stamp(parts: Mapping[str, object]) -> Stamp:
    """A digest of each part, under the name that a message would call it by."""
    return {name: digest(part) for name, part in parts.items()}


def changed(before: Mapping[str, object], now: Stamp) -> list[str]:
    """The names of the parts that differ."""
    return [name for name in now if before.get(name) != now[name]]


def digest(content: object) -> str:
    """Of anything that JSON can hold, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
