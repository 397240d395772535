"""The regression losses, their best lines, and the squares that show them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special
from scipy.optimize import linprog
from sklearn.linear_model import LinearRegression, QuantileRegressor

from mathviz.app.engine.scene import scene_of
from mathviz.app.engine.text import SLOT
from mathviz.app.engine.wire import Packer
from mathviz.app.lessons.regression_loss import plots as misses
from mathviz.app.lessons.regression_loss.view import LESSON
from mathviz.core.losses import huber, residual_losses, robust
from mathviz.models.regression_loss import RegressionLoss
from tests.claims.test_guidance import printed
from tests.lessons.test_tables import TABLES, on_table
from tests.test_contract import as_python

# A coarse grid makes ties, repeated x and collinear points common.
GRID = st.lists(st.tuples(st.integers(0, 6), st.integers(-9, 9)), min_size=1, max_size=12)


def preset(name, **changes):
    return RegressionLoss(**{**LESSON.presets[name], **changes})


def test_the_worked_example():
    model = preset("Four by hand")
    assert (model.residuals[0] ** 2).tolist() == [9, 36, 16, 49]
    assert model.values["yours"] == 27.5


@pytest.mark.parametrize("loss", residual_losses(2).values())
def test_slopes_match_finite_differences(loss):
    e, h = np.linspace(-5, 5, 40), 1e-6
    assert loss.gradient(e) == pytest.approx((loss.value(e + h) - loss.value(e - h)) / (2 * h))


def test_huber_is_twice_scipys_and_is_the_area_drawn():
    e = np.array([-9, -2, 0.5, 3, 7])
    assert huber(e, 3) == pytest.approx(2 * special.huber(3, e))
    for cap, areas in [(3, huber(e, 3)), (np.inf, e**2)]:
        x, y = np.moveaxis(misses.squares(np.ones((5, 2)), e, cap, 1), -1, 0)
        shoelace = (x * np.roll(y, 1, axis=1) - y * np.roll(x, 1, axis=1)).sum(axis=1) / 2
        assert np.abs(shoelace) == pytest.approx(areas)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(GRID)
def test_squared_and_absolute_match_scikit_learn(points):
    x, y = np.array(points, dtype=float).T
    theirs = LinearRegression().fit(x[:, None], y)
    assert robust.least_squares(x, y).line == pytest.approx([theirs.intercept_, *theirs.coef_])
    lowest = np.abs(y - QuantileRegressor(alpha=0).fit(x[:, None], y).predict(x[:, None])).sum()
    best = robust.least_absolute_deviations(x, y)
    for line in (best.line, *best.corners):
        assert np.abs(robust.residuals(line, x, y)).sum() == pytest.approx(lowest, abs=1e-8)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(GRID, st.sampled_from([0.1, 1, 2.5, 100]))
def test_the_pulls_balance_on_every_best_huber_line(points, delta):
    x, y = np.array(points, dtype=float).T
    best = robust.huber_regression(x, y, delta)
    for line in (best.line, *best.corners):
        pulls = np.clip(y - line[0] - line[1] * x, -delta, delta)
        assert [pulls.sum(), pulls @ x] == pytest.approx([0, 0], abs=1e-6)


def test_a_tie_is_named_and_has_its_corners():
    model = preset("A tie")
    assert (model.comparison, model.values["standing"]) == ("absolute_tie", "best")
    heights = model.best["absolute"].corners @ [[1, 1], [20, 65]]
    assert sorted(heights.round(6).tolist()) == [[15, 32], [15, 50], [33, 32], [33, 50]]
    assert not model.best["huber"].is_tie
    narrow = preset("A tie", loss="huber", delta=4)
    heights = narrow.best["huber"].corners @ [[1, 1], [20, 65]]
    assert sorted(heights.round(6).tolist()) == [[19, 36], [19, 46], [29, 36], [29, 46]]
    assert narrow.comparison == "huber_tie"


@pytest.mark.parametrize("loss", ["squared", "absolute", "huber"])
def test_the_line_can_be_moved_to_the_best(loss):
    model = RegressionLoss(loss=loss)
    assert model.values["standing"] == "beaten"
    model.fit_line()
    assert model.values["standing"] == "best"


def test_one_end_of_the_line_pivots_on_the_other():
    model = RegressionLoss(w0=10, w1=0)
    model.move_line(0, 53, 1)
    assert (model.w0, model.w1) == (9, 0.5)


def test_a_line_far_off_the_plot_is_brought_back_by_its_handles():
    model = RegressionLoss(w0=1e7, w1=1e5)
    assert model.grips.tolist() == [[2, 70], [88, 70]]
    model.move_line(0, 27, 0)
    assert (model.w0, model.w1) == (26, 0.5)


@pytest.mark.parametrize(
    ("query", "comparison", "lowest"),
    [
        ("n=1&moved=", "single", [0, 0, 0]),
        ("n=9&noise=0&moved=", "collinear", [0, 0, 0]),
        ("n=3&delta=1&moved=0:5:0,1:5:1,2:5:8", "upright", [38 / 3, 8 / 3, 14 / 3]),
        ("n=3&delta=50&moved=0:0:0,1:10:9,2:20:0", "apart", [18, 3, 18]),
    ],
)
def test_links_show_their_numbers(query, comparison, lowest):
    model, notices = RegressionLoss.from_query(query)
    assert (notices, model.comparison) == ([], comparison)
    assert model.values["lowest"] == pytest.approx(lowest)


def test_the_page_opens_on_an_outlier():
    assert RegressionLoss().comparison == "chases"
    assert preset("No outlier").comparison == "apart"


def test_drags_stay_out_of_other_samples_but_the_opening_outlier_does_not():
    assert RegressionLoss.from_query("n=12&seed=1")[0].moved == ((7, 66, 6),)
    model = preset("Four by hand")
    model.read({"n": "9"})
    assert model.moved == ()


def test_the_predict_questions_describe_their_states():
    (near, far), (_, wide) = (p.models(RegressionLoss) for p in LESSON.predictions)
    assert far.residuals[1:, 7].max() < near.residuals[1:, 7].max() < -2 * near.delta
    assert np.abs(wide.residuals).max() < wide.delta == 50


@pytest.mark.parametrize("seed", range(12))
def test_many_rows_get_a_best_line_too(seed):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, [2, 9, 10**6][seed % 3], 300 + seed) * 1.0
    y = np.round(x / x.max() * 5 + rng.standard_cauchy(len(x)), seed % 2 * 4)
    dual = linprog(-y, A_eq=[np.ones(len(x)), x], b_eq=[0, 0], bounds=(-1, 1))
    line = robust.least_absolute_deviations(x, y).line
    assert np.abs(robust.residuals(line, x, y)).sum() == pytest.approx(-dual.fun, rel=1e-9)
    pulls = robust.residuals(robust.huber_regression(x, y, 0.3).line, x, y).clip(-0.3, 0.3)
    assert [pulls.sum(), pulls @ x / x.max()] == pytest.approx([0, 0], abs=1e-6)


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_shown_and_its_script_prints_its_numbers(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = on_table(RegressionLoss, name)
    Packer().pack(scene_of(LESSON, model))
    (tmp_path / "mathviz-data.csv").write_bytes(model.dataset.to_csv())
    readings = model.readings()
    script = SLOT.sub(lambda slot: as_python(readings[slot[2]]), LESSON.text.table_script)
    for key, numbers in printed(script).items():
        assert numbers == pytest.approx(readings[key], rel=1e-3, abs=1e-7), key
    for model.loss in ("squared", "absolute", "huber"):
        model.fit_line()
        assert model.values["standing"] == "best"
