"""Whether the differences by one column change with another."""

import numpy as np

from axiolens.reports.reliability import doubts
from axiolens.reports.sentences.answer import (
    MOST_STATEMENTS,
    Answer,
    Statement,
    further,
    how_sure,
    tally,
)
from axiolens.reports.wording import Terms, corners, plain, points
from axiolens.study.findings import Interaction, Profile


def on_interaction(profile: Profile, both: Interaction) -> Answer:
    terms, finding = Terms(profile), both.finding
    first, second = map(plain, both.columns)
    values = np.flatnonzero(finding.significant).tolist()
    values.sort(key=lambda i: -abs(finding.effect.value[i]))
    closing = further(profile, values[MOST_STATEMENTS:], "interactions")
    if not values:
        closing = "An interaction needs many more texts to show than a difference does."
    return Answer(
        f"Do the differences by {first} change with {second}?",
        tally([finding], "interaction", terms.held_equal),
        [_interaction(terms, both, i) for i in values[:MOST_STATEMENTS]],
        closing,
    )


def _interaction(terms: Terms, both: Interaction, i: int) -> Statement:
    sign = 1 if both.finding.effect.value[i] > 0 else -1
    a, b, *within = corners(both, i)
    x, y = within[::sign]
    size = f"{points(sign * both.finding.effect.value[i], signed=False)} {terms.points}"
    return Statement(
        terms.profile.names[i],
        f"shows an interaction: {a} minus {b} is {size} higher for {x} than for {y}.",
        how_sure(terms, both.finding, i, sign),
        doubts(terms.profile, i),
        [],
    )
