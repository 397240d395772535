import sys

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.preprocessing import StandardScaler

from mathviz.app.lessons.workbench.view import LESSON
from mathviz.data.dataset import Dataset
from mathviz.data.tables.table import read_table
from mathviz.models.paths import Paths
from mathviz.models.workbench import Workbench

THREE = "view=descent&scaling=standardized&data=three&n=200&seed=42&step=500&"


def shown(query):
    model, notices = Workbench.from_query(query)
    assert notices == []
    return model.readings()


def test_the_exact_solution_of_the_worked_example():
    page = shown(THREE + "penalty=none&rate=0.1&tolerance=0")
    weights = [-1.7378580900211595, -0.3473661429079193, -0.4495435124167568, 0.11717438856547086]
    for method in ("exact", "library", "descent"):
        assert page[method] == pytest.approx(weights, rel=1e-12)
    assert page["error"] == pytest.approx(0.009717701800092673)
    assert (page["digits"], page["library_digits"], page["reason"]) == (12, 12, "converged")


def test_the_worked_descent_stops_in_round_406():
    page = shown(THREE + "penalty=none&rate=0.01&tolerance=1e-8")
    weights = [-1.7373914015023164, -0.34740000232642665, -0.44946063801671, 0.11719856618029895]
    assert page["step"] == 407  # Rounds count from 0, and each takes a step.
    assert page["descent"] == pytest.approx(weights, rel=1e-9)
    assert (page["loss"], page["digits"]) == (pytest.approx(0.009717936134104748), 3)


def test_the_worked_ridge_matches_alpha_100_and_not_alpha_1():
    page = shown(THREE + "penalty=ridge&lam=0.5&rate=0.1&tolerance=0")
    weights = [-0.24851371305845238, -0.31331607767204744, 0.08600340480298212]
    assert (page["descent"][1:], page["alpha"]) == (pytest.approx(weights), 100)
    page = shown(THREE + "penalty=ridge&lam=0.005")
    weights = [-0.3460005529782549, -0.4475866167412881, 0.11675968218925833]
    assert (page["library"][1:], page["alpha"]) == (pytest.approx(weights), 1)


def test_lasso_descends_to_an_exact_zero():
    page = shown(THREE + "penalty=lasso&lam=0.3&rate=0.2&tolerance=0")
    assert page["descent"][3] == page["exact"][3] == page["library"][3] == 0
    assert min(page["digits"], page["library_digits"]) >= 8


@pytest.mark.parametrize("penalty", ["none", "ridge", "lasso"])
def test_scaling_changes_the_way_but_not_the_fit(penalty):
    given, scaled = (Workbench(penalty=penalty, scaling=s) for s in ("given", "standardized"))
    X = given.sweep.table.X
    (a, *v), (b, *w) = given.objective.exact, scaled.objective.exact
    assert a + X @ v == pytest.approx(b + StandardScaler().fit_transform(X) @ w)
    assert given.objective(given.objective.exact) == pytest.approx(scaled.run.floor)


@pytest.mark.parametrize("scaling", ["given", "standardized"])
@pytest.mark.parametrize("penalty", ["none", "ridge"])
def test_the_limit_is_where_descent_starts_to_diverge(scaling, penalty):
    model = Workbench(scaling=scaling, penalty=penalty, lam=2, tolerance=0)
    limit = model.objective.limit
    model.rate = 0.99 * limit
    assert np.all(np.diff(model.run.loss) <= 1e-12)
    model.rate = 1.02 * limit
    assert model.run.loss[-1] > model.run.loss[0]
    assert model.verdict.startswith("too_fast")


@pytest.mark.parametrize(
    ("settings", "verdict", "lesson"),
    [
        ({"rate": 1}, "too_fast", "learning-rate"),
        ({"scaling": "given"}, "too_fast_unscaled", "valley"),
        (LESSON.presets["Unscaled"], "unscaled", "valley"),
        (LESSON.presets["Near-copies"], "near_copies", "collinearity"),
        (LESSON.presets["Stopped early"], "stopped_early", "learning-rate"),
        ({"rate": 0.83}, "near_limit", "learning-rate"),
        ({"rate": 0.001}, "too_slow", "learning-rate"),
    ],
)
@pytest.mark.parametrize("view", ["fit", "descent"])
def test_a_failure_is_named_with_the_lesson_that_explains_it(view, settings, verdict, lesson):
    assert Workbench(**{**settings, "step": 500, "view": view}).readings()["reason"] == verdict
    assert f"]({lesson})" in LESSON.text.phrases[verdict]


@pytest.mark.parametrize("rate", [0.001, 0.83, 5])
def test_the_suggested_rate_converges_in_a_few_steps(rate):
    cured = Workbench(rate=Workbench(rate=rate).values["cure_rate"])
    assert (cured.verdict, cured.run.steps < 15) == ("converged", True)


def test_red_wine_converges_only_once_its_smallest_weight_has(reference):
    table = read_table((reference / "tables" / "winequality-red.csv").read_bytes())
    model = Workbench(dataset=table.dataset("quality"), step=500, tolerance=1e-6, rate=0.19)
    model.view = "descent"
    assert model.run.has_converged
    assert (model.readings()["agreement"], model.verdict) == ("no_digits", "stopped_early")
    assert model.dataset.names[model.readings()["worst"] - 1] == "density"
    model.suit_table()
    assert model.verdict == "converged"
    assert model.run.path[-1] == pytest.approx(model.values["library"], rel=1e-3)


def test_the_page_works_without_scikit_learn(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    table = LESSON.draw(Workbench(view="descent", n=17, seed=987_654)).plots[-1]
    assert {len(row) for row in (table.header, *table.rows)} == {3}
    assert "scikit-learn is not installed" in table.note


def test_the_best_penalty_helps_an_overfit_model():
    model = Workbench(**LESSON.presets["Overfit"])
    before = model.values
    model.best_lam()
    assert before["fit"] == "overfit"
    assert model.values["held_out"] < 0.8 * before["held_out"]
    X, y, _ = model.sweep.table
    peer = Ridge(model.values["alpha"]).fit(StandardScaler().fit_transform(X), y)
    assert model.objective.weights == pytest.approx(peer.coef_)


@pytest.mark.parametrize(
    ("query", "view"),
    [("", "fit"), ("table=houses&target=price", "fit"), ("table=a&rate=1", "descent")],
)
def test_a_link_with_settings_and_no_view_opens_the_run(query, view):
    assert Workbench.from_query(query)[0].view == view


def test_lasso_first_drops_the_largest_weight_per_unit_and_the_smallest_standardized():
    X, y, names = Workbench().sweep.table
    per_unit = LinearRegression().fit(X, y).coef_
    _, *rows = LESSON.draw(Workbench()).plots[-1].rows
    assert [row[1].value for row in rows] == pytest.approx(per_unit)
    assert [row[2].value for row in rows] == pytest.approx(per_unit * X.std(axis=0))
    (dropped,) = np.flatnonzero(Workbench(penalty="lasso", lam=0.3).objective.weights == 0)
    assert dropped == names.index("tickets") == np.abs(per_unit).argmax()
    assert dropped == np.abs(per_unit * X.std(axis=0)).argmin()


def test_more_features_than_rows_is_a_named_state():
    assert Workbench(data="eight", n=5).values["copies"] == "few_rows"


def test_a_new_table_opens_on_a_run_that_descends_and_on_a_lambda_that_selects():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 1)) + 0.3 * rng.normal(size=(200, 15))
    dataset = Dataset(X, 1e5 * X @ rng.normal(size=15), tuple("abcdefghijklmno"), "y")
    workbench, paths = Workbench(dataset=dataset), Paths(dataset=dataset)
    assert workbench.verdict == "too_fast"
    workbench.suit_table()
    paths.suit_table()
    assert np.all(np.diff(workbench.run.loss) <= 0)
    assert 0 < paths.readings()["lasso_kept"] < 15
