"""The one loader of the JSON files that axiolens stores, each of which names its format."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from axiolens.errors import AxiolensError, InputError, problems

Stored = TypeVar("Stored", bound=BaseModel)


def load_versioned(
    kind: type[Stored],
    path: Path,
    name: str,
    advice: str = "",
    *,
    error: type[AxiolensError] = InputError,
    migrate: Callable[[Any], Any] = lambda fields: fields,
) -> Stored:
    """Read a file, unless it is damaged or a later version wrote it.

    Args:
        kind: Its model, in which the default of the field `format` is the latest one.
        path: The file.
        name: What messages call it.
        advice: What to do if it is damaged.
        error: What to raise.
        migrate: Turns the fields of an earlier format into today's.
    """
    try:
        fields = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as cause:
        raise error(f"{name} is damaged: it is not valid JSON. {advice}".strip()) from cause
    latest = kind.model_fields["format"].default
    found = fields.get("format") if isinstance(fields, dict) else None
    if isinstance(found, int) and found > latest:
        raise error(
            f"{name} has format {found}, and this axiolens reads up to format {latest}. "
            "Upgrade axiolens."
        )
    try:
        return kind.model_validate(migrate(fields))
    except ValidationError as cause:
        raise error(f"{name} is damaged ({problems(cause)}). {advice}".strip()) from cause
