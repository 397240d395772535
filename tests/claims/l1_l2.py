"""Each constrained fit is checked against a search around the budget's edge."""

import numpy as np
import pytest

from mathviz.core.regularization.constrained import constrained_fit
from mathviz.models.l1_l2 import L1L2

from .registry import Claims

ANGLES = np.linspace(0, 2 * np.pi, 4001)
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]).round(15)
EDGES = {"ridge": CIRCLE, "lasso": CIRCLE / np.abs(CIRCLE).sum(axis=1, keepdims=True)}


def on_a_grid(rng):
    """Round numbers, which put the best fit on the budget's edge or on a wedge's."""
    for _ in range(60):
        w1, w2 = (rng.integers(-4, 5, 2) / 2).tolist()
        yield L1L2(w1=w1, w2=w2, correlation=float(rng.choice([0, 0.5, -0.5])))


claims = Claims(
    links=[
        "w1=0&w2=-2&correlation=0",
        "w1=2&w2=0&correlation=0",
        "budget=0&overlay=shade",
        "budget=2.6",
        "correlation=-0.99&overlay=shade&shapes=three",
    ],
    states=on_a_grid,
    solutions={"other": [("move_best", 0.3, 2)], "tight": [("budget", 0.4)]},
)


def loss(m, w):
    a, b = np.moveaxis(w - m.best, -1, 0)
    return a * a + 2 * m.correlation * a * b + b * b


def overspent(m, shape, w):
    rho = {"lasso": 1, "net": m.rho, "ridge": 0}[shape]
    return rho * (np.abs(w).sum(axis=-1) - m.t) + (1 - rho) * (np.square(w).sum(axis=-1) - m.t**2)


def outcome_of(shape):
    def check(m, row):
        w, outcome = m.values[shape], m.values[f"{shape}_outcome"].removeprefix(f"{shape}_")
        assert (overspent(m, shape, m.best) <= 1e-9) == (outcome == "free")
        if outcome == "free":
            assert (*w, m.values[f"{shape}_lam"]) == (m.w1, m.w2, 0)
            return
        assert overspent(m, shape, w) == pytest.approx(0, abs=1e-8)
        assert loss(m, w) <= loss(m, m.t * EDGES[shape]).min() + 1e-8
        zeros = {"zero1": [1, 0], "zero2": [0, 1], "both": [0, 0], "no_budget": [1, 1]}
        assert (np.abs(w) < 1e-12).tolist() == (w == 0).tolist() == zeros[outcome]

    return check


for _shape in EDGES:
    _outcomes = ("zero1", "zero2", "both", "free", "no_budget")
    claims.phrase(*(f"{_shape}_{outcome}" for outcome in _outcomes))(outcome_of(_shape))


@claims.phrase("ridge_zero1", "ridge_zero2")
def lasso_has_that_zero_too_and_a_nudge_ends_ridges(m, row):
    assert m.values["lasso"].tolist() == m.values["ridge"].tolist()
    for nudge in (1e-6, -1e-6):
        best = m.best + nudge * (m.values["ridge"] == 0)
        assert constrained_fit(best, m.correlation, m.t, 0)[0].all()


@claims.phrase("ridge_no_budget")
def no_finite_penalty_gives_0(m, row):
    R = np.array([[1, m.correlation], [m.correlation, 1]])
    assert np.linalg.solve(R + 1e12 * np.eye(2), R @ m.best).any()
    assert (m.values["ridge_lam"], m.values["lasso_outcome"]) == ("infinite", "lasso_no_budget")


@claims.always
def the_matching_penalty_has_the_same_minimum(m):
    for shape in m.mixes:
        w, lam = m.values[shape], m.values[f"{shape}_lam"]
        assert m.values[f"{shape}_loss"] == pytest.approx(loss(m, w), abs=1e-9)
        if lam != "infinite":
            around = np.vstack([w, w + 1e-3 * CIRCLE[::50]])
            penalized = loss(m, around) + lam * overspent(m, shape, around)
            assert penalized.argmin() == 0


def gives_zero(m, shape, best):
    w, lam = constrained_fit(best, m.correlation, m.t, m.mixes[shape])
    return lam > 0 and not w.all()


@claims.always
def the_tally_counts_zeros_among_constrained_fits(m):
    for shape in m.mixes:
        assert m.values[f"{shape}_tried"] == np.sum(overspent(m, shape, m.trials) > 1e-9)
    assert m.values["lasso_zeros"] == sum(gives_zero(m, "lasso", best) for best in m.trials)


def expected_for(m, shape):
    def shaded(x, y):
        for corners in np.column_stack([x, y]).reshape(-1, 4, 2):
            inner = np.array([0.4, 0.25, 0.2, 0.15]) @ corners
            assert gives_zero(m, shape, inner)

    def has_loss(x, y, level=m.values[f"{shape}_loss"]):
        assert loss(m, np.column_stack([x, y])) == pytest.approx(level, rel=1e-6, abs=1e-9)

    def spends_it_all(x, y):
        assert overspent(m, shape, np.column_stack([x, y])) == pytest.approx(0, abs=1e-9)

    zeros = np.array([gives_zero(m, shape, best) for best in m.trials])
    return {
        "Contours": has_loss,
        "Touching contour": has_loss,
        "Budget": spends_it_all,
        "Best fits that give a zero": shaded,
        "Tried: a zero": m.trials[zeros].T,
        "Tried: no zero": m.trials[~zeros].T,
        "Best fit within the budget": m.values[shape],
        "Best fit": m.best,
    }


@claims.plotted
def expected(m):
    return {shape: expected_for(m, shape) for shape in m.mixes}


@claims.tried
def a_larger_budget_leaves_the_corner(before, after):
    assert (before["lasso"][1], after["lasso"].all()) == (0, True)
