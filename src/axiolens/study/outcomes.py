"""What is measured in each scored row: the values' scores, at a level and in a direction."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from axiolens.errors import InputError, Note, Setting
from axiolens.models.decisions import Decisions, is_opposed
from axiolens.scored import columns
from axiolens.scored.released import released_model
from axiolens.scored.sidecar import ModelNote
from axiolens.stats.arrays import Flags, Floats, ratio
from axiolens.study.corpus import Corpus
from axiolens.study.findings import Meaning
from axiolens.study.levels import at_level, choose_level, model_of, pooled_models
from axiolens.study.noise import Presence, noise_levels
from axiolens.taxonomy import Level, schwartz
from axiolens.taxonomy.directions import DIRECTIONS, OPPOSED, directed

_WORDS_OF_SEVERAL_PASSAGES = 70


@dataclass(frozen=True)
class Outcomes:
    """Arrays have a row for each scored row, and a column for each value."""

    level: Level
    model_name: str | None
    model: ModelNote | None
    meaning: Meaning
    scores: Floats
    listed: Flags
    """The model's decisions."""
    presence: Presence
    directions: dict[Meaning, Floats]
    """The scores of each direction that the table has."""
    appealed: Flags
    """[values]: whether the appeals rise above the noise, whichever direction is studied."""
    opposed: Flags
    """[values]: whether opposition does, and some rows list it."""
    opposes: Flags | None
    """What each row lists under `opposed`, if the table has that column."""

    @classmethod
    def of(cls, corpus: Corpus, warnings: list[Note]) -> Self:
        source, rows, options = corpus.source, corpus.scored_rows, corpus.options
        level = choose_level(source, options.level)
        if pooled := pooled_models(source, rows, options):
            warnings.append(pooled)
        name, model = (None, None) if pooled else model_of(source, rows)
        if level is not source.layout.level and not model:
            warnings.append(
                f"Without the table's sidecar, the level {level.name!r} is uncalibrated."
            )
        scores, listed = at_level(source, rows, level, model), source.listed(level)[rows]
        directions = _directions(corpus, level, scores)
        has_directions = model.directions if model else columns.OPPOSED in source.layout.ours
        opposes = is_opposed(scores, directions[Meaning.OPPOSED]) if directions else None
        if has_directions and columns.OPPOSED in source.layout.ours:
            opposes = source.listed(level, columns.OPPOSED)[rows]
        meaning = Meaning.EITHER if opposes is None and not has_directions else Meaning.APPEAL

        noise = noise_levels(model or _presumed_model(corpus, level), level)
        weights = corpus.text_weights
        # A long text's score is a mean, and only its list shows that a passage states a value.
        words = np.zeros(len(rows)) if corpus.words is None else corpus.words
        long = (words > _WORDS_OF_SEVERAL_PASSAGES)[:, None]
        presence = Presence.by_scores(scores, noise, weights, listed & long)
        appealed = presence.among(every := np.arange(len(rows)))
        against = Presence.by_marks(np.zeros_like(listed) if opposes is None else opposes)
        opposed = against.among(every)
        if directions and opposes is not None:
            stored = model.noise.get(level.name, {}) if model else {}
            appeals = zip(level.names, noise, strict=True)
            own = np.array([stored.get(directed(OPPOSED, name), n) for name, n in appeals])
            against = Presence.by_scores(directions[Meaning.OPPOSED], own, weights, opposes & long)
            opposed &= against.among(every)
        if options.direction:
            meaning = Meaning(options.direction)
            if opposes is None or meaning not in directions:
                raise _lacks_directions(corpus, has_directions)
            if meaning is Meaning.OPPOSED:
                listed, presence = opposes, against
            else:  # a part of the appeal has that part of its noise
                listed = listed & (2 * directions[meaning] >= scores)
                noise = noise * ratio(weights @ directions[meaning], weights @ scores, 1)
                presence = Presence.by_scores(directions[meaning], noise, weights, listed & long)
            scores = directions[meaning]
        whole = appealed, opposed, opposes
        return cls(level, name, model, meaning, scores, listed, presence, directions, *whole)

    def as_coded(self, values: list[int], marked: Flags, meaning: Meaning) -> Self:
        """With only the values that were coded, which the coders' marks show to be present."""
        return replace(
            self,
            level=self.level.model_copy(
                update={"values": tuple(self.level.values[i] for i in values)}
            ),
            meaning=meaning,
            scores=self.scores[:, values],
            listed=self.listed[:, values],
            presence=Presence.by_marks(marked),
            directions={way: scores[:, values] for way, scores in self.directions.items()},
            appealed=self.appealed[values],
            opposed=self.opposed[values],
            opposes=None if self.opposes is None else self.opposes[:, values],
        )


def _presumed_model(corpus: Corpus, level: Level) -> ModelNote | None:
    """Version 0.1.0 named no model, and all of its own were calibrated on the same texts."""
    layout = corpus.source.layout
    unnamed = columns.MODEL not in layout.ours and layout.taxonomy.name == schwartz().name
    return released_model("default") if unnamed and level is layout.level else None


def _directions(corpus: Corpus, level: Level, appeals: Floats) -> dict[Meaning, Floats]:
    source, rows, layout = corpus.source, corpus.scored_rows, corpus.source.layout
    if len(layout.directions) < len(DIRECTIONS):
        return {}
    own: list[Floats] = [source.scores_in(layout.directions[d])[rows] for d in DIRECTIONS]
    threatened, opposed = own
    if level is not layout.level:
        threatened, opposed = Decisions(layout.taxonomy, {}).group_directions(
            source.scores[rows], threatened, opposed, appeals, level
        )
    threatened = np.minimum(threatened, appeals)
    return {
        Meaning.UPHELD: appeals - threatened,
        Meaning.THREATENED: threatened,
        Meaning.OPPOSED: opposed,
    }


def _lacks_directions(corpus: Corpus, model_has_them: bool) -> InputError:
    return InputError(
        Setting("direction"),
        f" needs scores for directions, which {corpus.source.name} lacks. Score the texts again "
        f"{'' if model_has_them else 'by a model that tells directions apart, '}with ",
        Setting("directions", True),
        ".",
    )
