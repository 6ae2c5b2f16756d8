"""The texts behind a figure, a page at a time."""

import json
from typing import Any, Literal

import numpy as np
import pyarrow.compute as pc
from pydantic import BaseModel, Field

from axiolens.app.close_reading import about_values
from axiolens.app.opened import Opened
from axiolens.app.record import Asked
from axiolens.argument import Argument
from axiolens.errors import InputError, suggestion
from axiolens.scored import columns
from axiolens.scored.factors import entries
from axiolens.scored.table import ScoredTable
from axiolens.stats.arrays import Flags, Floats, Ints
from axiolens.study.corpus import Corpus
from axiolens.study.levels import at_level, choose_level, model_of
from axiolens.study.options import ProfileOptions
from axiolens.study.periods import periods_of
from axiolens.study.spelling import label_key
from axiolens.study.variables import Variable
from axiolens.taxonomy import Level, Value

PAGE = 25
_EXCERPT, _LONGEST_CELL = 600, 300


class Search(BaseModel):
    asked: Asked = Asked()
    """The findings' question, whose rows and level the texts share."""
    value: str | None = None
    found_only: bool = True
    groups: dict[str, str] = {}
    period: str | None = None
    status: str | None = None
    words: str = Field("", max_length=200)
    order: Literal["highest", "lowest", "file"] = "highest"
    page: int = Field(1, ge=1)


def page_of_texts(opened: Opened, search: Search) -> dict[str, Any]:
    source, level = opened.source, choose_level(opened.source, search.asked.level)
    scores, listed = scores_at(opened, level)
    rows = _matching(opened, search)
    if search.value and search.value not in level.names:
        hint = suggestion(search.value, level.names)
        raise InputError(f"This level has no value {search.value!r}. {hint}")
    value = level.names.index(search.value) if search.value else None
    if value is not None and search.found_only:
        rows = rows[listed[rows, value]]
    if value is not None and search.order != "file":
        sign = -1 if search.order == "highest" else 1
        rows = rows[np.argsort(sign * scores[rows, value], stable=True)]

    pages = max(1, -(-len(rows) // PAGE))
    page = min(search.page, pages)
    shown = rows[(page - 1) * PAGE : page * PAGE]
    named = dict.fromkeys([*search.asked.by, *search.groups])
    cells = {name: source.cells(shown, source.index(name, "by")) for name in named}
    texts = [
        {
            "row": int(row),
            "place": source.place(row),
            "status": source.cell(row, source.layout.ours[columns.STATUS]),
            "groups": {name: column[i] for name, column in cells.items()},
            "score": float(scores[row, value]) if value is not None and source.ok[row] else None,
            "values": [
                {"name": level.names[v], "score": float(scores[row, v])}
                for v in np.argsort(-scores[row], stable=True)
                if listed[row, v]
            ],
            **_excerpt(source, row, None if value is None else level.values[value], search.words),
        }
        for i, row in enumerate(shown)
    ]
    return {"count": len(rows), "page": page, "pages": pages, "texts": texts}


def scores_at(opened: Opened, level: Level) -> tuple[Floats, Flags]:
    """[rows, values] twice: the scores, which are NaN in unscored rows, and what was found."""
    source = opened.source

    def work_out() -> tuple[Floats, Flags]:
        scores = np.full((len(source.data), len(level.values)), np.nan)
        if len(rows := np.flatnonzero(source.ok)):
            scores[rows] = at_level(source, rows, level, model_of(source, rows)[1])
        return scores, source.listed(level)

    return opened.kept.get(("scores", level.name), work_out)


def rows_asked(opened: Opened, asked: Asked) -> Ints:
    """The rows on which the findings rest, and the unscored ones among them, in their order."""
    if not (asked.where or asked.weights):
        return np.arange(len(opened.source.data))
    question = ProfileOptions(where=tuple(asked.where), weights=asked.weights)
    return opened.kept.get(
        question, lambda: np.sort(Corpus.select(opened.source, question, [], []).rows)
    )


def argument_at(source: ScoredTable, row: int) -> Argument:
    *stance, conclusion = [source.cell(row, column) for column in source.layout.context] or [""]
    try:
        return Argument(source.text(row), conclusion, stance[0] if stance and conclusion else None)
    except InputError:  # a stance such as "NA" was read as none
        return Argument(source.text(row), conclusion)


def as_stored(opened: Opened, row: int, level: Level, live: dict[str, Any]) -> dict[str, Any]:
    """A close reading with the study's own scores. Without a live one, stored passages serve."""
    source, (scores, listed) = opened.source, scores_at(opened, level)
    assert source.sidecar
    model, argument = source.sidecar.model, argument_at(source, row)
    thresholds = model.rules.get(level.name, {}).get("thresholds")
    values = [
        (live["values"][i] if "values" in live else {"words": stored_evidence(source, row, value)})
        | {
            "score": float(scores[row, i]),
            "found": bool(listed[row, i]),
            "threshold": thresholds and thresholds[i],
        }
        for i, value in enumerate(level.values)
    ]
    return (live if "values" in live else {}) | {
        "text": argument.premise,
        "conclusion": argument.conclusion,
        "stance": argument.stance,
        "about": about_values(model.taxonomy, level),
        "calibrated": model.calibrated,
        "by_members": level is not source.layout.level,
        "values": values,
    }


def cells_at(opened: Opened, row: int) -> dict[str, str]:
    source = opened.source
    names = [column["name"] for column in opened.columns]
    cells = {name: source.cell(row, source.data.column_names.index(name)) for name in names}
    return {name: cell[:_LONGEST_CELL] for name, cell in cells.items() if cell}


def stored_evidence(source: ScoredTable, row: int, value: Value) -> list[list[int]]:
    """The passages that carry a value or its members, strongest first."""
    if columns.EVIDENCE not in source.layout.ours or not source.ok[row]:
        return []
    spans = json.loads(source.cell(row, source.layout.ours[columns.EVIDENCE]))
    return [span for name in (value.name, *value.members) for span in spans.get(name, [])]


def _matching(opened: Opened, search: Search) -> Ints:
    source, rows = opened.source, rows_asked(opened, search.asked)
    for column, label in search.groups.items():
        groups = opened.groups(column)
        same = [i for i, name in enumerate(groups.names) if label_key(name) == label_key(label)]
        rows = rows[np.isin(groups.codes[rows], same)]
    if search.period and search.asked.over:
        rows = np.intersect1d(rows, _rows_in_period(opened, search.asked, search.period))
    if search.status:
        names, codes = opened.kept.get("statuses", lambda: entries(source.own(columns.STATUS)))
        rows = rows[np.array([name == search.status for name in names])[codes[rows]]]
    for word in search.words.split():
        rows = rows[_with_word(opened, word)[rows]]
    return rows


def _with_word(opened: Opened, word: str) -> Flags:
    def find() -> Flags:
        found = pc.match_substring(opened.source.texts, word, ignore_case=True)
        return np.array(found.to_numpy(), bool)

    return opened.kept.get(("word", word), find)


def _rows_in_period(opened: Opened, asked: Asked, name: str) -> Ints:
    rows = rows_asked(opened, asked)
    rows = rows[opened.source.ok[rows]]
    dates = Variable.of(opened.source, "over", asked.over or "", rows)
    periods = opened.kept.get(
        ("periods", asked.model_dump_json()),
        lambda: periods_of(dates, asked.period, asked.date_order),
    )
    named = [i for i, (_, own) in enumerate(periods.starts) if own == name]
    return rows[np.isin(periods.codes, named)]


def _excerpt(source: ScoredTable, row: int, value: Value | None, words: str) -> dict[str, Any]:
    """A short text whole. Of a long one, its strongest passage or else what was searched for."""
    text = source.text(row)
    spans = stored_evidence(source, row, value) if value else []
    start = 0
    if len(text) > _EXCERPT and spans:
        start = spans[0][0]
    elif len(text) > _EXCERPT and words.strip():
        hit = text.lower().find(words.split()[0].lower())
        start = max(0, hit - _EXCERPT // 6)
        earliest = max(0, hit - _EXCERPT // 3)  # some scripts have no spaces
        start = text.rfind(" ", earliest, start) + 1 or earliest
    end = min(len(text), start + _EXCERPT)
    whole = [(a, b) for a, b in spans if b - a >= len(text.strip())]
    return {
        "text": text[start:end],
        "cut": [start > 0, end < len(text)],
        "marks": [[a - start, b - start] for a, b in spans if start <= a < end and not whole],
    }
