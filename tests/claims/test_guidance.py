"""Each lesson's terms, tasks, key idea and exercise."""

import contextlib
import io
import re

import numpy as np
import pytest

from mathviz.app.catalog import LESSONS
from mathviz.app.engine.lesson import Button
from mathviz.app.engine.scene import scene_of
from mathviz.app.engine.text import SLOT, first_that_holds
from mathviz.app.marks.plot import Handle, Plot
from mathviz.app.marks.table import Cell
from tests.claims.test_claims import claims_of
from tests.states import models
from tests.test_contract import as_python, assert_filled

pytestmark = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)


def within_reach(lesson, model):
    """The settings and gestures that the page offers in this state."""
    picture = lesson.draw(model)
    names = {c.gesture if isinstance(c, Button) else c for c in (*lesson.controls, *lesson.more)}
    names -= {name for name, hint in picture.hints.items() if hint.hidden}
    for part in picture.plots:
        if isinstance(part, Plot):
            names |= {handle.gesture or model.cursor for handle in part.of_kind(Handle)}
        else:
            cells = [c for row in (part.header, *part.rows) for c in row if isinstance(c, Cell)]
            names |= {action[0] for cell in cells for action in (cell.edit, cell.press) if action}
    return names | ({"step"} if lesson.has_run else set())


def is_met(lesson, model, name):
    met = scene_of(lesson, model).goals[name]
    return met[min(model.cursor_row, len(met) - 1)]


def test_each_goal_is_unmet_at_its_start_and_can_be_met_with_the_visible_controls(lesson):
    text, solutions = lesson.text, claims_of(lesson).solutions
    assert 3 <= len(text.tasks) <= 5
    assert next(iter(text.tasks)) in text.goals, "A lesson starts with something to touch."
    assert list(solutions) == list(text.goals)
    for name, task in text.goals.items():
        model, notices = lesson.model.from_query(task.start or "")
        assert notices == []
        assert task.goal.names <= model.readings().keys(), name
        assert not is_met(lesson, model, name), name
        assert not SLOT.search(task.prompt + task.hint + task.learned), name
        assert SLOT.search(task.now), name
        assert_filled(task.now, model.readings(), {})
        for move in solutions[name]:
            if isinstance(move, str):
                model = lesson.model(**lesson.presets[move])
                continue
            assert move[0] in within_reach(lesson, model), (name, move)
            if move[0] in model.settings():
                assert model.read({move[0]: str(move[1])}) == []
            else:
                getattr(model, move[0])(*map(float, move[1:]))
        assert is_met(lesson, model, name), (name, model.query)


def test_the_text_uses_its_terms(lesson):
    text = lesson.text
    parts = [*text.sections.values(), *text.ideas.values(), *text.phrases.values()]
    words = " ".join(" ".join(parts).lower().split())
    assert text.terms
    assert [term for term in text.terms if term.lower() not in words] == []


def test_each_state_has_a_key_idea_with_a_formula(lesson):
    text = lesson.text
    for model in models(lesson, wild=8):
        idea = text.ideas[first_that_holds(text.ideas, model.state)]
        assert "$$" in idea
        for row in {0, model.final_step}:
            assert_filled(idea, model.readings(row), text.phrases)


def printed(script):
    with contextlib.redirect_stdout(io.StringIO()) as output, np.printoptions():
        exec(script, {})
    return {
        name: np.squeeze([float(number) for number in re.split(r"[\s,\[\]]+", numbers) if number])
        for name, numbers in re.findall(r"^(\w+) = (.*)$", output.getvalue(), re.MULTILINE)
    }


def test_the_exercise_does_what_it_says(lesson):
    exercise, readings = lesson.text.exercise, lesson.model().readings()
    script = SLOT.sub(lambda slot: as_python(readings[slot[2]]), lesson.text.script)
    assert script.count(exercise.line) == 1
    before, after = printed(script), printed(script.replace(exercise.line, exercise.to))
    assert repr(before) != repr(after)
    assert claims_of(lesson).exercise(before, after) is None
