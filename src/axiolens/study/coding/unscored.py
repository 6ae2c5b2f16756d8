"""An input that has not been scored, in the rows that `detect` will give it, to draw from."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np

from axiolens.argument import Argument
from axiolens.detection.analysis import Analysis
from axiolens.detection.frames import score_table
from axiolens.detection.rows import ScoredRows
from axiolens.errors import InputError, Setting
from axiolens.models.decisions import Calibration
from axiolens.models.manifest import Manifest
from axiolens.models.scorer import Logits
from axiolens.scored import columns
from axiolens.scored.layout import REQUIRED
from axiolens.scored.sidecar import ModelNote, Sidecar, sidecar_path
from axiolens.scored.table import ScoredTable, open_scored
from axiolens.sources.columns import TextColumns
from axiolens.sources.dispatch import WITH_HEADERS, read_table
from axiolens.sources.formats import format_of
from axiolens.sources.options import ColumnNames, ReadOptions
from axiolens.sources.table import Table
from axiolens.taxonomy import Taxonomy, schwartz
from axiolens.texts.screening import Screen

_OWN_SETTINGS = (None, "text_column", "encoding", "sheet")


def open_any(
    given: Path | Table, options: ReadOptions, text_columns: Sequence[str] = ()
) -> ScoredTable:
    """A scored table as it is, or any other input with scores of zero."""
    if isinstance(given, Path) and _is_scored_file(given, options):
        return open_scored(given, options, _one(text_columns))
    if isinstance(given, Table) and _is_scored(given):
        return ScoredTable.of(given, text_column=_one(text_columns))
    try:
        table = (
            read_table(given, options, expected=text_columns) if isinstance(given, Path) else given
        )
        return _laid_out(table, ColumnNames(text=list(text_columns) or None))
    except InputError as error:
        if error.setting in _OWN_SETTINGS:
            raise
        advice = " That is an option of `axiolens detect`: score the input first, with any model."
        raise InputError(*error.parts, advice) from error


def _is_scored(table: Table) -> bool:
    return all(columns.our_column(name, table.columns) is not None for name in REQUIRED)


def _is_scored_file(path: Path, options: ReadOptions) -> bool:
    if sidecar_path(path).is_file() or (path.is_dir() and any(path.glob("*.parquet"))):
        return True
    if (options.format or format_of(path)) in WITH_HEADERS:
        options = replace(options, header_rows=1)
    try:
        return _is_scored(read_table(path, options, expected=REQUIRED))
    except InputError:  # which reading it as an input will explain
        return False


def _one(text_columns: Sequence[str]) -> str | None:
    if len(text_columns) > 1:
        raise InputError("A scored table has one ", Setting("text_column"), ".")
    return next(iter(text_columns), None)


class _NoModel:
    def logits(self, arguments: Sequence[Argument]) -> Logits:
        return np.full((len(arguments), len(schwartz().level().values)), -np.inf, np.float32)


def _laid_out(table: Table, names: ColumnNames) -> ScoredTable:
    """Texts in every language count, since it is open which ones a later model will read."""
    taxonomy: Taxonomy = schwartz()
    level = taxonomy.level()
    rules = {level.name: Calibration.plain(len(level.values))}
    manifest = Manifest.model_construct(
        runtime="onnx", taxonomy=taxonomy, calibrated=False, levels=rules
    )
    layout = ScoredRows(Analysis(manifest, None, Screen(any_language=True)))
    data, builder = score_table(TextColumns.find(table, names), layout, _NoModel(), "")
    unknown: dict[str, object] = {
        "name": "",
        "hash": "",
        "base_models": [],
        "validated_on": None,
        "validation": {},
    }
    model = ModelNote.model_validate(
        unknown | {"calibrated": False, "on_valueeval": False, "taxonomy": taxonomy, "rules": {}}
    )
    sidecar = Sidecar(
        axiolens=version("axiolens"),
        model=model,
        level=level.name,
        thresholds={},
        options={},
        text_columns=builder.text_columns,
        score_columns=builder.score_columns,
        columns=builder.names,
        labels=builder.labels,
    )
    laid_out = Table.of(data, table.name)
    laid_out.notes.extend(table.notes)
    return ScoredTable.of(laid_out, sidecar)
