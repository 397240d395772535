"""Best lines are checked by linear programs, NumPy's polyfit and the balance of pulls."""

from functools import cache

import numpy as np
import pytest
from scipy import special
from scipy.optimize import linprog

from mathviz.app.lessons.regression_loss.view import LESSON
from mathviz.app.marks.plot import Handle
from mathviz.models.regression_loss import RegressionLoss

from . import typed
from .registry import Claims, shown

NAMES = {"squared": "Squared", "absolute": "Absolute", "huber": "Huber"}


def on_a_grid(rng):
    """Few points on a coarse grid, where ties are common, with the line at or near its best."""
    for _ in range(30):
        n = int(rng.integers(2, 7))
        moved = tuple((i, *(15.0 * rng.integers(0, 5, 2)).tolist()) for i in range(n))
        loss, delta = str(rng.choice(list(NAMES))), float(rng.choice([0.5, 4, 15]))
        model = RegressionLoss(n=n, moved=moved, loss=loss, delta=delta)
        model.fit_line()
        model.w0 += float(rng.choice([0, 0.05]))
        yield model
    model = RegressionLoss(formula="max(0.9e, -0.1e)")
    model.fit_line()
    yield model


claims = Claims(
    links=[
        "moved=7:66:-250",
        "moved=7:300:300&loss=huber&delta=100",
        "w0=-10000000&w1=-100000",
        "delta=50",
        "noise=0&moved=",
        "n=3&moved=0:5:0,1:5:1,2:5:8",
        "n=4&loss=huber&delta=4&moved=0:20:15,1:20:33,2:65:32,3:65:50",
        *map(typed.link, ("max(0.9e, -0.1e)", "e^3", "sqrt(e)", "exp(-e)", "sqrt(-1 - e^2)", "7")),
        typed.link("min(e^2, 0.01) - exp(-(e - 900)^2)", "noise=0&moved=&w0=-890&w1=0.6"),
    ],
    states=on_a_grid,
    random=120,
    no_claim=["formula_none", "typed_alone"],
    solutions={
        "fit": [("move_line", 2, 17, 0), ("move_line", 88, 45, 1)],
        "outlier": [("move_point", 74, 2, 8)],
    },
)


@claims.tried
def a_high_quantile_is_no_best_absolute_line(before, after):
    assert after["lowest"][1] > 1.05 * before["lowest"][1]


def cost(m, loss, e):
    if loss == "typed":
        return typed.by_hand(m, np.where(np.abs(e) < 1e-9, 0, e))
    return {"squared": e**2, "absolute": np.abs(e), "huber": 2 * special.huber(m.threshold, e)}[
        loss
    ]


def misses(m, line):
    return m.points.y - line[0] - line[1] * m.points.x


def mean_loss(m, loss, line):
    return cost(m, loss, misses(m, line)).mean()


@cache
def lowest_absolute(x, y):
    """The dual linear program: maximize yᵀu for |u| ≤ 1 and Xᵀu = 0."""
    return -linprog(-np.array(y), A_eq=[np.ones(len(x)), x], b_eq=[0, 0], bounds=(-1, 1)).fun


def lowest(m, loss):
    x, y = m.points
    if loss == "absolute":
        return lowest_absolute(tuple(x), tuple(y)) / m.n
    if loss == "squared":
        return mean_loss(m, loss, np.linalg.lstsq(np.column_stack([np.ones(m.n), x]), y)[0])
    line = m.best[loss].line  # The loss is convex, so balanced pulls prove a minimum.
    pulls = misses(m, line).clip(-m.threshold, m.threshold)
    assert [pulls.sum(), pulls @ x] == pytest.approx([0, 0], abs=1e-4)
    return mean_loss(m, loss, line)


def gaps(m):
    """Each best line's distance from each point: (3, n)."""
    return np.abs([misses(m, m.best[loss].line) for loss in NAMES])


@claims.phrase("measure_squared", "measure_absolute", "measure_huber", "measure_typed")
def the_measure_is_the_named_loss(m, row):
    loss = m.values["measure"].removeprefix("measure_")
    assert m.values["yours"] == pytest.approx(mean_loss(m, loss, m.line), abs=1e-8)


@claims.phrase("beaten")
def the_best_line_is_visibly_better(m, row):
    assert m.values["floor"] == pytest.approx(lowest(m, m.loss), abs=1e-7)
    assert shown(m.values["floor"]) < shown(m.values["yours"])


@claims.phrase("close")
def the_excess_is_small(m, row):
    yours = mean_loss(m, m.loss, m.line)
    assert 0 < m.values["excess"] < 0.05 * yours
    assert m.values["excess"] == pytest.approx(yours - lowest(m, m.loss), rel=1e-3)


@claims.phrase("best")
def no_line_does_better(m, row):
    assert mean_loss(m, m.loss, m.line) == pytest.approx(lowest(m, m.loss), rel=1e-8, abs=1e-8)


@claims.phrase("chases", "chases_with_huber")
def the_line_nearest_the_far_point_is_named(m, row):
    squared, absolute, huber = gaps(m)
    far = absolute.argmax()
    x, y = (np.delete(column, far) for column in m.points)
    if np.ptp(x):  # The line of the other points leaves this one furthest out.
        assert np.abs(misses(m, np.polyfit(x, y, 1)[::-1])).argmax() == far
    assert squared[far] < absolute[far]
    assert (squared[far] < huber[far] - 1e-7) == (m.comparison == "chases")


@claims.phrase("apart")
def the_widest_gap(m, row):
    heights = [m.points.y - misses(m, m.best[loss].line) for loss in NAMES]
    widest = max(np.abs(a - b).max() for a in heights for b in heights)
    assert m.values["apart"] == pytest.approx(widest, abs=2e-6)


@claims.phrase("absolute_tie", "huber_tie")
def different_lines_are_best(m, row):
    loss = m.comparison.removesuffix("_tie")
    corners = m.best[loss].corners
    assert np.ptp([misses(m, line) for line in corners], axis=0).max() > 1e-5
    assert [mean_loss(m, loss, c) for c in corners] == pytest.approx(
        [lowest(m, loss)] * len(corners)
    )
    if loss == "huber":
        assert len(set(m.points.x[gaps(m)[2] < m.delta - 1e-6])) < 2


@claims.phrase("collinear", "single")
def every_best_line_meets_every_point(m, row):
    assert gaps(m).max() < 1e-6
    assert (m.n == 1) == (m.comparison == "single")


@claims.phrase("upright", "single")
def the_lines_are_level(m, row):
    assert len(set(m.points.x)) == 1
    assert m.values["slopes"].tolist() == [0, 0, 0]


@claims.phrase("measure_undefined")
def some_miss_has_no_cost(m, row):
    assert np.isnan(mean_loss(m, "typed", m.line))


@claims.phrase("typed_beaten", "typed_matched", "typed_bettered", "typed_line")
def the_typed_fit_is_a_local_best(m, row):
    line = m.values["typed_line"]
    found, yours = mean_loss(m, "typed", line), mean_loss(m, "typed", m.line)
    assert m.values["floor"] == pytest.approx(found, abs=1e-9)
    for nudge in np.random.default_rng(0).normal(size=(50, 2)) * (0.01, 0.0002):
        assert not mean_loss(m, "typed", line + nudge) < found - 1e-4
    standing = (
        "matched" if yours == pytest.approx(found) else "bettered" if yours < found else "beaten"
    )
    assert m.values["standing"] == f"typed_{standing}"


@claims.phrase("typed_constant", "typed_unbounded", "typed_nowhere")
def the_cost_has_that_shape(m, row):
    typed.has_its_shape(m, m.values["standing"].removeprefix("typed_"), 1)


@claims.phrase("typed_distant")
def a_far_line_does_as_well(m, row):
    far = min(mean_loss(m, "typed", (height, 0)) for height in (-1e6, 1e6))
    assert all(far <= mean_loss(m, "typed", line) for line in m.lines)


@claims.phrase("formula_typed")
def the_pull_is_the_slope(m, row):
    e = np.array([0.5, 3.0])
    assert m.typed_cost.gradient(e) == pytest.approx(typed.slopes(m, e)[0], nan_ok=True)


@claims.always
def bold_is_the_lowest_possible(m):
    table = LESSON.draw(m).plots[2]
    lines = [m.line, *(m.best[loss].line for loss in NAMES)]
    for line, (_, *cells) in zip(lines, table.rows[:4], strict=True):
        for loss, cell in zip(NAMES, cells[:3], strict=True):
            assert cell.value == pytest.approx(mean_loss(m, loss, line), abs=1e-7)
            assert not cell.strong or cell.value == pytest.approx(lowest(m, loss), abs=1e-7)


@claims.always
def no_miss_or_handle_is_off_its_plot(m):
    data, chart, _ = LESSON.draw(m).plots
    e = misses(m, m.line)
    assert np.abs(e).max() < chart.frame.x[1]
    assert m.formula or cost(m, m.loss, e).max() < chart.frame.y[1]
    for handle in data.of_kind(Handle):
        assert set(zip(handle.x, handle.y, strict=True)) <= set(map(tuple, data.frame.keep))
        assert np.abs(handle.y).max() < 500


@claims.plotted
def expected(m):
    def line(w):
        return [0, 90], [w[0], w[0] + 90 * w[1]]

    def curve(loss):
        return lambda e, y: np.testing.assert_allclose(y, cost(m, loss, e))

    def tie(loss):
        def check(x, y):
            for left, right in y.reshape(-1, 2):
                assert mean_loss(m, loss, (left, (right - left) / x[1])) == pytest.approx(
                    lowest(m, loss)
                )

        return check

    def on_typed(e, y):
        assert y == pytest.approx(cost(m, "typed", e), rel=1e-6, abs=1e-4)

    e = misses(m, m.line)
    return {
        "data": {
            "Data": m.points,
            "Your line": line(m.line),
            "Typed fit": line([*m.values["typed_line"], 0, 0]),
            **{f"{name} fit": line(m.best[loss].line) for loss, name in NAMES.items()},
            **{f"{name} fit: limits of the tie": tie(loss) for loss, name in NAMES.items()},
        },
        "cost": {
            "Your misses": on_typed if m.formula else (e, cost(m, m.loss, e)),
            "Typed loss": on_typed,
            **{f"{name} loss": curve(loss) for loss, name in NAMES.items()},
        },
    }
