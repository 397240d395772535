import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

from mathviz.core.descent.bowl import Bowl
from mathviz.core.descent.closed_form import fastest_rate, weights_after
from mathviz.core.descent.contours import contours
from mathviz.core.descent.convergence import fit_converged, weights_converged
from mathviz.core.descent.gradient_descent import descend, plain
from mathviz.core.descent.line import LineSummary
from mathviz.core.descent.run import Verdict, run_descent
from mathviz.core.linalg.scaling import SCALINGS
from mathviz.core.losses import mse, mse_gradient
from mathviz.core.rounding import round_down
from mathviz.data import customers

seeds = st.integers(0, 10**6)


def problem(seed, p=2):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(12, p)) + 1, rng.normal(size=12), rng.normal(size=p)


@given(seeds)
def test_the_loss_and_its_gradient_match_independent_ones(seed):
    X, y, w = problem(seed, 4)
    assert mse(X, y, w) == pytest.approx(mean_squared_error(y, X @ w))
    slopes = approx_fprime(w, lambda v: mse(X, y, v))
    assert mse_gradient(X, y, w) == pytest.approx(slopes, abs=1e-4)


@given(seeds)
def test_the_bowl_is_the_loss(seed):
    X, y, w = problem(seed, 3)
    bowl = Bowl.of(X, y)
    assert bowl.minimum == pytest.approx(LinearRegression(fit_intercept=False).fit(X, y).coef_)
    assert bowl.floor + bowl.shares(w).sum() == pytest.approx(mse(X, y, w))
    assert bowl.floor + bowl.excess(w) == pytest.approx(mse(X, y, w))


@given(seeds, st.booleans())
def test_contours_have_one_loss_all_along(seed, trough):
    X, y, w = problem(seed)
    if trough:
        X[:, 1] = 3 * X[:, 0]
    bowl = Bowl.of(X, y)
    (curve,) = contours(bowl, np.array([0.7]), w, reach=1e3)
    assert [mse(X, y, point) for point in curve] == pytest.approx([bowl.floor + 0.7] * len(curve))


@given(seeds, st.floats(0.02, 0.98))
def test_the_steps_foreseen_are_the_steps_taken(seed, share):
    X, y, start = problem(seed)
    bowl = Bowl.of(X, y)
    needed = bowl.steps_to_converge(start, share * bowl.limit)
    path = descend(lambda w: mse_gradient(X, y, w), start, plain(share * bowl.limit), needed)
    excess = np.array([mse(X, y, w) for w in path]) - bowl.floor
    assert excess[-1] <= min(1e-4 * excess[0], 0.06**2 * y.var()) < excess[-2]
    assert np.all(np.diff(excess) < 0)


@given(seeds, st.sampled_from([1.02, 2, 1e6]))
def test_above_the_limit_a_run_diverges_but_stays_finite(seed, share):
    X, y, start = problem(seed)
    bowl = Bowl.of(X, y)
    run = run_descent(bowl, start, share * bowl.limit)
    assert run.verdict is Verdict.DIVERGED
    assert 100 * run.excess[0] < run.excess[-1] < np.inf
    assert run.loss[-1] == pytest.approx(mse(X, y, run.path[-1]))


@given(seeds, st.sampled_from(SCALINGS))
def test_scaling_keeps_the_line(seed, kind):
    _, x, line = problem(seed)
    scaling = LineSummary.of(5 * x + 3, x).scaling(kind)
    w = scaling.to_weights(line)
    assert scaling.design(x) @ w == pytest.approx(line[0] + line[1] * x)
    assert scaling.to_line(w) == pytest.approx(line)


def test_the_four_customers_threshold():
    bowl = Bowl.of(customers.X, customers.Y)
    assert (bowl.condition_number, bowl.limit, bowl.best_rate) == pytest.approx(
        (343.480979468684, 0.00046756810545005756, 0.00046621079362932594), rel=1e-9
    )


@pytest.mark.parametrize("rate", [0, 0.25, 0.3, 0.5])
@pytest.mark.parametrize("swing", [2.0**-12, 1])
def test_a_run_that_rests_or_bounces_is_where_the_steps_lead(rate, swing):
    curvatures, minimum = np.array([4.0, 2.0]), np.array([1.0, 3.0])
    away = np.array([swing, 1])
    run = run_descent(Bowl(minimum, 0.1, curvatures, np.eye(2)), minimum + away, rate, 200)
    walked = descend(lambda w: curvatures * (w - minimum), minimum + away, plain(rate), 200)
    np.testing.assert_allclose(run.path, walked, rtol=1e-12)


@pytest.mark.parametrize("share", [0, 1e-6, 0.3, 0.5, 0.999, 1.2])
def test_the_path_ahead_is_where_the_steps_lead(share):
    rng = np.random.default_rng(3)
    X, y, start = rng.normal(1, 1, (9, 3)), rng.normal(size=9), rng.normal(size=3)
    bowl = Bowl.of(X, y)
    walked = descend(lambda w: mse_gradient(X, y, w), start, plain(share * bowl.limit), 60)
    ahead = weights_after(bowl, start, share * bowl.limit, np.arange(61.0))
    np.testing.assert_allclose(ahead, walked, rtol=1e-9, atol=1e-12)


@given(seeds)
def test_no_rate_converges_sooner_than_the_fastest(seed):
    X, y, start = problem(seed)
    bowl = Bowl.of(X, y)
    fewest = bowl.steps_to_converge(start, fastest_rate(bowl, start))
    rates = bowl.limit * np.linspace(0.005, 0.995, 100)
    assert fewest <= min(bowl.steps_to_converge(start, rate) for rate in rates)


def test_a_bad_start_does_not_loosen_convergence():
    excess = np.array([1e9, 1e4, 1, 0.003, 0.001])
    assert list(fit_converged(excess, spread=1)) == [False, False, False, True, True]
    assert list(fit_converged(excess[2:], spread=1)) == [False, False, False]


def test_passing_through_a_minimum_is_not_converging():
    distance = np.array([100, 0.5, 0.01, 0.3, 0.01, 0.001])
    assert list(weights_converged(distance**2, distance)) == [False] * 4 + [True] * 2


@pytest.mark.parametrize(
    ("limit", "shown"), [(0.37789, 0.377), (0.6, 0.6), (1 - 2e-16, 1), (4.6756e-4, 4.67e-4), (0, 0)]
)
def test_a_limit_is_rounded_to_its_safe_side(limit, shown):
    assert round_down(limit) == shown
