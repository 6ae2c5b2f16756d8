"""SPSS and Stata files, with their labels."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from axiolens.errors import InputError, Note, Setting, listing
from axiolens.sources.arrays import (
    CODES,
    DECIMALS,
    LABEL,
    CellTypes,
    array_of,
    as_text,
    metadata,
    with_metadata,
)
from axiolens.sources.cells import cell_text, is_gap
from axiolens.sources.formats import unreadable
from axiolens.sources.table import BATCH_ROWS, Table, check_width

MAX_CELLS = 100_000_000
MAX_SPSS_TEXT_BYTES = 32_767
_OUR_FILE = "Written by axiolens"
_PROGRAMS = {"sav": "an SPSS file", "dta": "a Stata file"}
_NAME_BYTES = {"sav": 64, "dta": 32}
_LABEL_BYTES = {"sav": 255, "dta": 80}
_NOT_IN_A_NAME = {"sav": re.compile(r"[^\w.@#$]+"), "dta": re.compile(r"\W+", re.ASCII)}
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?", re.ASCII)
_RESERVED = {
    "sav": re.compile("all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with", re.IGNORECASE),
    "dta": re.compile(r"byte|double|float|if|in|int|long|str\d+|strL|using|with"),
}


def read_variables(path: Path, name: str, kind: str, encoding: str | None) -> Table:
    """Missing codes become empty cells, and other codes their labels."""
    read: Any = getattr(pyreadstat, f"read_{kind}")
    try:
        _, about = read(path, metadataonly=True, output_format="dict", encoding=encoding)
        check_width(name, about.number_columns)
        most = MAX_CELLS // max(about.number_columns, 1)
        if (about.number_rows or 0) <= most:  # a file need not say how many rows it has
            data, about = read(path, output_format="dict", encoding=encoding, row_limit=most + 1)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        if isinstance(error, UnicodeError) or "encoding" in str(error):
            advice = Setting("encoding", "cp1252")
            raise InputError(
                f"{name} does not state its encoding rightly. Try ", advice, "."
            ) from error
        raise unreadable(path, name, _PROGRAMS[kind]) from error
    if (about.number_rows or 0) > most:
        raise InputError(
            f"{name} has more than the limit of {MAX_CELLS:,} cells. Keep only the variables "
            "that you need."
        )
    fields, arrays, unlabelled = [], [], []
    for variable in about.column_names:
        cells = list(map(_plain_cell, data.pop(variable)))
        labels = _value_labels(about.variable_value_labels.get(variable, {}))
        present = set(cells) - {None}
        codes = ""
        # Where only a scale's ends have labels, its numbers say more.
        if labels and 2 * len(present & labels.keys()) >= len(present):
            numbered = labels | {code: cell_text(code) for code in present - labels.keys()}
            codes = json.dumps({label: code for code, label in numbered.items()}, default=str)
            cells = [labels.get(cell, cell_text(cell) or None) for cell in cells]
        elif present & labels.keys():
            unlabelled.append(variable)
        label = about.column_names_to_labels.get(variable) or ""
        if about.file_label == _OUR_FILE and _was_renamed(label, variable, kind):
            variable, label = label, ""
        field = CellTypes().add(cells).field(variable)
        fields.append(with_metadata(with_metadata(field, LABEL, label), CODES, codes))
        arrays.append(array_of(cells, field.type))
    notes: list[Note] = []
    if unlabelled:
        notes.append(f"{name}: kept the numbers of {listing(unlabelled)}, as most have no label")
    table = pa.table(arrays, schema=pa.schema(fields))
    return Table(name, table.schema, table.to_batches(BATCH_ROWS), notes)


def write_variables(table: Table, path: Path, kind: str) -> None:
    """Both formats state each text column's width first, so the table is held in memory."""
    batches, cells = [], 0
    for batch in table.batches:
        batches.append(batch)
        check_cell_count(cells := cells + batch.num_rows * batch.num_columns)
    whole = pa.Table.from_batches(batches, table.schema)
    names = variable_names(table.columns, kind)
    columns, labels, value_labels, formats = {}, {}, {}, {}
    for name, field, column in zip(names, table.schema, whole.columns, strict=True):
        if label := metadata(field, LABEL) or (field.name if field.name != name else ""):
            labels[name] = _cut(label, _LABEL_BYTES[kind])
        codes = json.loads(metadata(field, CODES) or "{}")
        texts = column.to_pylist() if codes else []
        if codes and {*texts} <= {*codes, None} and all(type(c) is int for c in codes.values()):
            column = pa.array(map(codes.get, texts), pa.int64())
            value_labels[name] = {code: label for label, code in codes.items()}
        if pa.types.is_integer(column.type) or metadata(field, DECIMALS):
            formats[name] = f"F8.{metadata(field, DECIMALS) or 0}"
        columns[name] = _storable(column, field.name, kind)
    frame = pa.table(columns).to_pandas(date_as_object=kind == "sav")
    if kind == "sav":
        formats = {n: form for n, form in formats.items() if columns[n].type != pa.string()}
        try:
            pyreadstat.write_sav(
                frame,
                path,
                file_label=_OUR_FILE,
                column_labels=dict(labels),
                row_compress=True,
                variable_value_labels=value_labels,
                variable_format=formats,
            )
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise OSError(f"Could not write the SPSS file: {error}") from error
        return
    with warnings.catch_warnings(action="ignore"):  # of names that only Mata reserves
        frame.to_stata(
            path,
            write_index=False,
            version=118,
            data_label=_OUR_FILE,
            variable_labels=labels,
            value_labels=value_labels,
            convert_dates={n: "td" for n, c in columns.items() if pa.types.is_date(c.type)},
        )


def check_cell_count(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            f"SPSS and Stata files are written up to {MAX_CELLS:,} cells. Write a .csv or "
            ".parquet file."
        )


def variable_names(columns: Sequence[str], kind: str) -> list[str]:
    """Distinct names that the program accepts. A column whose name is one keeps it."""
    wanted = [_valid_name(column, kind) for column in columns]
    names, taken = list(wanted), set()
    for at in sorted(range(len(columns)), key=lambda at: wanted[at] != columns[at]):
        copy = 1
        while names[at].casefold() in taken:
            copy += 1
            names[at] = _cut(wanted[at], _NAME_BYTES[kind] - len(f"_{copy}")) + f"_{copy}"
        taken.add(names[at].casefold())
    return names


def _valid_name(column: str, kind: str) -> str:
    name = _NOT_IN_A_NAME[kind].sub("_", column).strip("_.")
    if not name[:1].isalpha() or _RESERVED[kind].fullmatch(name):
        name = f"v_{name}"
    return _cut(name, _NAME_BYTES[kind]).rstrip("_.")


def _was_renamed(label: str, variable: str, kind: str) -> bool:
    """Whether a label is the name that a column had before it was made valid."""
    valid = _valid_name(label, kind)
    stem = re.sub(r"_\d+$", "", variable)
    numbered = stem != variable and valid in (
        stem,
        stem + valid[len(stem) :][: len(variable) - len(stem)],
    )
    return bool(label) and valid != label and (valid == variable or numbered)


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


def _plain_cell(cell: Any) -> Any:
    """SPSS has no type for whole numbers, and neither program a missing text but the empty one."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return None if cell == "" or cell != cell else cell


def _value_labels(labels: dict[Any, str]) -> dict[Any, str]:
    """Codes that share a label stay apart."""
    uses = Counter(labels.values())
    return {
        _plain_cell(code): label if uses[label] == 1 else f"{label} ({cell_text(code)})"
        for code, label in labels.items()
        if label.strip() and _plain_cell(code) is not None
    }


def _numbers_in(texts: Any) -> Any:
    """A CSV file's column of weights or years as numbers. Ids such as 007 are none."""
    cells = pc.unique(texts).to_pylist()
    numbers = [cell for cell in cells if _PLAIN_NUMBER.fullmatch(cell)]
    if not numbers or len(numbers) + sum(map(is_gap, cells)) < len(cells):
        return None
    return pc.if_else(pc.is_in(texts, pa.array(numbers)), texts, None).cast(pa.float64())


def _storable(column: Any, name: str, kind: str) -> Any:
    """Numbers as doubles, plain dates and times as they are, and all else as text."""
    types, own = pa.types, column.type
    if types.is_date(own) or (types.is_timestamp(own) and own.tz is None):
        return column
    if types.is_integer(own) or types.is_floating(own) or types.is_boolean(own):
        numbers = column.cast(pa.float64(), safe=False)
        largest = pc.max(pc.abs(numbers)).as_py() or 0
        if largest < (2**53 if types.is_integer(own) else 1e300):  # else digits would be lost
            return numbers
    texts = as_text(column)
    if own == pa.string() and (numbers := _numbers_in(texts)) is not None:
        return numbers
    if kind == "sav" and (pc.max(pc.binary_length(texts)).as_py() or 0) > MAX_SPSS_TEXT_BYTES:
        raise InputError(
            f"A text in {name!r} is longer than the {MAX_SPSS_TEXT_BYTES:,} bytes that SPSS can "
            "hold. Write another format, or give each passage a row with ",
            Setting("per", "passage"),
            ".",
        )
    return texts
