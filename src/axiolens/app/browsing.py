"""The texts behind a figure, a page at a time."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from axiolens.app.close_reading import about_values
from axiolens.app.opened import Opened
from axiolens.app.record import Asked
from axiolens.app.searching import Term, having_all, terms_in
from axiolens.errors import InputError, suggestion
from axiolens.scored import columns
from axiolens.scored.factors import entries
from axiolens.scored.table import ScoredTable
from axiolens.stats.arrays import Flags, Floats, Ints
from axiolens.study.corpus import Corpus
from axiolens.study.examples import argued_about, argument_at
from axiolens.study.levels import at_level, choose_level, model_of
from axiolens.study.options import NO_CLUSTER, Direction, ProfileOptions
from axiolens.study.outcomes import Outcomes
from axiolens.study.periods import periods_of
from axiolens.study.spelling import label_key
from axiolens.study.variables import Factor, Variables
from axiolens.taxonomy import Level, Value
from axiolens.taxonomy.directions import OPPOSED, directed

PAGE = 25
_EXCERPT, _LONGEST_CELL = 600, 300


class Search(BaseModel):
    asked: Asked = Asked()
    """The findings' question, whose rows and level the texts share."""
    value: str | None = None
    found_only: bool = True
    groups: dict[str, str] = {}
    among: list[dict[str, str]] = Field([], max_length=2)
    """The groups of a comparison."""
    direction: Direction | None = None
    period: str | None = None
    status: str | None = None
    words: str = Field("", max_length=200)
    order: Literal["highest", "lowest", "file"] = "highest"
    page: int = Field(1, ge=1)


def page_of_texts(opened: Opened, search: Search) -> dict[str, Any]:
    source, level = opened.source, choose_level(opened.source, search.asked.level)
    appeals, listed = scores_at(opened, level)
    scores, counted = in_direction(opened, level, search.direction)
    terms = terms_in(search.words)
    rows, found = _matching(opened, search, terms), None
    if search.value and search.value not in level.names:
        hint = suggestion(search.value, level.names)
        raise InputError(f"This level has no value {search.value!r}. {hint}")
    value = level.names.index(search.value) if search.value else None
    if value is not None:
        rows = rows[(counted[rows, value] if search.found_only else source.ok[rows])]
        found = int(counted[rows, value].sum())
    if value is not None and search.order != "file":
        sign = -1 if search.order == "highest" else 1
        rows = rows[np.argsort(sign * scores[rows, value], stable=True)]

    pages = max(1, -(-len(rows) // PAGE))
    page = min(search.page, pages)
    shown = rows[(page - 1) * PAGE : page * PAGE]
    named = dict.fromkeys([*search.asked.by, *search.groups])
    cells = {name: source.cells(shown, source.index(name, "by")) for name in named}
    opposed = opposed_at(opened, level)
    sought = None if value is None else level.values[value]
    texts = [
        {
            "row": int(row),
            "place": place_of(opened, row),
            "status": source.cell(row, source.layout.ours[columns.STATUS]),
            "groups": {name: column[i] for name, column in cells.items()},
            "score": None if value is None else float(scores[row, value]),
            "values": [
                {"name": level.names[v], "score": float(appeals[row, v])}
                for v in np.argsort(-appeals[row], stable=True)
                if listed[row, v]
            ],
            "opposed": [level.names[v] for v in np.flatnonzero(opposed[row])],
            "argues": argued_about(source, row),
            **_excerpt(source, row, sought, search.direction == OPPOSED, terms),
        }
        for i, row in enumerate(shown)
    ]
    return {"count": len(rows), "found": found, "page": page, "pages": pages, "texts": texts}


def place_of(opened: Opened, row: int) -> str:
    return ", ".join(filter(None, [opened.wave_of(row), opened.source.place(row)]))


def opposed_at(opened: Opened, level: Level) -> Flags:
    """[rows, values]. A model without directions finds none."""
    source = opened.source
    if columns.OPPOSED not in source.layout.ours:
        return np.broadcast_to(False, (len(source.data), len(level.values)))
    return opened.kept.get(("opposed", level.name), lambda: source.listed(level, columns.OPPOSED))


def in_direction(opened: Opened, level: Level, direction: Direction | None) -> tuple[Floats, Flags]:
    """As `scores_at`, and as the findings count them."""

    def work_out() -> tuple[Floats, Flags]:
        options = ProfileOptions(level=level.name, direction=direction, cluster=NO_CLUSTER)
        corpus = Corpus.select(opened.source, options, [], [])
        outcomes, shape = Outcomes.of(corpus, []), (len(opened.source.data), len(level.values))
        scores, listed = np.zeros(shape), np.zeros(shape, bool)
        scores[corpus.scored_rows], listed[corpus.scored_rows] = outcomes.scores, outcomes.listed
        return scores, listed

    if not direction:
        return scores_at(opened, level)
    return opened.kept.get(("scores", level.name, direction), work_out)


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
    question = replace(
        _reading(asked), where=tuple(asked.where), weights=asked.weights, cluster=NO_CLUSTER
    )
    return opened.kept.get(
        question, lambda: np.sort(Corpus.select(opened.source, question, [], []).rows)
    )


def _reading(asked: Asked) -> ProfileOptions:
    """The part of a question that says how columns are read."""
    return ProfileOptions(missing=tuple(asked.missing), recode=tuple(asked.recode))


def as_stored(opened: Opened, row: int, level: Level, live: dict[str, Any]) -> dict[str, Any]:
    """A close reading with the study's own scores. Without a live one, stored passages serve."""
    source, (scores, listed) = opened.source, scores_at(opened, level)
    assert source.sidecar
    model, argument = source.sidecar.model, argument_at(source, row)
    opposed = opposed_at(opened, level)[row]
    thresholds = model.rules.get(level.name, {}).get("thresholds")
    values = [
        (live["values"][i] if "values" in live else _without_model(source, row, level, i))
        | {
            "score": float(scores[row, i]),
            "found": bool(listed[row, i]),
            "is_opposed": bool(opposed[i]),
            "threshold": thresholds and thresholds[i],
        }
        for i in range(len(level.values))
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


def _without_model(source: ScoredTable, row: int, level: Level, at: int) -> dict[str, Any]:
    value, own = level.values[at], source.layout.directions if level is source.layout.level else {}
    return {
        "words": stored_evidence(source, row, value),
        "against": stored_evidence(source, row, value, opposed=True),
    } | {direction: float(source.cell(row, where[at])) for direction, where in own.items()}


def cells_at(opened: Opened, row: int) -> dict[str, str]:
    source = opened.source
    names = [column["name"] for column in opened.columns]
    cells = {name: source.cell(row, source.data.column_names.index(name)) for name in names}
    return {name: cell[:_LONGEST_CELL] for name, cell in cells.items() if cell}


def stored_evidence(
    source: ScoredTable, row: int, value: Value, *, opposed: bool = False
) -> list[list[int]]:
    """The passages that carry a value or its members, strongest first."""
    if columns.EVIDENCE not in source.layout.ours or not source.ok[row]:
        return []
    spans = json.loads(source.cell(row, source.layout.ours[columns.EVIDENCE]))
    names = (directed(OPPOSED, name) if opposed else name for name in (value.name, *value.members))
    return [span for name in names for span in spans.get(name, [])]


def _matching(opened: Opened, search: Search, terms: list[Term]) -> Ints:
    source, rows = opened.source, rows_asked(opened, search.asked)
    rows = rows[_in_group(opened, search.asked, search.groups)[rows]]
    if search.among:
        sides = [_in_group(opened, search.asked, labels)[rows] for labels in search.among]
        rows = rows[np.any(sides, axis=0)]
    if search.period and search.asked.over:
        rows = np.intersect1d(rows, _rows_in_period(opened, search.asked, search.period))
    if search.status:
        names, codes = opened.kept.get("statuses", lambda: entries(source.own(columns.STATUS)))
        rows = rows[np.array([name == search.status for name in names])[codes[rows]]]
    if terms:
        found = opened.kept.get(("words", search.words), lambda: having_all(terms, source.texts))
        rows = rows[np.isin(rows, found, kind="table")]
    return rows


def _in_group(opened: Opened, asked: Asked, labels: dict[str, str]) -> Flags:
    """A label is a group's name in the findings, or else an entry as the table has it."""
    inside, reading = np.ones(len(opened.source.data), bool), _reading(asked)

    def recoded(column: str) -> Factor:
        return (
            Variables.of(opened.source, reading).get("by", column, np.arange(len(inside))).groups()
        )

    for column, label in labels.items():
        groups = opened.kept.get((reading, column), partial(recoded, column))
        if label_key(label) not in map(label_key, groups.names):
            groups = opened.groups(column)
        same = [i for i, name in enumerate(groups.names) if label_key(name) == label_key(label)]
        inside &= np.isin(groups.codes, same)
    return inside


def _rows_in_period(opened: Opened, asked: Asked, name: str) -> Ints:
    rows = rows_asked(opened, asked)
    rows = rows[opened.source.ok[rows]]
    dates = Variables.of(opened.source, _reading(asked)).get("over", asked.over or "", rows)
    periods = opened.kept.get(
        ("periods", asked.model_dump_json()),
        lambda: periods_of(dates, asked.period, asked.date_order),
    )
    named = [i for i, (_, own) in enumerate(periods.starts) if own == name]
    return rows[np.isin(periods.codes, named)]


def _excerpt(
    source: ScoredTable, row: int, value: Value | None, opposed: bool, terms: list[Term]
) -> dict[str, Any]:
    """A short text whole. Of a long one, what was searched for or else its strongest passage."""
    text = source.text(row)
    spans = stored_evidence(source, row, value, opposed=opposed) if value else []
    hits = [place for term in terms for place in term.places(text)]
    start = 0
    if len(text) > _EXCERPT and hits:
        earliest = max(0, hits[0][0] - _EXCERPT // 3)  # some scripts have no spaces
        start = text.rfind(" ", earliest, max(0, hits[0][0] - _EXCERPT // 6)) + 1 or earliest
    elif len(text) > _EXCERPT and spans:
        start = spans[0][0]
    end = min(len(text), start + _EXCERPT)
    if end < len(text):
        end = max(text.rfind(" ", end - _EXCERPT // 10, end), 0) or end
    whole = any(b - a >= len(text.strip()) for a, b in spans)

    def inside(places: Iterable[Sequence[int]]) -> list[list[int]]:
        return [[a - start, min(b, end) - start] for a, b in places if start <= a < end]

    return {
        "text": text[start:end],
        "cut": [start > 0, end < len(text)],
        "marks": [] if whole or hits else inside(spans),
        "hits": inside(hits),
    }
