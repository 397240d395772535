"""What every lesson in the catalog promises."""

import contextlib
import io
import json
import re
from dataclasses import asdict

import numpy as np
import pytest

from mathviz.app.catalog import LESSONS
from mathviz.app.engine.scene import scene_of
from mathviz.app.engine.text import SLOT
from mathviz.app.engine.wire import Packer
from mathviz.app.marks.plot import Handle, Layer, Plot
from mathviz.app.teaching.links import PAGE_KEYS
from mathviz.models.shared.base import Model
from mathviz.models.shared.settings import Words
from tests.states import models

pytestmark = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)


def assert_filled(template, readings, phrases):
    """Every slot has a reading that can be shown, and every phrase that is named exists."""
    for kind, slot in SLOT.findall(template):
        if not slot[0].isalpha():
            continue
        name, _, index = slot.partition(".")
        value = readings[name][int(index)] if index else readings[name]
        if kind == ">":
            assert_filled(phrases[value], readings, phrases)
        elif np.asarray(value).dtype.kind != "U":
            assert np.isfinite(value).all(), slot


def test_every_state_gives_finite_numbers_or_a_named_state(lesson):
    text = lesson.text
    words = " ".join([text.status, text.script, *text.sections.values()])
    for model in models(lesson, random=25, wild=35):
        scene = scene_of(lesson, model)
        Packer().pack(scene)
        picture = lesson.draw(model)
        assert set(" ".join(picture.layout).split()) - {"."} == {p.name for p in picture.plots}
        captions = json.dumps([asdict(hint) for hint in picture.hints.values()])
        captions += json.dumps(scene.plots, default=lambda _: None)
        rows = {len(column) for column in model.frames.values()} or {1}
        assert len(rows) == 1, model.query
        for row in {0, min(1, max(rows) - 1), model.final_step, max(rows) - 1}:
            assert_filled(words + captions, model.readings(row), text.phrases)
        for name, column in model.frames.items():
            if column.dtype.kind != "U":
                assert np.isfinite(column).all(), (name, model.query)
            elif f"[[>{name}]]" in words:
                assert set(column) <= set(text.phrases), (name, model.query)
        for plot in picture.plots:
            if isinstance(plot, Plot):
                for (low, high), axis in [(plot.frame.x, plot.x), (plot.frame.y, plot.y)]:
                    assert (0 if axis.log else -np.inf) < low < high, (plot.name, model.query)
                for gesture in {g for h in plot.of_kind(Handle) for g in (h.gesture, h.settled)}:
                    assert not gesture or getattr(model, gesture).is_gesture
                for layer in plot.of_kind(Layer):
                    for column in layer.data.values():
                        assert column.dtype.kind == "U" or not np.isinf(column).any(), model.query


def test_the_link_round_trips(lesson):
    for model in models(lesson, wild=12):
        reopened, notices = lesson.model.from_query(model.query)
        assert (reopened.state, notices) == (model.state, [])


@pytest.mark.parametrize("bad", ["banana", "nan", "-inf", "1e999", "1e300", "-1e300"])
def test_a_bad_value_is_named_and_the_others_still_apply(lesson, bad):
    good = lesson.model(**next(iter(lesson.presets.values())))
    for name, setting in lesson.model.settings().items():
        if isinstance(setting, Words):
            continue
        model, (notice,) = lesson.model.from_query(f"{good.query}&{name}={bad}&unknown=1")
        assert f"{name}={bad}" in notice
        assert model.state == {**good.state, name: lesson.model().state[name]}


def as_python(value):
    """As the page writes it, where a whole number has no decimals."""
    if isinstance(value, str):
        return value
    return re.sub(r"(?<=\d)\.0\b", "", repr(np.asarray(value).tolist()))


def test_the_script_prints_the_numbers_on_the_page(lesson):
    assert not re.search(
        r"^\s*(from|import) (?!__future__|numpy|scipy|sklearn|math\b|itertools|timeit)",
        lesson.text.script,
        re.M,
    )
    for model in models(lesson):
        readings = model.readings()
        script = SLOT.sub(lambda slot, r=readings: as_python(r[slot[2]]), lesson.text.script)
        with contextlib.redirect_stdout(io.StringIO()) as output, np.printoptions():
            exec(script, {})
        printed = re.findall(r"^(\w+) = (.*)$", output.getvalue(), re.MULTILINE)
        assert printed, model.query
        for name, numbers in printed:
            got = [float(number) for number in re.split(r"[\s,\[\]]+", numbers) if number]
            expected = np.ravel(readings[name])
            floor = 1e-6 * max(np.abs(expected).max(), 1)
            assert got == pytest.approx(expected, rel=6e-3, abs=floor), (name, model.query)


def test_each_predict_answer_follows_from_the_model(lesson):
    assert lesson.predictions
    assert [p.name for p in lesson.predictions] == list(lesson.text.questions)
    for prediction in lesson.predictions:
        question = lesson.text.questions[prediction.name]
        before, after = prediction.models(lesson.model)
        assert prediction.judge(before, after) == question.answer
        readings = prediction.readings(lesson.model)
        assert_filled(question.prompt + question.explanation, readings, lesson.text.phrases)


def test_the_page_has_its_parts(lesson):
    assert lesson.text.title.endswith("?")
    assert {"Intuition", "Math"} <= set(lesson.text.sections)
    assert 2 <= len(lesson.presets) <= 4
    assert all(setting.label and setting.doc for setting in lesson.model.settings().values())
    assert not set(lesson.model.settings()) & {*dir(Model), *PAGE_KEYS}
    hints = lesson.draw(lesson.model()).hints
    shown = [
        c for c in lesson.controls if isinstance(c, str) and not (c in hints and hints[c].hidden)
    ]
    assert len(shown) <= 5


def test_each_line_on_what_to_do_belongs_to_a_state(lesson):
    states = [lesson.model.from_query(query)[0].state for query in lesson.views()]
    states.append({**states[0], "table": "mine:1"})
    assert {lesson.text.lead(state) for state in states} == set(lesson.text.leads.values())
