"""The slope lesson: derivatives, the secant, and every way in which a run can end."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar

from mathviz.core.descent.curves import CURVES
from mathviz.models.slope import Slope


def opened(query):
    model, notices = Slope.from_query(query)
    assert notices == []
    return model


@pytest.mark.parametrize(("w", "loss", "slope"), [(0, 9, -6), (1, 4, -4), (3, 0, 0), (5, 4, 4)])
def test_the_parabola_worked_example(w, loss, slope):
    shown = Slope(start=w, step=0).readings()
    assert (shown["loss"], shown["slope"]) == (loss, slope)


@pytest.mark.parametrize("curve", CURVES.values(), ids=CURVES)
def test_slopes_minima_and_curvatures_match_the_values(curve):
    value, gradient = curve.loss
    w, h = np.linspace(-3, 9, 49), 1e-4
    assert gradient(w) == pytest.approx((value(w + h) - value(w - h)) / (2 * h), abs=1e-6)
    for at, curvature in zip(curve.minima, curve.curvatures, strict=True):
        assert minimize_scalar(value, bounds=(at - 1, at + 1.5)).x == pytest.approx(at, abs=1e-4)
        second = (value(at + h) - 2 * value(at) + value(at - h)) / h**2
        assert second == pytest.approx(curvature, rel=1e-5)
    assert all(value(top - h) < value(top) > value(top + h) for top in curve.hilltops)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.floats(-5, 9), st.floats(0, 1.2), st.floats(0.001, 4))
def test_the_parabola_follows_its_closed_form(start, rate, gap):
    frames = Slope(start=start, rate=rate, gap=gap).frames
    assert frames["w"] == pytest.approx(
        3 + (start - 3) * (1 - 2 * rate) ** frames["step"], abs=1e-8
    )
    assert frames["secant"][0] == pytest.approx(2 * (start - 3) + gap, abs=1e-8)


@pytest.mark.parametrize(
    ("query", "ending", "step"),
    [
        ("start=0&rate=0.5", "landed", 1),
        ("start=-0.37&rate=0.5", "landed", 1),
        ("start=0&rate=0.1", "converged", 21),  # 0.8⁴² < 10⁻⁴ < 0.8⁴⁰
        ("start=0&rate=1", "bouncing", 10),
        ("start=0&rate=1.001", "diverged", 100),
        ("start=0&rate=10", "diverged", 1),
        ("start=0&rate=0.001", "crawling", 100),
        ("start=0&rate=0.999", "swinging", 100),
        ("start=0&rate=0", "frozen", 0),
        ("start=3&rate=5", "at_minimum", 0),
        ("curve=valleys&start=3", "hilltop", 0),
        ("curve=valleys&start=0&rate=0.5", "hilltop", 1),
        ("curve=valleys&start=5&rate=0.45", "unstable", 100),
        ("curve=valleys&start=20&rate=10", "diverged", 1),
    ],
)
def test_each_ending_is_named(query, ending, step):
    model = opened(query)
    assert (model.final_step, model.readings(step)["remark"]) == (step, ending)


@pytest.mark.parametrize(("start", "ending", "w"), [(2.9, "trapped", 1), (3.1, "converged", 6)])
def test_the_hilltop_divides_the_valleys(start, ending, w):
    shown = Slope(curve="valleys", start=start, step=100).readings()
    assert (shown["remark"], shown["w"], shown["slope"]) == (ending, w, 0)


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ("curve=parabola&start=0&rate=0.1&gap=1&step=2", {"w": 1.08, "secant": -2.84}),
        ("curve=parabola&start=0&rate=1&gap=2&step=7", {"w": 6, "loss": 9, "next_w": 0}),
        ("curve=valleys&start=0&rate=0.1&gap=1&step=0", {"loss": 6, "slope": -6, "next_w": 0.6}),
    ],
)
def test_links_show_their_numbers(query, numbers):
    shown = opened(query).readings()
    assert {name: shown[name] for name in numbers} == pytest.approx(numbers)


def test_a_tiny_gap_gets_the_digits_that_its_quotient_needs():
    shown = opened("start=0&gap=0.001&step=0").readings()
    assert (shown["loss_ahead_in_full"], shown["loss_in_full"]) == ("8.994001", "9")
