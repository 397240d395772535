"""The gradient as a sum of the rows' pulls."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

from mathviz.core.descent.gradient_terms import tip_to_tail
from mathviz.models.gradient import Gradient
from mathviz.models.shared.base import Refused


def shown(query):
    model, notices = Gradient.from_query(query)
    assert notices == []
    return model.readings()


def test_the_customers_at_zero():
    page = shown("data=customers&rate=0.0004&pick=4&step=0")
    assert page["gradient"] == pytest.approx([-8.5, -10.15, -4], rel=1e-9)
    assert page["check"] == pytest.approx([-8.5, -10.15, -4])
    assert page["products"][9:] == pytest.approx([11, 8.3, 5])
    assert page["angle"] == pytest.approx(73.71371039792356, abs=1e-3)


@given(st.integers(0, 999), st.integers(0, 8), st.floats(-3, 3))
def test_the_column_sums_give_the_slopes_of_the_loss(seed, step, w2):
    model = Gradient(seed=seed, step=step, w2=w2)
    (X, y), page = model.table, model.readings()
    slopes = approx_fprime(model.path[step], lambda w: mean_squared_error(y, X @ w), 1e-7)
    assert page["gradient"] == pytest.approx(slopes, abs=1e-4)
    assert page["check"] == pytest.approx(slopes, abs=1e-4)
    assert model.path[step + 1] == pytest.approx(model.path[step] - 0.1 * slopes, abs=1e-4)


@pytest.mark.parametrize("data", ["ten", "customers"])
def test_the_pulls_cancel_at_the_least_squares_fit(data):
    model = Gradient(data=data)
    model.solve()
    page = model.readings()
    assert model.path[0] == pytest.approx(
        LinearRegression(fit_intercept=False).fit(*model.table).coef_
    )
    assert set(page["gradient"] + page["check"]) == {0}
    assert (page["balance"], page["aim"]) == ("balanced", "aims_nowhere")
    assert page["gap"] > 0.01


def test_the_chain_is_unbroken_and_ends_at_the_total():
    arrows = Gradient().pulls[..., 1:3]
    tails = tip_to_tail(arrows)
    for step in (0, 30):
        starts = np.vstack([tails[step], arrows[step].sum(axis=0)])
        ends = np.vstack([tails[step] + arrows[step], [0, 0]])
        assert np.sort(starts, axis=0) == pytest.approx(np.sort(ends, axis=0))


@pytest.mark.parametrize(
    ("query", "side", "balance"),
    [
        ("step=0&pick=1", "too_low", "pulling"),
        ("step=0&pick=3", "too_high", "pulling"),
        ("step=30&rate=0.2", "too_low", "converged"),
        ("step=30&rate=0.01", "too_low", "unfinished"),
        ("step=0&rate=10", "too_low", "diverges"),
        ("step=3&rate=0", "too_low", "frozen"),
        ("step=0&data=customers&rate=0.0004", "exact", "pulling"),
        ("data=customers&moved=1:2:0,3:4:0", "exact", "perfect"),
    ],
)
def test_each_state_is_named(query, side, balance):
    page = shown(query)
    assert (page["side"], page["balance"]) == (side, balance)


def test_dragging_a_target_selects_its_row():
    model = Gradient(step=0)
    model.move_target(99, 7.5, 5)
    assert (model.readings()["chosen"], model.readings()["error"]) == (6, 7.5)


@pytest.mark.parametrize("change", [{"data": "customers"}, {"seed": "5"}])
def test_other_data_forget_the_drags_and_do_not_diverge(change):
    model = Gradient()
    model.move_target(0, 7.5, 1)
    model.read(change)
    assert 7.5 not in model.table[1]
    assert model.frames["loss"][-1] < model.frames["loss"][0]


def test_a_link_keeps_its_drags_and_its_rate():
    page = shown("data=customers&moved=1:2:7.5")
    assert (page["y"][1], page["rate"]) == (7.5, 0.1)


def test_a_run_that_blew_up_cannot_be_continued():
    with pytest.raises(Refused):
        Gradient(rate=10, step=30).continue_from_here()
