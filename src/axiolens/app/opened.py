"""Scored studies in memory, with what has been worked out from them."""

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from fastapi import HTTPException

from axiolens.app.coded import Coded, Within
from axiolens.app.history import History
from axiolens.app.migration import migrate
from axiolens.app.record import Record, Setup, State
from axiolens.app.stacking import Wave, stacked
from axiolens.app.store import CHANGING, HISTORY, SCORED, Study
from axiolens.errors import InputError
from axiolens.scored import columns
from axiolens.scored.factors import encode, numbers
from axiolens.scored.table import ScoredTable, open_scored
from axiolens.sources.table import labels_of
from axiolens.study.grouping import MAX_GROUPS
from axiolens.study.variables import Factor, Variable

Kept = TypeVar("Kept")
_OPEN_STUDIES, _KEPT_RESULTS, _GLANCE = 3, 32, 500
_NAME = "The study"
_OURS_TO_OFFER = (
    columns.QUESTION,
    columns.SPEAKER,
    columns.LANGUAGE,
    columns.SOURCE,
    columns.WORDS,
    columns.STATUS,
)


class Recent:
    """The results that were last asked for."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.RLock()
        self._results: dict[Hashable, Any] = {}

    def get(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        with self._lock:
            result: Kept = self._results.pop(key) if key in self._results else make()
            self._results[key] = result
            if len(self._results) > self._size:
                del self._results[next(iter(self._results))]
            return result

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._results.pop(key, None)


class Opened:
    def __init__(self, study: Study, parts: Sequence[tuple[Study, Record]]) -> None:
        self.study, self.parts, self.version = study, parts, _version(parts)
        try:
            tables = [open_scored(part.folder / SCORED) for part, _ in parts]
        except InputError as error:
            raise InputError(
                "This study's scores are damaged or missing. Choose “Score again” in its menu."
            ) from error
        self.source: ScoredTable = replace(tables[0], name=_NAME)
        self.waves: dict[str, Within] = {"": None}
        if len(parts) > 1:
            pairs = zip(parts, tables, strict=True)
            waves = [Wave(own.wave, table, own.setup.renamed) for (_, own), table in pairs]
            self.source, column = stacked(waves, _NAME)
            self.waves = {p.folder.name if p.whole else "": (column, own.wave) for p, own in parts}
        self.kept, self.profiles = Recent(_KEPT_RESULTS), Recent(4)
        self._coded = Coded(History(study.folder / HISTORY), self.source, self.waves)

    @contextmanager
    def coding(self) -> Iterator[Coded]:
        """The codes as they are now, which nobody else can change until the block ends."""
        with CHANGING:
            self.study.read()  # it may have been deleted
            migrate(self.study, self.source.layout.taxonomy)
            self._coded.history.catch_up()
            yield self._coded

    def wave_of(self, row: int) -> str | None:
        """Its name, if the study has several."""
        within = self.waves[""]
        return within and self.source.cell(row, self.source.data.column_names.index(within[0]))

    def setup_of(self, row: int) -> Setup:
        further = (own for _, own in self.study.waves() if own.wave == self.wave_of(row))
        return next(further, self.study.read()).setup

    def groups(self, column: str) -> Factor:
        every = np.arange(len(self.source.data))
        return self.kept.get(
            ("groups", column), lambda: Variable.of(self.source, "by", column, every).groups()
        )

    @cached_property
    def columns(self) -> list[dict[str, Any]]:
        """Those that a question may name, with what each seems to be good for."""
        source, layout = self.source, self.source.layout
        ours = {at for name, at in layout.ours.items() if name not in _OURS_TO_OFFER}
        taken = {*ours, *score_columns(source), *layout.texts}
        labels = (source.sidecar.labels if source.sidecar else {}) | labels_of(source.data.schema)
        names, described = source.data.column_names, []
        for position, name in enumerate(names):
            if position in taken or not name.strip() or names.count(name) > 1:
                continue
            cells = source.data[position]
            different = len(encode(cells)[0])
            described.append(
                {
                    "name": name,
                    "label": labels.get(name, ""),
                    "entries": self.groups(name).names if different <= MAX_GROUPS else None,
                    "repeats": different < len(cells),
                    "numeric": bool(np.isfinite(numbers(cells.slice(0, _GLANCE))).mean() > 0.3),
                }
            )
        return described

    def describe(self) -> dict[str, Any]:
        taxonomy, own = self.source.layout.taxonomy, self.source.layout.level
        levels = [own, *taxonomy.coarse] if own is taxonomy.level() else [own]
        return {
            "columns": self.columns,
            "levels": [
                {"name": level.name, "size": len(level.values), "values": level.names}
                for level in levels
            ],
            "statuses": self.source.statuses(np.arange(len(self.source.data))),
            "directions": bool(self.source.layout.directions),
            "scored": int(self.source.ok.sum()),
        }


def _version(parts: Sequence[tuple[Study, Record]]) -> list[tuple[str, str]]:
    """It changes when a wave is added, renamed or removed."""
    return [(part.id, record.wave) for part, record in parts]


def score_columns(source: ScoredTable) -> set[int]:
    """Those of the directions too."""
    return {*source.layout.scores, *chain(*source.layout.directions.values())}


class Shelf:
    """The few studies that are open."""

    def __init__(self) -> None:
        self._open = Recent(_OPEN_STUDIES)

    def open(self, study: Study) -> Opened:
        if study.whole or (record := study.read()).state is not State.SCORED:
            raise HTTPException(409, "This study is not scored yet.")
        parts = [(study, record), *(w for w in study.waves() if w[1].state is State.SCORED)]
        while (opened := self._open.get(study, lambda: Opened(study, parts))).version != _version(
            parts
        ):
            self.close(study)
        return opened

    def close(self, study: Study) -> None:
        self._open.forget(study)
