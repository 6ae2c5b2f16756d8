"""Numbers such as 999 and -9, with which surveys write "refused" or "not asked"."""

import numpy as np

from axiolens.stats.arrays import Floats

_NINES = [10**digits - last for digits in range(2, 10) for last in (1, 2, 3, 4)]
_REPEATED = [int(digit * count) for digit in "678" for count in range(2, 10)]
_LARGE = np.array([*_NINES, *_REPEATED], float)
_FEWEST_OTHERS = 3


def undeclared_codes(numbers: Floats) -> Floats:
    """The customary codes that stand apart from a column's other numbers.

    An age of 99 beside one of 94 is an age, and -1 is a point of a scale that runs through 0.
    """
    distinct = np.unique(numbers[~np.isnan(numbers)])
    small = [*range(-9, 0), *([8, 9] if 9 in distinct else [])]
    customary = np.isin(np.abs(distinct), _LARGE) | np.isin(distinct, small)
    others = distinct[~customary]
    if len(others) < _FEWEST_OTHERS:
        return distinct[:0]
    least, most = others[0], others[-1]
    margin = (most - least) / 2
    apart = (distinct > most + margin) | (distinct < min(least - margin, -9))
    negative = distinct[(distinct < 0) & ~apart]
    is_scale = np.isin(np.arange(negative.min(initial=0), 2), [0, *distinct]).all()
    if least >= 0 and not is_scale:
        apart |= distinct < 0
    codes: Floats = distinct[customary & apart]
    return codes
