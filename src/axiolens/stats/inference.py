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

    def interval(self, alpha: float = 0.05) -> tuple[Floats, Floats]:
        """The values that a test at the level `alpha` would not reject."""
        margin = special.stdtrit(self.df, 1 - alpha / 2) * self.se
        low, high = self.score_interval(special.ndtri(1 - alpha / 2))
        return np.minimum(self.value - margin, low), np.maximum(self.value + margin, high)

    def score_interval(self, z: float) -> tuple[Floats, Floats]:
        """Wilson's, for the critical value `z`: the variance is as it would be at each end."""
        shift = z**2 * self.variance_slopes / 2
        reach = np.hypot(z * self.se, shift)
        below, above = ((reach + sign * shift).max(0, initial=0) for sign in (-1, 1))
        return self.value - below, self.value + above

    def p_values(self) -> Floats:
        """Two-sided, against zero. Without any variation there is no test."""
        se = np.where(self.se > _NO_VARIATION, self.se, np.nan)
        se_at_zero = np.sqrt(se**2 + (-self.value * self.variance_slopes).max(0, initial=0))
        size = np.abs(self.value)
        tail = np.maximum(special.stdtr(self.df, -size / se), special.ndtr(-size / se_at_zero))
        p: Floats = 2 * tail
        return p


def korn_graubard(share: Estimate, rows: int, alpha: float = 0.05) -> tuple[Floats, Floats]:
    """Clopper and Pearson's interval at the effective sample size: R's `svyciprop(method="beta")`.

    Korn and Graubard (1998), Confidence intervals for proportions with small expected number of
    positive counts estimated from survey data, Survey Methodology 24.
    """
    p = share.value.clip(0, 1)
    size = ratio(p * (1 - p), np.where(share.se > _NO_VARIATION, share.se**2, 0), rows)
    size *= (special.stdtrit(rows - 1, alpha / 2) / special.stdtrit(share.df, alpha / 2)) ** 2
    low = special.betaincinv(size * p, size * (1 - p) + 1, alpha / 2)
    high = special.betaincinv(size * p + 1, size * (1 - p), 1 - alpha / 2)
    unknown = np.isnan(size)
    return np.where((p > 0) | unknown, low, 0), np.where((p < 1) | unknown, high, 1)


def share_interval(share: Estimate, rows: int, alpha: float = 0.05) -> tuple[Floats, Floats]:
    """Korn and Graubard's, or up to Wilson's upper end where that is higher.

    A small group may lack the few high scores, and its own variance cannot show that.
    """
    low, high = korn_graubard(share, rows, alpha)
    return low, np.maximum(high, share.score_interval(special.stdtrit(share.df, 1 - alpha / 2))[1])


def simes(p: Floats) -> Floats:
    """[outcomes]: from [tests, outcomes], the p-value for the claim that any effect is not zero.

    Simes (1986), An improved Bonferroni procedure for multiple tests of significance,
    Biometrika 73.
    """
    made = (~np.isnan(p)).sum(0)
    joint: Floats = np.fmin.reduce(np.sort(p, 0) * made / np.arange(1, len(p) + 1)[:, None], 0)
    return joint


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
