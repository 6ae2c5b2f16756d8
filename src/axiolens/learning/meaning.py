"""What a codebook says of a category."""

import re

from axiolens.taxonomy import Value

_CODE = re.compile(
    r"^(?:[a-z]{0,3}|(?:code|category|class|label|topic|theme|value) ?)"
    r"[ -]?\d+(?:[. -]\d+)*[a-z]?\b[ .:)-]*",
    re.IGNORECASE,
)


def meaning_of(value: Value) -> str:
    """Its name and description, without a name or number such as "c17"."""
    name = _CODE.sub("", value.name.replace("_", " "))
    return ": ".join(filter(None, [name, value.description or value.hypothesis]))
