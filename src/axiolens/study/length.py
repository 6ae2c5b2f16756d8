"""Longer texts score higher. When does that explain an effect away?"""

import numpy as np

from axiolens.stats.arrays import Flags, Floats
from axiolens.stats.inference import Estimate, p_of_both

LENGTHS_MAY_DIFFER = 0.2
"""The p-value under which length is adjusted for. At .05, real differences in length would slip
through. Mickey and Greenland (1989), The impact of confounder selection criteria on effect
estimation, American Journal of Epidemiology 129."""
MOST_INFLATION = 2.5
"""Of the variance. Beyond it, length and what is compared are usually called collinear."""
_SHOWN = 0.01


def may_differ(gap: Estimate) -> bool:
    """Lengths that are fixed within each group leave no test, and differ all the same."""
    return bool(abs(gap.value[0]) > 1e-9 and not gap.p_values()[0] >= LENGTHS_MAY_DIFFER)


def verdict(effect: Estimate, at_equal_length: Estimate) -> tuple[Floats, Flags]:
    """The p-values of an effect, and where length cannot be told apart from it.

    Where lengths overlap, the effect must hold at equal length too. Where they hardly do, that
    comparison has no power, and counts only if it shows that length explains most of the effect.
    """
    widths, wider = (np.diff(one.interval(), axis=0)[0] for one in (effect, at_equal_length))
    precise = wider**2 <= MOST_INFLATION * widths**2
    low, high = at_equal_length.interval(_SHOWN)
    differs = (effect.value < low) | (high < effect.value)
    explained = differs & (2 * at_equal_length.value * effect.value < effect.value**2)
    both = p_of_both(effect, at_equal_length)
    counts = precise | explained
    return np.where(counts, both, effect.p_values()), ~counts & ~(both < 0.05)
