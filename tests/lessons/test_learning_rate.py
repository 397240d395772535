"""The race of rates, the steps that each rate needs, and the stopping rules."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathviz.core.descent.gradient_descent import descend, plain
from mathviz.core.descent.stopping import small_change, small_gradient
from mathviz.core.losses import mse, mse_gradient
from mathviz.models.learning_rate import LearningRate
from mathviz.models.loss_bowl import LossBowl
from mathviz.models.shared.base import Refused


def shown(query):
    model, notices = LearningRate.from_query(query)
    assert notices == []
    return model.readings()


def test_the_default_data_is_the_loss_bowls():
    assert LearningRate().fit[0][:, 1] == pytest.approx(LossBowl().points.x)
    assert LearningRate().fit[1] == pytest.approx(LossBowl().points.y)


def test_the_customers_thresholds():
    page = shown("data=customers&rate=0.00023378405272502878")
    expected = {
        "steepest": 4277.451726684609,
        "flattest": 12.453241903820164,
        "condition": 343.480979468684,
        "limit": 0.00046756810545005756,
        "balanced_rate": 0.00046621079362932594,
        "steep_factor": 0,  # Any faster, and the weights zigzag.
    }
    assert {name: page[name] for name in expected} == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("rate", "loss", "diverges"),
    [
        (2e-5, 0.35473633855012626, False),
        (5e-5, 0.23373003493917555, False),
        (1e-4, 0.12945865583188151, False),
        (4e-4, 0.04046528235410688, False),
        (4.6e-4, 0.03960041083562706, False),
        (4.7e-4, 643.748123107144, True),
        (5e-4, 5.4143073363476875e54, True),
    ],
)
def test_the_customers_after_500_steps(rate, loss, diverges):
    page = shown(f"data=customers&rate={rate}&step=500")
    assert page["loss"] == pytest.approx(loss, rel=1e-7)
    assert (page["pace"] == "diverged") == diverges


def test_the_customers_stop_short():
    page = shown("data=customers&rate=5e-5&change=1e-7&step=1000")
    assert page["loss"] == pytest.approx(0.12951249727986808, rel=1e-9)
    assert page["stop_change"] == 6412
    assert page["left_change"] == pytest.approx(1.5058, rel=1e-3)


@given(st.integers(0, 99), st.floats(0.02, 0.36), st.floats(-5, 5), st.floats(1e-4, 1))
def test_the_foreseen_stops_are_the_loops(seed, rate, w0, tolerance):
    model = LearningRate(seed=seed, rate=rate, w0=w0, change=tolerance, norm=tolerance)
    X, y, start = model.fit
    gradient, best = partial(mse_gradient, X, y), np.linalg.lstsq(X, y)[0]
    stops = {
        "change": small_change(partial(mse, X, y), tolerance),
        "norm": small_gradient(gradient, tolerance),
    }
    for rule, stop in stops.items():
        path = descend(gradient, start, plain(rate), 10_000, stop)
        left = 100 * np.linalg.norm(path[-1] - best) / np.linalg.norm(start - best)
        assert model.stops[rule] == len(path) - 1
        assert model.values[f"left_{rule}"] == pytest.approx(left, abs=1e-6)


@pytest.mark.parametrize(
    "settings",
    [{}, {"scaling": "standardized"}, {"data": "customers"}, {"spread": 0}, {"offset": 50}],
)
def test_the_curve_counts_the_steps_and_the_best_rate_is_at_its_lowest(settings):
    model = LearningRate(**settings)
    rates, steps = model.sweep
    counted = [model.bowl.steps_to_converge(model.fit[2], rate) for rate in rates]
    assert np.abs(steps + 0.5 - counted).max() <= 0.5 + 1e-6  # Rounded up, they are the same.
    assert model.entries["best"].needed == min(counted)


def test_each_runner_converges_when_its_label_says():
    model = LearningRate(step=500)
    for name in ("small", "best", "yours"):
        excess = model.excess[name]
        assert np.argmax(excess <= 1e-4 * excess[0]) == model.entries[name].needed
    assert model.excess["large"][-1] > 1e3 * model.excess["large"][0]


def test_scaling_cures_the_line_but_not_the_customers():
    assert shown("scaling=standardized")["outcome_best"] == "1 step"
    page = shown("data=customers&scaling=standardized")
    correlations = np.corrcoef(LearningRate(data="customers").fit[0].T)
    assert page["condition"] == pytest.approx(np.linalg.cond(correlations))
    assert page["remark"] == "correlated"


@pytest.mark.parametrize(
    ("query", "pace", "remark"),
    [
        ("rate=0.03", "too_small", "nothing"),
        ("view=stop&rate=0.03&step=1000", "stops", "fooled"),
        ("view=stop&rate=0.3", "stops", "nothing"),
        ("view=stop&rate=0.3&change=100", "stops", "stops_short"),
        ("view=stop&rate=1e-5&change=1e-12", "never_stops", "nothing"),
        ("view=stop&rate=1", "diverged", "widening"),
        ("rate=0.37", "too_large", "nothing"),
        ("rate=0.3&step=100", "converged", "nothing"),
        ("rate=1000&step=1000", "diverged", "widening"),
        ("rate=1&scaling=standardized", "bouncing", "nothing"),
        ("rate=0", "frozen", "nothing"),
        ("noise=0&n=3&w0=1&w1=1.2", "at_minimum", "nothing"),
        ("spread=0&step=0&rate=0.01", "too_small", "trough"),
    ],
)
def test_each_state_is_named(query, pace, remark):
    page = shown(query)
    assert (page["pace"], page["remark"]) == (pace, remark)


def test_the_rate_keeps_its_share_of_the_limit_when_the_customers_are_chosen():
    model = LearningRate()
    share = model.rate / model.bowl.limit
    for change in ("data=customers", "scaling=standardized", "scaling=given", "data=line"):
        assert model.read(dict([change.split("=")])) == []
        assert model.rate / model.bowl.limit == pytest.approx(share, rel=0.02)
    model.read({"rate": "5"})
    model.read({"data": "customers"})
    assert model.entries["yours"].needed


def test_links_and_the_lines_scaling_leave_the_rate_alone():
    assert shown("data=customers")["rate"] == 0.15
    model = LearningRate()
    model.read({"scaling": "standardized"})
    assert model.rate == 0.15


def test_play_runs_on_to_the_last_stop():
    model = LearningRate(view="stop")
    assert model.final_step == model.stops["norm"] > model.entries["yours"].needed


def test_a_cap_must_be_a_whole_number():
    model = LearningRate()
    model.set_rule(7.0, 0)
    assert model.stops["cap"] == 7
    with pytest.raises(Refused):
        model.set_rule(7.5, 0)
