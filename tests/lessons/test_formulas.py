"""The three lessons that take a typed formula."""

import json
import random
import re
import warnings
from urllib.parse import quote

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import QuantileRegressor

from mathviz.app.catalog import LESSONS
from mathviz.app.engine.messages import Change, Open
from mathviz.app.engine.scene import scene_of
from mathviz.app.engine.text import SLOT
from mathviz.app.engine.visit import Visit
from mathviz.app.engine.wire import Packer
from mathviz.core.formula.surface import contours
from tests.claims.test_guidance import printed
from tests.core.test_formula import random_formula
from tests.lessons.test_tables import TABLES, on_table
from tests.test_contract import as_python, assert_filled

SLUGS = ("slope", "optimizers", "regression-loss")
EXAMPLES = [
    (slug, formula)
    for slug in SLUGS
    for formula in LESSONS[slug].model.settings()["formula"].examples.values()
]


def opened(slug, formula, more=""):
    model, notices = LESSONS[slug].model.from_query(f"formula={quote(formula)}&{more}")
    assert notices == []
    return model


def test_the_worked_link():
    query = "formula=w^4 - 3w&start=0.5&rate=0.1&step=1"
    assert LESSONS["slope"].model.from_query(query)[0].readings()["w"] == 0.75


@pytest.mark.parametrize(("slug", "formula"), EXAMPLES)
def test_an_example_keeps_its_link_and_its_script_prints_its_numbers(slug, formula):
    model = opened(slug, formula)
    assert type(model).from_query(model.query)[0].state == model.state
    assert model.frame or slug == "regression-loss"
    readings = model.readings()
    numbers = printed(SLOT.sub(lambda s: as_python(readings[s[2]]), LESSONS[slug].text.script))
    assert len(numbers) == 4
    for name, number in numbers.items():
        assert number == pytest.approx(readings[name], rel=6e-3, abs=1e-9), name


@pytest.mark.parametrize("slug", SLUGS)
def test_any_formula_can_be_shown_and_the_status_quotes_only_numbers(slug):
    lesson, rng = LESSONS[slug], random.Random(2)
    variables = {"slope": ("w", "w"), "optimizers": ("x", "y"), "regression-loss": ("e", "e")}[slug]
    odd = ["3", "0", "x", "1/x", "ln(x)", "sqrt(-1-x^2)", "exp(exp(x))", "x^x^y", "tan(999x)"]
    odd += ["-x^2", "sign(x)", "sqrt(|x y|)", "x^900", "x/10^99", "10^99 x^2", "x/(y-y)", "0^x"]
    for text in odd + [random_formula(rng, 3)[0] for _ in range(40)]:
        for name, letter in zip(variables, "xy", strict=True):
            text = re.sub(rf"(?<![a-z]){letter}(?![a-z])", name, text)
        model, notices = lesson.model.from_query(f"formula={quote(text)}")
        if notices:
            assert "at character" in notices[0]
            continue
        if slug == "optimizers":
            model.look = rng.choice(["contours", "3d"])
        with warnings.catch_warnings(action="error"):
            try:
                json.loads(Packer().pack(scene_of(lesson, model)))
                for row in {0, 1, model.final_step}:
                    assert_filled(lesson.text.status, model.readings(row), lesson.text.phrases)
            except Exception as error:
                error.add_note(text)
                raise


@pytest.mark.parametrize("slug", SLUGS)
@pytest.mark.parametrize("bad", ["w.real", "open('x')", "9^9^9^9", "(" * 300 + "1" + ")" * 300])
def test_a_refused_link_opens_on_the_default(slug, bad):
    model, (notice,) = LESSONS[slug].model.from_query(f"formula={quote(bad)}")
    assert model.state == LESSONS[slug].model().state
    assert "character" in notice


def test_a_mistake_keeps_the_picture_and_a_built_in_choice_ends_the_formula():
    visit = Visit(LESSONS)
    visit.answer(Open("slope"))
    good = visit.answer(Change("formula", "w ln w"))
    bad = visit.answer(Change("formula", "w ln(w"))
    assert bad.query == good.query
    assert bad.notices == ["Ignored formula=w ln(w: “(” at character 5 is never closed."]
    assert visit.answer(Change("curve", "parabola")).settings["formula"] == ""


@pytest.mark.parametrize("name", ["Himmelblau", "Beale", "Six-hump camel"])
def test_contours_are_level_and_a_classic_is_descended(name):
    model = opened("optimizers", LESSONS["optimizers"].model.param.formula.examples[name])
    left, right, bottom, top = model.box
    for level, line, _ in contours(model.typed, model.box):
        line = line[((left, bottom) <= line).all(axis=1) & (line <= (right, top)).all(axis=1)]
        distance = np.abs(model.loss(line) - level) / np.hypot(*model.typed.gradient(line).T)
        assert np.median(distance) < 1e-3 * (right - left)
    end = model.runs["momentum"].path[150]
    assert model.loss(end) == pytest.approx(minimize(model.loss, end).fun, abs=0.5)


def test_no_contour_crosses_a_pole():
    model = opened("optimizers", "y + 1/(x - 0.3)")
    for _, line, _ in contours(model.typed, model.box):
        assert not ((line[:-1, 0] - 0.3) * (line[1:, 0] - 0.3) < 0).any()


@pytest.mark.parametrize("seed", range(8))
def test_the_pinball_loss_gives_quantile_regression(seed):
    model = opened("regression-loss", "max(0.9e, -0.1e)", f"seed={seed}&n={9 + 3 * seed}")
    x, y = model.points
    e = y - QuantileRegressor(quantile=0.9, alpha=0).fit(x[:, None], y).predict(x[:, None])
    assert model.values["floor"] == pytest.approx(np.maximum(0.9 * e, -0.1 * e).mean())


@pytest.mark.parametrize("name", TABLES)
def test_a_typed_built_in_loss_finds_the_built_in_line_of_a_table(name):
    for column, formula in enumerate(["e^2", "|e|"]):
        model = on_table(LESSONS["regression-loss"].model, name, formula=formula)
        lowest = model.values["lowest"][column]
        assert model.values["floor"] == pytest.approx(lowest, rel=1e-5, abs=1e-9)


@pytest.mark.parametrize(
    ("written", "formula"),
    [("w^2+w", "w^2+w"), ("w*w+1", "w*w+1"), ("w%5E2+%2B+3+w", "w^2 + 3 w"), ("3%20w", "3 w")],
)
def test_a_plus_in_a_link_means_what_its_writer_meant(written, formula):
    model, notices = LESSONS["slope"].model.from_query(f"formula={written}")
    assert (model.formula, notices) == (formula, [])
    assert type(model).from_query(model.query)[0].formula == formula
