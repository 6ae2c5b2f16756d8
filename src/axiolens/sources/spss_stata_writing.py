"""Writing SPSS and Stata files. A cell that the format would change is written as text."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from axiolens.errors import InputError, Setting, listing
from axiolens.sources.arrays import (
    CODES,
    DECIMALS,
    DISPLAY,
    LABEL,
    MISSING,
    VALUE_LABELS,
    as_text,
    metadata,
)
from axiolens.sources.cells import cell_text, is_gap
from axiolens.sources.limits import check_size
from axiolens.sources.stored_times import write_times
from axiolens.sources.table import Table

MAX_SPSS_TEXT_BYTES = 32_767
OUR_FILE = "Written by axiolens"
_SPSS_VALUE_LABEL_BYTES = 120
_STATA_CODES = range(-2_147_483_647, 2_147_483_621)
_NUMBERED_TIMES = {"sav": re.compile(r"(WKDAY|MONTH)\d*"), "dta": re.compile("%-?t[ygb].*")}
_NAME_BYTES = {"sav": 64, "dta": 32}
_NOT_IN_A_NAME = {"sav": re.compile(r"[^\w.@#$]+"), "dta": re.compile(r"\W+", re.ASCII)}
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?", re.ASCII)
_RESERVED = {
    "sav": re.compile("all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with", re.IGNORECASE),
    "dta": re.compile(r"byte|double|alias|float|if|in|int|long|str\d+|strL|using|with"),
}


class _Variable(NamedTuple):
    cells: Any
    display: str = ""
    value_labels: dict[Any, str] | None = None


def write_variables(table: Table, path: Path, kind: str) -> None:
    """Both formats state each text column's width first, so the table is held in memory."""
    batches, rows = [], 0
    for batch in table.batches:
        batches.append(batch)
        check_size(kind, rows := rows + len(batch), batch.num_columns)
    whole = pa.Table.from_batches(batches, table.schema)
    fields = dict(zip(variable_names(table.columns, kind), table.schema, strict=True))
    columns = zip(fields.items(), whole.columns, strict=True)
    variables = {name: _variable(column, field, kind) for (name, field), column in columns}
    labels = {n: metadata(f, LABEL) or f.name * (f.name != n) for n, f in fields.items()}
    fitted = {name: _fitted(label, kind) for name, label in labels.items() if label}
    frame = pa.table({name: variable.cells for name, variable in variables.items()}).to_pandas()
    value_labels = {n: v.value_labels for n, v in variables.items() if v.value_labels}
    missing, changes = {}, defaultdict(list)
    for at, (name, field) in enumerate(fields.items()):
        cells, is_text = variables[name].cells, variables[name].cells.type == pa.string()
        declared = _declared(field, kind)
        codes = pa.chunked_array(table.missing_codes.get(at, []), pa.string())
        if (declared or (declared == {} and len(codes))) and _can_declare(declared, cells, kind):
            letters = {*declared, *codes.drop_null().unique().to_pylist()} if kind == "dta" else ()
            missing[name] = sorted(letters) or declared
            if len(codes):
                own = codes if is_text or kind == "dta" else codes.cast(pa.float64())
                pairs = zip(own.to_pylist(), cells.to_pylist(), strict=True)
                frame[name] = [cell if code is None else code for code, cell in pairs]
            if kind == "dta" and declared:
                value_labels[name] = value_labels.get(name, {}) | declared
        elif codes.null_count < len(codes):
            changes["the missing codes of {}, so those cells are empty"].append(name)
        if fitted.get(name, "") != labels[name]:
            changes["the long labels of {}, so they are shortened"].append(name)
        if metadata(field, CODES) and variables[name].value_labels is None:
            changes["the codes and labels of {}, so the labels are written as text"].append(name)
        if kind == "sav" and is_text and pc.any(pc.ends_with(cells, " ")).as_py():
            changes["the spaces at the end of some texts in {}, so they are left out"].append(name)
    for change, names in changes.items():
        table.note(f"This .{kind} file cannot hold {change.format(listing(names, 5))}.")
    write: Any = pyreadstat.write_sav if kind == "sav" else pyreadstat.write_dta
    try:
        write(
            frame,
            path,
            file_label=OUR_FILE,
            column_labels=fitted,
            variable_value_labels=value_labels,
            variable_format={name: v.display for name, v in variables.items() if v.display},
            **(
                {"row_compress": True, "missing_ranges": _ranges(missing)}
                if kind == "sav"
                else {"version": 14, "missing_user_values": missing}
            ),
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise OSError(f"Could not write the .{kind} file: {error}") from error


def _declared(field: pa.Field, kind: str) -> Any:
    """Neither program has the other's kind of missing codes."""
    return json.loads(metadata(field, MISSING) or "{}").get(kind)


def _can_declare(declared: Any, cells: Any, kind: str) -> bool:
    """Not for numbers that are written as text, nor where a valid cell would become missing."""
    is_text = cells.type == pa.string()
    if kind == "dta":
        return not is_text
    fitting = all(isinstance(bounds["lo"], str) == is_text for bounds in declared)
    return fitting and not in_ranges(cells.unique().to_pylist(), declared)


def in_ranges(cells: list[Any], ranges: list[dict[str, Any]]) -> set[Any]:
    return {c for c in set(cells) - {None} if any(r["lo"] <= c <= r["hi"] for r in ranges)}


def _ranges(missing: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """pyreadstat reads a single code as a range, but writes only one range for a variable."""
    return {n: [r["lo"] if r["lo"] == r["hi"] else r for r in own] for n, own in missing.items()}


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


def was_renamed(label: str, variable: str, kind: str) -> bool:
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


def _fitted(label: str, kind: str) -> str:
    """Without its middle if it is too long, since the items of one question differ at the end."""
    if kind == "dta":
        return label if len(label) <= 80 else f"{label[:45]}…{label[-34:]}"
    end = label.encode()[-100:].decode(errors="ignore")
    return label if len(label.encode()) <= 255 else f"{_cut(label, 150)}…{end}"


def _variable(column: Any, field: pa.Field, kind: str) -> _Variable:
    """Numbers, codes and times as doubles, and all else as text."""
    types, display = pa.types, metadata(field, DISPLAY)
    codes = json.loads(metadata(field, CODES) or "{}")
    labels = dict(json.loads(metadata(field, VALUE_LABELS) or "[]")) or {
        code: label for label, code in codes.items() if label != cell_text(code)
    }
    if not all(_can_label(code, label, kind) for code, label in labels.items()):
        labels = {}
    if codes:
        texts = column.to_pylist()
        if not labels or {*texts} - {*codes, None}:
            return _texts(column, field.name, kind)
        column = pa.array(map(codes.get, texts))
        if column.type == pa.string():
            return _Variable(column.fill_null(""), "", labels)
        column = column.cast(pa.float64(), safe=False)
    own = column.type
    if types.is_temporal(own) and not (types.is_interval(own) or getattr(own, "tz", None)):
        if counted := write_times(column.to_pylist(), kind, display):
            return _Variable(pa.array(counted[0], pa.float64()), counted[1])
    elif types.is_integer(own) or types.is_floating(own) or types.is_boolean(own):
        numbers = column.cast(pa.float64(), safe=False)
        largest = pc.max(pc.abs(numbers)).as_py() or 0
        if largest < (2**53 if types.is_integer(own) else 1e300):  # else digits would be lost
            whole = pc.all(pc.equal(pc.floor(numbers), numbers)).as_py()
            decimals = metadata(field, DECIMALS) or ("0" if whole else "")
            if not _NUMBERED_TIMES[kind].fullmatch(display):
                display = _number_format(decimals, kind)
            return _Variable(numbers, display, labels)
    elif own == pa.string() and (found := _numbers_in(as_text(column), kind)):
        fits = _can_declare(_declared(field, kind) or [], found.cells, kind)
        return found if fits else _texts(column, field.name, kind)
    return _texts(column, field.name, kind)


def _can_label(code: Any, label: str, kind: str) -> bool:
    if kind == "sav":
        short = not isinstance(code, str) or len(code.encode()) <= 8
        return short and len(label.encode()) <= _SPSS_VALUE_LABEL_BYTES
    return type(code) is int and code in _STATA_CODES


def _number_format(decimals: str, kind: str) -> str:
    if not decimals or (kind == "dta" and decimals == "0"):
        return ""
    return (
        f"F{max(8, int(decimals) + 2)}.{decimals}"
        if kind == "sav"
        else f"%{int(decimals) + 5}.{decimals}f"
    )


def _numbers_in(texts: Any, kind: str) -> _Variable | None:
    """A CSV file's weights or years as numbers. Ids such as 007, and 1.10 beside 1.2, are none."""
    cells = [cell for cell in pc.unique(texts).to_pylist() if not is_gap(cell)]
    if not cells or not all(map(_PLAIN_NUMBER.fullmatch, cells)):
        return None
    decimals = len(cells[0].partition(".")[2])
    fixed = decimals < 16 and all(cell == f"{float(cell):.{decimals}f}" for cell in cells)
    shortest = all(cell in (cell_text(float(cell)), str(float(cell))) for cell in cells)
    if not (fixed or shortest) or len(set(map(float, cells))) < len(cells):
        return None
    numbers = pc.if_else(pc.is_in(texts, pa.array(cells)), texts, None).cast(pa.float64())
    return _Variable(numbers, _number_format(str(decimals) if fixed else "", kind))


def _texts(column: Any, name: str, kind: str) -> _Variable:
    texts = as_text(column)
    if (row := pc.index(pc.match_substring(texts, "\0"), True).as_py()) >= 0:
        raise InputError(
            f"In row {row + 1:,}, {name!r} holds a NUL character, at which SPSS and Stata would "
            "cut the text. Write another format, or remove that character."
        )
    if kind == "sav" and (pc.max(pc.binary_length(texts)).as_py() or 0) > MAX_SPSS_TEXT_BYTES:
        raise InputError(
            f"A text in {name!r} is longer than the {MAX_SPSS_TEXT_BYTES:,} bytes that SPSS can "
            "hold. Write another format, or give each passage a row with ",
            Setting("per", "passage"),
            ".",
        )
    return _Variable(texts)
