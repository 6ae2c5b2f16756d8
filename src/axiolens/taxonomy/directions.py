"""How a text stands to a value: it upholds it, sees it threatened, or opposes it.

Upheld and threatened are both *appeals*, and a value's score is the probability of an appeal.
"""

from axiolens.taxonomy.schema import Level, Value

UPHELD, THREATENED, OPPOSED = "upheld", "threatened", "opposed"
DIRECTIONS = (THREATENED, OPPOSED)
"""Those that have scores of their own. Upheld is the rest of the appeal."""


def directed(direction: str, value: str) -> str:
    """The name of a column or a label, such as "opposed: Tradition"."""
    return f"{direction}: {value}"


def direction_levels(main: Level) -> list[Level]:
    """A network learns each direction as it does a level, with an output for each main value."""
    return [
        Level(
            name=direction,
            values=tuple(
                Value(name=directed(direction, value.name), description=value.description)
                for value in main.values
            ),
        )
        for direction in DIRECTIONS
    ]
