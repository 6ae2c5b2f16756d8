"""A scored table's scores at its own level or a coarser one."""

from axiolens.errors import InputError
from axiolens.models.decisions import Decisions, Floats, Rule
from axiolens.tables.scored_reading import ScoredTable
from axiolens.taxonomy import Level


def choose_level(source: ScoredTable, name: str | None) -> Level:
    level, taxonomy = source.taxonomy.level(name or source.level.name), source.taxonomy
    if level is source.level or (source.level is taxonomy.level() and level in taxonomy.coarse):
        return level
    raise InputError(
        f"The level {level.name!r} does not follow from {source.table.name}, which has the level "
        f"{source.level.name!r}. Score the texts with `detect --level {level.name}`."
    )


def at_level(scores: Floats, source: ScoredTable, level: Level) -> Floats:
    if level is source.level:
        return scores
    stored = source.sidecar and source.sidecar.model.rules.get(level.name)
    rule = Rule.model_validate(stored) if stored else Rule.plain(len(level.values))
    return rule.scores(Decisions(source.taxonomy, {}).group_logits(scores.astype(float), level))
