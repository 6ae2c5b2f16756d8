from datetime import date

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from axiolens.errors import InputError
from axiolens.profiles.corpus import Sample
from axiolens.profiles.dates import periods_of, without_time
from axiolens.profiles.estimates import Mean, benjamini_hochberg
from axiolens.profiles.prevalence import Estimator


def plain_mean(scores, first=0):
    return Mean.of(scores[:, None], np.ones(len(scores)), first + np.arange(len(scores)))


def test_without_clusters_it_is_students_interval_and_welchs_test():
    random = np.random.default_rng(0)
    a, b = random.random(15), random.random(40) / 2
    assert np.ravel(plain_mean(a).interval()) == pytest.approx(
        stats.ttest_1samp(a, 0).confidence_interval()
    )
    p = (plain_mean(a) - plain_mean(b, 100)).p_values()
    assert p == pytest.approx(stats.ttest_ind(a, b, equal_var=False).pvalue)


def test_clustered_weighted_errors_are_statsmodels():
    random = np.random.default_rng(0)
    clusters = np.repeat(np.arange(300), 5)
    scores, weights = random.random(300)[clusters] + random.random(1500), 1 + random.random(1500)
    fit = sm.WLS(scores, np.ones(1500), weights).fit(
        cov_type="cluster", cov_kwds={"groups": clusters}
    )
    mean = Mean.of(scores[:, None], weights, clusters)
    assert mean.value == pytest.approx(fit.params)
    assert np.sqrt(mean.variance) == pytest.approx(fit.bse, rel=1e-3)


def test_intervals_hold_with_five_unequal_clusters():
    random = np.random.default_rng(0)
    clusters = np.repeat(np.arange(5), [10, 80, 80, 40, 10])
    scores = random.normal(size=(5, 4000))[clusters] + random.normal(size=(220, 4000))
    low, high = Mean.of(scores, np.ones(220), clusters).interval()
    assert 0.93 < ((low < 0) & (high > 0)).mean() < 0.99


def test_the_adjustment_is_statsmodels_and_skips_what_was_not_tested():
    p = np.array([0.01, np.nan, 0.04, 0.03, 0.5])
    expected = sm.stats.multipletests(p[~np.isnan(p)], method="fdr_bh")[1]
    assert np.delete(benjamini_hochberg(p), 1) == pytest.approx(expected)


def test_a_coded_sample_makes_a_biased_models_intervals_hold():
    random = np.random.default_rng(0)
    gold = random.random((2000, 600)) < 0.3  # each column is a study of its own
    scores = (0.35 + 0.4 * gold + random.normal(0, 0.15, gold.shape)).clip(0, 1)
    rows, coded = np.arange(2000), np.arange(150)
    sample = Sample(coded, gold[coded], gold[coded])
    assert (Estimator(scores, np.ones(2000), rows).of(rows).low > 0.3).all()
    found = Estimator(scores, np.ones(2000), rows, sample).of(rows)
    assert 0.925 < ((found.low < 0.3) & (found.high > 0.3)).mean() < 0.975
    assert np.mean(found.high - found.low) < 0.85 * 2 * 1.96 * np.sqrt(0.21 / 150)


@pytest.mark.parametrize(
    "cell",
    [
        "2021-03-14",
        "14.03.2021",
        "14/03/2021",
        "3/14/21",
        "March 14, 2021",
        "14 Mar 2021 10:30",
        "2021-03-14T10:30:00Z",
        "1615717800000",
        "2021/03/14",
        "2021/03/14 2:15:30 PM GMT+2",
        "2021-03-14 10:00:00+00",
        "Sun Mar 14 2021 12:58:16 GMT+0100 (CET)",
        "Sun 14/03/2021",
        "Sun Mar 14 12:58:16 WIB 2021",
    ],
)
def test_a_date_in_any_spelling(cell):
    assert periods_of([without_time(cell)], "c", "day", None) == [(date(2021, 3, 14), "2021-03-14")]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["03/04/2020"], "--date-order"),
        (["13/04/2020", "04/13/2020"], "mixes"),
        (["May"], "not a date"),
        (["Fri 03/04/2020"], "--date-order"),
    ],
)
def test_unclear_dates_are_refused(cells, cause):
    with pytest.raises(InputError, match=cause):
        periods_of(cells, "c", None, None)
