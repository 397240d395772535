"""The classification losses, against worked examples, finite differences and scikit-learn."""

import re
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from mathviz.app.lessons.classification_loss import customers
from mathviz.app.lessons.classification_loss.boundary import level
from mathviz.app.lessons.classification_loss.view import LESSON, SURE_AND_UNSURE
from mathviz.core.losses import MARGIN_LOSSES
from mathviz.core.losses.classifier import separation, train
from mathviz.models.classification_loss import ClassificationLoss, scikit_learn_losses, scores_for
from mathviz.models.shared.base import Refused


def opened(query):
    model, notices = ClassificationLoss.from_query(query)
    assert notices == []
    return model


def means(model):
    return [model.readings()[f"mean_{name}"] for name in MARGIN_LOSSES]


def test_the_example_by_hand():
    shown = ClassificationLoss(**LESSON.presets["All right"]).readings()
    rows = [0.1625189294977749, 0.3566749439387324, 0.5108256237659907, 0.1053605156578263]
    assert shown["cost_log"] == pytest.approx(rows, rel=1e-9)
    assert shown["total"] == pytest.approx(0.28384500321508105, rel=1e-9)
    assert (shown["worst_name"], shown["shares"]) == ("C", [14, 31, 45, 9])


def test_flipping_the_bad_predictions_gives_the_good_ones():
    model = ClassificationLoss(**LESSON.presets["All wrong"])
    assert model.readings()["total"] == pytest.approx(1.6813584305470457, rel=1e-9)
    model.flip()
    assert model.readings()["total"] == pytest.approx(0.22708064055624455, rel=1e-9)


@pytest.mark.parametrize(
    ("p", "log", "squared"),
    [((0.5,) * 4, 0.6931471805599453, 0.25), ((0.2, 0.9, 0.1, 0.8), 0.16425203348601802, 0.025)],
)
def test_log_loss_beside_squared_error(p, log, squared):
    model = ClassificationLoss(labels=(0, 1, 0, 1), scores=scores_for(*p))
    assert means(model)[:2] == pytest.approx([log, squared], rel=1e-9)


def test_the_hinge_example():
    model = ClassificationLoss(**LESSON.presets["Hinge by hand"])
    assert model.margins[0].tolist() == [2, 1.5, 0.5, 0.3]
    assert model.readings()["cost_hinge"] == pytest.approx([0, 0, 0.5, 0.7])
    assert model.readings()["total"] == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("loss", "slopes"),
    [("log", [-0.99, -0.9, -0.49, -0.01]), ("squared", [-0.019602, -0.162, -0.244902, -0.000198])],
)
def test_slopes_against_the_logit(loss, slopes):
    model = ClassificationLoss(loss=loss, rate=0.5, **SURE_AND_UNSURE)
    assert model.slopes[0] == pytest.approx(slopes, rel=1e-9)
    assert model.path[0] - model.path[1] == pytest.approx(0.5 * np.array(slopes))


@pytest.mark.parametrize(
    ("rate", "loss"),
    [(0.082, 0.28362709611685805), (0.15, 0.42270908780599087), (0.5, 0.6931471805599453), (0, 0)],
)
def test_the_baseline(rate, loss):
    assert ClassificationLoss(base_rate=rate).values["baseline"] == pytest.approx(loss, rel=1e-9)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.tuples(*[st.integers(0, 1)] * 4), st.tuples(*[st.floats(-12, 12)] * 4))
def test_the_means_match_scikit_learn(labels, scores):
    ours = means(ClassificationLoss(labels=labels, scores=scores))
    assert ours == pytest.approx(scikit_learn_losses(labels, scores), abs=1e-9)


@pytest.mark.parametrize("p", [0, 1])
def test_a_certain_mistake_is_clipped_as_in_scikit_learn(p):
    model = ClassificationLoss(labels=(1 - p, 0, 1, 0))
    model.set_probability(p, 0)
    assert model.readings()["remark"] == "clipped"
    assert means(model) == pytest.approx(scikit_learn_losses(model.labels, model.scores))


@pytest.mark.parametrize(
    ("query", "remark"),
    [
        ("", "trails"),
        ("step=30", "beats"),
        ("scores=0,0,0,0", "ties"),
        ("labels=1,1,1,1", "one_label"),
    ],
)
def test_the_customers_are_held_against_their_baseline(query, remark):
    assert opened(f"view=baseline&{query}").readings()["remark"] == remark


@pytest.mark.parametrize(
    ("query", "view"),
    [
        ("", "chances"),
        ("present=1", "chances"),
        ("loss=hinge", "customers"),
        ("step=3", "customers"),
        ("view=chances&step=3", "chances"),
    ],
)
def test_a_link_with_settings_and_no_view_opens_the_table(query, view):
    assert opened(query).view == view


@pytest.mark.parametrize(("to", "chance"), [(0.25, 0.25), (-0.04, 0.001), (1.04, 0.999)])
@pytest.mark.parametrize("index", [1, 2])
def test_a_drag_sets_the_chance_of_what_happened(index, to, chance):
    model = ClassificationLoss()
    model.move_chance(to, 0, index)
    assert model.readings()["cost_log"][index] == pytest.approx(-np.log(chance))


def test_huge_scores_stay_exact():
    shown = opened("labels=1,0,1,0&scores=-1000,1000,1000,-1000").readings()
    assert (shown["cost_log"], shown["remark"]) == ([1000, 1000, 0, 0], "huge")


def test_bad_cells_are_refused():
    model = ClassificationLoss()
    for edit, value in [
        (model.set_label, 0.5),
        (model.set_probability, 1.1),
        (model.set_score, 1e4),
    ]:
        with pytest.raises(Refused):
            edit(value, 0)
    assert model.read({"labels": "1,0,0.5,0"})
    assert model.state == ClassificationLoss().state


@pytest.mark.parametrize("loss", MARGIN_LOSSES.values(), ids=MARGIN_LOSSES)
def test_a_step_follows_the_finite_difference_gradient(loss):
    problem = opened("view=boundary&penalty=0.1&rate=1").problem
    X, y, w = problem["X"], problem["y"], problem["start"]

    def objective(w):
        return loss.value(np.where(y == 1, X @ w, -X @ w)).mean() + 0.1 * w[1:] @ w[1:]

    numeric = [(objective(w + h) - objective(w - h)) / 2e-6 for h in 1e-6 * np.eye(3)]
    assert w - train(loss, steps=1, **problem)[1] == pytest.approx(numeric, abs=1e-7)


@pytest.mark.parametrize("classes", ["overlapping", "separable"])
def test_penalized_runs_end_where_scikit_learn_does(classes):
    for loss, rate, library, close in [
        ("log", 1, LogisticRegression(tol=1e-10), 1e-4),
        ("hinge", 0.005, SVC(kernel="linear", tol=1e-8), 1e-2),
    ]:
        model = ClassificationLoss(view="boundary", classes=classes, penalty=0.05, rate=rate)
        X, y = model.problem["X"], model.problem["y"]
        strength = "alpha" if loss == "log" else "C"
        library.set_params(**{strength: model.values[strength]}).fit(X[:, 1:], y)
        ours = train(MARGIN_LOSSES[loss], steps=15_000 if rate < 1 else 300, **model.problem)[-1]
        assert ours == pytest.approx([*library.intercept_, *library.coef_[0]], abs=close)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), min_size=2, max_size=6))
def test_separation_matches_linear_programs(points):
    points, y = np.array(points, dtype=float), np.arange(len(points)) % 2
    signed = (2 * y - 1)[:, None] * np.column_stack([np.ones(len(y)), points])
    strict = linprog(np.zeros(3), -signed, -np.ones(len(y)), bounds=(None, None)).success
    weak = linprog(-signed.sum(axis=0), -signed, np.zeros(len(y)), bounds=(-1, 1)).fun < -1e-7
    assert separation(points, y) == (
        "separable" if strict else "touching" if weak else "overlapping"
    )


@pytest.mark.parametrize(
    ("query", "remark", "grows"),
    [
        ("classes=separable", "separable_log", True),
        ("classes=separable&penalty=0.02", "bounded", False),
        ("classes=separable&loss=hinge", "stopped", False),
        ("classes=overlapping", "overlapping_log", False),
        ("classes=one&penalty=0.1", "one_class", False),
        ("rate=0", "frozen", False),
    ],
)
def test_links_name_the_fate_of_the_weights(query, remark, grows):
    model = opened(f"view=boundary&seed=1&step=100&rate=1&{query}")
    size = model.frames["size"]
    assert (model.readings()["remark"], size[100] - size[80] > 0.1) == (remark, grows)


def test_the_drawn_lines_have_their_scores():
    weights = np.array([[0.3, -0.4, 0.7], [-2, 5, 0]])
    places = level(weights, 1, [-3, 4])
    scores = weights[:, :1] + weights[:, 1:2] * places.real + weights[:, 2:] * places.imag
    assert scores == pytest.approx(np.ones((2, 2)))


def test_drags_stay_out_of_other_classes():
    model = opened("view=boundary&classes=one&moved=0:2:2")
    model.read({"loss": "hinge"})
    assert model.moved == ((0, 2, 2),)
    model.read({"classes": "separable"})
    assert model.moved == ()


def test_without_scikit_learn_the_table_says_that_its_check_is_left_out(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    monkeypatch.setattr(customers, "scikit_learn_losses", scikit_learn_losses.__wrapped__)
    assert "not installed" in customers.table(ClassificationLoss()).note


def test_the_predict_explanation_quotes_the_models_slopes():
    log, squared = (m.slopes[0] for m in LESSON.predictions[0].models(ClassificationLoss))
    quoted = re.findall(r"−([\d.]*\d)", LESSON.text.questions["pull"].explanation)
    assert quoted == [f"{-slope:.3g}" for slope in (squared[2], squared[0], log[0])]
