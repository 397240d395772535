import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge

from mathviz.core.regularization.collinearity import correlated_columns, refit
from mathviz.core.solvers import elastic_net
from mathviz.models.collinearity import Collinearity

gaps = st.sampled_from([0, 1e-4, 0.005, 0.08, 0.5, 1.5])


def shown(query):
    model, notices = Collinearity.from_query(query)
    assert notices == []
    return model.values


@pytest.mark.parametrize(
    ("last_y", "plain", "ridge"),
    [
        (4, [1, 0], [0.4997917464985636, 0.49987503124218946]),
        (4.01, [-3, 4], [0.5001248854730669, 0.5008747813046738]),
    ],
)
def test_the_four_rows(last_y, plain, ridge):
    values = shown(f"data=four&lam=0.0025&last_y={last_y}")
    assert values["plain"] == pytest.approx(plain, rel=1e-6, abs=0)
    assert values["ridge"] == pytest.approx(ridge, rel=1e-6)
    assert values["condition"] == pytest.approx(72048018.00400048, rel=1e-6)
    assert values["ridge_condition"] == pytest.approx(6002.5003750451315, rel=1e-6)


@given(st.integers(3, 100), gaps, st.integers(0, 999))
def test_twins_are_standardized_and_have_the_stated_correlation(n, gap, seed):
    X = correlated_columns(n, gap, np.random.default_rng(seed))
    r = 1 - gap**2 / 2
    assert X.mean(axis=0) == pytest.approx([0, 0], abs=1e-12)
    assert X.T @ X / n == pytest.approx(np.array([[1, r], [r, 1]]), abs=1e-12)


@given(gaps, st.floats(-4, 1), st.sampled_from([0, 0.3, 0.9, 1]), st.integers(0, 999))
def test_every_refit_meets_the_optimality_conditions(gap, exponent, rho, seed):
    model, lam = Collinearity(gap=gap, seed=seed, true2=seed % 5 - 2), 10**exponent
    X, Y = model.X, model.Y
    w = refit(X, Y, lam, rho)
    pull = 2 / len(X) * (Y - w @ X.T) @ X - 2 * lam * (1 - rho) * w
    assert pull[w != 0] == pytest.approx(lam * rho * np.sign(w[w != 0]), abs=1e-9)
    assert (np.abs(pull[w == 0]) <= lam * rho + 1e-9).all()
    assert w[0] == pytest.approx(elastic_net(X, Y[0], np.array([lam]), rho)[0], rel=1e-5, abs=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_the_printed_settings_give_scikit_learns_fits(seed):
    model = Collinearity(seed=seed)
    values, close = model.values, {"tol": 1e-13, "max_iter": 10**6}
    for name, theirs in {
        "plain": LinearRegression(),
        "ridge": Ridge(values["ridge_alpha"]),
        "lasso": Lasso(values["lasso_alpha"], **close),
        "net": ElasticNet(values["net_alpha"], l1_ratio=values["l1_ratio"], **close),
    }.items():
        theirs.set_params(fit_intercept=False).fit(model.X, model.Y[0])
        assert values[name] == pytest.approx(theirs.coef_, abs=1e-6)


def test_the_defaults_show_the_lesson():
    values = shown("")
    assert values["correlation"] == "0.9950"
    assert values["plain_swing"] == pytest.approx(1 / (0.1 * 40**0.5), rel=0.2)
    assert values["plain_sum_swing"] == pytest.approx(1 / 40**0.5, rel=0.2)
    assert min(values["lasso_zeros"]) > 10
    assert not values["net_zeros"].any()
    assert values["ridge_swing"] < values["plain_swing"] / 10


def test_exact_copies():
    values = shown("gap=0&noise=0&lam=0.2&rho=0.5")
    assert values["plain"] == pytest.approx([1, 1])
    assert values["lasso"] == pytest.approx([1.9, 0], abs=0, rel=1e-12)
    assert values["ridge"] == pytest.approx([2 / 2.2] * 2)
    assert values["net"] == pytest.approx([1.95 / 2.1] * 2)
    assert (values["condition"], values["correlation"]) == ("infinite", "1")
    assert values["ridge_condition"] == pytest.approx(11)


@pytest.mark.parametrize("gap", [0, 0.08])
def test_without_a_penalty_all_methods_agree(gap):
    values = shown(f"gap={gap}&lam=0&method=ridge")
    assert values["finding"] == "no_penalty"
    assert len({tuple(values[name]) for name in ("plain", "lasso", "ridge", "net")}) == 1


def test_past_the_last_knot_lasso_drops_both():
    values = shown("lam=10&method=lasso")
    assert (values["lasso"].tolist(), values["finding"]) == ([0, 0], "all_zero")
    assert not values["ridge_zeros"].any()


@pytest.mark.parametrize(
    ("query", "finding"),
    [
        ("", "scatter"),
        ("gap=1.2", "agree"),
        ("method=lasso", "drops_lasso"),
        ("method=ridge", "shares"),
        ("method=net", "shares"),
        ("method=net&rho=1", "drops_net"),
        ("method=ridge&gap=1.2", "keeps"),
        ("gap=0", "tie"),
        ("gap=0&method=lasso", "tie_lasso"),
        ("gap=0&method=net", "tie_shared"),
        ("noise=0", "no_noise"),
    ],
)
def test_the_status_follows_the_refits(query, finding):
    assert shown(query)["finding"] == finding
