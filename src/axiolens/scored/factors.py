"""Columns as arrays of numbers, whichever format they have been through."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from axiolens.sources.arrays import as_text
from axiolens.sources.writing import unguarded

Codes = NDArray[np.intp]
"""A number for each row, from 0. Rows with the same entry have the same number."""


def encode(column: pa.ChunkedArray) -> tuple[pa.Array, Codes]:
    """A column's distinct entries as text, in order of appearance, and which each row has."""
    cells = pc.utf8_trim_whitespace(as_text(column)).cast(pa.large_string())
    encoded = cells.combine_chunks().dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy().astype(np.intp)


def entries(column: pa.ChunkedArray) -> tuple[list[str], Codes]:
    """The same, with the entries as the user typed them."""
    names, codes = encode(column)
    return [unguarded(name) if "'" in name else name for name in names.to_pylist()], codes


def merged(keys: list[str | None], codes: Codes) -> tuple[list[int], Codes]:
    """Make one of the entries that share a key, and give -1 to those whose key is None.

    Returns:
        For each new code, the first old one that it stands for; and the rows' new codes.
    """
    firsts: dict[str, int] = {}
    for position, key in enumerate(keys):
        if key is not None:
            firsts.setdefault(key, position)
    numbers: dict[str | None, int] = {key: number for number, key in enumerate(firsts)}
    return list(firsts.values()), np.array([numbers.get(k, -1) for k in keys], np.intp)[codes]


def joint(first: Codes, *others: Codes) -> Codes:
    """Codes for the combinations of several columns, in their order."""
    for other in others:
        first = np.unique(first * (other.max(initial=0) + 1) + other, return_inverse=True)[1]
    return first


def number(cell: str) -> float:
    """A number with a decimal point or comma, or else NaN."""
    try:
        return float(unguarded(cell).replace(",", "."))
    except ValueError:
        return np.nan


def plain_numbers(column: pa.ChunkedArray) -> NDArray[np.float64] | None:
    """A column that holds only blanks and numbers as programs write them."""
    with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
        if not pa.types.is_floating(column.type):
            column = as_text(column)
            column = pc.if_else(pc.equal(column, ""), None, column)
        return np.array(column.cast(pa.float64()).to_numpy())
    return None


def numbers(column: pa.ChunkedArray) -> NDArray[np.float64]:
    """A column as numbers, also after a spreadsheet has respelt them. Other cells are NaN."""
    if (plain := plain_numbers(column)) is not None:
        return plain
    names, codes = entries(column)
    return np.array([number(name) for name in names], float)[codes]
