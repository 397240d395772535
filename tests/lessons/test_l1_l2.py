import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import ElasticNet, Lasso, Ridge

from mathviz.core.regularization.constrained import (
    budget_boundary,
    constrained_fit,
    gives_zero,
    within_budget,
    zero_regions,
)
from mathviz.core.regularization.penalty import penalty
from mathviz.models.l1_l2 import L1L2

weights = st.integers(-400, 400).map(lambda k: k / 100)
correlations = st.sampled_from([-0.99, 0, 0.99]) | st.floats(-0.99, 0.99)
mixes = st.sampled_from([0, 0.3, 1])


@given(weights, weights, correlations, st.floats(0.01, 3), mixes)
def test_the_touching_point_meets_the_optimality_conditions(a, b, r, t, rho):
    best = np.array([a, b])
    w, lam = constrained_fit(best, r, t, rho)
    if within_budget(best, t, rho):
        assert (list(w), lam) == ([a, b], 0)
        return
    assert penalty(w, rho) == pytest.approx(rho * t + (1 - rho) * t**2, rel=1e-9)
    pull = 2 * np.array([[1, r], [r, 1]]) @ (best - w) - 2 * lam * (1 - rho) * w
    assert pull[w != 0] == pytest.approx(lam * rho * np.sign(w[w != 0]), abs=1e-8)
    assert np.all(np.abs(pull) <= lam * rho + 1e-8)
    assert gives_zero(best, r, t, rho) == (0 in w)


@given(correlations, st.floats(0.1, 3), st.floats(0.1, 1))
def test_the_drawn_budget_and_wedges_are_the_true_ones(r, t, rho):
    assert penalty(budget_boundary(t, rho), rho) == pytest.approx(rho * t + (1 - rho) * t**2)
    for corner, left, middle, _ in zero_regions(r, t, rho, 2):
        assert constrained_fit(left + 0.01 * (middle - left), r, t, rho)[0] == pytest.approx(corner)
        assert not gives_zero(left - 0.01 * (middle - left), r, t, rho)


def test_the_printed_settings_give_the_same_points_in_scikit_learn():
    model = L1L2(w1=2, w2=1.5, correlation=-0.6)
    unit, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(100, 2)))
    X = 10 * unit @ np.linalg.cholesky([[1, -0.6], [-0.6, 1]]).T
    shown, exact = model.values, {"fit_intercept": False, "tol": 1e-12}
    for shape, peer in [
        ("lasso", Lasso(shown["lasso_alpha"], **exact)),
        ("ridge", Ridge(shown["ridge_alpha"], **exact)),
        ("net", ElasticNet(shown["net_alpha"], l1_ratio=shown["l1_ratio"], **exact)),
    ]:
        assert peer.fit(X, X @ model.best).coef_ == pytest.approx(shown[shape])


@pytest.mark.parametrize(
    ("link", "lasso", "outcomes"),
    [
        ("w1=2&w2=1.5&budget=1&correlation=0", (0.75, 0.25), "lasso_both ridge_both"),
        ("w1=2&w2=0.5&budget=1&correlation=0", (1, 0), "lasso_zero2 ridge_both"),
        ("w1=2.3&w2=1.3&budget=1&correlation=0", (1, 0), "lasso_zero2 ridge_both"),
        ("w1=0&w2=-2&budget=1&correlation=0", (0, -1), "lasso_zero1 ridge_zero1"),
        ("w1=0.6&w2=0.6&budget=1&correlation=0.3", (0.5, 0.5), "lasso_both ridge_free"),
        ("w1=0.2&w2=0&budget=1&correlation=0.3", (0.2, 0), "lasso_free ridge_free"),
        ("w1=2&w2=1&budget=0&correlation=0.3", (0, 0), "lasso_no_budget ridge_no_budget"),
    ],
)
def test_links_keep_their_numbers(link, lasso, outcomes):
    shown = L1L2.from_query(link)[0].values
    assert shown["lasso"] == pytest.approx(lasso, rel=1e-12, abs=0)
    assert f"{shown['lasso_outcome']} {shown['ridge_outcome']}" == outcomes


def test_the_tally_counts_exact_zeros_outside_the_budget_only():
    model = L1L2(correlation=0)
    for point in [(2, 1.001), (0.3, 0), (-0.1, 2)]:
        model.move_best(*point)
        model.count()
    shown = model.values
    assert (shown["lasso_zeros"], shown["lasso_tried"], shown["ridge_zeros"]) == (2, 3, 0)
    assert "tried" not in model.query
