"""What coders are told about each value."""

import tomllib
from functools import cache
from pathlib import Path

from axiolens.taxonomy import Level, Taxonomy, Value, schwartz

_MOST_EXAMPLES = 4


def guidance(*, directions: bool, own: bool = False) -> list[str]:
    """A user's `own` categories may be anything, such as topics."""
    if own and not directions:
        return ["Go by each category's description."]
    either = "A text draws on a value whether it supports the value or attacks it."
    apart = [
        "A text appeals to a value if it treats the value as good, also where it says that the "
        "value is harmed or at risk.",
        "It opposes a value if it rejects or mocks the value, or blames people for pursuing it. "
        "To be against a policy is not to oppose a value.",
    ]
    return [
        *(apart if directions else [either]),
        "A topic, or the name of a group, is not yet a value.",
    ]


def instructions(*, directions: bool, own: bool = False) -> list[str]:
    """For a coder with a sheet."""
    marks = "appeals to, -1 under each that it opposes, or 1" if directions else "draws on, or"
    return [
        f"Put 1 under each value that a text {marks} under 'no value'.",
        *guidance(directions=directions, own=own),
        "Work from the top. You may stop early, but do not skip or delete a text.",
    ]


def codebook(taxonomy: Taxonomy, level: Level) -> dict[str, list[str]]:
    """Columns with a line for each value."""
    book = {"value": level.names, "definition": [value.description for value in level.values]}
    if any(value.members for value in level.values):
        book["includes"] = ["; ".join(value.members) for value in level.values]
    if taxonomy.name == schwartz().name:
        book["examples (model-written)"] = [
            "\n".join(_examples(taxonomy, level, value)) for value in level.values
        ]
    elif any(value.examples for value in level.values):
        book["examples"] = ["\n".join(value.examples) for value in level.values]
    return book


def _examples(taxonomy: Taxonomy, level: Level, value: Value) -> list[str]:
    """A broader value takes its members' examples in turn."""
    if not value.members:
        return _written().get(value.name, [])
    below = taxonomy.levels[0] if level.name == taxonomy.main else taxonomy.level()
    lists = [_examples(taxonomy, below, v) for v in below.values if v.name in value.members]
    in_turn = [found[i] for i in range(_MOST_EXAMPLES) for found in lists if i < len(found)]
    return in_turn[:_MOST_EXAMPLES]


@cache
def _written() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("codebook.toml").read_text(encoding="utf-8"))
