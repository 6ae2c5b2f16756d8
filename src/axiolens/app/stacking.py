"""The scored tables of a study's waves as one, with renamed columns matched."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa

from axiolens.scored import columns
from axiolens.scored.factors import entries
from axiolens.scored.table import ScoredTable
from axiolens.sources.arrays import (
    CODES,
    LABEL,
    MISSING,
    MIXED,
    VALUE_LABELS,
    as_text,
    metadata,
    with_metadata,
)
from axiolens.sources.table import Table
from axiolens.taxonomy import name_key

WAVE = "wave"
_THEIRS, _OURS, _SCORE, _CONTEXT = "theirs", "ours", "score", "context"
_MEANINGS = (MIXED, CODES, VALUE_LABELS)
Key = tuple[str, str]
Columns = dict[Key, tuple[pa.Field, pa.ChunkedArray]]
_QUESTION, _TEXT, _WAVE = ((_OURS, name) for name in (columns.QUESTION, columns.TEXT, WAVE))


class Wave(NamedTuple):
    name: str
    table: ScoredTable
    renamed: Mapping[str, str]
    """From its own names of columns to the study's."""


def stacked(waves: Sequence[Wave], name: str) -> tuple[ScoredTable, str]:
    """The table, and what its column of waves is called."""
    parts, first = list(map(_columns, waves)), waves[0].table
    assert first.sidecar
    keys = list(dict.fromkeys(key for part in parts for key in part))
    keys.sort(key=lambda key: key[0] in (_OURS, _SCORE) and key not in (_WAVE, _QUESTION, _TEXT))
    joined = {key: _joined([part.get(key) for part in parts], waves) for key in keys}
    questions = entries(joined[_QUESTION][1])[0]
    wanted = {key: key[1] if key[0] in (_OURS, _SCORE) else joined[key][0].name for key in keys}
    if len(questions) == 1 and not any(columns.QUESTION in w.table.layout.ours for w in waves):
        wanted[_TEXT] = questions[0]
        del joined[_QUESTION]
    order = sorted(joined, key=lambda key: key[0] != _THEIRS)  # the user's keep their names
    names = dict(zip(order, columns.free_names([wanted[key] for key in order], []), strict=True))
    schema = pa.schema(field.with_name(names[key]) for key, (field, _) in joined.items())
    data = pa.table([cells for _, cells in joined.values()], schema=schema)
    context = {role: names.get((_CONTEXT, role), "") for role in ("conclusion", "stance")}
    labels = {
        wave.renamed.get(column) or column: label
        for wave in reversed(waves)
        if wave.table.sidecar
        for column, label in wave.table.sidecar.labels.items()
    }
    ours = [key for key in joined if key[0] == _OURS and key not in (_TEXT, _WAVE)]
    changes = {
        "text_columns": [names[_TEXT]],
        "score_columns": [names[key] for key in joined if key[0] == _SCORE],
        "columns": {key[1]: names[key] for key in ours},
        "labels": labels,
        "options": first.sidecar.options | {"columns": {"text": names[_TEXT]} | context},
    }
    sidecar = first.sidecar.model_copy(update=changes)
    return ScoredTable.of(Table.of(data, name), sidecar), names[_WAVE]


def _columns(wave: Wave) -> Columns:
    table, layout, data = wave.table, wave.table.layout, wave.table.data
    assert table.sidecar
    roles = {data.column_names.index(c): (_OURS, name) for name, c in table.sidecar.columns.items()}
    roles |= {at: (_SCORE, n) for at, n in zip(layout.scores, layout.level.names, strict=True)}
    context = zip(layout.context[::-1], ("conclusion", "stance"), strict=False)
    roles |= {at: (_CONTEXT, role) for at, role in context}

    def own(name: str, cells: pa.Array) -> tuple[pa.Field, pa.ChunkedArray]:
        return pa.field(name, cells.type), pa.chunked_array([cells])

    found: Columns = {_WAVE: own(WAVE, pa.repeat(wave.name, len(data)))}
    for at, field in enumerate(data.schema):
        if at in layout.texts:
            continue
        name = field.name if at in roles else wave.renamed.get(field.name) or field.name
        key = roles.get(at, (_THEIRS, name_key(name)))
        while key in found:  # two columns of one name
            key = key[0], f"{key[1]}+"
        found[key] = field.with_name(name), data[at]
    single = pa.chunked_array([pa.repeat(data.column_names[layout.texts[0]], len(data))])
    asked, codes = entries(found[_QUESTION][1] if _QUESTION in found else single)
    matched = pa.array([wave.renamed.get(question) or question for question in asked], pa.string())
    return found | {
        _QUESTION: own("", matched.take(codes)),
        _TEXT: (pa.field("", table.texts.type), table.texts),
    }


def _joined(
    parts: list[tuple[pa.Field, pa.ChunkedArray] | None], waves: Sequence[Wave]
) -> tuple[pa.Field, pa.ChunkedArray]:
    """Where waves differ on a column's type or its codes, it holds text."""
    field, *others = [part[0] for part in parts if part]
    kinds = {(own.type, *(metadata(own, key) for key in _MEANINGS)) for own in (field, *others)}
    if len(kinds) > 1:
        field = with_metadata(pa.field(field.name, pa.string()), LABEL, metadata(field, LABEL))
    elif any(metadata(own, MISSING) != metadata(field, MISSING) for own in others):
        field = field.with_metadata((field.metadata or {}) | {MISSING: ""})
    chunks = []
    for part, wave in zip(parts, waves, strict=True):
        if not part:
            chunks.append(pa.nulls(len(wave.table.data), field.type))
        else:
            chunks += (as_text(part[1]).cast(pa.string()) if len(kinds) > 1 else part[1]).chunks
    return field.with_nullable(True), pa.chunked_array(chunks, field.type)
