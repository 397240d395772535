"""A visit without any host: typed requests in, typed replies out."""

import json

import pytest

from mathviz.app.catalog import LESSONS
from mathviz.app.engine import messages as m
from mathviz.app.engine.lesson import Button
from mathviz.app.engine.visit import FAILED, Visit
from mathviz.models.loss_bowl import LossBowl
from tools.script_types import generated

BAD_TEXTS = ["1e300", "-1e300", "nan", "inf", "", "9" * 900, "1," * 400, "<b>"]


def opened(slug, query=""):
    visit = Visit(LESSONS, version="7")
    assert visit.answer(m.Open(slug, query)) == m.Opened("7")
    return visit


def test_a_change_keeps_the_step_at_which_the_player_stands():
    scene = opened("loss-bowl", "rate=0.1&step=0").answer(m.Change("w0", "3", cursor=4.0))
    assert scene.query == LossBowl(rate=0.1, w0=3, step=4).query
    assert (scene.row, scene.notices) == (4, [])


def test_a_visit_moves_on_to_another_lesson():
    visit = opened("loss-bowl")
    visit.answer(m.Open("slope", "rate=0.5"))
    assert visit.answer(m.Refresh()).query == LESSONS["slope"].model(rate=0.5).query


def test_a_change_that_fails_is_undone(monkeypatch, caplog):
    def fail(model):
        model.rate = 0.2
        raise ZeroDivisionError

    fail.is_gesture = True
    monkeypatch.setattr(LossBowl, "new_data", fail)
    scene = opened("loss-bowl", "rate=0.1").answer(m.Gesture("new_data"))
    assert (scene.settings["rate"], scene.notices) == (0.1, [FAILED])
    assert "ZeroDivisionError" in caplog.text


def test_what_the_browser_has_is_not_sent_again():
    visit = opened("loss-bowl")
    blobs = json.loads(visit.answer_packed(m.Refresh()))["blobs"]
    assert blobs
    assert json.loads(visit.answer_packed(m.Refresh()))["blobs"] == {}
    missing, *held = blobs
    visit.answer(m.Open("loss-bowl", has=tuple(held)))
    assert list(json.loads(visit.answer_packed(m.Refresh()))["blobs"]) == [missing]


@pytest.mark.parametrize("slug", LESSONS)
def test_controls_meet_the_same_bounds_as_links(slug):
    visit, lesson = opened(slug), LESSONS[slug]
    model = lesson.model()
    for text in BAD_TEXTS:
        for name in (*lesson.controls, *lesson.more):
            if isinstance(name, str):
                notices = model.read({name: text})
                scene = visit.answer(m.Change(name, text))
                assert (scene.query, scene.notices) == (model.query, notices)


@pytest.mark.parametrize("slug", LESSONS)
def test_gestures_cannot_get_past_a_bound(slug):
    visit, kind = opened(slug), LESSONS[slug].model
    gestures = [name for name in dir(kind) if hasattr(getattr(kind, name, None), "is_gesture")]
    for gesture in [*gestures, "forget"]:
        for numbers in ((), (1e308, -1e308), (1e308, 1e308, 0), (1, 1, 1e9), (1, 1, -7)):
            scene = visit.answer(m.Gesture(gesture, tuple(map(float, numbers))))
            model, notices = kind.from_query(scene.query)
            assert (model.query, notices) == (scene.query, [])


@pytest.mark.parametrize("slug", LESSONS)
def test_two_visitors_share_nothing(slug):
    lesson = LESSONS[slug]
    first, second, alone = (opened(slug) for _ in range(3))
    expected = alone.answer_packed(m.Refresh())
    for query in lesson.views():
        first.answer(m.Load(query))
    for button in (*lesson.controls, *lesson.more):
        if isinstance(button, Button):
            assert first.answer(m.Gesture(button.gesture)).notices == []
    assert first.model.state != second.model.state
    assert second.answer_packed(m.Refresh()) == expected


def test_a_request_is_checked_where_it_enters():
    text = '{"type": "Gesture", "name": "move_start", "numbers": [1, 2.5], "cursor": 3}'
    assert m.parse_request(text) == m.Gesture("move_start", (1.0, 2.5), 3.0)
    for bad in (
        "[]",
        '{"type": "Scene"}',
        '{"type": "Change", "name": "rate"}',
        '{"type": "Refresh", "more": 1}',
        '{"type": "Gesture", "name": "a", "numbers": ["x"]}',
        json.dumps({"type": "Load", "query": "a&" * 10**5}),
    ):
        with pytest.raises(m.BadRequest):
            m.parse_request(bad)


def test_the_scripts_types_follow_the_declarations():
    for path, text in generated().items():
        assert path.read_text("utf-8") == text, "Run: python -m tools.script_types"


def test_a_new_visit_takes_up_the_tally_of_the_page():
    first, second = Visit(LESSONS), Visit(LESSONS)
    first.answer(m.Open("l1-l2"))
    for w2 in (0.1, 2.0):
        first.answer(m.Gesture("move_best", (2.5, w2)))
        scene = first.answer(m.Gesture("count"))
    second.answer(m.Open("l1-l2", scene.query, history=tuple(scene.history)))
    assert second.answer(m.Refresh()).values["lasso_tried"] == scene.values["lasso_tried"] == 3

    second.answer(m.Open("l1-l2", history=(float("nan"), 1e300, 1.0)))
    assert second.answer(m.Refresh()).notices == []
