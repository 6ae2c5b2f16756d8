"""A user's codebook: a table of names, descriptions and examples, or a taxonomy file."""

import os
import re
from pathlib import Path

from pydantic import ValidationError

from axiolens.datasets.own_labels import MAX_LABELS
from axiolens.errors import InputError, listing, problems
from axiolens.sources.cells import cell_text
from axiolens.sources.dispatch import read_table
from axiolens.sources.frames import from_frame
from axiolens.sources.options import ReadOptions
from axiolens.sources.table import Table
from axiolens.sources.writing import unguarded
from axiolens.taxonomy import Taxonomy, read_taxonomy

_NAME = ("name", "category", "label", "code", "value", "theme")
_DESCRIPTION = ("description", "definition")
_EXAMPLES = ("examples", "example")
_BETWEEN_EXAMPLES = re.compile(r"[;|]")


def as_codebook(given: object, encoding: str | None = None) -> Taxonomy:
    """From a path or a data frame."""
    if isinstance(given, str | os.PathLike):
        return read_codebook(Path(given), encoding)
    return codebook_in(Table.of(from_frame(given), "The codebook"))


def read_codebook(path: Path, encoding: str | None = None, name: str | None = None) -> Taxonomy:
    if path.suffix.lower() == ".toml":
        return read_taxonomy(path)
    options = ReadOptions(encoding=encoding, header_rows=1)
    return codebook_in(read_table(path, options, expected=["name"], name=name))


def codebook_in(table: Table) -> Taxonomy:
    """A row for each category. Line breaks part its examples, or else semicolons or bars."""
    columns = [table.find(*names) for names in (_NAME, _DESCRIPTION, _EXAMPLES)]
    if columns[0] is None:
        raise InputError(
            f"{table.name} is no codebook: it needs the columns 'name' and 'description', and may "
            f"have 'examples'. It has {listing(table.columns)}."
        )
    values = []
    for number, row in enumerate(table.rows(), 1):
        name, description, examples = ("" if c is None else _text(row[c]) for c in columns)
        if name:
            listed = filter(
                None,
                map(
                    str.strip,
                    _BETWEEN_EXAMPLES.split(examples)
                    if "\n" not in examples
                    else examples.splitlines(),
                ),
            )
            values.append({"name": name, "description": description, "examples": list(listed)})
        elif description or examples:
            raise InputError(f"{table.name}, row {number}: the category has no name.")
    if not 0 < len(values) <= MAX_LABELS:
        raise InputError(
            f"{table.name} has {len(values):,} categories, and a model takes 1 to {MAX_LABELS:,}."
        )
    try:
        return Taxonomy.model_validate({"values": values})
    except ValidationError as error:
        cause = problems(error).removeprefix("levels.0: ")
        raise InputError(f"{table.name} is not a valid codebook: {cause}.") from error


def _text(cell: object) -> str:
    parts = cell if isinstance(cell, list) else [cell]
    return "\n".join(unguarded(cell_text(part)) for part in parts).strip()
