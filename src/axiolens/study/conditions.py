"""Conditions such as `party=Green` and `age>=30`, which choose the rows to study."""

import operator
import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from axiolens.errors import InputError, Setting, suggestion
from axiolens.scored.factors import number
from axiolens.scored.table import ScoredTable
from axiolens.sources.dates import read_dates, without_time
from axiolens.sources.table import Table
from axiolens.stats.arrays import Flags, Ints
from axiolens.study.spelling import label_key, unquoted
from axiolens.study.variables import Variable, Variables
from axiolens.texts.missing import is_marker

_SIGN = re.compile(r"!=|<=|>=|==|[=<>]")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_WHERE = Setting("where")


def rows_where(variables: Variables, conditions: Sequence[str]) -> Ints:
    """The rows that meet every condition. Several `=` on one column are alternatives."""
    source = variables.source
    rows = np.arange(len(source.data))
    required: dict[object, Flags] = {}
    for position, condition in enumerate(conditions):
        name, sign, wanted = _parse(condition, source)
        variable = variables.get("where", name, rows)
        if sign in _ORDERS:
            required[position] = _compare(variable, sign, wanted)
        elif sign == "!=":
            required[position] = ~_equals(variable, wanted)
        else:
            required[variable.name] = required.get(variable.name, False) | _equals(variable, wanted)
    if not required:
        return rows
    kept = rows[np.all(list(required.values()), axis=0)]
    if not source.ok[kept].any():
        raise InputError(f"No scored row of {source.name} meets ", _WHERE, ". Loosen it.")
    return kept


def _parse(condition: str, source: ScoredTable) -> tuple[str, str, str]:
    """A column's name may hold a sign too, so the first sign that follows a column counts."""
    splits = [
        (unquoted(condition[: sign.start()]), sign[0], unquoted(condition[sign.end() :]))
        for sign in _SIGN.finditer(condition)
    ]
    if not splits:
        raise InputError(
            _WHERE,
            f" takes a column, one of = != < > <= >= and an entry, not {condition[:40]!r}. "
            'In a shell, put it in quotes: "age>30".',
        )
    table = Table.of(source.data, source.name)
    return next((split for split in splits if table.find(split[0]) is not None), splits[0])


def _equals(variable: Variable, wanted: str) -> Flags:
    """By spelling, since 1.10 is another section than 1.1 and long ids are too fine for a float."""
    spellings = {label_key(wanted)}
    if pa.types.is_floating(variable.whole.type):
        spellings.add(label_key(str(number(wanted))))
    for reading in (variable, variable.as_written()) if variable.recoding else (variable,):
        cells = reading.cells()
        if any(same := [label_key(name) in spellings for name in cells.names]):
            return np.array([*same, False])[cells.codes]
    if not wanted or is_marker(wanted) or wanted in variable.markers:
        return variable.cells().codes < 0
    # After != a slip of the pen would keep, unnoticed, the very rows that were to go.
    raise InputError(
        f"The column {variable.name!r} has no entry {wanted[:40]!r} for ",
        _WHERE,
        f". {suggestion(wanted, variable.cells().names[:1000])}",
    )


def _compare(variable: Variable, sign: str, wanted: str) -> Flags:
    if _ISO_DATE.fullmatch(wanted):
        cells = variable.as_written().cells()
        days = read_dates([without_time(name) for name in cells.names], variable.name, None)
        met = [day is not None and _ORDERS[sign](day.isoformat(), wanted) for day in days]
        return np.array([*met, False])[cells.codes]
    if "," in wanted or np.isnan(bound := number(wanted)):
        raise InputError(
            f"After {sign} in ",
            _WHERE,
            f", write a number like 2.5 or a date like 2021-03-31, not {wanted[:40]!r}.",
        )
    if any(map(_ISO_DATE.match, variable.cells().names[:1])):
        raise InputError(
            f"The column {variable.name!r} holds dates. After {sign} in ",
            _WHERE,
            f", write a whole date like 2021-03-31, not {wanted[:40]!r}.",
        )
    meets: Flags = _ORDERS[sign](variable.numbers(), bound)
    return meets
