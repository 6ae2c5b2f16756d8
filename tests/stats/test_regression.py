import shutil
import subprocess
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from support import unavailable, write_csv

from axiolens.stats.clustering import Clustering, lack_of_fit, multiway
from axiolens.stats.design import Design
from axiolens.stats.inference import Estimate, benjamini_hochberg, korn_graubard, p_of_both, simes
from axiolens.stats.log_odds import weighted_log_odds
from axiolens.stats.regression import Skew, natural_spline, regress


def second_coefficient(x, y, weights, clusters):
    y = y.reshape(len(y), -1)
    combination = np.eye(x.shape[1])[1:2]
    return regress(Design(x, weights, clusters), y, combination, Skew.of(y, clusters))[0]


def with_constant(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


def designs():
    random = np.random.default_rng(0)
    uneven = np.repeat(np.arange(22), random.integers(1, 30, 22))
    five = np.repeat(np.arange(5), [8, 60, 25, 40, 12])
    single = np.arange(120)
    layouts = {
        "two clusters against twenty": (uneven, [uneven < 2]),
        "five speakers in both groups": (five, [random.random(len(five)) < 0.3]),
        "no clusters": (single, [single < 12]),
        "covariates": (uneven, [uneven % 2, *random.normal(size=(3, len(uneven)))]),
        "a trend in years": (uneven, [2000 + uneven]),
        "a covariate for each cluster": (five, [random.random(len(five)), *np.eye(5)[1:, five]]),
        "a category of one row": (single, [single < 60, single == 7]),
    }
    for name, (clusters, columns) in layouts.items():
        y = random.random(len(clusters)) + random.random(clusters.max() + 1)[clusters]
        shuffled = random.permutation(len(y))
        for kind, spread in [("unweighted", 0), ("weighted", 0.8)]:
            arrays = with_constant(*columns), y, random.lognormal(3, spread, len(y)), clusters
            yield f"{name}, {kind}", [array[shuffled] for array in arrays]


DESIGNS = dict(designs())


def run_r(script, folder):
    if not shutil.which("Rscript"):
        unavailable("needs R with clubSandwich and survey")
    script = Path(__file__).with_name(script)
    done = subprocess.run(["Rscript", script, folder], capture_output=True, text=True)
    if "no package called" in done.stderr:
        unavailable("needs R with clubSandwich and survey")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def club_sandwich(tmp_path_factory):
    folder = tmp_path_factory.mktemp("r")
    for name, (x, *others) in DESIGNS.items():
        header = [*(f"x{i}" for i in range(x.shape[1])), "y", "weight", "cluster"]
        write_csv(folder / f"{name}.in", header, np.column_stack([x, *others]).tolist())
    run_r("club_sandwich.R", folder)
    return {name: np.loadtxt(folder / f"{name}.out") for name in DESIGNS}


@pytest.mark.parametrize("name", DESIGNS)
def test_estimate_error_and_degrees_of_freedom_are_clubsandwichs(club_sandwich, name):
    *expected, p = club_sandwich[name]
    found = second_coefficient(*DESIGNS[name])
    assert [found.value[0], found.se[0], found.df] == pytest.approx(expected, rel=1e-6)
    assert p * (1 - 1e-6) <= found.p_values()[0] < p + 0.02


def test_a_mean_of_symmetric_scores_has_students_interval():
    y = np.linspace(0.2, 0.8, 15)[:, None]
    rows = np.arange(15)
    (mean,) = regress(Design(np.ones((15, 1)), np.ones(15), rows), y, np.eye(1), Skew.of(y, rows))
    assert np.ravel(mean.interval()) == pytest.approx(
        stats.ttest_1samp(y[:, 0], 0).confidence_interval()
    )


@pytest.mark.parametrize("spread", [0, 1])
def test_a_group_of_one_cluster_has_an_estimate_but_no_error(spread):
    random = np.random.default_rng(0)
    clusters = np.repeat(np.arange(21), [400] + [3] * 20)
    weights = random.lognormal(0, spread, 460)
    found = second_coefficient(with_constant(clusters == 0), random.random(460), weights, clusters)
    assert np.isfinite(found.value) and np.isnan([*found.interval(), found.p_values()]).all()


def test_only_a_covariate_that_repeats_the_groups_leaves_no_estimate():
    random = np.random.default_rng(0)
    rows, age = np.arange(50), random.random(50)
    others = random.random(50), np.ones(50), rows
    assert np.isnan(second_coefficient(with_constant(rows < 9, rows >= 9), *others).value)
    once = second_coefficient(with_constant(rows < 9, age), *others)
    twice = second_coefficient(with_constant(rows < 9, age, 1e6 * age, 0 * age), *others)
    assert [*twice.value, *twice.se, twice.df] == pytest.approx([*once.value, *once.se, once.df])


def test_no_rows_give_no_estimate():
    empty, skew = np.zeros((0, 2)), Skew(np.zeros(2), np.zeros(2))
    (found,) = regress(Design(empty, np.zeros(0), np.arange(0)), empty, np.eye(2)[:1], skew)
    assert np.isnan([found.value, *found.interval()]).all()


@pytest.mark.parametrize("count", [4, 100_000])
def test_memory_is_linear_in_the_rows(count):
    random = np.random.default_rng(0)
    x, clusters = with_constant(*random.random((3, 100_000))), np.arange(100_000) % count
    tracemalloc.start()
    found = second_coefficient(x, random.random(100_000), 1 + random.random(100_000), clusters)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * x.nbytes and 0.3 * count < found.df < count


def test_a_small_group_with_skewed_scores_gives_no_more_than_its_share_of_small_p_values():
    rows = np.arange(300)
    scores = np.random.default_rng(0).beta(0.15, 2, (300, 8000))  # each column is a study
    found = second_coefficient(with_constant(rows < 30), scores, np.ones(300), rows)
    student = replace(found, variance_slopes=found.variance_slopes[:0])
    assert (student.p_values() < 0.0025).mean() > 0.01
    assert (found.p_values() < 0.0025).mean() < 0.0025
    low, high = found.interval()
    assert (((low > 0) | (high < 0)) == (found.p_values() < 0.05)).all()


def test_the_interval_of_a_share_is_svyciprops(tmp_path):
    random, clusters = np.random.default_rng(0), np.repeat(np.arange(16), 50)
    y = (random.random(800) < random.uniform(0, 0.1, 16)[clusters])[:, None].astype(float)
    write_csv(tmp_path / "rows.csv", ["y", "cluster"], np.column_stack([y, clusters]).tolist())
    design = Design(np.ones((800, 1)), np.ones(800), clusters)
    (share,) = regress(design, y, np.eye(1), Skew.of(y, clusters))
    expected = list(map(float, run_r("svyciprop.R", tmp_path / "rows.csv").split()))
    assert np.ravel(korn_graubard(share, 800)) == pytest.approx(expected, rel=1e-5)


def test_clusters_that_cross_add_their_variances_and_nested_ones_are_one():
    random, rows = np.random.default_rng(0), np.arange(3600)
    people, years = rows % 60, rows // 120
    y = random.normal(size=(3600, 1)) + random.normal(size=(60, 1))[people]
    y += random.normal(size=(30, 1))[years]
    clustering = Clustering((rows,)).also(people).also(years).also(people // 1)
    assert len(clustering.ways) == 2 and clustering.count() == 30
    designs = [Design(np.ones((3600, 1)), np.ones(3600), c) for c in clustering.partitions()]
    found = multiway([regress(d, y, np.eye(1), Skew.none())[0] for d in designs])
    groups = {"groups": np.column_stack([people, years])}
    expected = sm.OLS(y, np.ones(3600)).fit(cov_type="cluster", cov_kwds=groups).bse
    assert found.se == pytest.approx(expected, rel=0.005) and found.df == pytest.approx(29)


def test_the_lack_of_fit_of_one_outcome_is_the_f_test_against_a_mean_for_each_level():
    random, x = np.random.default_rng(0), np.arange(200) % 8
    y = random.normal(size=200) + 0.3 * random.normal(size=8)[x]
    line, means = sm.OLS(y, with_constant(x)).fit(), sm.OLS(y, np.eye(8)[x]).fit()
    assert lack_of_fit(line.resid[:, None], x, 2) == pytest.approx(means.compare_f_test(line)[1])


def test_a_joint_test_is_simes_and_skips_what_was_not_tested():
    p = np.array([[0.04, np.nan], [0.03, np.nan], [np.nan, np.nan], [0.5, np.nan]])
    assert simes(p) == pytest.approx([0.06, np.nan], nan_ok=True)


def test_weighted_log_odds_are_as_their_equations_give_them():
    z = weighted_log_odds(np.array([30.0, 70]), np.array([5.0, 195]), np.array([1.0, 9]))
    expected = (np.log(31 / 79) - np.log(6 / 204)) / np.sqrt(1 / 31 + 1 / 6)
    assert z[0] == pytest.approx(expected) and z[1] < 0


def test_two_effects_are_as_sure_as_the_less_sure_and_must_agree():
    def estimate(*values):
        return Estimate(np.array(values), np.ones(len(values)), 50, np.zeros((0, len(values))))

    p = p_of_both(estimate(5, 5, 5, np.nan), estimate(2, -9, np.nan, 5))
    assert p == pytest.approx([2 * stats.t.sf(2, 50), 1, 1, np.nan], nan_ok=True)


def test_the_adjustment_is_statsmodels_and_skips_what_was_not_tested():
    p = np.array([0.01, np.nan, 0.04, 0.03, 0.5])
    expected = sm.stats.multipletests(p[~np.isnan(p)], method="fdr_bh")[1]
    assert np.delete(benjamini_hochberg(p), 1) == pytest.approx(expected)


def test_a_spline_follows_a_curve_that_a_line_misses():
    x = np.linspace(0, 4, 400)
    curve = np.tanh(x - 1)
    curved, straight = (sm.OLS(curve, with_constant(c)).fit().ssr for c in (natural_spline(x), x))
    assert curved < 0.01 * straight
