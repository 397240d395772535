"""Every phrase is true wherever it is shown, and every plot holds the model's values."""

import html
import os
import re
from importlib import import_module

import numpy as np
import pytest

from mathviz.app.catalog import LESSONS
from mathviz.app.marks.plot import Plot, Series
from tests.states import dragged, models

pytestmark = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
TIMES = int(os.environ.get("MATHVIZ_CLAIMS_TIMES", "1"))  # for a longer search


def claims_of(lesson):
    return import_module(f"tests.claims.{lesson.slug.replace('-', '_')}").claims


def linked(lesson, claims):
    for link in claims.links:
        model, notices = lesson.model.from_query(link)
        assert notices == []
        yield model


def states(lesson, claims):
    """A third of the random states are extreme, and half have dragged handles."""
    rng, count = np.random.default_rng(1), TIMES * claims.random
    yield from linked(lesson, claims)
    for number, model in enumerate(models(lesson, random=2 * count // 3, wild=count // 3)):
        yield model
        if number % 2:
            yield dragged(lesson, model, rng)
    for _ in range(TIMES):
        yield from claims.states(rng)


def phrases_in(template, readings, phrases):
    for reading in re.findall(r"\[\[>(\w+)\]\]", html.unescape(str(template))):
        yield (name := str(readings[reading]))
        yield from phrases_in(phrases[name], readings, phrases)


def telling_rows(model):
    """The first and last row of each wording, and the cursor's."""
    rows = {model.cursor_row, model.final_step}
    for column in model.frames.values():
        if column.dtype.kind == "U" and column.ndim == 1:
            rows |= set(np.unique(column, return_index=True)[1].tolist())
            rows |= set((len(column) - 1 - np.unique(column[::-1], return_index=True)[1]).tolist())
    last = max((len(column) - 1 for column in model.frames.values()), default=0)
    return sorted({min(row, last) for row in rows})


def test_each_phrase_is_reached_and_true(lesson):
    claims, text = claims_of(lesson), lesson.text
    assert sorted([*claims.phrases, *claims.no_claim]) == sorted(text.phrases)
    words, reached = " ".join([text.status, *text.sections.values()]), set()
    for prediction in lesson.predictions:
        explanation = text.questions[prediction.name].explanation
        reached |= set(phrases_in(explanation, prediction.readings(lesson.model), text.phrases))
    for model in states(lesson, claims):
        where = f"/{lesson.slug}?{model.query}"
        try:
            for check in claims.invariants:
                check(model)
            for row in telling_rows(model):
                for name in set(phrases_in(words, model.readings(row), text.phrases)):
                    reached.add(name)
                    where = f"“{name}” in row {row} of /{lesson.slug}?{model.query}"
                    for check in claims.phrases.get(name, ()):
                        assert check(model, row) is None, "A check asserts, and returns nothing."
        except Exception as error:
            error.add_note(where)
            raise
    assert set(text.phrases) - reached == set()


def test_each_plot_holds_the_models_values_by_name(lesson):
    claims = claims_of(lesson)
    for model in (*linked(lesson, claims), *models(lesson)):
        plots = [plot for plot in lesson.draw(model).plots if isinstance(plot, Plot)]
        expected = claims.series(model)
        for plot in plots:
            where = f"{plot.name} of /{lesson.slug}?{model.query}"
            assert plot.x.header, where
            assert plot.y.header not in ("", plot.x.header), where
            names = [series.name for series in plot.of_kind(Series)]
            assert 0 < len(names) == len(set(names)), where
            for series in plot.of_kind(Series):
                columns = np.array([c.ravel() for c in series.columns(model.cursor_row)], float)
                columns = columns[:, ~np.isnan(columns[:2]).any(axis=0)]
                if columns.size:
                    assert_holds(
                        columns, expected[plot.name][series.name], f"{series.name}, {where}"
                    )


def assert_holds(columns, expected, where):
    if callable(expected):
        try:
            assert expected(*columns) is None, "A check asserts, and returns nothing."
        except AssertionError as error:
            error.add_note(where)
            raise
        return
    for got, want in zip(columns, np.broadcast_arrays(*expected), strict=False):
        floor = 1e-9 * np.abs(want).max()
        np.testing.assert_allclose(got, np.ravel(want), rtol=1e-7, atol=floor, err_msg=where)
