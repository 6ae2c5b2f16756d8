"""From an estimate and its error to intervals, p-values and discoveries."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from axiolens.stats.arrays import Floats, ratio

Z_CRITICAL = float(special.ndtri(0.975))
_NO_VARIATION = 1e-10


@dataclass(frozen=True)
class Estimate:
    """One quantity, estimated for several outcomes at once.

    Student's t fails for a small group and a skewed outcome: a group that happens to lack the few
    high scores has both a low mean and a low variance. So the variance is also taken as it would
    be at the value under test, `se² + slope * (tested - value)`, and the more cautious answer
    counts. For a share this is Wilson's idea. The extra width shrinks faster than the error does.

    Wilson (1927), Probable inference, the law of succession, and statistical inference, JASA 22.
    Kott and Liu (2009), One-sided coverage intervals for a proportion estimated from a stratified
    simple random sample, International Statistical Review 77.
    """

    value: Floats
    """[outcomes]"""
    se: Floats
    """[outcomes]"""
    df: float
    variance_slopes: Floats
    """[any, outcomes]: estimates of how fast the variance rises with the true value."""

    def interval(self) -> tuple[Floats, Floats]:
        """The 95% interval: the values that a test at 5% would not reject."""
        margin = special.stdtrit(self.df, 0.975) * self.se
        shift = Z_CRITICAL**2 * self.variance_slopes / 2
        reach = np.hypot(Z_CRITICAL * self.se, shift)
        below = np.maximum(margin, (reach - shift).max(0, initial=0))
        above = np.maximum(margin, (reach + shift).max(0, initial=0))
        return self.value - below, self.value + above

    def p_values(self) -> Floats:
        """Two-sided, against zero. Without any variation there is no test."""
        se = np.where(self.se > _NO_VARIATION, self.se, np.nan)
        se_at_zero = np.sqrt(se**2 + (-self.value * self.variance_slopes).max(0, initial=0))
        size = np.abs(self.value)
        tail = np.maximum(special.stdtr(self.df, -size / se), special.ndtr(-size / se_at_zero))
        p: Floats = 2 * tail
        return p


def benjamini_hochberg(p: Floats) -> Floats:
    """Adjust p-values of any shape for the false discovery rate. NaN is a test that was not made.

    Benjamini and Hochberg (1995), Controlling the false discovery rate, JRSS B 57.
    """
    adjusted, tested = np.full(p.shape, np.nan), ~np.isnan(p)
    # Importing scipy.stats for these lines would take longer than most profiles do.
    rising = np.sort(p[tested])
    scaled = rising * len(rising) / np.arange(1, len(rising) + 1)
    least_from_here = np.minimum.accumulate(scaled[::-1])[::-1]
    adjusted[tested] = least_from_here[np.searchsorted(rising, p[tested])]
    return adjusted


def p_of_both(first: Estimate, second: Estimate) -> Floats:
    """The p-value for the claim that two quantities both differ from zero, in one direction.

    Berger (1982), Multiparameter hypothesis testing and acceptance sampling, Technometrics 24.
    """
    agree = first.value * second.value > 0
    return np.maximum(first.p_values(), np.where(agree, np.fmin(second.p_values(), 1), 1))


def cohens_h(first: Floats, second: Floats) -> Floats:
    """The effect size between two shares. Cohen (1988), Statistical Power Analysis, chapter 6."""
    h: Floats = 2 * (np.arcsin(np.sqrt(first)) - np.arcsin(np.sqrt(second)))
    return h


def cohens_d(difference: Floats, groups: list[tuple[Floats, Floats]]) -> Floats:
    """A difference in pooled standard deviations. Cohen (1988), chapter 2.

    Args:
        difference: [outcomes]
        groups: Each group's [rows, outcomes] and its [rows] weights.
    """
    squares = np.zeros(len(difference))
    for outcomes, weights in groups:
        shares = ratio(weights, weights.sum(), 0)
        squares += len(weights) * (shares @ np.square(outcomes - shares @ outcomes))
    variance = ratio(squares, sum(len(weights) for _, weights in groups), 0)
    return ratio(difference, np.sqrt(variance), np.nan)
