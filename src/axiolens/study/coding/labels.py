"""Texts to train on, from one of our sheets or from a table that the user laid out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from axiolens.datasets.labelled import LabelledArguments
from axiolens.datasets.own_labels import labels_in
from axiolens.datasets.valueeval import topics
from axiolens.errors import InputError, Note
from axiolens.scored.columns import free_names
from axiolens.sources.dispatch import read_table
from axiolens.sources.options import ReadOptions
from axiolens.sources.table import Table
from axiolens.study.coding.cells import TEXT
from axiolens.study.coding.codes import shares
from axiolens.study.coding.sheets import is_sheet, read_codes
from axiolens.taxonomy import Taxonomy


def read_labels(
    path: Path,
    taxonomy: Taxonomy | None,
    *,
    text_column: str | None = None,
    label_columns: Sequence[str] = (),
    grades: Mapping[str, float] | None = None,
    options: ReadOptions | None = None,
) -> tuple[Taxonomy, LabelledArguments, list[Note]]:
    """As `read_own_labels`, but a sheet or a table of final codes is read as such."""
    table = read_table(path, options, expected=[*filter(None, [text_column]), *label_columns])
    if is_sheet(table) and not grades:
        taxonomy, texts = _from_sheet(table, taxonomy, label_columns)
    else:
        taxonomy, texts, _ = labels_in(
            table, taxonomy, text_column=text_column, label_columns=label_columns, grades=grades
        )
    return taxonomy, replace(texts, files=[path]), table.notes


def _from_sheet(
    table: Table, taxonomy: Taxonomy | None, chosen: Sequence[str]
) -> tuple[Taxonomy, LabelledArguments]:
    """A line without a mark is no example of anything. An open dispute gives a soft label.

    An opposed value is no appeal. Coders are not asked what is threatened, so a sheet teaches no
    directions.
    """
    codes = read_codes([table], [table.columns[table.index(name)] for name in chosen] or None)
    if not (finals := codes.final()):
        raise InputError(f"{table.name} holds no coder's marks yet. Code some of its texts.")
    if not all(final.code.text.words for final in finals):
        raise InputError(f"{table.name} has coded lines without a text. Put the texts back.")
    if blank := sum(len(coder.codes) - len(coder.done) for coder in codes.coders):
        table.note(f"{table.name}: left out {blank:,} texts that are not coded")
    names = codes.categories
    said = shares(finals, names)
    if not (whole := ~np.isnan(said).any(1)).any():
        raise InputError(f"No text of {table.name} has a mark for every category.")
    if not whole.all():
        table.note(
            f"{table.name}: left out {(~whole).sum():,} texts that were not asked everything"
        )
    arguments = [finals[line].code.text.argument for line in np.flatnonzero(whole)]
    (text,) = free_names([TEXT], names)
    marks = {text: [a.premise for a in arguments]} | dict(zip(names, said[whole].T, strict=True))
    plain = Table.of(pa.table(marks), table.name)
    taxonomy, texts, _ = labels_in(plain, taxonomy, text_column=text, label_columns=names)
    return taxonomy, replace(texts, arguments=arguments, topics=topics(arguments))
