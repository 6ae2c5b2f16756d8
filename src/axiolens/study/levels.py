"""The model behind a scored table, and its scores at the table's level or a coarser one."""

import numpy as np

from axiolens.errors import InputError, Note, Setting, listing
from axiolens.models.decisions import Calibration, Decisions
from axiolens.models.known import recall
from axiolens.models.note import model_note
from axiolens.scored import columns
from axiolens.scored.factors import entries
from axiolens.scored.released import released_model
from axiolens.scored.sidecar import ModelNote
from axiolens.scored.table import ScoredTable
from axiolens.stats.arrays import Floats, Ints
from axiolens.study.options import ProfileOptions
from axiolens.taxonomy import Level


def pooled_models(source: ScoredTable, rows: Ints, options: ProfileOptions) -> Note | None:
    """The warning for a question that pools several models' rows, by naming their column."""
    stamps = _stamps(source, rows)
    if not _are_several(stamps) or _model_column(source) not in (*options.by, *options.adjust):
        return None
    return (
        f"The rows were scored by several models ({_listed(stamps)}), whose scores are not on one "
        "scale. A figure that pools them, or a difference between them, may be due to the models."
    )


def model_of(source: ScoredTable, rows: Ints) -> tuple[str | None, ModelNote | None]:
    """The name of the model that scored these rows, and what is known about it."""
    if _are_several(stamps := _stamps(source, rows)):
        column = _model_column(source)
        raise InputError(
            f"{source.name} was scored by several models ({_listed(stamps)}), whose scores cannot "
            "be compared. Score all texts with one, or choose one with ",
            Setting("where", f"{column}={max(stamps)}"),
            ". To pool them all the same, name their column, as in ",
            Setting("by", column),
            ".",
        )
    name, _, short_hash = stamps[0].rpartition("@") if stamps else ("", "", "")
    if source.sidecar and source.sidecar.model.hash.startswith(short_hash):
        return source.sidecar.model.name, source.sidecar.model
    if folder := recall(name, short_hash):
        return name, model_note(folder, with_context=bool(source.layout.context))
    return name or None, released_model(name, short_hash)


def sole_model(source: ScoredTable) -> ModelNote | None:
    """What is known of the model, if one scored the whole table."""
    rows = np.flatnonzero(source.ok)
    return None if _are_several(_stamps(source, rows)) else model_of(source, rows)[1]


def _stamps(source: ScoredTable, rows: Ints) -> list[str]:
    if (column := source.own(columns.MODEL)) is None:
        return []
    names, codes = entries(column)
    return [names[code] for code in np.unique(codes[rows])]


def _are_several(stamps: list[str]) -> bool:
    return len({stamp.rpartition("@")[2] for stamp in stamps}) > 1


def _listed(stamps: list[str]) -> str:
    return listing(stamp or "unknown" for stamp in stamps)


def _model_column(source: ScoredTable) -> str:
    name: str = source.data.column_names[source.layout.ours[columns.MODEL]]
    return name


def choose_level(source: ScoredTable, name: str | None) -> Level:
    taxonomy, own = source.layout.taxonomy, source.layout.level
    level = taxonomy.level(name or own.name)
    if level is own or (own is taxonomy.level() and level in taxonomy.coarse):
        return level
    raise InputError(
        f"The level {level.name!r} does not follow from {source.name}, which has the level "
        f"{own.name!r}. Score the texts again, with ",
        Setting("level", level.name),
        ".",
    )


def at_level(source: ScoredTable, rows: Ints, level: Level, model: ModelNote | None) -> Floats:
    scores = np.ascontiguousarray(source.scores[rows])
    if level is source.layout.level:
        return scores
    stored = model and model.rules.get(level.name)
    rule = Calibration.model_validate(stored) if stored else Calibration.plain(len(level.values))
    return rule.scores(Decisions(source.layout.taxonomy, {}).group_logits(scores, level))
