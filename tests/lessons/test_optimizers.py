"""The races of batch sizes and of update rules."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime, rosen
from sklearn.linear_model import SGDRegressor
from sklearn.metrics import mean_squared_error

from mathviz.core.descent.surfaces import SURFACES
from mathviz.models.optimizers import Optimizers

each_surface = pytest.mark.parametrize("surface", SURFACES.values(), ids=SURFACES)


def shown(query):
    model, notices = Optimizers.from_query(query)
    assert notices == []
    return model.readings()


@each_surface
@given(a=st.floats(-3, 3), b=st.floats(-3, 3))
def test_a_surfaces_gradient_is_its_slope(surface, a, b):
    w = np.array([a, b])
    assert surface.gradient(w) == pytest.approx(approx_fprime(w, surface.loss), rel=1e-4, abs=1e-3)
    assert surface.loss(w) >= 0


@each_surface
def test_the_named_places_are_what_they_are_called(surface):
    for place in (*surface.minima, *surface.saddles, *surface.local_minima):
        w = np.array(place, dtype=float)
        assert not any(surface.gradient(w))
        gentlest = np.linalg.eigvalsh(approx_fprime(w, surface.gradient))[0]
        assert (gentlest < 0) == (place in surface.saddles)
        assert (surface.loss(w) == 0) == (place in surface.minima)


@each_surface
def test_contours_are_level(surface):
    rings, levels = surface.contours(np.array([0.5, 1.5]), -9, 9)
    assert set(levels) == {0.5, 1.5}
    assert np.abs(surface.loss(rings) - levels[:, None]).max() < 0.02


def test_the_surfaces_are_the_known_ones():
    w, x = np.array([-1.2, 0.7]), np.array([0, 3, 3, 3, 3, 6])
    assert SURFACES["rosenbrock"].loss(w) == pytest.approx(rosen(w))
    assert SURFACES["valley"].loss(w) == pytest.approx(
        mean_squared_error(1 + 1.2 * x, w[0] + w[1] * x)
    )


def test_single_row_descent_is_scikit_learns():
    model = Optimizers()
    rows = np.concatenate(model.batches["single"])
    # Its squared error is halved, so its rate is doubled.
    sgd = SGDRegressor(
        penalty=None,
        learning_rate="constant",
        eta0=2 * model.rate,
        shuffle=False,
        max_iter=1,
        tol=None,
    )
    x, y = model.points
    sgd.fit(x[rows, None], y[rows], coef_init=[model.w1], intercept_init=[model.w0])
    assert model.runs["single"].path[-1] == pytest.approx([*sgd.intercept_, *sgd.coef_])


def test_the_loss_takes_a_grid_of_weights():
    grid, model = np.random.default_rng(0).normal(size=(3, 4, 2)), Optimizers()
    x, y = model.points
    assert model.loss(grid)[2, 1] == pytest.approx(mean_squared_error(y, grid[2, 1] @ [x**0, x]))
    assert Optimizers(view="rules", surface="rosenbrock").loss(grid)[2, 1] == pytest.approx(
        rosen(grid[2, 1])
    )


def test_rows_are_counted_with_a_short_last_batch():
    page = shown("n=10&batch=4&step=4")
    assert [page[f"rows_{name}"] for name in ("full", "mini", "single")] == [40, 14, 4]


def test_a_batch_larger_than_the_data_is_the_full_batch():
    model = Optimizers(batch=500)
    assert model.runs["mini"].path == pytest.approx(model.runs["full"].path)
    assert model.readings()["remark"] == "oversize"


def test_a_runner_that_diverges_leaves_and_the_others_go_on():
    page = shown("view=rules&pace=5&step=150")
    assert page["plain_limit"] == 3.91 < 2 / (13 + 157**0.5) / 0.02 < 3.92
    assert (page["gone"], page["remark"]) == ("Plain", "some_diverged")
    assert (page["state_plain"], page["state_momentum"]) == ("diverged", "converged")


def test_only_momentum_rolls_through_the_shallow_well():
    page = shown("view=rules&surface=wells&step=150")
    assert (page["caught"], page["leader"]) == ("Plain, RMSProp and Adam", "Momentum")
    assert page["loss_plain"] == pytest.approx(1.96875 - 2 / 3)


@pytest.mark.parametrize(
    ("query", "remark"),
    [
        ("step=0", "ready"),
        ("step=5", "rough"),
        ("rate=0.15&step=80", "jitter"),
        ("noise=0", "no_noise"),
        ("batch=24", "whole"),
        ("n=1", "one_row"),
        ("spread=0", "trough"),
        ("rate=0", "frozen"),
        ("rate=1000&step=80", "some_diverged"),
        ("view=rules&surface=saddle&starts=2:0:0", "on_saddle"),
        ("view=rules&surface=saddle&starts=2:0:1", "on_ridge"),
        ("view=rules&surface=rosenbrock&starts=1:1:1", "on_minimum"),
    ],
)
def test_each_state_is_named(query, remark):
    assert shown(query)["remark"] == remark


def test_each_surface_keeps_its_own_start():
    model = Optimizers(view="rules", surface="saddle")
    model.move_start(0, 0)
    assert not any(run.path.any() for run in model.runs.values())
    model.surface = "wells"
    assert model.origin.any()


def test_the_noise_is_that_of_all_possible_batches():
    model = Optimizers(n=7)
    X, y = np.column_stack([np.ones(7), model.points.x]), model.points.y
    w = model.runs["mini"].path[3]
    rows = -2 * (y - X @ w)[:, None] * X
    for size, noise in enumerate(model.noise_by_size[3], 1):
        errors = [np.mean(batch, axis=0) - rows.mean(axis=0) for batch in combinations(rows, size)]
        assert noise == pytest.approx(np.sqrt(np.mean(np.sum(np.square(errors), axis=1))))
