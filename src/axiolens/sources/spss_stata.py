"""Reading SPSS, Stata and SAS files, with their labels and dates."""

import json
import mmap
import re
import warnings
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyreadstat

from axiolens.errors import InputError, Note, Setting, listing
from axiolens.sources.apart import call_apart
from axiolens.sources.arrays import (
    CODES,
    DISPLAY,
    LABEL,
    MISSING,
    VALUE_LABELS,
    CellTypes,
    array_of,
    with_metadata,
)
from axiolens.sources.cells import cell_text
from axiolens.sources.formats import unreadable
from axiolens.sources.limits import MAX_CELLS, Budget, TooLargeError
from axiolens.sources.spss_stata_writing import OUR_FILE, in_ranges, was_renamed
from axiolens.sources.stored_times import clock_of, read_times
from axiolens.sources.table import BATCH_ROWS, Table, check_width

_PROGRAMS = {
    "sav": "an SPSS file",
    "por": "an SPSS portable file",
    "dta": "a Stata file",
    "sas7bdat": "a SAS file",
}
_LONG_STRING = re.compile(rb"GSO(?:.{12}|.{8})[\x81\x82](.{4})", re.DOTALL)  # and its length
_BUSINESS_DAYS = re.compile("%-?tb")


def read_variables(path: Path, name: str, kind: str, encoding: str | None) -> Table:
    """Missing codes become empty cells, other codes their labels, and counts of time dates."""
    return call_apart(partial(_table, path, name, kind, encoding), name)


def _table(path: Path, name: str, kind: str, encoding: str | None) -> Table:
    try:
        with warnings.catch_warnings(action="ignore"):
            data, about = _read(path, name, kind, encoding)
    except InputError:
        raise
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError) as error:
        if isinstance(error, UnicodeError) or "encoding" in str(error):
            advice = Setting("encoding", "cp1252")
            raise InputError(
                f"{name} does not state its encoding rightly. Try ", advice, "."
            ) from error
        raise unreadable(path, name, _PROGRAMS[kind]) from error
    if None in about.column_names or not data:
        raise unreadable(path, name, _PROGRAMS[kind])
    fields, arrays, remarks = [], [], defaultdict(list)
    missing_codes = {}
    for at, variable in enumerate(about.column_names):
        cells = list(map(_plain_cell, data.pop(variable)))
        is_text = about.readstat_variable_types[variable] == "string"
        display = about.original_variable_types.get(variable) or ""
        labels = _value_labels(about.variable_value_labels.get(variable, {}), is_text)
        declared, missing = _missing(cells, about, variable, kind)
        if len(missing):
            missing_codes[at] = [missing]
            cells = [
                c if m is None else None for c, m in zip(cells, missing.to_pylist(), strict=True)
            ]
        present, codes = set(cells) - {None}, {}
        if not is_text and (clock := clock_of(kind, display)):
            gaps, cells, labels = cells.count(None), read_times(cells, clock), {}
            if cells.count(None) > gaps:
                remarks["some dates of {} are out of range, and count as empty"].append(variable)
        elif _BUSINESS_DAYS.match(display):
            remarks["kept the numbers of {}, which count a business calendar's days"].append(
                variable
            )
        # Where only a scale's ends have labels, its numbers say more.
        elif labels and 2 * len(present & labels.keys()) >= len(present):
            shown = _distinct({code: cell_text(code) for code in present} | labels)
            codes = {shown[code]: code for code in (*labels, *(present - labels.keys()))}
            cells = list(map(shown.get, cells))
        elif present & labels.keys():
            remarks["kept the numbers of {}, as most have no label"].append(variable)
        label = about.column_names_to_labels.get(variable) or ""
        if (
            about.file_label == OUR_FILE
            and kind in ("sav", "dta")
            and was_renamed(label, variable, kind)
        ):
            variable, label = label, ""
        field = CellTypes().add(cells if present or is_text or codes else [0]).field(variable)
        facts = {
            LABEL: label,
            DISPLAY: "" if is_text else display,
            CODES: json.dumps(codes) if codes else "",
            VALUE_LABELS: json.dumps(list(labels.items())) if labels else "",
            MISSING: "" if declared is None else json.dumps({kind: declared}),
        }
        for key, fact in facts.items():
            field = with_metadata(field, key, fact)
        fields.append(field)
        arrays.append(array_of(cells, field.type))
    notes: list[Note] = [f"{name}: {said.format(listing(of))}" for said, of in remarks.items()]
    table = pa.table(arrays, schema=pa.schema(fields))
    return Table(name, table.schema, table.to_batches(BATCH_ROWS), notes, None, missing_codes)


def _missing(cells: list[Any], about: Any, variable: str, kind: str) -> tuple[Any, pa.Array]:
    """What is declared as missing, and for each cell the code of that kind which it holds."""
    declared: Any = None
    found: set[Any] = set()
    if kind == "dta" and about.readstat_variable_types[variable] != "string":
        labels = about.variable_value_labels.get(variable, {})
        declared = {code: label for code, label in labels.items() if isinstance(code, str)}
        found = {cell for cell in cells if isinstance(cell, str)}
    elif kind == "sav" and (declared := about.missing_ranges.get(variable)):
        found = in_ranges(cells, declared)
    codes = {code: cell_text(code) for code in found}
    return declared, pa.array(map(codes.get, cells if codes else ()), pa.string())


def _read(path: Path, name: str, kind: str, encoding: str | None) -> tuple[dict[str, Any], Any]:
    # pyreadstat knows only some of the date formats, and fails on a date that is out of range.
    read = partial(
        getattr(pyreadstat, f"read_{kind}"),
        path,
        output_format="dict",
        disable_datetime_conversion=True,
        **({} if kind == "por" else {"encoding": encoding, "user_missing": kind != "sas7bdat"}),
    )
    _, about = read(metadataonly=True)
    width, budget = max(about.number_columns, 1), Budget(path, name)
    check_width(name, width)
    most = MAX_CELLS // width
    if (about.number_rows or 0) > most:
        raise _too_many(name)
    budget.check(8 * width * (about.number_rows or 0))
    # Any number of Stata's cells may point to one long string, so such a file is read in parts.
    shared = sum(not size for size in about.variable_storage_width.values()) if kind == "dta" else 0
    longest = shared and shared * _longest_string(path)
    step = max(1, min(most + 1, budget.left // (longest + 8 * width)))
    data: dict[str, list[Any]] = defaultdict(list)
    rows = 0
    while True:
        part, about = read(row_offset=rows, row_limit=step)
        for variable, cells in part.items():
            data[variable] += list(cells)
            budget.spend(sum(len(c) if isinstance(c, str) else 8 for c in cells))
        count = len(next(iter(part.values()), ()))
        if (rows := rows + count) > most:  # a file need not say how many rows it has
            raise _too_many(name)
        if count < step:
            return data, about


def _too_many(name: str) -> InputError:
    return TooLargeError(
        f"{name} has more than the limit of {MAX_CELLS:,} cells. Keep only the variables that you "
        "need."
    )


def _longest_string(path: Path) -> int:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        order: Any = "big" if b"MSF" in content[:70] else "little"
        lengths = [int.from_bytes(found, order) for found in _LONG_STRING.findall(content)]
        return min(max(lengths, default=0), len(content))


def _plain_cell(cell: Any) -> Any:
    """SPSS has no type for whole numbers, and neither program a missing text but the empty one."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return None if cell == "" or cell != cell else cell


def _value_labels(labels: dict[Any, str], is_text: bool) -> dict[Any, str]:
    """Without those of Stata's missing codes, such as .a, which become empty cells."""
    return {
        _plain_cell(code): label
        for code, label in labels.items()
        if label.strip() and _plain_cell(code) is not None and isinstance(code, str) == is_text
    }


def _distinct(labels: dict[Any, str]) -> dict[Any, str]:
    """Codes that share a label stay apart."""
    uses = Counter(labels.values())
    return {
        c: label if uses[label] == 1 else f"{label} ({cell_text(c)})" for c, label in labels.items()
    }
