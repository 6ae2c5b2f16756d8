import numpy as np
import pytest
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

from axiolens.stats.agreement import against_codes, krippendorff_alpha
from axiolens.stats.ppi import codes_needed, power_tuning, ppi_regress
from axiolens.stats.sampling import random_order, sampling_weights


def corrected(x, scores, codes, weights=None):
    """The last coefficient, where the first rows are the coded ones."""
    rows = np.arange(len(codes))
    lam = power_tuning(
        scores[rows], codes, np.ones(len(rows)) if weights is None else weights[rows]
    )
    return ppi_regress(x, scores, rows, codes, np.eye(x.shape[1])[-1:], weights=weights)[0], lam


def biased_model(random, shape, chance=0.3):
    gold = (random.random(shape) < chance).astype(float)
    return (0.3 + 0.4 * gold + random.normal(0, 0.3, shape)).clip(0, 1), gold


@pytest.mark.parametrize("spread", [0, 0.5])
@pytest.mark.parametrize("columns", [1, 3])
def test_corrected_means_and_coefficients_are_ppi_pys(columns, spread):
    import ppi_py

    random = np.random.default_rng(0)
    x = np.column_stack([np.ones(20_000), random.random((20_000, columns - 1))])
    scores, gold = biased_model(random, (20_000, 1), 0.1 + 0.3 * x[:, -1:])
    w = random.lognormal(0, spread, 20_000)
    found, (lam,) = corrected(x, scores, gold[:600], w)
    coded = x[:600], gold[:600, 0], scores[:600, 0]
    everything = {"X_unlabeled": x, "Yhat_unlabeled": scores[:, 0], "w": w[:600], "w_unlabeled": w}
    assert found.value[0] == pytest.approx(
        ppi_py.ppi_ols_pointestimate(*coded, lam=lam, **everything)[-1]
    )
    # Left to itself, ppi_py takes the other rows as a sample of their own, and tunes λ to that.
    others = {name: array if name == "w" else array[600:] for name, array in everything.items()}
    others["lam"] = lam if spread else None  # its tuning under weights is another than ours
    low, high = (bound[-1] for bound in ppi_py.ppi_ols_ci(*coded, alpha=0.05, **others))
    assert found.se[0] == pytest.approx((high - low) / 2 / 1.96, rel=0.03)
    assert np.ravel(found.interval()) == pytest.approx([low, high], abs=0.25 * found.se[0])


def test_a_biased_models_intervals_hold_and_are_narrower_than_the_codes_alone():
    scores, gold = biased_model(np.random.default_rng(0), (2000, 1000))  # each column is a study
    low, high = corrected(np.ones((2000, 1)), scores, gold[:150])[0].interval()
    assert 0.94 < ((low < 0.3) & (high > 0.3)).mean() < 0.98
    assert np.mean(high - low) < 0.93 * 2 * 1.96 * np.sqrt(0.21 / 150)


def test_the_upper_bound_is_about_wilsons_down_to_no_coded_text():
    codes = np.triu(np.ones((200, 6)), 1)  # 0 to 5 texts have the value
    _, high = corrected(np.ones((1000, 1)), np.full((1000, 6), 0.1), codes)[0].interval()
    assert high == pytest.approx(proportion_confint(range(6), 200, method="wilson")[1], rel=0.03)


def test_the_planned_number_of_codes_gives_the_wanted_precision():
    scores, gold = biased_model(np.random.default_rng(0), (3000, 200))

    def se(coded):
        return corrected(np.ones((3000, 1)), scores, gold[:coded])[0].se.mean(keepdims=True)

    (needed,) = codes_needed(se(200), se(3000), 200, 3000, 0.03)
    assert 1.96 * se(int(needed)) == pytest.approx(0.03, rel=0.02)
    assert codes_needed(se(200), se(3000), 200, 3000, 0.01) == np.inf
    assert codes_needed(se(200), se(3000), 200, 3000, 0.2) == 200


def test_alpha_is_as_its_definition_gives_it_pair_by_pair():
    random = np.random.default_rng(0)
    codes = ((random.random(40) + random.random((3, 40))) > 1.2).astype(float)
    codes[random.random(codes.shape) < 0.3] = np.nan
    units = [known for unit in codes.T if len(known := unit[~np.isnan(unit)]) > 1]
    pooled = np.concatenate(units)
    observed = sum((u[:, None] != u).sum() / (len(u) - 1) for u in units)
    expected = (pooled[:, None] != pooled).sum() / (len(pooled) - 1)
    assert krippendorff_alpha(codes[..., None]) == pytest.approx(1 - observed / expected)
    assert np.isnan(krippendorff_alpha(np.zeros((2, 5, 1))))


def test_a_models_agreement_is_scikit_learns():
    random = np.random.default_rng(0)
    scores, gold = biased_model(random, (200, 1))
    found, weights = scores > 0.5, 1 + random.random(200)
    ours = against_codes(found, gold, weights)
    for name, metric in [("f1", metrics.f1_score), ("kappa", metrics.cohen_kappa_score)]:
        assert ours[name] == pytest.approx(metric(gold[:, 0], found[:, 0], sample_weight=weights))


def test_strata_take_turns_until_the_small_ones_are_used_up():
    strata = np.repeat([0, 1, 2], [900, 90, 10])
    order = random_order(strata, seed=1)
    assert sorted(order) == list(range(1000))
    assert np.bincount(strata[order[:30]]).tolist() == [10, 10, 10]
    assert np.bincount(strata[order[:100]]).tolist() == [45, 45, 10]
    assert set(sampling_weights(strata, order[:100])) == {20, 2, 1}
    assert (random_order(strata, seed=2) != order).any()
