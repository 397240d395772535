import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes
from sklearn.linear_model import ElasticNet, Lasso, LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mathviz.core.linalg.scaling import standardize
from mathviz.core.regularization import penalty
from mathviz.core.regularization.cross_validation import cross_validate, folds
from mathviz.core.solvers import elastic_net, lasso_path

seeds = st.integers(0, 10**6)


def problem(seed, n=30, p=6):
    rng = np.random.default_rng(seed)
    X = standardize(rng.normal(size=(n, p)) + 2 * rng.normal(size=(n, 1)))
    y = X @ rng.normal(size=p) + rng.normal(size=n)
    return X, y - y.mean()


@given(seeds, st.floats(0.01, 5), st.floats(0.05, 0.95))
def test_each_penalty_matches_scikit_learn_through_the_conversions(seed, lam, rho):
    X, y = problem(seed)
    exact = {"tol": 1e-13, "max_iter": 10**6}
    alpha, ratio = penalty.elastic_net_alpha(lam, rho), penalty.elastic_net_l1_ratio(rho)
    for mix, peer in [
        (0, Ridge(penalty.ridge_alpha(lam, len(y)))),
        (1, Lasso(penalty.lasso_alpha(lam), **exact)),
        (rho, ElasticNet(alpha, l1_ratio=ratio, **exact)),
    ]:
        (w,) = elastic_net(X, y, np.array([lam]), mix)
        assert w == pytest.approx(peer.fit(X, y).coef_, abs=1e-7)
        assert list(w == 0) == list(peer.coef_ == 0)


@pytest.mark.parametrize("rho", [0, 0.5, 1])
@given(seeds, st.integers(2, 12), st.sampled_from(["plain", "copy", "constant", "sum", "coarse"]))
def test_fits_are_optimal_on_degenerate_data(rho, seed, n, kind):
    X, y = problem(seed, n, 8)
    X[:, 3] = {"copy": X[:, 0], "constant": 0, "sum": X[:, 0] + X[:, 1]}.get(kind, X[:, 3])
    if kind == "coarse":  # full of ties
        X, y = standardize(np.sign(X)), np.sign(y) - np.sign(y).mean()
    lams = np.r_[0, np.geomspace(1e-4, 50, 25)]
    for lam, w in zip(lams, elastic_net(X, y, lams, rho), strict=True):
        pull = 2 / n * X.T @ (y - X @ w) - 2 * lam * (1 - rho) * w
        assert pull[w != 0] == pytest.approx(lam * rho * np.sign(w[w != 0]), abs=1e-7)
        assert np.all(np.abs(pull) <= lam * rho + 1e-7)


def test_features_enter_the_diabetes_path_in_the_published_order():
    diabetes = load_diabetes()
    _, weights = lasso_path(standardize(diabetes.data), diabetes.target - diabetes.target.mean())
    active = (weights[:-1] != 0) | (weights[1:] != 0)
    changes = np.argwhere(np.diff(active, axis=0, prepend=False))[:, 1]
    order = " ".join(diabetes.feature_names[j] for j in changes)
    assert order == "bmi s5 bp s3 sex s6 s1 s4 s2 age s3 s3"


def test_the_worked_conversions_and_penalties():
    assert penalty.ridge_alpha(0.05, 200) == 10
    assert penalty.lasso_alpha(0.2) == 0.1
    assert penalty.elastic_net_alpha(0.25, 0.8) == pytest.approx(0.15)
    assert penalty.elastic_net_l1_ratio(0.8) == pytest.approx(2 / 3)
    assert 1 / penalty.logistic_alpha(0.05, 200, penalty.RIDGE) == 0.05
    assert 1 / penalty.logistic_alpha(0.2, 200, penalty.LASSO) == 0.025
    w = np.array([0.5, -0.3, 0.8])
    assert [penalty.penalty(w, rho) for rho in (1, 0)] == pytest.approx([1.6, 0.98])


def test_logistic_alpha_gives_the_optimum_of_our_objective():
    X, y = problem(1)
    fit = LogisticRegression(alpha=penalty.logistic_alpha(0.1, len(y), 0), tol=1e-12)
    fit.fit(X, y > 0)
    slope = X.T @ (fit.predict_proba(X)[:, 1] - (y > 0)) / len(y) + 2 * 0.1 * fit.coef_[0]
    assert slope == pytest.approx(0, abs=1e-7)


def test_cross_validation_matches_a_scikit_learn_pipeline():
    X, y = problem(2)
    X, y, lams = X * np.arange(1, 7) + 9, y + 4, np.array([0.01, 0.3, 4])
    split = PredefinedSplit(folds(30, seed=5))
    for rho, peer in [(0, lambda lam: Ridge(24 * lam)), (1, lambda lam: Lasso(lam / 2, tol=1e-10))]:
        pipelines = [make_pipeline(StandardScaler(), peer(lam)) for lam in lams]
        scores = -np.array(
            [
                cross_val_score(p, X, y, cv=split, scoring="neg_mean_squared_error")
                for p in pipelines
            ]
        )
        ours = cross_validate(X, y, lams, rho, seed=5)
        assert ours.error == pytest.approx(scores.mean(axis=1))
        assert ours.standard_error == pytest.approx(scores.std(axis=1, ddof=1) / 5**0.5)
