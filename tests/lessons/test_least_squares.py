"""The normal equations, the covariance, and the count of operations."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

from mathviz.app.lessons.least_squares.view import draw
from mathviz.app.marks.plot import Handle
from mathviz.core.linalg import normal_equations as algebra
from mathviz.models.least_squares import LeastSquares

quick = settings(max_examples=25, derandomize=True, deadline=None)
seeds = st.integers(0, 10**6)
# Nine points that average to y = 1 + 2x, at x = 0, 1 and 2.
BY_HAND = "moved=" + ",".join(f"{i}:{i // 3}:{2 * (i // 3) + i % 3}" for i in range(9))


@pytest.mark.parametrize(
    ("query", "name", "expected"),
    [
        (f"{BY_HAND}&w0=0&w1=0", "sums", [27, 39]),
        (f"{BY_HAND}&w0=0&w1=0", "best", [1, 2]),
        (f"{BY_HAND}&w0=0&w1=0", "pivot", 6),
        (f"{BY_HAND}&w0=0&w1=0", "remainder", 12),
        (f"{BY_HAND}&w0=1&w1=2", "loss", 2 / 3),
        ("view=table", "gram", [3037, 4068.1, 97, 4068.1, 5551.55, 116, 97, 116, 35]),
        ("view=table", "target", [17, 20.3, 8]),
        ("view=table", "best", [-0.012913915007052157, 0.008161102171280396, 0.2373131972518724]),
        ("view=table", "loss", 0.0388401507569789),
        ("view=table", "sums", [0, 0, 0]),
        ("view=cost&rows=10&columns=2&walk=5", "solving", 56),
        ("view=cost&rows=10&columns=2&walk=5", "descent", 210),
    ],
)
def test_a_link_shows_its_numbers(query, name, expected):
    model, notices = LeastSquares.from_query(query)
    assert notices == []
    assert model.values[name] == pytest.approx(expected, rel=1e-9, abs=0)


def test_the_gram_matrix_is_not_the_covariance():
    values = LeastSquares(view="table").values
    assert values["plain"][:3] == pytest.approx([759.25, 1017.025, 24.25])
    assert values["covariance"] == pytest.approx(
        [
            264.1875,
            344.51875,
            -25.8125,
            344.51875,
            474.336875,
            -39.00625,
            -25.8125,
            -39.00625,
            3.6875,
        ]
    )
    assert values["why"] == "signs_differ"


@quick
@given(seeds)
def test_solving_agrees_with_scikit_learn_and_zeroes_both_sums(seed):
    model = LeastSquares(seed=seed)
    fit = LinearRegression().fit(model.points.x[:, None], model.points.y)
    assert model.values["finding"] == "sums"
    model.solve()
    assert model.line == pytest.approx([fit.intercept_, *fit.coef_])
    assert model.values["sums"].tolist() == [0, 0]


def test_the_grips_snap_onto_the_best_line():
    model = LeastSquares()
    (grips,) = (h for h in draw(model).plots[0].of_kind(Handle) if h.gesture == "move_line")
    for index, goal in enumerate(grips.snaps_to):
        model.move_line(*goal, index)
    assert model.values["why"] == "balanced"


@quick
@given(st.floats(-5, 9), st.floats(-3, 3))
def test_following_the_advice_lowers_the_loss(w0, w1):
    before = LeastSquares(w0=w0, w1=w1).values
    lift = {"too_low": 1e-6, "too_high": -1e-6}[before["why"]]
    assert LeastSquares(w0=w0 + lift, w1=w1).values["loss"] < before["loss"]


def test_equal_x_have_many_best_lines():
    model = LeastSquares(spread=0)
    assert (model.values["why"], model.values["pivot"]) == ("singular", 0)
    other = LeastSquares(spread=0, w0=model.points.y.mean() - 2.5, w1=1).values
    assert other["why"] == "singular_balanced"
    assert other["loss"] == pytest.approx(model.values["floor"])


def test_a_copied_column_is_singular_and_shares_its_weight():
    values = LeastSquares(view="table", cells=(1, 1, 2, 3, 3, 1, 2, 2, 0, 5, 5, 4)).values
    assert values["finding"] == "table_singular"
    assert values["best"][0] == pytest.approx(values["best"][1])
    assert not values["sums"].any()


def test_a_column_in_tiny_units_is_not_singular():
    model = LeastSquares(view="table")
    scaled = LeastSquares(view="table", cells=tuple((model.X * [100, 1, 1e-4]).flat)).values
    assert scaled["finding"] == "table_solved"
    assert scaled["best"] * [100, 1, 1e-4] == pytest.approx(model.values["best"])


@pytest.mark.parametrize("change", [{"seed": "4"}, {"spread": "0"}])
def test_a_dragged_point_stays_with_its_data(change):
    model = LeastSquares()
    model.move_point(1, 7, 0)
    model.read(change)
    assert model.moved == ()


@quick
@given(seeds, st.floats(-0.95, 0.95))
def test_the_arrows_are_the_principal_components(seed, tilt):
    model = LeastSquares(view="cloud", seed=seed, tilt=tilt)
    pca, n = PCA().fit(model.cloud), len(model.cloud)
    assert model.values["eigenvalues"] == pytest.approx(pca.explained_variance_ * (n - 1) / n)
    assert np.abs(model.values["axes"] @ pca.components_.T) == pytest.approx(np.eye(2), abs=1e-7)


def test_a_cloud_on_a_line_has_an_eigenvalue_of_zero():
    assert LeastSquares(view="cloud", tilt=1).values["why"] == "flat"


@pytest.mark.parametrize(("n", "p"), [(1, 1), (5, 2), (20, 7)])
def test_the_cost_of_solving_is_a_count_of_the_loops(n, p):
    count = sum(n for i in range(p) for _ in range(i + 1)) + n * p
    for pivot in range(p):
        for _ in range(pivot + 1, p):
            count += 1 + len(range(pivot + 1, p + 1))  # the ratio, then the rest of the row
        count += len(range(pivot + 1, p)) + 1  # substituting back
    assert algebra.cost_of_solving(n, p) == count


@quick
@given(st.integers(1, 10**7), st.integers(2, 10**4))
def test_the_costs_meet_where_they_break_even(n, steps):
    p = algebra.break_even(np.array(float(n)), steps)
    assert algebra.cost_of_solving(n, p) == pytest.approx(algebra.cost_of_descent(n, p, steps))
