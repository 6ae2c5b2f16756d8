"""Which values are opposed, and which are seen as threatened."""

import numpy as np

from axiolens.reports.sentences.answer import Answer
from axiolens.reports.wording import Terms, joined, number, plain
from axiolens.stats.arrays import Floats
from axiolens.study.findings import Meaning, Profile

_NAMED, _LEAST = 3, 0.01


def on_directions(profile: Profile) -> Answer:
    found, rows = profile.directions, f"{Terms(profile).row}s"

    def highest(shares: Floats) -> list[int]:
        return [
            i for i in np.argsort(-shares, stable=True)[:_NAMED].tolist() if shares[i] >= _LEAST
        ]

    def named(i: int, share: float, more: str = "") -> str:
        return f"{plain(profile.names[i])} ({number(100 * share, '.1f', '%')}{more})"

    opposed = np.where(profile.opposed, found[Meaning.OPPOSED].value, 0)
    said = f"No value is opposed in enough {rows} to stand out from the model's noise."
    if top := highest(opposed):
        said = f"The {rows} most often oppose {joined(named(i, opposed[i]) for i in top)}."
    if Meaning.THREATENED in found:
        threatened = np.where(profile.appealed, found[Meaning.THREATENED].value, 0)
        appeals = threatened + found[Meaning.UPHELD].value
        if top := highest(threatened):
            parts = (
                named(i, threatened[i], f", or {threatened[i] / appeals[i]:.0%} of its appeals")
                for i in top
            )
            said += f" Most often seen as threatened: {joined(parts)}."
    closing = "The coded sample does not correct these figures." if profile.coding else ""
    return Answer("Opposed and threatened", said, closing=closing)
